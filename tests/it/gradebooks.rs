//! Files in real layouts that invite a wrong student or a wrong grade, used as an instructor would.

use crate::support::*;

const LAB: &str =
    "id = 'lab-1'\n[[exercise]]\nname = 'walk'\ngame = 'walk'\npoints = 10\nquestions = 4\n";

/// A data folder, beside copies of the files in `tests/data/class-lists/cases`.
struct Course(Place);

impl Course {
    fn new() -> Self {
        let place = Place::new();
        for file in std::fs::read_dir(repository_file("tests/data/class-lists/cases")).unwrap() {
            let file = file.unwrap();
            place.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
        }
        place.write("lab.toml", LAB);
        Self(place)
    }

    /// Imports a list, whose first students then earn 7.5, 5 and 2.5.
    fn scored(list: &str) -> Self {
        let course = Self::new();
        let codes = course.0.run(&words(&format!("roster import {list}")));
        let server = course.0.serve(&["--lab", "lab.toml"]);
        for (row, right_answers) in codes.lines().skip(1).zip([3, 2, 1]) {
            let mut student = server.bot_with_code(row.rsplit(',').next().unwrap());
            let mut reply = student.ok("/start walk");
            for _ in 0..right_answers {
                reply = student.ok(&end_of_walk(&reply));
            }
        }
        course
    }

    /// Returns stdout and stderr or, after a refusal, stderr.
    fn run(&self, args: &[&str]) -> Result<(String, String), String> {
        let output = self.0.feed(args, "");
        let [out, report] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        if output.status.success() {
            return Ok((out, report));
        }
        assert_eq!((output.status.code(), out.as_str()), (Some(1), ""), "{report}");
        Err(report)
    }

    /// Returns the report.
    fn import(&self, args: &str) -> Result<String, String> {
        self.run(&words(&format!("roster import {args}"))).map(|(_, report)| report)
    }

    fn grades_into(&self, args: &str) -> Result<(String, String), String> {
        let column: &[&str] = if args.contains("--column") { &[] } else { &["--column", "Lab 1"] };
        self.run(&[&words("grades --lab lab.toml --into"), &words(args), column].concat())
    }

    /// Each person as `id,name`.
    fn roster(&self) -> Vec<String> {
        let list = self.0.run(&["roster", "list"]);
        list.lines()
            .skip(1)
            .map(|row| row.split(',').take(2).collect::<Vec<_>>().join(","))
            .collect()
    }

    /// Checks that the result has just these cells in its last column. Returns the report.
    #[track_caller]
    fn assert_uploads(&self, args: &str, last_column: &[&str]) -> String {
        let (result, report) = self.grades_into(args).unwrap();
        let cells: Vec<_> = result.lines().filter_map(|row| row.rsplit(',').next()).collect();
        assert_eq!(cells, last_column, "{result}");
        report
    }

    /// Checks that the result is the export with just these replacements. Returns the report.
    #[track_caller]
    fn assert_fills(&self, args: &str, changes: &[(&str, &str)]) -> String {
        let (result, report) = self.grades_into(args).unwrap();
        let export = self.0.read(words(args)[0]);
        assert_eq!(
            result,
            changes.iter().fold(export, |text, (from, to)| text.replacen(from, to, 1))
        );
        report
    }
}

fn end_of_walk(reply: &serde_json::Value) -> String {
    let steps = reply["state"]["question"]["steps"].as_array().unwrap();
    let count = |name: &str| steps.iter().filter(|step| *step == name).count() as i64;
    let x = count("right") - count("left");
    let y = count("up") - count("down");
    let ending = match x.abs().max(y.abs()) {
        0 => "origin",
        5 => "boundary",
        _ => "walking",
    };
    format!("{x} {y} {ending}")
}

#[track_caller]
fn assert_has_all(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert_has(text, part));
}

const THREE: [&str; 3] = ["7001001,Ada Quill", "7001002,Wei Tan", "7001003,Omar Haddad"];

#[test]
fn each_layout_gives_its_students() {
    let five = [
        THREE[0],
        "7001002,Jörg Weiß",
        "7001003,Lena Krämer",
        "7001004,Wei Tan",
        "7001005,Omar Haddad",
    ];
    let cases: [(&str, &[&str]); 6] = [
        ("de-serial-by-number.csv --name-column 3 --name-column 2 --id-column 4", &five),
        (
            "autolab-headerless.csv --name-column 4 --name-column 3 --id-column 2",
            &["aquill@example.edu,Ada Quill", "wtan@example.edu,Wei Tan"],
        ),
        ("de-name-vorname.csv", &[THREE[0], "7001002,Jörg Weiß", "7001003,Lena Weiß"]),
        (
            "zh-gbk.csv --name-column 姓名 --id-column 学号",
            &["2030204001,林小雨", "2030204002,周子航", "2030204003,陈思远"],
        ),
        ("fr-one-column.txt", &[",Élodie Ferrand", ",Noé Garnier", ",Inès Morel"]),
        (
            "github-classroom.csv --name-column identifier",
            &[",Ada Quill", ",Wei Tan", ",Omar Haddad"],
        ),
    ];
    for (args, expected) in cases {
        let course = Course::new();
        course.import(args).unwrap();
        assert_eq!(course.roster(), expected);
    }
}

