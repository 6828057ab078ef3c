use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::lab::timetable::Change;
use crate::model::{PlayerId, Schedule};
use crate::store::Person;

/// Each has a name, a student id, a login and Canvas's id.
const CLASS: [[&str; 4]; 6] = [
    ["Ada Quill", "7001001", "aquill", "501"],
    ["José de la Peña", "7001002", "j_pena", "502"],
    ["Wei Tan", "7001003", "wtan", "503"],
    ["Wei Tan", "7001004", "wtan2", "504"],
    ["Ann Lee", "7001005", "pena", "505"],
    ["Omar K. Reyes", "7001006", "oreyes", "506"],
];

fn roster() -> Vec<Account> {
    let account = |([name, id, login, canvas], number): ([&str; 4], _)| {
        let keys = vec![id.into(), login.into(), format!("extra:{canvas}")];
        let (name, student_id, login) = (name.into(), id.into(), login.into());
        let person = Person { name, student_id, login, keys, ..Person::default() };
        Account::for_test(PlayerId(number), person)
    };
    CLASS.into_iter().zip(1..).map(account).collect()
}

fn sorted(paths: &[&str], hints: &Hints) -> Result<Download, String> {
    Download::sort(&Vec::from_iter(paths.iter().map(ToString::to_string)), &roster(), hints)
}

/// Like `aquill: main.cpp game.h`, for each student's newest attempt.
fn summary(download: &Download) -> Vec<String> {
    let line = |work: &Work| {
        let files = work.deliveries[0].original_names(|name| name == "list-2.h");
        let files: Vec<_> = files.into_iter().map(|(_, name)| name).collect();
        format!("{}: {}", work.student.person.login, files.join(" "))
    };
    let mut lines: Vec<_> = download.work.iter().map(line).collect();
    lines.sort();
    lines
}

#[track_caller]
fn taken(paths: &[&str]) -> Vec<String> {
    summary(&sorted(paths, &Hints::default()).unwrap())
}

#[test]
fn each_platforms_path_gives_the_student_the_file_and_the_way_back() {
    for (prefix, file) in [
        ("quillada_501_9001_", "my_1_2_main.CPP"),
        ("quillada_LATE_501_9001_", "main.cpp"),
        ("quill_ada_501_9001_", "main.cpp"),
        ("quillnickname_501_9001_", "main.cpp"),
        ("quillada_501_", "text.html"),
        ("Ada Quill_88_assignsubmission_file/", "src/main.cpp"),
        ("Ada Quill_88_assignsubmission_file_/", "main-2.cpp"),
        ("Quill, Ada_7001003_assignsubmission_file_", "my_main.cpp"),
        ("Team 1-Ada Quill_88_assignsubmission_file/", "main.cpp"),
        ("Prog_6_aquill_attempt_2024-09-24-21-26-05_", "my_main.cpp"),
        ("397063-2557369 - Ada Quill - Sep 24, 2024 926 PM/", "main.cpp"),
        ("397063-2557369 - Ada Quill - Sep 24, 2024 926 PM - ", "a - b.cpp"),
    ] {
        for wrapper in ["", "Downloads/Prog 6/"] {
            let path = format!("{wrapper}{prefix}{file}");
            let download =
                sorted(&[&path, "__MACOSX/._x", ".DS_Store"], &Hints::default()).unwrap();
            assert_eq!(summary(&download), [format!("aquill: {file}")], "{path}");
            assert_eq!(download.work[0].deliveries[0].prefix.as_deref(), Some(prefix));
            assert!(download.remarks[0].starts_with("Left out 2 files"));
        }
    }
}

#[test]
fn a_folder_may_be_called_by_anything_that_is_the_students_own() {
    for folder in ["Ada Quill", "quill_ada", "AQuill", "07001001", "Ada Quill (7001001)"] {
        assert_eq!(taken(&[&format!("class/{folder}/src/a.c")]), ["aquill: src/a.c"]);
    }
    assert_eq!(taken(&["aquill.zip", "wtan2/a.c"]), ["aquill: aquill.zip", "wtan2: a.c"]);
}

#[test]
fn keys_tell_students_apart_where_names_do_not() {
    let canvas = ["tanwei_504_1_b.c", "tanwei_503_2_a.c", "delapeñajosé_502_3_c.c"];
    assert_eq!(taken(&canvas), ["j_pena: c.c", "wtan2: b.c", "wtan: a.c"]);
    let blackboard =
        ["j_pena", "pena"].map(|it| format!("P_6_{it}_attempt_2024-09-24-21-26-05_a.c"));
    assert_eq!(taken(&[&blackboard[0], &blackboard[1]]), ["j_pena: a.c", "pena: a.c"]);
    assert_eq!(taken(&[&blackboard[0]]), ["j_pena: a.c"]);
    // A roster from the registrar has none of Canvas's ids.
    assert_eq!(taken(&["quillada_77_1_a.c"]), ["aquill: a.c"]);
}

