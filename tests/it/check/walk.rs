use super::student::*;
use crate::support::*;

#[test]
fn right_programs_pass() {
    check_command("walk", &[WUMPD, "play", "walk"], "--games 100").assert_passes(&[]);
    check("walk", "seed=each-run padded banner remarks", "--games 100").assert_passes(&[]);
}

#[test]
fn each_bug_is_found_once_under_its_name() {
    for (bug, name) in [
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
    ] {
        check("walk", &format!("seed=each-run {bug}"), "--games 200").only_failure(name);
    }
}

/// With no `PATH` there is no `faketime`, so the checker has to wait for each second.
#[test]
fn a_program_seeded_by_the_time_gives_different_walks_and_is_not_accused() {
    let args = ["check", "walk", "--games", "5", "--", &STUDENT, "walk", "seed=seconds"];
    let place = Place::new();
    let output = place.command(WUMPD).args(args).env("PATH", "").output().unwrap();
    assert!(output.status.success());
    assert_has(
        String::from_utf8(output.stdout).unwrap(),
        "different walks in 5 runs, one a second",
    );
}

#[test]
fn one_walk_over_and_over_gives_no_statistics() {
    let checked = check("walk", "seed=3", "");
    assert_eq!(checked.code, 0);
    assert_has(checked.learnt(), "1 different walk in");
    assert!(checked.names("skipped").contains(&"all four directions, equally often"));
    assert_has(checked.learnt(), "--require seed");
}

#[test]
fn one_walk_over_and_over_fails_if_a_seed_is_required() {
    let checked = check("walk", "seed=3", "--require seed");
    let failure = checked.only_failure("all four directions, equally often");
    assert_has(text(failure, "problem"), "the same walk");
    check("walk", "seed=each-run", "--require seed --games 100").assert_passes(&[]);
}