#[test]
fn a_name_column_that_is_mostly_empty_is_refused() {
    let error = Course::new().import("github-classroom.csv").unwrap_err();
    assert_has_all(&error, &["is empty in 2 rows", "--name-column", "'identifier'"]);
}

#[test]
fn withdrawn_staff_and_total_rows_are_listed_as_skipped() {
    for (list, skipped) in [
        ("banner.csv", "row 16 ('Haddad, Omar'): the status is 'Withdrawn'"),
        ("d2l-classlist-roles.csv", "row 4 ('Petra Vance'): the role is 'Instructor'"),
        ("total-row.csv", "row 4 ('Total'): a total"),
    ] {
        let course = Course::new();
        assert_has(course.import(list).unwrap(), skipped);
        assert_eq!(course.roster().len(), 2);
    }
}

#[test]
fn another_class_with_the_same_serial_numbers_takes_over_nobody() {
    let course = Course::new();
    course.import("serial-id-a.csv").unwrap();
    let error = course.import("serial-id-b.csv").unwrap_err();
    let pairs =
        ["Lena Krämer (id 1), has the id of Ada Quill", "Jörg Weiß (id 2), has the id of Wei Tan"];
    assert_has_all(&error, &pairs);
    assert_eq!(course.roster(), ["1,Ada Quill", "2,Wei Tan", "3,Omar Haddad"]);
    assert_has(course.import("serial-id-b.csv --match id").unwrap(), "is now Lena Krämer");
}

#[test]
fn brightspaces_hash_is_no_part_of_an_id() {
    let course = Course::new();
    course.import("registrar.csv").unwrap();
    course.import("d2l-grades.csv").unwrap();
    assert_eq!(course.roster(), THREE);
}

#[test]
fn a_student_on_two_rows_is_one_with_both_ids() {
    let course = Course::new();
    assert_has(course.import("canvas-analytics-two-sections.csv").unwrap(), "2 students in 4 rows");
    assert_eq!(course.roster(), THREE[..2]);
    assert_has(course.0.run(&["roster", "reset", "502"]), THREE[1]);
}

#[test]
fn whoever_is_no_longer_in_the_file_is_listed_and_kept() {
    let course = Course::new();
    course.import("registrar.csv").unwrap();
    let report = course.import("week2-one-dropped.csv").unwrap();
    assert_has_all(&report, &["No longer in the file: Omar Haddad", "Added 1 student"]);
    assert_eq!(course.roster(), [&THREE[..], &["7001004,Lena Krämer"]].concat());
}

#[test]
fn a_student_never_merges_into_a_staff_account() {
    let course = Course::new();
    course.0.enrol(&["Ada Quill", "--staff"]);
    course.0.enrol(&["Wei Tan", "--staff", "--id", "7001002"]);
    assert_has(course.import("registrar.csv").unwrap(), "They stay two accounts");
    assert_eq!(course.roster()[2..], THREE);
}

#[test]
fn a_list_that_was_numbered_again_gets_no_grades_by_id() {
    let course = Course::scored("serial-id-a.csv");
    let error = course.grades_into("serial-id-resorted.csv").unwrap_err();
    assert_has_all(&error, &["in 3 rows", "Omar Haddad (id 1), has the id of Ada Quill"]);
    let grades = [("Haddad,", "Haddad,2.5"), ("Quill,", "Quill,7.5"), ("Tan,", "Tan,5")];
    course.assert_fills("serial-id-resorted.csv --match name", &grades);
}

#[test]
fn excused_and_higher_marks_stay_and_are_listed() {
    let course = Course::scored("canvas-excused.csv");
    let cells = ["'EX', and the lab gives 7.5", "'9.00', and the lab gives 5", "'N/A'"];
    let error = course.grades_into("canvas-excused.csv").unwrap_err();
    assert_has_all(&error, &[&cells[..], &["another number in 1 row", "--filled keep"]].concat());
    let nobody = ["Lab 1 (88101)", "10.00"];
    let report = course.assert_uploads("canvas-excused.csv --filled raise", &nobody);
    assert_has_all(&report, &cells);
    assert!(report.ends_with("with 0 grades. Kept as they were: 3.\n"), "{report}");
    course.assert_uploads("canvas-excused.csv --filled replace", &["Lab 1 (88101)", "10.00", "5"]);
}

