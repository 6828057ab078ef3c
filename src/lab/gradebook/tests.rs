use super::*;
use crate::lab::class_list::Hints;

fn request(title: &str) -> Request {
    Request { title: title.to_owned(), lab_points: 10.0, ..Request::default() }
}

/// The export is also the roster. Its first student has 7.5, and the others are absent.
fn fill_bytes(export: &[u8], request: &Request) -> Result<Filled, String> {
    let list = ClassList::parse(export, &Hints::default())?;
    let account =
        |(student, id): (&Listed, _)| Account::for_test(PlayerId(id), student.person.clone());
    let roster: Vec<_> = list.students.iter().zip(1..).map(account).collect();
    fill(&list, request, &roster, |player| (player == PlayerId(1)).then_some(7.5))
}

fn filled(export: &str, request: &Request) -> Result<String, String> {
    fill_bytes(export.as_bytes(), request).map(|it| String::from_utf8(it.bytes).unwrap())
}

/// What Ada gets under `titles`, with one empty cell for each.
fn cells_under(titles: &str, request: &Request) -> Result<String, String> {
    let export = format!("Name,{titles}\nAda{}", ",".repeat(titles.split(',').count()));
    filled(&export, request).map(|text| text.split_once("\nAda,").unwrap().1.to_owned())
}

#[test]
fn every_sample_round_trips_with_one_cell_changed() {
    for (name, title, from, to) in [
        ("canvas.csv", "Lab 1", "A,9.00,,", "A,7.5,,"),
        ("moodle.csv", "lab 1", "aquill2@example.edu,-", "aquill2@example.edu,7.5"),
        ("gradescope.csv", "Total Score", "aquill2@example.edu,A,", "aquill2@example.edu,A,7.5"),
        ("blackboard.xls", "Lab 1", "\"Yes\"\t\"\"", "\"Yes\"\t\"7.5\""),
    ] {
        let path = format!("{}/tests/data/class-lists/{name}", env!("CARGO_MANIFEST_DIR"));
        let sample = std::fs::read(path).unwrap();
        let (text, saved) = crate::encoding::decode(&sample, None).unwrap();
        let request = Request { when_filled: WhenFilled::Replace, ..request(title) };
        let expected = saved.encode(&text.replacen(from, to, 1)).unwrap();
        assert_eq!(fill_bytes(&sample, &request).unwrap().bytes, expected, "{name}");
    }
}

#[test]
fn a_title_matches_apart_from_the_platforms_decoration() {
    for (titles, expected) in [
        ("Lab 1 (retake),LAB 1 （88101）", ",7.5"),
        ("Quiz: Lab 1 (Feedback),Quiz: Lab 1 (Percentage),Quiz: Lab 1 (Real)", ",,7.5"),
        ("Devoir : Lab 1 (Brut)", "7.5"),
        ("Lab 1 Scheme Symbol,Lab 1 Points Grade", ",7.5"),
        ("* Lab 1,Lab 1 [10]", ",7.5"),
        ("Lab 1 |17", "7.5"),
        ("Lab 1 (out of 10)", "7.5"),
        ("Lab 10,Lab 2,Prelab 1", ",,,7.5"),
    ] {
        assert_eq!(cells_under(titles, &request("Lab 1")).as_deref(), Ok(expected), "{titles}");
    }
}

#[test]
fn a_near_miss_is_refused_by_name_unless_a_column_is_asked_for() {
    let anyway =
        Request { adds_anyway: true, scaling: Some(Scaling::AsTheyAre), ..request("Lab 1") };
    for title in [
        "Lab 1 (retake)",
        "Lab 1 (makeup) (88101)",
        "Prep quiz: Lab 1 (Real)",
        "Assignment: Lab 1 (Feedback)",
        "Lab01",
        "Labs #1",
        "Lab 1.5",
        "Lab 1 (2029)",
        "Lab 1 Text Grade <Text>",
    ] {
        let error = cells_under(title, &request("Lab 1")).unwrap_err();
        assert!(error.contains(title) && error.contains("--add-column"), "{error}");
        assert_eq!(cells_under(title, &anyway).as_deref(), Ok(",7.5"));
    }
}

