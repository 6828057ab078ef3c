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
    let results = report("navigate", "swaps-left-and-right", "--format gradescope --points 30");
    let results: Value = serde_json::from_str(&results).unwrap();
    // Of 15 checks one failed, and two rest on it.
    assert_eq!((sum(&results, "score"), sum(&results, "max_score")), (24.0, 30.0));
    assert_eq!(results["score"], 24.0);
    assert_eq!(results["output_format"], "text");
    let back = results["tests"].as_array().unwrap().iter().find(|it| it["name"] == "back").unwrap();
    assert_eq!((text(back, "status"), text(back, "visibility")), ("failed", "visible"));
}

#[test]
fn gradescope_shares_the_points_among_the_checks_that_apply() {
    let results = report("wumpus", "no-undo no-c", "--format gradescope --points 10 --skip undo");
    let results: Value = serde_json::from_str(&results).unwrap();
    assert_eq!(results["score"], 10.0);
    assert!((sum(&results, "max_score") - 10.0).abs() < 1e-4);
    assert_has(text(&results, "output"), "Not graded: undo a move");
}

#[test]
fn gradescope_says_when_a_score_leaves_out_the_bats_and_can_be_told_not_to() {
    let results = |flags: &str| -> Value {
        let flags = format!("--format gradescope --points 37 {flags}");
        serde_json::from_str(&report("wumpus", "no-bats", &flags)).unwrap()
    };
    let lenient = results("");
    assert_eq!(lenient["score"], 37.0);
    assert!(text(&lenient, "output").starts_with("This score covers only 31 of the 37 checks."));
    assert_has(text(&lenient, "output"), "--require bats");
    // The six checks of bats, and the generated games, earn nothing.
    assert_eq!(results("--require bats")["score"], 30.0);
}

#[test]
fn there_are_results_even_if_the_program_will_not_start() {
    let args = words("check walk --format gradescope --points 7 -- ./missing");
    let output = Place::new().feed(&args, "");
    let results: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_eq!((results["score"].as_f64(), sum(&results, "max_score")), (Some(0.0), 7.0));
    assert_has(text(&results, "output"), "There is no program ./missing");

    let checked = check_command("walk", &["./missing"], "");
    assert_eq!((checked.code, checked.names("skipped").len()), (2, 7));
}

#[test]
fn a_mistake_in_the_flags_is_not_a_failed_check() {
    for flags in [
        "wumpus --points 5",
        "wumpus --games 0",
        "wumpsu",
        "walk --require bats",
        "walk --format gradescope --points nan",
    ] {
        let output = Place::new().feed(&words(&format!("check {flags} -- ./missing")), "");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{flags}");
    }
}