#[test]
fn canvas_gets_a_new_column_right_after_the_section_and_no_custom_one() {
    let course = Course::scored("canvas-custom-column.csv");
    let args =
        [&words("grades --lab lab.toml --into canvas-custom-column.csv --column")[..], &["Lab 2"]];
    assert_eq!(
        course.run(&args.concat()).unwrap().0,
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2\n    Points Possible,,,,,10\n\
         \"Quill, Ada\",5001,00417,aquill2,CS 101 A,7.5\n\"Tan, Wei\",5004,11502,wtan,CS 101 A,5\n"
    );
}

#[test]
fn tutors_and_waiting_lists_are_enrolled_by_no_default() {
    for (list, parts, only, expected) in [
        (
            "ilias-roles.csv",
            ["'Mitglied' (2)", "'Aufnahmeantrag gestellt' (1)", "--only 'Mitglied'"],
            "Mitglied",
            ["4100231,Jörg Brandt", "4100877,Mia Eckert"],
        ),
        (
            "second-block.csv",
            ["2 tables", "from row 5 ('Waiting list'", "--only table1"],
            "table1",
            [",Ada Quill", ",Wei Marsh"],
        ),
    ] {
        let course = Course::new();
        assert_has_all(&course.import(list).unwrap_err(), &parts);
        assert_has(course.import(&format!("{list} --only {only}")).unwrap(), "Skipped row 7");
        assert_eq!(course.roster(), expected);
    }
}

#[test]
fn grades_go_to_the_roster_whatever_the_roles_but_into_one_table() {
    let course = Course::scored("ilias-roles.csv --only Mitglied");
    let (sheet, report) = course.grades_into("ilias-roles.csv").unwrap();
    assert_has_all(&sheet, &["\"Übung 1\",\"7.5\"", "\"Übung 2\",\"5\""]);
    assert_has(report, "'Uwe Groth', is not on the roster");

    let course = Course::scored("second-block.csv --only table1");
    assert_has(course.grades_into("second-block.csv").unwrap_err(), "--only table1");
    let grades = [
        ("Email", "Email,Lab 1"),
        ("l@example.edu", "l@example.edu,7.5"),
        ("h@example.edu", "h@example.edu,5"),
    ];
    course.assert_fills("second-block.csv --only table1", &grades);
}

#[test]
fn near_titles_are_refused_by_name() {
    let course = Course::scored("canvas-other-column.csv");
    let error = course.grades_into("canvas-other-column.csv").unwrap_err();
    assert_has(error, "'Prep quiz: Lab 1 (88100)' and 'Lab 1: Wumpus (88101)'");
    course.assert_uploads("canvas-other-column.csv --add-column", &["Lab 1", "10", "7.5", "5"]);
}

#[test]
fn a_column_out_of_100_needs_a_decision() {
    let course = Course::scored("canvas-out-of-100.csv");
    assert_has_all(
        &course.grades_into("canvas-out-of-100.csv").unwrap_err(),
        &["of 10,", "of 100;"],
    );
    course.assert_fills("canvas-out-of-100.csv --scale", &[(",\n", ",75\n"), (",\n", ",50\n")]);
    course.assert_fills("canvas-out-of-100.csv --no-scale", &[(",\n", ",7.5\n"), (",\n", ",5\n")]);
}

#[test]
fn brightspaces_own_column_is_filled_but_not_for_a_dropped_student() {
    let course = Course::scored("d2l-grades.csv");
    let grades = [(",,#", ",7.5,#"), (",,#", ",5,#"), (",,#", ",2.5,#")];
    course.assert_fills("d2l-grades.csv", &grades);
    course.0.run(&["roster", "drop", "ohaddad"]);
    let (upload, report) = course.grades_into("d2l-grades.csv").unwrap();
    assert!(upload.contains("Tan") && !upload.contains("Haddad"), "{upload}");
    assert_has(report, "has been dropped");
    assert!(!course.0.run(&["grades", "--lab", "lab.toml"]).contains("Omar"));
}

#[test]
fn the_same_names_under_other_ids_are_matched_only_on_request() {
    let course = Course::scored("registrar.csv");
    assert_has_all(
        &course.grades_into("sakai.csv").unwrap_err(),
        &["Ada Quill", "Wei Tan", "--match name"],
    );
    assert_has(course.grades_into("sakai.csv --match id").unwrap_err(), "none of its students");
    course.assert_uploads("sakai.csv --match name", &["\"Lab 1 [10]\"", "\"7.5\"", "\"5\""]);
}

