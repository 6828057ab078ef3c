use super::student::*;
use crate::support::*;

pub const BUGS: &[(&str, &str)] = &[
    ("answers-swapped", "free squares"),
    ("keeps-last-block", "into a blocked square"),
    ("blocks-off-by-one", "into a blocked square"),
    ("clockwise", "orientations"),
    ("swaps-left-and-right", "left and right"),
    ("no-back", "back"),
    ("stuck-when-blocked", "out of a blocked square"),
    ("no-north", "north edge"),
    ("no-south", "south edge"),
    ("no-else", "south edge"),
    ("wraps-west", "west edge"),
    ("wraps-east", "east edge"),
    ("wraps-west wraps-east", "wrap-around"),
    ("square-0", "corners"),
    ("no-square-100", "corners"),
    ("edges-by-facing", "all 1,600 queries on each grid"),
];

#[test]
fn right_programs_pass() {
    check_command("navigate", &[WUMPD, "play", "navigate"], "--games 1").assert_passes();
    for habits in [
        "banner",
        "own-words",
        "own-prompt banner",
        "one-number-a-line own-words",
        "remarks",
        "remarks own-prompt",
        "asks-name menu sure",
        "answers-to-stderr",
        "drops-lines asks-instructions",
    ] {
        check("navigate", habits, "--games 1").assert_passes();
    }
}

#[test]
fn each_bug_is_found_once_under_its_concept_with_one_query() {
    for (bug, name) in BUGS.iter().copied() {
        let checked = check("navigate", bug, "");
        let input = text(checked.only_failure(name), "input");
        assert!(words(input).len() <= 7, "{bug}: {input}");
        let least = if bug == "answers-swapped" { 0.0 } else { 50.0 };
        assert!((least..100.0).contains(&checked.mark()), "{bug}: {}", checked.mark());
    }
}

#[test]
fn a_program_that_wants_three_numbers_before_it_leaves_is_caught() {
    let checked = check("navigate", "reads-three-first", "--games 1");
    assert_has(text(checked.only_failure("leaving with 0"), "problem"), "still waiting");
    let checked = check("navigate", "answers-the-0 remarks", "--games 1");
    assert_has(text(checked.only_failure("leaving with 0"), "problem"), "took the 0");
}

#[test]
fn a_crash_is_traced_to_its_query_though_the_output_is_lost() {
    let checked = check("navigate", "going-south crash", "");
    let failure = checked.only_failure("south edge");
    assert_eq!(words(text(failure, "input"))[2..], ["2", "0", "0"]);
    assert_has(text(failure, "problem"), "crashed");
}

#[test]
fn a_program_that_answers_only_once_is_left_to_a_person() {
    let checked = check("navigate", "no-loop", "");
    checked.only_failure("an answer to each query");
    checked.assert_has_no_mark("only one query");
}
