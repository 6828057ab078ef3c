use super::*;
use crate::lab::roster::{Import, ImportOptions};
use crate::store::Folder;

const FIVE: [&str; 5] =
    ["Ada Quill", "José Núñez", "Siobhán O'Marr", "Wei Tan-Roos", "Zoë van Dael"];

macro_rules! samples {
    ($($name:literal),*) => {
        [$(include_bytes!(concat!("../../../tests/data/class-lists/", $name))),*]
    };
}

const SAMPLES: [&[u8]; 5] =
    samples!("canvas.csv", "moodle.csv", "gradescope.csv", "blackboard.xls", "typed-in-excel.csv");

fn parse(bytes: impl AsRef<[u8]>) -> Result<ClassList, String> {
    ClassList::parse(bytes.as_ref(), &Hints::default())
}

fn names(list: &ClassList) -> Vec<&str> {
    list.students.iter().map(|listed| listed.person.name.as_str()).collect()
}

#[test]
fn every_sample_gives_the_same_five_students_and_matches_every_other() {
    for sample in SAMPLES {
        let list = parse(sample).unwrap();
        assert_eq!(names(&list), FIVE);
        assert_eq!(list.students[0].person.student_id, "00417");
        let scratch = tempfile::tempdir().unwrap();
        let db = Folder::at(scratch.path()).create().unwrap();
        let import = |list: ClassList| {
            let plan =
                Import::plan(&list.students, &db.roster().unwrap(), &ImportOptions::default())
                    .unwrap();
            plan.apply(&db).unwrap().len()
        };
        assert_eq!(import(list), 5);
        assert_eq!(SAMPLES.map(|other| import(parse(other).unwrap())), [0; 5]);
    }
}

#[test]
fn the_way_that_a_list_was_saved_makes_no_difference() {
    let clean = "Name,ID,Email\nZoë van Dael,007,z@example.edu\nAda Quill,,\n";
    let expected: Vec<_> = parse(clean).unwrap().students.into_iter().map(|it| it.person).collect();
    for separator in [",", ";", "\t", ":", "|", " , "] {
        for preamble in ["", "Student list\n\n", "Name: CS 101\n,,\n", "sep=,\n"] {
            for (encoding, line_end) in [
                (encoding_rs::UTF_16LE, "\r\n"),
                (encoding_rs::UTF_16BE, "\n\n"),
                (encoding_rs::WINDOWS_1252, "\r"),
            ] {
                let text = preamble.replace(',', separator.trim_matches(' '))
                    + &clean.replace("Name,ID", "NAME,id").replace(',', separator);
                let saved = Saved { encoding, has_byte_order_mark: !encoding.is_single_byte() };
                let list = parse(saved.encode(&text.replace('\n', line_end)).unwrap()).unwrap();
                assert!(list.students.iter().map(|it| &it.person).eq(&expected), "{text}");
            }
        }
    }
}