#[test]
fn the_decimal_mark_comes_from_the_maximum_or_from_grades() {
    let course = Course::scored("sakai-i18n.csv");
    let (upload, _) = course.grades_into("sakai-i18n.csv").unwrap();
    assert_has_all(&upload, &["Ada\";\"7,5\"\n", "Wei\";\"5\"\n"]);
    course.0.write("groups.csv", "Name,Groups,Quiz,Lab 1\nAda Quill,\"1,2\",7.50,\n");
    course.assert_fills("groups.csv", &[("7.50,", "7.50,7.5")]);
}

#[test]
fn a_german_moodle_needs_no_flags() {
    let course = Course::scored("moodle-de.csv");
    assert_eq!(
        course.grades_into("moodle-de-worksheet.csv --column Bewertung").unwrap().0,
        "\u{feff}ID,\"Vollständiger Name\",E-Mail-Adresse,Bewertung\n\
         Teilnehmer/in8801,\"Ada Quill\",aquill@example.edu,\"7,5\"\n\
         Teilnehmer/in8802,\"Jörg Weiß\",jweiss@example.edu,5\n"
    );
    assert_has(course.grades_into("moodle-de.csv").unwrap_err(), "--scale 100");
    assert_has(course.grades_into("moodle-de.csv --scale 100").unwrap().0, "example.edu,75,");
    assert_has(course.grades_into("moodle-de-worksheet.csv").unwrap_err(), "it has 'Bewertung'");
}

#[test]
fn the_output_file_is_whole_or_untouched_and_the_result_comes_last() {
    let course = Course::scored("registrar.csv");
    course.grades_into("sakai.csv --output upload.csv").unwrap_err();
    course.grades_into("d2l-grades.csv --output upload.csv --dry-run").unwrap();
    assert!(!course.0.path("upload.csv").exists());
    let (printed, report) = course.grades_into("d2l-grades.csv --output upload.csv").unwrap();
    assert!(
        printed.is_empty() && report.ends_with("with 3 grades. Wrote upload.csv.\n"),
        "{report}"
    );
    assert_eq!(course.0.read("upload.csv"), course.grades_into("d2l-grades.csv").unwrap().0);

    course.0.write("lab.toml", LAB.replace("name = 'walk'", "name = 'robot'"));
    assert_has(course.grades_into("d2l-grades.csv").unwrap_err(), "the exercise 'walk' is gone");
}

#[test]
fn output_replaces_an_earlier_result_and_nothing_else() {
    let course = Course::scored("registrar.csv");
    let run = |command: &str, file: &str| course.run(&words(&format!("{command} {file}")));
    let table = "grades --lab lab.toml --output";
    let upload = "grades --lab lab.toml --into d2l-grades.csv --column Quiz --output";
    let sheet = "grades --lab lab.toml --into registrar.csv --column Quiz --output";
    let [codes, slips] = ["roster reset --all --output", "roster reset --all --slips"];
    let results = [
        (table, "table.csv"),
        (upload, "upload.csv"),
        (sheet, "sheet.csv"),
        (codes, "codes.csv"),
        (slips, "slips.html"),
    ];
    for (command, file) in results {
        run(command, file).unwrap();
    }
    course.0.run(&["backup", "backup.bin"]);
    course.0.write("marked.csv", course.0.read("table.csv").replace("total", "bonus,total"));
    course.0.write("table-2.csv", course.0.read("table.csv") + "9,Added By Hand,1,1\n");
    course.0.write("sheet-2.csv", course.0.read("sheet.csv").trim_end().to_owned() + "1\n");
    std::fs::hard_link(course.0.path("registrar.csv"), course.0.path("link.csv")).unwrap();
    let others = "lab.toml ./registrar.csv link.csv d2l-grades.csv marked.csv table-2.csv \
                  sheet-2.csv backup.bin wumpd-data/wumpd.db";

    for (command, own) in results {
        for file in words(others).into_iter().chain(results.map(|(_, file)| file)) {
            let before = course.0.read(file);
            let is_replaced = file == own && command.starts_with("grades");
            assert_eq!(run(command, file).is_ok(), is_replaced, "{command} {file}");
            assert!(course.0.read(file) == before, "{command} {file}");
        }
        assert_has(run(command, "wumpd-data/wumpd.db-journal").unwrap_err(), "the database");
    }
    run("grades --lab lab.toml --details --output", "table.csv").unwrap();
    run(&upload.replace("Quiz", "Test"), "upload.csv").unwrap();
    let twice = "roster reset --all --output new --slips";
    assert_has(run(twice, "wumpd-data/../new").unwrap_err(), "name one file");
    assert_has(run("grades --lab lab.toml --match", "name").unwrap_err(), "need --into");
}
