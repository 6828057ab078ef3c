use super::*;
use crate::encoding;
use crate::lab::class_list::Hints;
use crate::lab::sheet;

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

fn unscaled(title: &str) -> Request {
    Request { scaling: Some(Scaling::AsTheyAre), ..request(title) }
}

/// The one of `titles`, or the new one, under which Ada's grade ends up.
fn filled_title(titles: &str, request: &Request) -> Result<String, String> {
    let text = filled(&format!("Name,{titles}\nAda"), request)?;
    let rows: Vec<_> = sheet::rows(&text, b',').collect();
    let column = rows[1].cells.iter().position(|cell| cell.text == "7.5").unwrap();
    Ok(rows[0].text(column).to_owned())
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/class-lists/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn an_upload_holds_only_who_is_who_our_column_and_the_rows_that_change() {
    let replacing = |title| Request { when_filled: Some(WhenFilled::Replace), ..unscaled(title) };
    for (name, expected) in [
        (
            "canvas.csv",
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (88101)\n    Points Possible,,,,,10.00\n\
             \"Quill, Ada\",5001,00417,aquill2,CS 101 A,7.5\n",
        ),
        (
            "moodle.csv",
            "\"First name\",\"Last name\",\"ID number\",\"Email address\",\"Assignment: Lab 1 (Real)\",\
             \"Last downloaded from this course\"\nAda,\"Quill\",00417,aquill2@example.edu,7.5,1790000000\n",
        ),
        (
            "blackboard.xls",
            "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\t\
             \"Lab 1 [Total Pts: 10 Score] |3843202\"\n\"Quill\"\t\"Ada\"\t\"aquill2\"\t\"00417\"\t\"7.5\"\n",
        ),
        (
            "cases/sakai.csv",
            "\"Student ID\",\"Name\",\"Lab 1 [10]\"\n\"aquill\",\"Quill, Ada\",\"7.5\"\n",
        ),
    ] {
        let upload = fill_bytes(&sample(name), &replacing("lab 1")).unwrap().bytes;
        let (text, saved) = encoding::decode(&upload, None).unwrap();
        assert_eq!(text.replace("\r\n", "\n"), expected);
        assert_eq!(saved, encoding::decode(&sample(name), None).unwrap().1, "{name}");
    }
    for (export, title, expected) in [
        (
            "Student,ID,Root Account,Section,Email,Quiz (88100),Lab (88101)\nAda,1,r,A,a@x,3,\nWei,2,r,A,w@x,4,5",
            "Lab",
            "Student,ID,Root Account,Section,Lab (88101)\nAda,1,r,A,7.5\n",
        ),
        (
            "Username,Quiz Points Grade,Lab Points Grade,End-of-Line Indicator\n#ada,3,,#\n#wei,4,,#",
            "Lab",
            "Username,Lab Points Grade,End-of-Line Indicator\n#ada,7.5,#\n",
        ),
        (
            "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n\
             Participant 1,Ada,Submitted,,10,-,Good\nParticipant 2,Wei,No submission,,10,-,",
            "Grade",
            "Identifier,Full name,Grade,Last modified (grade)\nParticipant 1,Ada,7.5,-\n",
        ),
        ("Student ID,Name,Lab [10]\nada,Ada,7.5", "Lab", "Student ID,Name,Lab [10]\n"),
    ] {
        assert_eq!(filled(export, &replacing(title)).as_deref(), Ok(expected));
    }
}

#[test]
fn a_plain_sheet_stays_whole() {
    let gradescope = String::from_utf8(sample("gradescope.csv")).unwrap();
    let expected = gradescope.replacen("A,,", "A,7.5,", 1);
    assert_eq!(filled(&gradescope, &request("Total Score")), Ok(expected));
    let typed =
        "Week 1\r\n\r\nName ; Quiz [5];Lab [10];Notes\r\nAda;\"3\";;x\r\n;;;\r\nWei;4;9\r\nTotal;7";
    assert_eq!(filled(typed, &request("Lab")), Ok(typed.replace(";;x", ";7.5;x")));
}

#[test]
fn a_second_table_gets_no_cells() {
    let text = "Name,ID\nAda,1\n\nName,ID,Room\nTove,2,B\n";
    let hints = Hints { header_row: Some(1), only: vec!["table1".into()], ..Hints::default() };
    let list = ClassList::parse(text.as_bytes(), &hints).unwrap();
    let account = |name: &str, id| {
        let list = ClassList::parse(format!("Name,ID\n{name},{id}").as_bytes(), &Hints::default());
        Account::for_test(PlayerId(id), list.unwrap().students.remove(0).person)
    };
    let roster = [account("Ada", 1), account("Tove", 2)];
    let done = fill(&list, &request("Lab"), &roster, |_| Some(7.5)).unwrap();
    assert_eq!(done.bytes, b"Name,ID,Lab\nAda,1,7.5\n\nName,ID,Room\nTove,2,B\n");
}

#[test]
fn a_title_matches_apart_from_the_platforms_decoration() {
    for (others, expected) in [
        ("Lab 1 (retake)", "LAB 1 （88101）"),
        ("Quiz: Lab 1 (Feedback),Quiz: Lab 1 (Percentage)", "Quiz: Lab 1 (Real)"),
        ("Quiz", "Devoir : Lab 1 (Brut)"),
        ("Lab 1 Scheme Symbol", "Lab 1 Points Grade"),
        ("* Lab 1", "Lab 1 [10]"),
        ("Quiz", "Lab 1 |17"),
        ("Quiz", "Lab 1 (out of 10)"),
    ] {
        let found = filled_title(&format!("{others},{expected}"), &unscaled("Lab 1"));
        assert_eq!(found.as_deref(), Ok(expected));
    }
    assert_eq!(filled_title("Lab 10,Lab 2,Prelab 1", &request("Lab 1")).unwrap(), "Lab 1");
}

#[test]
fn a_near_miss_is_refused_by_name_unless_a_column_is_asked_for() {
    let anyway = Request { adds_anyway: true, ..unscaled("Lab 1") };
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
        let error = filled_title(title, &request("Lab 1")).unwrap_err();
        assert!(error.contains(title) && error.contains("--add-column"), "{error}");
        assert_eq!(filled_title(title, &anyway).as_deref(), Ok("Lab 1"));
    }
}