#[test]
fn a_doubt_is_refused_with_its_way_out() {
    let moodle = |name| format!("{name}_assignsubmission_file/a.c");
    for (path, part) in [
        (moodle("Wei Tan_89"), "'Wei Tan_89' may be Wei Tan (id 7001003, @student-3) or Wei Tan"),
        (moodle("Ada Quill_89"), "both match Ada Quill"),
        (moodle("Zed Moss_7001005"), "matches no student"),
        (moodle("Mary-Ann Lee_90"), "may be Ann Lee"),
        (moodle("Team 1_91"), "For a group"),
        (moodle("Omar Reyes_92"), "--match name"),
        (moodle("Participant_93"), "is anonymous"),
        ("anon_x7Kq2_9001_a.c".into(), "'anon_x7Kq2' is anonymous"),
        ("LATE_anon_x7Kq2_9001_a.c".into(), "'anon_x7Kq2' is anonymous"),
        ("teamred_505_9001_a.c".into(), "'teamred_505' matches no student"),
        ("leeann_777_9001_a.c".into(), "but not their id"),
        ("tanwei_777_9001_a.c".into(), "may be Wei Tan"),
        ("P_zmoss_attempt_2024-09-24-21-26-05_a.c".into(), "'P_zmoss' matches no student"),
        ("Ann Lee (7001003)/a.c".into(), "may be Ann Lee"),
        ("notes.pdf".into(), "'notes' matches no student"),
    ] {
        let refusal = sorted(&["quillada_501_1_a.c", &path], &Hints::default()).unwrap_err();
        assert!(refusal.contains(part) && refusal.contains("--who"), "{path}: {refusal}");
    }
}

#[test]
fn the_instructors_word_settles_a_doubt() {
    let paths = ["Wei Tan/a.c", "Team/b.c", "Test Student/c.c", "Omar Reyes/d.c"];
    let student = |index: usize| Some(roster()[index].clone());
    let who = [
        ("Wei Tan", student(3)),
        ("Team", student(0)),
        ("Team", student(4)),
        ("Test Student", None),
    ];
    let hints = Hints { who: who.map(|(label, it)| (label.into(), it)).into(), trusts_names: true };
    let download = sorted(&paths, &hints).unwrap();
    assert_eq!(summary(&download), ["aquill: b.c", "oreyes: d.c", "pena: b.c", "wtan2: a.c"]);
    assert_eq!(download.remarks, ["Left out 1 file of 'Test Student'."]);
    assert!(sorted(&paths[1..], &hints).unwrap_err().contains("--who names 'Wei Tan'"));
}

#[test]
fn canvas_numbers_go_unless_the_student_meant_them() {
    let files = ["Main-12.java", "game-1.h", "list-2.h", "part-1.c", "part-2.c"];
    let paths = files.map(|file| format!("quillada_501_9001_{file}"));
    let found = taken(&paths.each_ref().map(String::as_str));
    assert_eq!(found, ["aquill: Main.java game.h list-2.h part-1.c part-2.c"]);
}

#[test]
fn the_newest_attempt_comes_first() {
    let at = |date, file| format!("1-2 - Ada Quill - {date}/{file}");
    let paths = [
        at("Oct 1, 2024 1205 AM", "a"),
        at("Oct 1, 2024 926 AM", "b"),
        at("Sep 30, 2024 1159 PM", "c"),
    ];
    assert_eq!(taken(&paths.each_ref().map(String::as_str)), ["aquill: b"]);
    let refusal = sorted(&[&paths[0], &at("2 okt. 2024 9u26", "d")], &Hints::default());
    assert!(refusal.unwrap_err().contains("dates cannot be read"));
}

#[test]
fn lateness_goes_by_the_students_own_deadline() {
    let text = "id = 'lab'\ntime_zone = 'America/Chicago'\n[[exercise]]\nname = 'p'\ngame = 'walk'\n\
                kind = 'program'\npoints = 5\ncloses = '2024-09-24 21:30'\n";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lab.toml"), text).unwrap();
    let lab = Arc::new(crate::lab::read_lab(&folder.path().join("lab.toml")).unwrap());
    let (exercise, ada) = (&lab.exercises[0], Identity::from(roster()[0].clone()));
    let mut timetable = Timetable::new(Arc::clone(&lab), Schedule::default());
    let are_late = |timetable: &Timetable| {
        [
            "quillada_501_1_a.c",
            "quillada_LATE_501_1_a.c",
            "P_aquill_attempt_2024-09-24-21-29-59_a.c",
            "P_aquill_attempt_2024-09-24-21-30-01_a.c",
            "1-2 - Ada Quill - Sep 24, 2024 1226 PM/a.c",
            "1-2 - Ada Quill - 24 September 2024 2145/a.c",
            "1-2 - Ada Quill - 2 okt. 2024 9u26/a.c",
        ]
        .map(|path| {
            let download = sorted(&[path], &Hints::default()).unwrap();
            download.work[0].deliveries[0].lateness(timetable, exercise, &ada).is_some()
        })
    };
    assert_eq!(are_late(&timetable), [false, true, false, true, false, true, true]);
    let evening = "2024-09-25T02:25Z".parse().unwrap();
    timetable.change(exercise, None, Change::Close, evening);
    assert_eq!(are_late(&timetable), [false, true, true, true, false, true, true]);
    timetable.extend(exercise, &ada, 10, evening);
    assert_eq!(are_late(&timetable), [false, true, false, false, false, true, true]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn any_path_is_read(
        path in "(quillada|anon|LATE|501|2024|_|_|/| - |-|é|\\.txt|_attempt_|_assignsubmission_){0,9}"
    ) {
        if let Ok(download) = sorted(&[&path], &Hints::default()) {
            prop_assert!(path.ends_with(&download.work[0].deliveries[0].files[0].1));
        }
    }
}
