//! Several labs, their files and their report, through the command line and the page's requests.

use serde_json::{Value, json};

use crate::support::*;

pub fn lab(top: &str, exercise: &str) -> String {
    format!("{top}\n[[exercise]]\nname = 'walk'\ngame = 'walk'\npoints = 4\n{exercise}\n")
}

#[test]
fn checking_a_lab_prints_its_times_and_warns_of_likely_mistakes() {
    let place = Place::new();
    let check = |top: &str, exercise: &str| {
        place.write("lab.toml", lab(top, exercise));
        place.run(&["lab", "check", "lab.toml"])
    };
    let chicago = "id = 'a'\ntime_zone = 'America/Chicago'";
    let clean = check(chicago, "opens = '2130-09-14 9:50'");
    assert_has(&clean, "America/Chicago");
    assert_has(&clean, "2130-09-14 09:50 CDT  -       -05:00  file");
    assert!(!clean.contains("Warning"), "{clean}");
    assert_has(check("id = 'a'\ntime_zone = 'est'", ""), "EST has no summer time");
    assert_has(check(chicago, "closes = '2020-01-01 10:00'"), "wholly in the past");
    let section = "[[section]]\nname = 'B'\nopens = '2130-01-02 10:00'";
    let outside = format!("closes = '2130-01-01 10:00'\n{section}");
    assert_has(check(chicago, &outside), "walk is never open for 'B'");

    check(chicago, "");
    let server = place.serve(&["--lab", "lab.toml"]);
    server.bot_with_code(&place.enrol(&["Ada"])).ok("/start walk");
    assert!(!check(chicago, "").contains("Warning"));
    let section = "[[section]]\nname = 'B'";
    assert_has(check(chicago, section), "no section of 1 student");
    assert_has(check(chicago, section), "nobody on the class list is in 'B'");
    place.run(&["roster", "set", "Ada", "--time", "2"]);
    assert_has(check(chicago, "closes = '2130-09-14 9:50'"), "cannot stretch");
    place.write("lab.toml", lab(chicago, "").replace("name = 'walk'", "name = 'robot'"));
    assert_has(place.fail(&["lab", "check", "."]), "add was = [\"walk\"]");
    place.write("copy.toml", place.read("lab.toml"));
    assert_has(place.fail(&["lab", "check", "."]), "give each lab its own");
}

#[test]
fn an_edit_applies_at_once_and_a_renamed_exercise_keeps_its_marks() {
    let place = Place::new();
    place.write("one.toml", lab("id = 'one'", "").replace("name = 'walk'", "name = 'wlak'"));
    place.write("two.toml", lab("id = 'two'", ""));
    let server = place.serve(&["--lab", "one.toml", "--lab", "two.toml"]);
    let mut ada = server.bot_with_code(&place.enrol(&["Ada"]));
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    ada.ok("/start wlak");
    place.write("one.toml", lab("id = 'one'", "was = 'wlak'"));
    assert_eq!(staff.hear("labs_edited")["warnings"], json!([]));
    ada.all(&["0 0 origin", "x"]);
    ada.refused("/start one/walk", "no_attempts_left");
    assert_eq!(event(&ada.ok("/sessions"), "sessions")["sessions"][0]["exercise"], "walk");
    assert!(!place.run(&["grades", "--lab", "one.toml"]).contains("Ada,,"));
    assert_has(place.run(&["grades", "--lab", "two.toml"]), "Ada,,");

    staff.all(&["/close one", "/extend one/walk 1h", "/extend ada two 5"]);
    drop((ada, staff));
    server.stop();
    let log = place.read("server.log");
    assert!(log.contains("extend 60") && log.contains("extend 5") && !log.contains("Ada"), "{log}");
}

#[test]
fn the_report_counts_first_attempts_and_names_who_has_not_started() {
    let place = Place::new();
    place.write("list.csv", "name,id,section\nAda,1,A\nBea,2,A\nCem,3,B\n");
    let codes = place.run(&["roster", "import", "list.csv"]);
    let code = codes.lines().nth(1).unwrap().rsplit(',').next().unwrap();
    let server = place.serve_lab(&[]);
    let mut ada = server.bot_with_code(code);
    // No walk ends there.
    ada.all(&["/start walk"].into_iter().chain(["5 5 walking"; 6]).collect::<Vec<_>>());
    ada.all(&["/start walk", "0 0 origin"]);

    let report = ["report", "--lab", "lab.toml", "--section", "a"];
    assert_has(place.run(&report), "Not started: Bea\n");
    let json: Value =
        serde_json::from_str(&place.run(&[&report[..], &["--json"]].concat())).unwrap();
    let concepts = json["concepts"].as_array().unwrap();
    assert_eq!(concepts.len(), 3);
    for concept in concepts {
        let figures =
            ["tested", "percent_missed", "session"].map(|it| concept[it].as_f64().unwrap());
        assert_eq!(figures, [1.0, 100.0, 1.0]);
    }
    assert_has(place.fail(&["report", "--lab", "lab.toml", "--section", "c"]), "'A' and 'B'");

    drop(ada);
    server.stop();
    place.database().execute("UPDATE sessions SET options = '?' WHERE id = 2", []).unwrap();
    assert_has(place.fail(&report), "session 2 could not be read");
    assert_has(
        place.fail(&["grades", "--lab", "lab.toml"]),
        "session 2 of Ada, which cannot be read",
    );
}

