//! A class that hands in on its platform: from the download to the grades and the reports.

use std::io::{BufRead, BufReader, Read};

use crate::support::*;

const LAB: &str = "id = 'lab-1'\ntime_zone = 'UTC'\n[[exercise]]\nname = 'prog'\ngame = 'walk'\n\
                   kind = 'program'\npoints = 50\nattempts = 1\ncloses = '2024-09-25 00:00'\n";
const ROSTER: &str = "Student,ID,SIS User ID,SIS Login ID\n\"Quill, Ada\",501,7001001,aquill\n\
                      \"Tan, Wei\",502,7001002,wtan\n\"Reyes, Omar\",503,7001003,oreyes\n";
const WALK: &[u8] = include_bytes!("../programs/walk.c");
/// The compiler repeats the word, and so shows which file was taken.
const FIRST: &[u8] = b"#error first\n";
const SECOND: &[u8] = b"#error second\n";

struct Class(Place);

impl Class {
    fn with_download(files: &[(&str, &[u8])]) -> Self {
        let place = Place::new();
        place.write("lab.toml", LAB);
        place.write("roster.csv", ROSTER);
        place.write("in.zip", zipped(files));
        place.run(&words("roster import roster.csv"));
        Self(place)
    }

    /// Runs `wumpd submissions`. Either way it returns all that was printed.
    fn run(&self, args: &str) -> Result<String, String> {
        let args = format!("submissions {args} --lab lab.toml --exercise prog");
        let output = self.0.feed(&words(&args), "");
        let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        if output.status.success() { Ok(text) } else { Err(text) }
    }

    fn grades(&self) -> String {
        self.0.run(&words("grades --lab lab.toml"))
    }

    fn stored(&self) -> u32 {
        let sql = "SELECT count(*) FROM submissions";
        self.0.database().query_row(sql, [], |row| row.get(0)).unwrap()
    }

    fn change(&self, sql: &str) {
        self.0.database().execute_batch(sql).unwrap();
    }

    /// The report that an export has under this name.
    fn report(&self, name: &str) -> String {
        self.run("export --output out.zip").unwrap();
        let mut zip = zip::ZipArchive::new(std::fs::File::open(self.0.path("out.zip")).unwrap());
        let mut text = String::new();
        zip.as_mut().unwrap().by_name(name).unwrap().read_to_string(&mut text).unwrap();
        text
    }
}

#[test]
fn whatever_stands_in_the_way_is_named_and_nothing_is_stored() {
    let class = Class::with_download(&[
        ("quillada_501_1_walk.c", WALK),
        ("tanwei_LATE_502_2_walk.c", WALK),
        ("studenttest_999_3_walk.c", WALK),
    ]);
    class.0.write("essays.zip", zipped(&[("quillada_501_1_essay.pdf", b"%PDF")]));
    let settled = "import in.zip --who studenttest_999=nobody";
    for (args, part) in [
        ("import in.zip", "'studenttest_999' matches no student"),
        (settled, "--late accept or --late skip"),
        ("import in.zip --who studenttest_999=7009999", "7009999"),
        ("import essays.zip", "no source code from anyone"),
        ("import roster.csv", "give a folder, or a zip"),
        ("import missing.zip", "cannot read missing.zip"),
        ("export --output out.zip", "no student has handed in"),
        ("export --output in.zip", "give another name"),
        ("recheck", "nothing has been handed in"),
    ] {
        assert_has(class.run(args).unwrap_err(), part);
    }
    let args = format!("submissions {settled} --late skip --lab lab.toml --exercise");
    assert_has(class.0.fail(&words(&format!("{args} prog6"))), "it has prog");
    let mut command = class.0.command(WUMPD);
    let without_sandbox = command.args(words(&args)).arg("prog").env("PATH", "").output().unwrap();
    assert_has(String::from_utf8_lossy(&without_sandbox.stderr), "nothing was changed");
    assert_eq!(class.stored(), 0);
}

