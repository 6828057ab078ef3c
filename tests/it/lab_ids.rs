//! A lab whose id, or an exercise whose game, is changed after students have played.

use serde_json::{Value, json};

use crate::support::*;
use crate::term::lab;

const PLAY: [&str; 3] = ["/start walk", "0 0 origin", "/lobby"];

/// What `grades` says beside its table.
fn notes(place: &Place, file: &str) -> String {
    let output = place.feed(&["grades", "--lab", file], "");
    assert!(output.status.success());
    String::from_utf8(output.stderr).unwrap().trim().to_owned()
}

/// Saves the served file, and returns the warnings that staff get.
fn edit(place: &Place, staff: &mut Bot, text: String) -> Value {
    place.write("lab.toml", text);
    loop {
        // A change to the class list can bring warnings too, with no changes.
        let news = staff.hear("labs_edited");
        if news["changes"] != json!([]) {
            return news["warnings"].clone();
        }
    }
}

#[test]
fn attempts_left_under_another_id_are_refused_until_was_claims_them() {
    let place = Place::new();
    place.write("lab.toml", lab("id = 'wek-1'", ""));
    let server = place.serve(&["--lab", "lab.toml"]);
    let mut ada = server.bot_with_code(&place.enrol(&["Ada"]));
    let mut bea = server.bot_with_code(&place.enrol(&["Bea"]));
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    ada.all(&PLAY);

    let advice = "add was = [\"wek-1\"]";
    place.write("lab.toml", lab("id = 'week-1'", ""));
    while !staff.hear("labs_edited")["text"].as_str().unwrap().contains(advice) {}
    assert_eq!(event(&ada.ok("/lab"), "lab")["lab"], "wek-1");
    edit(&place, &mut staff, lab("id = 'week-1'\nremoved = 'wek-1'", ""));
    bea.all(&PLAY);
    assert_eq!(notes(&place, "lab.toml"), "");
    place.write("lab.toml", lab("id = 'week-1'", ""));
    for command in [&["grades", "--lab"][..], &["lab", "check"]] {
        assert_has(place.fail(&[command, &["lab.toml"]].concat()), advice);
    }
    // Changing it back leaves Bea's attempt behind instead.
    place.write("lab.toml", lab("id = 'wek-1'", ""));
    assert_has(place.fail(&["grades", "--lab", "lab.toml"]), "add was = [\"week-1\"]");
    place.write("lab.toml", lab("id = 'next'\ntime_zone = 'UTC'", "opens = '2130-01-01 9:00'"));
    assert!(!notes(&place, "lab.toml").contains("add was"));

    place.write("lab.toml", lab("id = 'week-1'\nwas = 'wek-1'", ""));
    while !ada.ask("/lab wek-1")["events"][0]["exercises"][0]["unfinished"]
        .as_bool()
        .unwrap_or(false)
    {
        staff.hear("labs_edited");
    }
    assert_eq!(notes(&place, "lab.toml"), "");
    assert!(!place.run(&["grades", "--lab", "lab.toml"]).contains(",,"));
    assert_eq!(event(&ada.ok("/start wek-1/walk"), "session_resumed")["session"], 1);
    ada.ok("x");
    ada.refused("/start walk", "no_attempts_left");
}

#[test]
fn a_lab_beside_it_is_never_taken_for_a_former_id() {
    let place = Place::new();
    place.write("lab.toml", lab("id = 'lab-1'", ""));
    let server = place.serve(&["--lab", "lab.toml"]);
    server.bot_with_code(&place.enrol(&["Ada"])).all(&PLAY);
    place.write("home.toml", lab("id = 'home'", ""));
    assert!(!notes(&place, "home.toml").contains("add was"));
    assert!(!place.run(&["lab", "check", "home.toml"]).contains("add was"));
    place.write("home.toml", lab("id = 'home'\nwas = 'lab-1'", ""));
    for command in ["grades", "report"] {
        assert_has(place.fail(&[command, "--lab", "home.toml"]), "would count for both");
    }
}