#[test]
fn the_report_names_nobody_whose_section_has_not_met_yet() {
    let place = Place::new();
    place.write("list.csv", "name,id,section\nAda,1,A\nBea,2,B\nCem,3,B\n");
    place.run(&["roster", "import", "list.csv"]);
    let sections = "[[section]]\nname = 'A'\n[[section]]\nname = 'B'\nopens = '2099-01-01 9:00'\n";
    place.write("lab.toml", place.example_lab() + sections);
    let server = place.serve(&["--lab", "lab.toml"]);
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    let report = ["report", "--lab", "lab.toml"];
    for text in [staff.text("/report"), place.run(&report)] {
        assert_has(&text, "0 of 3 students started. For 2 of them, it has not opened yet.");
        assert_has(&text, "Not started: Ada\n");
    }
    staff.ok("/open section B");
    assert_has(place.run(&report), "Not started: Ada; Bea; Cem\n");
}

#[test]
fn the_full_help_is_grouped_by_task_with_no_heading_over_nothing() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let help = |args: &[&str]| server.bot_with_code(&place.enrol(args)).text("/help all");
    assert_has(help(&["Staff", "--staff"]), "Help one student:\n  /lower NAME");
    let students = help(&["Ada"]);
    assert_has(&students, "no slash.\nDo a lab:\n  /lab");
    assert!(!students.contains("Help one student"));
}

#[test]
fn the_page_reads_each_view_by_section_and_only_staff_the_private_ones() {
    let place = Place::new();
    place.write("list.csv", "name,id,section\nAda,1,Lab A\nBea,2,Lab A\nCem,3,Lab B\n");
    let codes = place.run(&["roster", "import", "list.csv"]);
    let student = codes.lines().nth(1).unwrap().rsplit(',').next().unwrap();
    let staff = place.enrol(&["Staff", "--staff"]);
    let server = place.serve_lab(&[]);
    let get = |path: &str, code: &str| -> Value {
        let mut client = Client::connect(server.web_port);
        let headers =
            format!("Host: localhost\r\nAuthorization: Bearer {code}\r\nConnection: close");
        client.send(format!("GET /api/{path} HTTP/1.1\r\n{headers}\r\n\r\n"));
        serde_json::from_str(client.rest().split_once("\r\n\r\n").unwrap().1).unwrap()
    };
    assert_eq!(get("projector?section=", "")["enrolled"], 3);
    assert_eq!(get("projector?section=Lab%20B", "")["enrolled"], 1);
    assert_eq!(get("board?section=lab+a", &staff)["absent"], 2);
    assert_eq!(get("report?section=a&lab=lab-1", &staff)["students"], 2);
    assert_eq!(get("timetable", &staff)["sections"], json!(["Lab A", "Lab B"]));
    assert_eq!(get("lab", student)["exercises"][1]["start"], "lab-1/walk");
    for view in ["board", "report", "timetable"] {
        assert_eq!(get(view, student)["code"], "forbidden");
        assert_eq!(get(&format!("{view}?section=c"), &staff)["code"], "not_found");
    }
}

#[test]
fn a_ta_with_two_sections_says_which_even_if_the_lab_lists_none() {
    let place = Place::new();
    place.write("lab.toml", lab("id = 'one'", ""));
    let codes = ["A", "B", "C"].map(|it| place.enrol(&[it, "--section", it, "--new-section"]));
    let tom = place.enrol(&["Tom", "--staff", "--section", "A", "--section", "B"]);
    let server = place.serve(&["--lab", "lab.toml"]);
    let mut tom = server.bot_with_code(&tom);
    tom.refused("/close", "needs_section");
    tom.refused("/extend section 101", "bad_argument");

    tom.all(&["/race class section A", "/race class section B"]);
    let mut racer = server.bot_with_code(&codes[0]);
    racer.ok("/join");
    tom.refused("/go", "wrong_state");
    tom.ok("/go section a");
    racer.hear("race_started");
}