#[test]
#[ignore = "needs bubblewrap and g++"]
fn a_canvas_download_is_marked_once_and_its_reports_go_back() {
    let class = Class::with_download(&[
        ("quillada_501_9001_main-2.c", b"#include \"walk.h\"\n"),
        ("quillada_501_9002_walk-1.h", WALK),
        ("tanwei_LATE_502_9003_essay.pdf", b"%PDF"),
        ("reyesomar_503_9004_project.zip", b"cut short"),
        ("__MACOSX/._quillada_501_9001_main-2.c", b"\0\x05"),
    ]);
    let said = class.run("import in.zip --late accept").unwrap();
    assert_has(&said, "3 students: 3 new");
    assert_has(&said, "earns 0. project.zip cannot be opened");
    let grades = class.grades();
    assert_has(&grades, "Ada Quill,50,50");
    assert_has(&grades, "Wei Tan,0,0");
    assert_has(class.report("quillada_501_9001_report.txt"), "Ada Quill, prog: 50 of 50 points");

    // This is what a kill in the middle leaves.
    class.change(
        "UPDATE submissions SET status = 'waiting', share = NULL, report = NULL WHERE player = 2",
    );
    assert_has(class.0.fail(&words("grades --lab lab.toml")), "is waiting");
    assert_has(class.run("export --output out.zip").unwrap_err(), "is waiting");
    let said = class.run("import in.zip --late skip").unwrap();
    assert_has(&said, "were stored earlier, and still count");
    assert_has(&said, "0 new, and 2 already there. Checked 1 submission.");
    assert_eq!((class.grades(), class.stored()), (grades.clone(), 3));

    class.0.write("in.zip", zipped(&[("tanwei_502_1_a.c", FIRST), ("quillada_501_2_a.c", FIRST)]));
    assert_has(class.run("import in.zip").unwrap_err(), "no attempts left");
    assert_eq!(class.stored(), 3);

    class.change("UPDATE submissions SET share = 0.5 WHERE share = 1");
    assert_has(class.0.fail(&["verify"]), "its mark is not the one in its report");
    let said = class.run("recheck").unwrap();
    assert_has(
        words(&said).join(" "),
        ") 25 50 Checked 3 submissions again. The mark moved for 1 student.",
    );
    assert_eq!(class.grades(), grades);
    assert_has(class.report("reyesomar_503_9004_report.txt"), "project.zip cannot be opened");
    assert_has(class.0.run(&["verify"]), "and 3 submissions");

    class.change("UPDATE submissions SET files = x'05' WHERE share = 1");
    assert_has(class.0.fail(&["verify"]), "cannot be read");
    assert_has(class.run("recheck").unwrap_err(), "1 submission could not be checked");
    assert_eq!(class.grades(), grades);
    class.change("UPDATE submissions SET files = x'00' WHERE share = 1");
    assert_has(class.0.fail(&["verify"]), "not those that were handed in");

    class.0.run(&words("prune --before 2999-01-01 --yes"));
    class.0.run(&words("prune --before 2001-01-01 --lab lab-1 --yes"));
    assert_has(class.0.fail(&words("prune --before 2999-01-01 --lab lab-1")), "add --yes");
    assert_has(class.0.run(&words("prune --before 2999-01-01 --lab lab-1 --yes")), "3 submissions");
    assert_eq!(class.stored(), 0);
}

#[test]
#[ignore = "needs bubblewrap and g++"]
fn a_moodle_download_with_its_litter_is_read_as_a_zip_or_a_folder() {
    let project = zipped(&[
        ("Prog/main.CPP", FIRST),
        ("Prog/a.out", b"\x7fELF"),
        ("Prog/cmake-build-debug/id.cpp", SECOND),
        ("__MACOSX/Prog/._main.CPP", b"\0\x05"),
    ]);
    let files: [(&str, &[u8]); 4] = [
        ("Ada Quill_88_assignsubmission_file_/Prog.zip", &project),
        ("Team 1-Wei Tan_89_assignsubmission_file/a.c", b"int main() { return 0; }"),
        ("Team 1-Wei Tan_89_assignsubmission_file/b.c", b"int main() { return 1; }"),
        ("Omar Reyes_90_assignsubmission_file_empty.c", b""),
    ];
    let class = Class::with_download(&files);
    assert_has(class.run("import in.zip").unwrap(), "3 new");
    for (name, bytes) in files {
        let name = format!("unpacked/{name}");
        std::fs::create_dir_all(class.0.path(&name).parent().unwrap()).unwrap();
        class.0.write(&name, bytes);
    }
    assert_has(class.run("import unpacked").unwrap(), "0 new, and 3 already there");
    assert_has(class.report("Ada Quill_88_assignsubmission_file_/report.txt"), "#error first");
    assert_has(class.report("Team 1-Wei Tan_89_assignsubmission_file/report.txt"), "b.c");
    assert_has(class.report("Omar Reyes_90_assignsubmission_file_report.txt"), "0 of 50");
}

