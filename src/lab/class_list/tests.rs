use super::*;
use crate::lab::{gradebook, roster};
use crate::store::{Db, Folder};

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

fn with_roster(list: &[u8], test: impl FnOnce(&Db)) {
    let scratch = tempfile::tempdir().unwrap();
    let db = Folder::at(scratch.path()).create().unwrap();
    roster::import(&db, &parse(list).unwrap().students).unwrap();
    test(&db);
}

#[test]
fn every_sample_gives_the_same_five_students_and_matches_every_other() {
    for sample in SAMPLES {
        let list = parse(sample).unwrap();
        assert_eq!(names(&list), FIVE);
        assert_eq!(list.students[0].person.student_id, "00417");
        with_roster(sample, |db| {
            for other in SAMPLES {
                assert!(roster::import(db, &parse(other).unwrap().students).unwrap().is_empty());
            }
        });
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
                let saved = Saved { encoding, has_byte_order_mark: false };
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
        "Students\nName\nQuill, Ada\nTan, Wei\n",
        "1;Ada Quill;a@example.edu\n2;Wei Tan;w@example.edu\n",
        "Surname,Name\nQuill,Ada\nSurname,Name\nTan,Wei\nTotal: 2,\n",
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
        ("Nom;Matricule\nAda Quill;1\nWei Tan;2\n", "--name-column"),
        ("Nom\nAda Quill\nWei Tan\n", "--name-column"),
        ("Ada,Quill\nWei,Tan\n", "add a first row"),
        ("name\nA\0da\n", "line 2 holds a NUL"),
        ("PK\x03\x04", ".xlsx"),
        ("name,id\n", "no students"),
        ("", "no students"),
    ] {
        let error = parse(text).err().unwrap_or_default();
        assert!(error.contains(expected), "{text:?}: {error}");
    }
}

#[test]
fn only_a_last_name_and_a_first_name_change_places() {
    let names = ["Quill, Ada", "Wei Tan, Jr.", "Tan, Jr., Wei", "Tan, Wei, Jr.", "a, b, c"];
    let expected = ["Ada Quill", "Wei Tan, Jr.", "Wei Tan Jr.", "Wei Tan Jr.", "a, b, c"];
    assert_eq!(names.map(in_reading_order), expected);
}

#[test]
fn named_columns_cover_translated_headers() {
    let name_columns = vec!["prénom".into(), "NOM".into()];
    let hints = Hints { id_column: Some("3".into()), name_columns, encoding: None };
    let list = ClassList::parse("Nom;Prénom;N°\nQuill;Ada;1\n".as_bytes(), &hints).unwrap();
    assert_eq!((names(&list), &*list.students[0].person.student_id), (vec!["Ada Quill"], "1"));
}

#[test]
fn namesakes_with_other_ids_are_other_students() {
    with_roster(b"name,id\nWei Tan,1\n", |db| {
        let import = |text| roster::import(db, &parse(text).unwrap().students);
        assert_eq!(import("name,id\nWei Tan,2\n").unwrap().len(), 1);
        assert!(
            import("name\nWei Tan\n").err().unwrap().to_string().contains("row 2 matches both")
        );
    });
}

/// Gives Ada 7.5 and leaves the others absent.
fn filled(db: &Db, export: &[u8], title: &str) -> Result<Vec<u8>, String> {
    let grade_of = |player| (player == crate::model::PlayerId(1)).then_some(7.5);
    gradebook::fill(&parse(export)?, title, &db.roster().unwrap(), grade_of).map(|it| it.bytes)
}

#[test]
fn every_sample_round_trips_with_one_cell_changed() {
    let changes = [
        ("Lab 1", "A,9.00,,", "A,7.5,,"),
        ("lab 1", "aquill2@example.edu,-", "aquill2@example.edu,7.5"),
        ("Total Score", "aquill2@example.edu,A,", "aquill2@example.edu,A,7.5"),
        ("Lab 1", "\"Yes\"\t\"\"", "\"Yes\"\t\"7.5\""),
        ("Group", "00417;A", "00417;7.5"),
    ];
    with_roster(SAMPLES[0], |db| {
        for (sample, (title, from, to)) in SAMPLES.into_iter().zip(changes) {
            let (text, saved) = encoding::decode(sample, None).unwrap();
            let expected = saved.encode(&text.replacen(from, to, 1)).unwrap();
            assert_eq!(filled(db, sample, title), Ok(expected), "{title}");
            assert_eq!(names(&parse(filled(db, sample, "New").unwrap()).unwrap()), FIVE);
        }
    });
}

#[test]
fn a_new_column_follows_the_habits_of_the_file() {
    with_roster(SAMPLES[0], |db| {
        let export = b"Week 1\r\nname;id;quiz\r\nAda Quill;417\r\nWei Tan-Roos;11502;1,5";
        let expected =
            "Week 1\r\nname;id;quiz;'=Lab\r\nAda Quill;417;;7,5\r\nWei Tan-Roos;11502;1,5;";
        assert_eq!(filled(db, export, "=Lab"), Ok(expected.into()));
        let export = "name,Lab（1）\nZoe\u{308} van Dael,\nAda Quill,\n";
        assert_eq!(names(&parse(export).unwrap())[0], FIVE[4]);
        assert!(filled(db, export.as_bytes(), "Lab").unwrap().ends_with(b"Ada Quill,7.5\n"));
        assert!(
            filled(db, export.as_bytes(), "Name")
                .unwrap_err()
                .contains("says who the students are")
        );
    });
}