#[test]
fn a_column_that_is_not_for_grades_is_refused() {
    for (titles, title, expected) in [
        ("Quiz", "name", "says who the students are"),
        ("* Lab 1", "* Lab 1", "is not for points"),
        ("SIS User ID,Final Score", "Final Score", "is not for points"),
        ("Lab 1 (88101),Lab 1 (88102)", "Lab 1", "give the whole title"),
        ("Quiz", " ", "needs a title"),
    ] {
        assert!(cells_under(titles, &request(title)).unwrap_err().contains(expected), "{title}");
    }
}

#[test]
fn another_maximum_is_refused_wherever_the_file_says_it() {
    let with = |scaling| Request { scaling: Some(scaling), ..request("Lab 1") };
    for export in [
        "Name,Lab 1 [Total Pts: 20 Score] |17\nAda,",
        "Name,Lab 1 Points Grade <Numeric MaxPoints:20 Weight:10>\nAda,",
        "Name,Lab 1 [20]\nAda,",
        "Name,Lab 1 (20 pts)\nAda,",
        "Name,Lab 1\nMaximum,20\nAda,",
        "Out of,20\nName,Lab 1\nAda,",
        "Name,Lab 1\nDate,1 Sep\nPoints,20\nAda,",
    ] {
        let error = filled(export, &request("Lab 1")).unwrap_err();
        assert!(
            error.contains("out of 10, but") && error.contains("out of 20; add --scale"),
            "{error}"
        );
        assert_eq!(filled(export, &with(Scaling::ToTheColumn)), Ok(format!("{export}15")));
        assert_eq!(filled(export, &with(Scaling::AsTheyAre)), Ok(format!("{export}7.5")));
    }
    assert!(
        filled("Name,Lab 1,Max Points\nAda,,20", &request("Lab 1")).unwrap_err().contains("20")
    );
    assert!(
        filled("Name,Lab 1\nAda,", &with(Scaling::ToTheColumn)).unwrap_err().contains("not say")
    );
    assert!(filled("Name,Lab 1 [0]\nAda,", &with(Scaling::ToTheColumn)).is_err());
}

#[test]
fn grades_on_another_scale_are_not_mixed_with_the_labs() {
    let as_they_are = Request { scaling: Some(Scaling::AsTheyAre), ..request("Lab") };
    for (export, expected) in [
        ("Name,Quiz: Lab (Real)\nAda,\nWei,85.00", "holds a grade of 85"),
        ("Name,Lab\n,100\nAda,", "holds a grade of 100"),
        ("Name,Lab\nAda,\nWei,5%", "out of 100"),
        ("Name,Lab [Total Pts: 10 Percentage] |17\nAda,", "out of 100"),
    ] {
        let error = filled(export, &request("Lab")).unwrap_err();
        assert!(error.contains(expected) && error.contains("--no-scale"), "{error}");
        assert_eq!(filled(export, &as_they_are), Ok(export.replace("Ada,", "Ada,7.5")));
    }
    assert!(filled("Name,Lab\nAda,\nWei,11\nTotal,90\nMaximum,11", &request("Lab")).is_ok());
    assert!(filled("Name,Lab,Lab Max\nAda,,20", &request("Lab")).unwrap_err().contains("of 20"));
}

#[test]
fn a_grade_that_goes_to_another_name_is_pointed_out() {
    let parse = |text: &str| ClassList::parse(text.as_bytes(), &Hints::default()).unwrap();
    let ada = parse("Name,Email\nAda Quill,a@x").students.remove(0).person;
    let roster = [Account::for_test(PlayerId(1), ada)];
    for (name, is_pointed_out) in [("Noa Brown", true), ("QUILL ada", false)] {
        let export = parse(&format!("Name,Email\n{name},a@x"));
        let report = fill(&export, &request("Lab"), &roster, |_| Some(7.5)).unwrap().report;
        assert_eq!(report.iter().any(|it| it.starts_with("Taken as one person")), is_pointed_out);
    }
}