#[test]
fn a_copy_of_last_weeks_file_is_refused_until_it_says_whose_the_attempts_are() {
    let place = Place::new();
    place.write("lab.toml", lab("id = 'old'", ""));
    let server = place.serve(&["--lab", "lab.toml"]);
    server.bot_with_code(&place.enrol(&["Ada"])).all(&PLAY);
    server.stop();
    // Thursday's file may be copied for Monday, so how lately it was used says nothing.
    place.write("copy.toml", lab("id = 'old'", ""));
    assert_has(place.fail(&["grades", "--lab", "copy.toml"]), "add held");
    let long_ago = "UPDATE sessions SET started_ms = 1000000000000";
    place.database().execute(long_ago, []).unwrap();
    assert_eq!(notes(&place, "lab.toml"), "");

    for (file, top, times) in [
        ("copy.toml", "id = 'old'", ""),
        ("lab.toml", "id = 'old'\ntitle = 'Week 2'", ""),
        ("lab.toml", "id = 'old'\ntime_zone = 'UTC'", "opens = '2001-09-16 9:00'"),
        ("lab.toml", "id = 'new'\nwas = 'old'", ""),
    ] {
        place.write(file, lab(top, times));
        for command in [
            &["grades", "--lab"][..],
            &["report", "--lab"],
            &["lab", "check"],
            &["--port", "0", "--no-web", "--lab"],
        ] {
            assert_has(place.fail(&[command, &[file]].concat()), "add held = \"2001-09-09\"");
        }
        place.write(file, lab(&format!("{top}\nheld = 2001-09-09"), times));
        assert!(!place.run(&["grades", "--lab", file]).contains(",,"));
        std::fs::remove_file(place.path(file)).unwrap();
    }
}

#[test]
fn old_marks_whose_file_is_not_known_can_be_read_but_not_uploaded_unasked() {
    let place = Place::new();
    place.write("lab.toml", lab("id = 'old'", ""));
    let server = place.serve(&["--lab", "lab.toml"]);
    server.bot_with_code(&place.enrol(&["Ada"])).all(&PLAY);
    server.stop();
    let as_in_format_2 = "UPDATE sessions SET started_ms = 1000000000000; DELETE FROM served_labs";
    place.database().execute_batch(as_in_format_2).unwrap();
    place.write("sheet.csv", "name\nAda\n");
    let upload = ["grades", "--lab", "lab.toml", "--into", "sheet.csv", "--column", "Lab"];
    assert_has(notes(&place, "lab.toml"), "add held");
    assert_has(place.fail(&upload), "add held");
    place.write("lab.toml", lab("id = 'old'\nheld = '2001-09-09'", ""));
    place.run(&upload);
}

#[test]
fn each_new_lab_file_has_an_id_of_its_own() {
    let place = Place::new();
    let id =
        || place.run(&["lab", "init"]).lines().find(|it| it.starts_with("id")).map(str::to_owned);
    assert_ne!(id(), id());
}

#[test]
fn what_staff_gave_under_either_id_is_kept_and_a_mistaken_was_takes_nothing_away() {
    let place = Place::new();
    place.write("lab.toml", lab("id = 'a'", ""));
    let server = place.serve(&["--lab", "lab.toml"]);
    let mut ada = server.bot_with_code(&place.enrol(&["Ada"]));
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    let mut terms = || {
        let exercise = event(&ada.ok("/lab"), "lab")["exercises"][0].clone();
        (exercise["attempts"].as_u64().unwrap(), exercise["open"].as_bool().unwrap())
    };
    staff.all(&["/retry ada walk", "/close"]);
    edit(&place, &mut staff, lab("id = 'b'\nwas = 'a'", ""));
    assert_eq!(terms(), (2, false));
    edit(&place, &mut staff, lab("id = 'b'", ""));
    assert_eq!(terms(), (1, true));

    staff.all(&["/close", "/extend ada walk 1d"]);
    edit(&place, &mut staff, lab("id = 'b'\nwas = 'a'", ""));
    assert_eq!(terms(), (2, true));
    staff.ok("/timetable reset extensions");
    edit(&place, &mut staff, lab("id = 'b'\nwas = 'a'\ntitle = 'Read again'", ""));
    assert_eq!(terms(), (1, false));
}

#[test]
fn an_attempt_at_an_exercises_former_game_is_over_and_counts_nowhere() {
    let place = Place::new();
    place.write("lab.toml", lab("id = 'one'", ""));
    let server = place.serve(&["--lab", "lab.toml"]);
    let mut ada = server.bot_with_code(&place.enrol(&["Ada"]));
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    ada.all(&PLAY[..2]);
    let score = |reply: Value| event(&reply, "class_board")["students"][0]["score"].clone();
    assert!(score(staff.ok("/board")).is_number());

    let other_game = |top| lab(top, "").replace("game = 'walk'", "game = 'navigate'");
    place.write("lab.toml", other_game("id = 'one'"));
    assert_has(place.fail(&["grades", "--lab", "lab.toml"]), "at another game than navigate");
    edit(&place, &mut staff, other_game("id = 'one'\nfree_play = false\nremoved = 'walk'"));
    ada.hear("exercise_closed");
    ada.refused("/resume 1", "closed");
    ada.ok("navigate");
    assert_eq!(score(staff.ok("/board")), Value::Null);
    assert!(place.run(&["grades", "--lab", "lab.toml"]).contains("Ada,,"));
}