#[test]
#[ignore = "needs bubblewrap and g++"]
fn of_several_attempts_the_newest_program_that_may_count_is_taken() {
    let blackboard = |day| format!("Prog 6_aquill_attempt_2024-09-{day}-21-26-05_");
    let brightspace = |day| format!("397063-2557369 - Ada Quill - Sep {day}, 2024 926 PM/");
    for prefix in [blackboard, brightspace] {
        let class = Class::with_download(&[
            (&(prefix(22) + "a.c"), FIRST),
            (&(prefix(23) + "a.c"), SECOND),
            (&(prefix(24) + "essay.pdf"), b"%PDF"),
            (&(prefix(25) + "a.c"), FIRST),
            ("index.html", b"<html>"),
        ]);
        assert_has(class.run("import in.zip").unwrap_err(), "deadline was 2024-09-25 00:00");
        let said = class.run("import in.zip --late skip").unwrap();
        assert_has(&said, "Of 4 attempts by Ada Quill");
        assert_has(&said, "nothing from 2 students");
        assert_has(class.report(&(prefix(23) + "report.txt")), "#error second");
    }
}

#[test]
#[ignore = "needs bubblewrap and g++"]
fn a_mistaken_import_is_noticed_and_can_be_taken_back() {
    let class = Class::with_download(&[("one_1_1_a.c", FIRST), ("two_2_2_a.c", SECOND)]);
    class.run("import in.zip --who one_1=7001001 --who two_2=7001002").unwrap();
    let swapped = "import in.zip --who one_1=7001002 --who two_2=7001001";
    assert_has(class.run(swapped).unwrap_err(), "gave some of these files to someone else");
    assert_has(class.run(&format!("{swapped} --undo")).unwrap(), "Took back 2 submissions");
    class.run(swapped).unwrap();
    assert_has(class.report("one_1_1_report.txt"), "Wei Tan");
    // The members of a group do share their files.
    class.run(&format!("{swapped} --who one_1=7001003")).unwrap();
    assert_eq!(class.stored(), 3);

    let other: &[u8] = b"#include <stdio.h>\nint main() { puts(\"Hello\"); }";
    let files = [("aquill/a.c", other), ("wtan/a.c", other), ("oreyes/a.c", other)];
    class.0.write("other.zip", zipped(&files));
    assert_has(class.run("import other.zip").unwrap_err(), "every program that ran earns 0");
    class.run("import other.zip --undo").unwrap();
    assert_eq!(class.stored(), 3);
}

#[test]
#[ignore = "needs bubblewrap and g++"]
fn marks_by_two_rubrics_do_not_go_into_one_gradebook() {
    let class = Class::with_download(&[("aquill/walk.c", WALK)]);
    class.run("import in.zip").unwrap();
    class.0.write("lab.toml", format!("{LAB}skip = ['seed']"));
    let output = class.0.feed(&words("grades --lab lab.toml"), "");
    assert_has(String::from_utf8_lossy(&output.stderr), "is by an earlier rubric");
    class.0.write("in.zip", zipped(&[("wtan/walk.c", WALK)]));
    class.run("import in.zip").unwrap();
    assert_has(class.0.fail(&words("grades --lab lab.toml")), "changed between its marks");
    class.run("recheck").unwrap();
    assert_has(class.grades(), "Wei Tan,50,50");
}

#[test]
#[ignore = "needs bubblewrap and g++"]
fn an_interrupted_import_says_so_and_leaves_no_grades() {
    let class = Class::with_download(&[]);
    let names: Vec<_> = ('a'..='j').map(|letter| format!("Al {letter}{letter}")).collect();
    names.iter().for_each(|name| drop(class.0.enrol(&[name])));
    // These ten take no time, and bring the first line of progress while the program is checked.
    let essays: Vec<_> = names.iter().map(|name| format!("{name}/essay.pdf")).collect();
    let mut files: Vec<_> = essays.iter().map(|name| (name.as_str(), FIRST)).collect();
    files.push(("wtan/walk.c", WALK));
    class.0.write("in.zip", zipped(&files));

    let args = words("submissions import in.zip --lab lab.toml --exercise prog");
    let mut import = class.0.command(WUMPD).args(args).spawn().unwrap();
    let mut said = BufReader::new(import.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line == "Checked 10 of 11."));
    let kill = format!("kill -INT {}", import.id());
    assert!(class.0.command("sh").args(["-c", &kill]).status().unwrap().success());
    assert_has(said.collect::<String>(), "interrupted after 10 of 11");
    assert_eq!(import.wait().unwrap().code(), Some(1));
    assert_has(class.0.fail(&words("grades --lab lab.toml")), "Wei Tan: submission 11");
}