#[test]
fn a_filled_cell_is_kept_raised_or_replaced_and_text_always_stays() {
    use WhenFilled::{Keep, Raise, Replace};
    for (old, expected) in [
        ("-", ["7.5", "7.5", "7.5"]),
        ("0", ["0", "7.5", "7.5"]),
        ("9.00", ["9.00", "9.00", "7.5"]),
        ("7.50", ["7.50"; 3]),
        ("EX", ["EX"; 3]),
        ("=B1", ["=B1"; 3]),
    ] {
        for (when_filled, expected) in [Keep, Raise, Replace].into_iter().zip(expected) {
            let export = format!("Name,Lab [10]\nAda,{old}");
            let done =
                fill_bytes(export.as_bytes(), &Request { when_filled, ..request("Lab") }).unwrap();
            assert_eq!(done.bytes, format!("Name,Lab [10]\nAda,{expected}").as_bytes());
            let is_listed = done.report.iter().any(|it| it.contains(old) && it.contains("7.5"));
            assert_eq!(is_listed, !["-", "7.50"].contains(&old), "{old}");
        }
    }
}

#[test]
fn a_new_column_gets_the_platforms_form_place_and_maximum() {
    let request = Request { scaling: Some(Scaling::ToTheColumn), ..request("New") };
    for (export, expected) in [
        (
            "Student,ID,Section,Quiz (1),Labs Current Score\nPoints Possible,,,5,(read only)\nAda,1,A,,",
            "Student,ID,Section,Quiz (1),New,Labs Current Score\nPoints Possible,,,5,10,(read only)\nAda,1,A,,7.5,",
        ),
        (
            "Student,ID,Section\r\nAda,1,A",
            "Student,ID,Section,New\r\nPoints Possible,,,10\r\nAda,1,A,7.5",
        ),
        (
            "Username,End-of-Line Indicator\n#ada,#",
            "Username,New Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#ada,7.5,#",
        ),
        ("Name;Quiz [2,5]\nAda;", "Name;Quiz [2,5];New [10]\nAda;;7,5"),
        ("Name,Quiz |17\nAda,", "Name,Quiz |17,New [Total Pts: 10 Score]\nAda,,7.5"),
        (
            "Name,Last downloaded from this course\nAda,1",
            "Name,New,Last downloaded from this course\nAda,75,1",
        ),
        ("Week 1\r\nname;x\r\nAda\r\nWei;1,5", "Week 1\r\nname;x;New\r\nAda;;7,5\r\nWei;1,5;"),
    ] {
        assert_eq!(filled(export, &request).as_deref(), Ok(expected));
    }
    assert_eq!(filled("Name\nAda", &self::request("=Lab")).unwrap(), "Name,'=Lab\nAda,7.5");
}

#[test]
fn only_grade_columns_decide_the_decimal_mark() {
    let request = Request { scaling: Some(Scaling::AsTheyAre), ..request("Lab") };
    for (export, expected) in [
        ("Name,Groups,Quiz,Lab\nAda,\"1,2\",7.50,", "7.5"),
        ("Name,Rooms,Lab\nAda,\"1,2\",", "7.5"),
        ("Name;Lab groups;Lab\nAda;1,2;", "7.5"),
        ("Name,Quiz,Lab\nAda,\"1,5\",", "\"7,5\""),
        ("Name;Version;Test: Q (Punkte);Test: Lab (Punkte)\nAda;1.2;1,50;", "7,5"),
    ] {
        assert_eq!(filled(export, &request), Ok(format!("{export}{expected}")));
    }
    let new_in_moodle = filled("Name;Test: Q (Punkte)\nAda;1,50", &request).unwrap();
    assert!(new_in_moodle.ends_with("1,50;7.5"));
}
