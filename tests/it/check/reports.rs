use serde_json::Value;

use super::student::*;
use crate::support::*;

fn report(game: &str, traits: &str, flags: &str) -> String {
    let command = [&["--", STUDENT.as_str(), game], &words(traits)[..]].concat();
    let place = Place::new();
    let output = place.feed(&[&["check", game], &words(flags)[..], &command].concat(), "");
    assert!(!place.path("wumpd-data").exists());
    assert_eq!(output.stderr, b"", "progress is only for a terminal");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_failure_is_explained_and_repeats_exactly() {
    let text = report("wumpus", "undo-forgets-wumpus", "");
    for part in [
        "passed   all 60 tunnels\n",
        "FAILED   undo restores the Wumpus\n",
        "skipped  generated games (mend \"undo restores the Wumpus\" first)\n",
        "Rule: u puts the Wumpus back",
        "the Wumpus should be in 7, but c shows 6.",
        "    m 7\n    u\n    c\n    x\n",
        "Wumpus in 7                   | Player Wumpus",
        "before u:  head -> [move 2: room 7] -> [move 1: room 8]\n",
        "after u:   head -> [move 1: room 8]\n",
        "Likely cause: ",
        "  undo        64 of 70\n",
        "Mark: 93 of 100.\n",
    ] {
        assert_has(&text, part);
    }
    assert_eq!(report("wumpus", "undo-forgets-wumpus", ""), text);

    if cfg!(unix) {
        let repeat = text.lines().find(|line| line.contains("printf")).unwrap();
        let output = Place::new().command("sh").args(["-c", repeat]).output().unwrap();
        assert_has(words(&String::from_utf8_lossy(&output.stdout)).join(" "), "Arrow 8 6 ");
    }
}

#[test]
fn a_wrong_verdict_is_drawn_on_the_grid() {
    let text = report("navigate", "wraps-west wraps-east", "");
    assert_has(&text, "That move is not legal.       | That move is legal.");
    assert_has(&text, "  19   20>\n");
}

fn sum(results: &Value, field: &str) -> f64 {
    results["tests"].as_array().unwrap().iter().map(|test| test[field].as_f64().unwrap()).sum()
}

#[test]
fn gradescope_gives_nothing_for_a_check_that_rests_on_a_failure() {
    let results = report("navigate", "swaps-left-and-right", "--format gradescope --points 20");
    let results: Value = serde_json::from_str(&results).unwrap();
    // The check that failed is worth 10 of 100, and the one that rests on it 5.
    assert_eq!((sum(&results, "score"), sum(&results, "max_score")), (17.0, 20.0));
    assert_eq!(results["score"], 17.0);
    assert_eq!(results["output_format"], "text");
    assert_has(text(&results, "output"), "turns       15 of 25");
    let last = results["tests"].as_array().unwrap().last().unwrap();
    assert_eq!((text(last, "status"), text(last, "visibility")), ("failed", "visible"));
}

#[test]
fn a_weight_changes_the_mark_by_part() {
    let checked =
        check("navigate", "swaps-left-and-right", "--weight turns=30,together=0 --games 1");
    let turns = serde_json::json!({ "name": "turns", "mark": 18.0, "out_of": 30.0 });
    assert_eq!((checked.mark(), &checked.report["parts"][2]), (88.0, &turns));
}

#[test]
fn the_rubric_lists_every_check_that_a_report_does() {
    let rubric = Place::new().run(&["check", "wumpus", "--rubric"]);
    let plain = words(&rubric).join(" ");
    let checked = check_command("wumpus", &["./missing"], "");
    for check in checked.with_status("skipped") {
        assert_has(&plain, &format!("{}: {}", text(check, "name"), text(check, "rule")));
    }
    for part in ["\nundo: 70\n", "These parts do not count: list and c.", "Never checked:"] {
        assert_has(&rubric, part);
    }
    assert_has(Place::new().run(&["check", "--help"]), "navigate, walk or wumpus");
}

#[test]
fn there_are_results_with_no_score_if_the_program_will_not_start() {
    let args = words("check walk --format gradescope --points 7 -- ./missing");
    let output = Place::new().feed(&args, "");
    let results: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_eq!((results.get("score"), sum(&results, "max_score")), (None, 0.0));
    assert_has(text(&results, "output"), "There is no program ./missing");
    assert_has(text(&results, "output"), "a person must look");

    let checked = check_command("walk", &["./missing"], "");
    assert_eq!((checked.code, checked.names("skipped").len()), (2, 8));
    assert_eq!(checked.report["conclusion"], "our-fault");
}

#[test]
fn a_mistake_in_the_flags_is_not_a_failed_check() {
    for flags in [
        "wumpus --points 5",
        "wumpus --games 0",
        "wumpsu",
        "walk --require bats",
        "wumpus --skip bat",
        "wumpus --weight undo",
        "wumpus main.cpp",
        "walk --format gradescope --points nan",
    ] {
        let output = Place::new().feed(&words(&format!("check {flags} -- ./missing")), "");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{flags}");
    }
}