#[test]
fn typed_lists_and_other_platforms_are_understood() {
    for text in [
        "Ada Quill\nWei Tan\n",
        "Quill, Ada\nTan, Wei",
        "CS 101\n\nAda Quill\nWei Tan\n",
        "Nombre completo\nAda Quill\nWei Tan\n",
        "Liste des étudiants\nAda Quill\nWei Tan\n",
        "Nom;Prénom;Numéro d’identification\nQuill;Ada;1\nTan;Wei;2\n",
        "Nombre,Apellido(s),Número de ID\nAda,Quill,1\nWei,Tan,2\nPromedio general,,\n",
        "Name,First Name\nAda Quill,Ada\nWei Tan,Wei\n",
        "Student,Lab1,Type\nAda Quill,3,Student\nWei Tan,4,Student\n",
        "Name,me@example.edu\nAda Quill,1\nWei Tan,2\n",
        "Name,ID\nAda Quill,1\nWei Tan,2\nClass total,\nStd Dev,\n,Average score\n,N=12\n",
        "ID,Name,Lab\n1,Ada Quill,\n2,Wei Tan,\n,Max,9\n,Lowest mark,1\n,2 students,\n,Printed on 3 May,\n",
        "Name,User Role\nAda Quill,Student\nWei Tan,Student\nPetra Vance,Reader\n",
        "Ada Quill <a@x>\nWei Tan <w@x>\n",
        "Name,Suspended\nAda Quill,\nWei Tan,No\nOmar Haddad,Yes\n",
        "Name,Status\nAda Quill,Enrolled from wait list\nWei Tan,\nOmar Haddad,Waitlist\n",
        "Students\nName\nQuill, Ada\nTan, Wei\n",
        "1;Ada Quill;a@example.edu\n2;Wei Tan;w@example.edu\n",
        "Surname,Name\nQuill,Ada\nTan,Wei\nSurname,Name\nTotal: 2,\n",
        "Last Name,First Name,Email Address,Quiz\nDate,,,1 \
         Sep\nPoints,,,10\nQuill,Ada,a@x,\nTan,Wei,w@x,\n",
    ] {
        assert_eq!(names(&parse(text).unwrap()), ["Ada Quill", "Wei Tan"], "{text}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_place() {
    for (text, expected) in [
        ("name,id\nAda,007\nWei,7\n", "row 2 and row 3 have the same id"),
        ("name\nAda\nada\n", "row 2 and row 3 have the same name"),
        ("name,id,ID\nAda,1,2\n", "column 2 and column 3"),
        ("name,id\nQuill, Ada,1\n", "row 2 has 3 cells"),
        ("name,id\n\"Ada,1\nWei,2\n", "row 2, column 1: a quote"),
        ("name,id\nAda,1\nWei;2\n", "row 3 has another separator"),
        ("name,id\nAda,1.23E+11\n", "row 2: a spreadsheet has rounded"),
        ("Wer;Kennung\nAda Quill;1\nWei Tan;2\n", "--name-column"),
        ("Wer\nAda Quill\nWei Tan\n", "--name-column"),
        ("Ada,Quill\nWei,Tan\n", "add a first row"),
        ("name\nA\0da\n", "holds a NUL"),
        ("PK\x03\x04", ".xlsx"),
        ("Ada Quill,1,Student\nWei Tan,2,Student\n", "--header-row 0"),
        ("name,id,email\nWei Tan,1,w@x\nWei Tan,2,w@x\n", "same login or e-mail"),
        ("name,id\nAda,7001\n,7002\n,7003\n", "'name', is empty in 2 rows"),
        (&format!("name\n{}\n", "a".repeat(201)), "the limit is 200"),
        ("name,id\n", "no students"),
        ("", "no students"),
    ] {
        let error = parse(text).err().unwrap_or_default();
        assert!(error.contains(expected), "{text:?}: {error}");
    }
}

#[test]
fn max_is_a_student_unless_he_alone_lacks_an_id() {
    for text in ["Ada Quill\nMax\n", "ID,Name\n1,Ada Quill\n2,Max\n"] {
        assert_eq!(names(&parse(text).unwrap()), ["Ada Quill", "Max"]);
    }
}

#[test]
fn a_list_of_ids_alone_gives_ids() {
    assert_eq!(parse("7001001\n7001002\n").unwrap().students[1].person.student_id, "7001002");
}

#[test]
fn columns_are_given_by_title_or_by_number() {
    let read = |text: &str, names: &[&str], id: &str, header_row| {
        let name_columns = names.iter().map(ToString::to_string).collect();
        let id_column = (!id.is_empty()).then(|| id.to_owned());
        let hints = Hints { id_column, name_columns, header_row, ..Hints::default() };
        let list = ClassList::parse(text.as_bytes(), &hints)?;
        Ok::<_, String>(list.students.iter().map(Listed::in_full).collect::<Vec<_>>().join("; "))
    };
    let both = Ok("Ada Quill, id 3; Wei Tan, id 2".to_owned());
    let body = "Quill;Ada;3\nTan;Wei;2\n";
    assert_eq!(read(&format!("Soyadı;Adı;No\n{body}"), &["adi", "SOYADI"], "3", None), both);
    assert_eq!(read(&format!("Soyadı;Adı;No\n{body}"), &["2", "1"], "3", None), both);
    assert_eq!(read(body, &["2", "1"], "3", None), both);
    assert_eq!(read(&format!("x\n\n3;1;2\n{body}"), &["2", "1"], "3", Some(3)), both);
    assert!(read(body, &["2", "4"], "3", None).unwrap_err().contains("no column 4"));
    assert!(read(body, &["2"], "3", Some(9)).unwrap_err().contains("holds nothing"));

    let only_words = "Quill;Ada\nTan;Wei\n";
    assert!(read(only_words, &["2", "1"], "", None).unwrap_err().contains("--header-row"));
    assert_eq!(read(only_words, &["2", "1"], "", Some(0)).unwrap(), "Ada Quill; Wei Tan");
    assert_eq!(read(only_words, &["2", "1"], "", Some(1)).unwrap(), "Wei Tan");
}

#[test]
fn an_email_column_is_found_by_its_contents_unless_it_is_someone_elses() {
    for (text, expected) in [
        ("name,Kontakt\nAda,a@x\nWei,w@x\n", "a@x"),
        ("name,Advisor,Kontakt\nAda,p@x,a@x\nWei,q@x,w@x\n", "a@x"),
        ("Ada Quill <a@x>\nWei Tan <w@x>\n", "a@x"),
        ("name,Kontakt\nAda,p@x\nWei,p@x\n", ""),
    ] {
        assert_eq!(parse(text).unwrap().students[0].person.email, expected, "{text}");
    }
}

#[test]
fn every_row_is_the_header_a_student_or_skipped_for_a_reason() {
    let text = "CS 101\nID,Name,Role,Status\nsum2,Su Ming,Student,Enrolled w/ consent\n\
                2,Wei Tan,,Dropped\n2,Wei Tan,,Enrolled\n2,wei tan,,\n\
                3,Omar Haddad,,Drop - Web\n4,Petra Vance,Teaching Assistant,\n\
                Total:,2 students,,\nPrinted on 3 May,,,\n5,,,\n,End of report,,\n";
    assert_eq!(
        parse(text).unwrap().report(),
        [
            "Rows: header in row 2, 3 students in 4 rows, 7 skipped.",
            "First student: Su Ming, id sum2.",
            "Skipped row 1 ('CS 101'): above the list.",
            "Skipped row 4 ('Wei Tan'): the status is 'Dropped'.",
            "Skipped row 7 ('Omar Haddad'): the status is 'Drop - Web'.",
            "Skipped row 8 ('Petra Vance'): the role is 'Teaching Assistant'.",
            "Skipped row 9 ('2 students'): a total or a label.",
            "Skipped row 10 ('Printed on 3 May'): a total or a label.",
            "Skipped row 11 ('5'): no name.",
            "Taken as students, though they have no id: row 12, End of report.",
        ]
    );
}

/// The names that a file gives with these values of `--only`, or its refusal.
fn chosen(text: &str, only: &[&str]) -> Result<String, String> {
    let hints = Hints { only: only.iter().map(ToString::to_string).collect(), ..Hints::default() };
    ClassList::parse(text.as_bytes(), &hints).map(|list| names(&list).join(" + "))
}

#[test]
fn a_role_or_status_that_is_not_known_is_refused_until_one_is_chosen() {
    for (title, [ada, wei, other], only) in [
        ("Rolle/Status", ["Mitglied", "Mitglied", "Aufnahmeantrag gestellt"], &["mitglied"][..]),
        ("Role", ["Student", "Student", "Auditor"], &["Student"]),
        ("Role", ["Student", "Student", "Student assistant"], &["Student"]),
        ("Role", ["Learner", "Guest student", "Tutor"], &["Learner", "Guest student"]),
        ("Member status", ["Active", "Active", "Not active"], &["Active"]),
        ("Status", ["Registered", "Registered", "Instructor approval"], &["Registered"]),
        ("Status", ["", "", "Nachrücker"], &["empty"]),
        ("Status", ["", "Late", "Pending"], &["empty", "Late"]),
        ("Ruolo", ["Studente", "Studente", "Tutor"], &["Studente"]),
        ("Section", ["A", "B", "Waiting list"], &["A", "B"]),
        ("Notes", ["", "", "dropped"], &["empty"]),
    ] {
        let text = format!("Name,{title}\nAda Quill,{ada}\nWei Tan,{wei}\nTove Lund,{other}\n");
        let error = chosen(&text, &[]).unwrap_err();
        let parts = [title, ada, wei, other, "--only"];
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
        assert_eq!(chosen(&text, only).as_deref(), Ok("Ada Quill + Wei Tan"), "{text}");
        assert_eq!(chosen(&text, &[other]).as_deref(), Ok("Tove Lund"), "{text}");
        assert!(chosen(&text, &["Studnet"]).unwrap_err().contains("nobody has that role"));
    }
}

#[test]
fn choosing_a_role_settles_nothing_about_the_status() {
    let text = "Name,Role,Status\nAda,Lid,Ja\nWei,Lid,Nee\nOmar,Lid,Dropped\nPetra,Docent,Ja\n";
    assert!(chosen(text, &["Lid"]).unwrap_err().contains("'Status' holds"));
    assert_eq!(chosen(text, &["Lid", "Ja"]).unwrap(), "Ada");
}

#[test]
fn a_registrars_own_titles_for_a_status_enrol_no_outsider() {
    for (title, [inside, outside]) in
        [("Enrl Status", ["E", "W"]), ("Enrolled", ["Yes", "No"]), ("Waitlist Position", ["", "1"])]
    {
        let text =
            format!("Name,Email,{title}\nAda,a@x,{inside}\nWei,w@x,{inside}\nTove,t@x,{outside}\n");
        assert!(chosen(&text, &[]).unwrap_err().contains(title));
        let only = if inside.is_empty() { "empty" } else { inside };
        assert_eq!(chosen(&text, &[only]).as_deref(), Ok("Ada + Wei"), "{text}");
    }
}

#[test]
fn a_column_that_sets_nobody_apart_raises_no_doubt() {
    for text in [
        "Name,Role\nAda,Mitglied\nWei,Mitglied\n",
        "Name,Visa status,Role play\nAda,F-1,3\nWei,None,4\n",
        "Name,Total Score,Max Points,Status\nAda,,10,Missing\nWei,3,10,Graded\n",
        "Name,Role,Type\nAda,Student,Student\n\n\nWei,Student,Student\n",
    ] {
        assert_eq!(chosen(text, &[]).as_deref(), Ok("Ada + Wei"), "{text}");
    }
}

#[test]
fn numbered_students_are_no_headings() {
    let read = chosen("name\nStudent 1\nStudent 2\nStudent 3\n", &[]);
    assert_eq!(read.as_deref(), Ok("Student 1 + Student 2 + Student 3"));
}

#[test]
fn a_second_table_is_refused_until_one_is_chosen() {
    let with_addresses = ["Name,Email\nAda Quill,a@x\nWei Tan,w@x\n", "Tove Lund,t@x\n"];
    let with_logins = ["Login,Name\naq,Ada Quill\nwt,Wei Tan\n", "tl,Tove Lund\n"];
    let only_names = ["Ada Quill\nWei Tan\n", "Tove Lund\n"];
    for ([first, second], between) in [
        (with_addresses, "\nWaiting list,\nName,Email\n"),
        (with_addresses, "Name,Email\n"),
        (with_addresses, "Tutors\n"),
        (with_addresses, ",\nVäntelista,\n"),
        (with_addresses, "Väntelista\nNAME,E-mail\n"),
        (with_addresses, ",Väntelista\n"),
        (with_logins, "Warteliste,\n"),
        (["Name,Seat\nAda Quill,a\nWei Tan,b\n", "Tove Lund,\n"], "Waiting list,3 May\n"),
        (only_names, "\nWaiting list\n"),
        (only_names, "Väntelista:\n"),
        (only_names, "Dropped students\n"),
        (only_names, "Section B\n"),
    ] {
        let text = [first, between, second].concat();
        let error = chosen(&text, &[]).unwrap_err();
        assert!(error.contains("2 tables") && error.contains("--only table1"), "{error}");
        assert_eq!(chosen(&text, &["table1"]).unwrap(), "Ada Quill + Wei Tan", "{text}");
        assert_eq!(chosen(&text, &["Table 2"]).unwrap(), "Tove Lund", "{text}");
        assert_eq!(chosen(&text, &["table1", "table2"]).unwrap().matches('+').count(), 2);
        assert!(chosen(&text, &["table1", "table3"]).unwrap_err().contains("no table 3"));
    }
}

#[test]
fn a_student_of_whom_only_the_name_is_known_is_no_heading() {
    for text in [
        "Ada Quill\nAnna List\n\nMinh Ta\n",
        "Name,ID\nAda Quill,1\nAnna List,\n\nMinh Ta,\n",
        "Name,Lab\nAda Quill,1\nAnna List,\n\nMinh Ta,\nTotal,1\n",
    ] {
        assert_eq!(chosen(text, &[]).as_deref(), Ok("Ada Quill + Anna List + Minh Ta"), "{text}");
    }
}

#[test]
fn a_table_with_other_titles_is_read_only_by_its_own_header() {
    let below = "Name,ID,Email\nAda Quill,1,a@x\n\nSurname,First name\nLund,Tove\n";
    assert_eq!(chosen(below, &["table1"]).unwrap(), "Ada Quill");
    assert!(chosen(below, &["table2"]).unwrap_err().contains("--header-row 4"));

    let above = "Name,Lab\nAda Quill,3\n\nName,ID,Email\nTove Lund,1,t@x\n";
    assert!(chosen(above, &[]).unwrap_err().contains("--header-row 1 or --header-row 4"));
    for (header_row, only, name) in
        [(1, vec!["table1".into()], "Ada Quill"), (4, vec![], "Tove Lund")]
    {
        let hints = Hints { header_row: Some(header_row), only, ..Hints::default() };
        assert_eq!(names(&ClassList::parse(above.as_bytes(), &hints).unwrap()), [name]);
    }
    let typed = "Ada Quill\nWei Tan\n\nWaiting list\nName\nTove Lund\n";
    assert!(chosen(typed, &[]).unwrap_err().contains("--header-row 0"));
}

#[test]
fn a_sheet_past_a_limit_is_refused_by_its_row() {
    let wide_row = format!("Ada{}\n", ",".repeat(4_000));
    for (text, expected) in [
        (format!("Name,ID{}\nAda,1\n", ",".repeat(6_000)), "row 1 has more than 5000 columns"),
        (format!("Name;ID\r\n\r\n{}", ";".repeat(6_000)), "row 3 has more than 5000 columns"),
        (format!("Name\tID\n{}", "\"\n\"\t".repeat(6_000)), "row 2 has more than 5000 columns"),
        (format!("Name\n{}", "a ".repeat(200_000)), "row 2 is longer than 250000 bytes"),
        (format!("Name,ID\n{}", wide_row.repeat(600)), "past the limit of 2000000 cells"),
    ] {
        let error = parse(text).err().unwrap_or_default();
        assert!(error.contains(expected), "{error}");
    }
    let empty_rows = format!("{}\n", ",".repeat(3_000)).repeat(700);
    assert_eq!(names(&parse(format!("Name,ID\nAda,1\n{empty_rows}")).unwrap()), ["Ada"]);
}
