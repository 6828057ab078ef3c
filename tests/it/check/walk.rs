use super::student::*;
use crate::support::*;

pub const BUGS: &[(&str, &str)] = &[
    ("y-upside-down", "each step follows from the last"),
    ("no-origin", "stops at the origin"),
    ("origin-or", "stops at the origin"),
    ("wall-at-6", "stops at the boundary"),
    ("wall-at-4", "stops at the boundary"),
    ("no-west-wall", "stops at the boundary"),
    ("endings-swapped", "the right ending"),
    ("both-endings", "the right ending"),
    ("twenty-steps", "the right ending"),
    ("never-left", "all four directions, equally often"),
    ("often-up", "all four directions, equally often"),
    ("seeds-in-loop", "each step is a new random draw"),
];

#[test]
fn right_programs_pass() {
    check_command("walk", &[WUMPD, "play", "walk"], "").assert_passes();
    check("walk", "seed=each-run padded banner remarks", "").assert_passes();
    check("walk", "seed=each-run asks-name menu enter-each-turn", "").assert_passes();
}

#[test]
fn each_bug_is_found_once_under_its_name() {
    for (bug, name) in BUGS {
        let checked = check("walk", &format!("seed=each-run {bug}"), "");
        checked.only_failure(name);
        assert!((30.0..100.0).contains(&checked.mark()), "{bug}: {}", checked.mark());
    }
}

#[test]
fn a_fixed_seed_passes_if_the_course_asks_for_one() {
    check("walk", "seed=3", "--skip seed --games 3").assert_passes();
}

#[cfg(unix)]
#[test]
fn a_walk_in_another_form_is_left_to_a_person_and_no_walk_earns_nothing() {
    let printing =
        |text: &str| check_command("walk", &["/bin/sh", "-c", &format!("echo '{text}'")], "");
    printing("North 0 1, South 0 0. Home!").assert_has_no_mark("not printed as a direction");
    assert_eq!(printing("Hello, world").mark(), 0.0);
}