#[test]
fn a_column_that_is_not_for_grades_is_refused() {
    for (titles, title, expected) in [
        ("Quiz", "name", "says who the students are"),
        ("* Lab 1", "* Lab 1", "is not for points"),
        ("SIS User ID,Final Score", "Final Score", "is not for points"),
        ("Lab 1 (88101),Lab 1 (88102)", "Lab 1", "give the whole title"),
        ("Quiz: Lab 1 (Percentage)", "Lab 1", "display type Real"),
        ("Quiz |17", "Lab 1", "make the column in Blackboard"),
        ("Grade,Maximum Grade", "Lab 1", "a worksheet takes no other"),
        ("Quiz", " ", "needs a title"),
    ] {
        let request = Request { adds_anyway: true, ..unscaled(title) };
        assert!(filled_title(titles, &request).unwrap_err().contains(expected), "{title}");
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
        let sheet = &format!("{export}\n");
        let error = filled(sheet, &request("Lab 1")).unwrap_err();
        assert!(
            error.contains("out of 10, but") && error.contains("out of 20; add --scale"),
            "{error}"
        );
        assert_eq!(filled(sheet, &with(Scaling::ToTheColumn)), Ok(format!("{export}15\n")));
        assert_eq!(filled(sheet, &with(Scaling::AsTheyAre)), Ok(format!("{export}7.5\n")));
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
    for (export, expected) in [
        ("Name,Quiz: Lab (Real)\nAda,\nWei,85.00", "holds a grade of 85"),
        ("Name,Quiz: Lab (Real)\nAda,-\nWei,0.00", "does not say what"),
        ("Name,Quiz: Lab (Real)\nAda,-\nWei,10.00", "does not say what"),
        ("Name,Lab,Ultimo scaricato\nAda,-,1790000000\nWei,4,1790000000", "out of 100"),
        ("Name,Lab\n,100\nAda,", "holds a grade of 100"),
        ("Name,Lab\nAda,\nWei,5%", "out of 100"),
        ("Name,Lab [Total Pts: 10 Percentage] |17\nAda,", "out of 100"),
    ] {
        let error = filled(export, &request("Lab")).unwrap_err();
        assert!(error.contains(expected) && error.contains("--no-scale"), "{error}");
        assert!(filled(export, &unscaled("Lab")).unwrap().contains("Ada,7.5"));
    }
    assert!(filled("Name,Lab\nAda,\nWei,11\nTotal,90\nMaximum,11", &request("Lab")).is_ok());
    assert!(filled("Name,Lab,Lab Max\nAda,,20", &request("Lab")).unwrap_err().contains("of 20"));
}

#[test]
fn a_maximum_that_the_file_does_not_say_can_be_given() {
    let to = |maximum| Request { scaling: Some(Scaling::To(maximum)), ..request("Lab") };
    let moodle = "Name,Quiz: Lab (Real)\nAda,-";
    assert!(filled(moodle, &to(100.0)).unwrap().ends_with("Ada,75\n"));
    for maximum in [0.0, -5.0, f64::NAN, f64::INFINITY] {
        assert!(filled(moodle, &to(maximum)).unwrap_err().contains("cannot be scaled"));
    }
    assert!(filled("Name,Lab [20]\nAda,", &to(100.0)).unwrap_err().contains("of 20, not 100"));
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
        let export = format!("Name,Lab [10]\nAda,{old}");
        let unasked = filled(&export, &request("Lab"));
        match old {
            "0" | "9.00" => assert!(unasked.unwrap_err().contains("--filled")),
            _ => assert_eq!(unasked, Ok(format!("Name,Lab [10]\nAda,{}", expected[0]))),
        }
        for (when_filled, expected) in [Keep, Raise, Replace].map(Some).into_iter().zip(expected) {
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
            "Student,ID,Section,New\nPoints Possible,,,10\nAda,1,A,7.5\n",
        ),
        (
            "Student,ID,Section\r\nAda,1,A",
            "Student,ID,Section,New\r\nPoints Possible,,,10\r\nAda,1,A,7.5\r\n",
        ),
        (
            "Username,End-of-Line Indicator\n#ada,#",
            "Username,New Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#ada,7.5,#\n",
        ),
        ("Student ID;Name;Quiz [2,5]\nada;Ada;", "Student ID;Name;New [10]\nada;Ada;7,5\n"),
        (
            "Name,Last downloaded from this course\nAda,1",
            "Name,New,Last downloaded from this course\nAda,75,1\n",
        ),
        ("Week 1\r\nname;x\r\nAda\r\nWei;1,5", "Week 1\r\nname;x;New\r\nAda;;7,5\r\nWei;1,5;"),
    ] {
        assert_eq!(filled(export, &request).as_deref(), Ok(expected));
    }
    assert_eq!(filled("Name\nAda", &self::request("=Lab")).unwrap(), "Name,'=Lab\nAda,7.5");
}

#[test]
fn only_grade_columns_decide_the_decimal_mark() {
    let request = unscaled("Lab");
    for (export, expected) in [
        ("Name,Groups,Quiz,Lab\nAda,\"1,2\",7.50,", "7.5"),
        ("Name,Rooms,Lab\nAda,\"1,2\",", "7.5"),
        ("Name;Lab groups;Lab\nAda;1,2;", "7.5"),
        ("Name,Quiz,Lab\nAda,\"1,5\",", "\"7,5\""),
        ("Name;Version;Test: Q (Punkte);Test: Lab (Punkte)\nAda;1.2;1,50;", "7,5"),
    ] {
        assert!(filled(export, &request).unwrap().trim_end().ends_with(expected), "{export}");
    }
    let new_in_moodle = filled("Name;Test: Q (Punkte)\nAda;1,50", &request).unwrap();
    assert!(new_in_moodle.ends_with("Ada;7.5\n"));
}
