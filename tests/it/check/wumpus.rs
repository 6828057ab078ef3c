use super::student::*;
use crate::support::*;

/// Of the habits in one group a program has at most one. None changes which checks apply.
const HABITS: &[&[&str]] = &[
    &["banner", "press-enter"],
    &["map-each-turn", "colours"],
    &["no-spaces", "wrapped", "line-after-prompt"],
    &["repeats-senses", "senses-reversed", "own-senses"],
    &["spins", "play-again", "status-255"],
    &["seed=seconds", "seed=each-run"],
    &["pits-first"],
    &["labelled-c", "sorts-colonies", "no-room-after-p"],
    &["whole-lines", "shot-on-one-line", "room-on-next-line", "capitals"],
    &["reads-shot-first", "empty-shot-is-free", "unknown-is-a-turn"],
    &["arrow-on-floor", "arrow-on-floor own-room-is-held", "own-room-is-held"],
    &["r-keeps-flag", "c-keeps-arrow-room"],
    &["walk-in-kills", "walk-in-by-parity"],
    &["refuses-shared", "bats-first"],
    &["keeps-ricocheting", "own-room-kills"],
    &["drops-in-same-room", "drops-safely", "flies-on", "bats-may-return"],
    &["picks-up-among-bats", "no-pick-up-after-flight"],
    &["r-restarts", "r-restarts r-clears-list", "nodes-lack-pits"],
];

const BUGS: &[(&str, &str)] = &[
    ("no-x", "x exits"),
    ("no-r", "r sets the board"),
    ("r-forgets-pit", "r sets the board"),
    ("senses-else-if", "senses"),
    ("one-draft", "senses"),
    ("map-typo", "all 60 tunnels"),
    ("map-typo-in-room-1", "all 60 tunnels"),
    ("p-is-a-turn", "move numbers"),
    ("refusal-is-a-turn", "refused moves"),
    ("walks-through-walls", "refused moves"),
    ("one-pit", "pits"),
    ("parity-swapped", "the Wumpus eats you"),
    ("slips-wrong-way", "the Wumpus slips away"),
    ("hits-only-at-end", "the arrow hits in every room"),
    ("arrow-proof", "your own arrow"),
    ("wumpus-stays", "the Wumpus moves after a miss"),
    ("stale-after-shot", "senses after the Wumpus moves"),
    ("endless-arrows", "no shot without the arrow"),
    ("never-picks-up", "picking up the arrow"),
    ("arrow-falls-early", "where the arrow falls"),
    ("stops-at-ricochet", "ricochets"),
    ("ricochets-from-player", "ricochets"),
    ("one-colony-flies", "bats fly you away"),
    ("bats-stay", "the bats move"),
    ("bats-may-merge", "the bats move"),
    ("first-colony-moves", "the bats move"),
    ("survives-pit-drop", "bats drop you on a hazard"),
    ("survives-pit-drop seed=each-run", "bats drop you on a hazard"),
    ("survives-wumpus-drop", "bats drop you on a hazard"),
    ("survives-wumpus-drop seed=each-run", "bats drop you on a hazard"),
    ("stale-after-flight", "senses after a flight"),
    ("no-undo", "undo a move"),
    ("stale-after-undo", "senses after undo"),
    ("refusal-pushes", "undo after a refused move"),
    ("shot-pushes-none", "undo a shot"),
    ("flight-pushes-twice", "undo a flight"),
    ("undo-forgets-wumpus", "undo restores the Wumpus"),
    ("undo-forgets-arrow", "undo restores the arrow"),
    ("undo-forgets-flag", "undo restores the arrow"),
    ("undo-forgets-colony", "undo restores the bats"),
    ("r-not-stored", "r replaces the current node for undo"),
    ("r-pushes", "r replaces the current node for undo"),
];

#[test]
fn wumpd_play_passes_every_check() {
    check_command("wumpus", &[WUMPD, "play", "wumpus", "seed=5"], "").assert_passes(&[]);
}

#[test]
fn each_habit_passes_alone() {
    for (seed, habit) in HABITS.concat().into_iter().enumerate() {
        let dice = if habit.starts_with("seed") { String::new() } else { format!("seed={seed}") };
        let checked =
            check("wumpus", &format!("{habit} {dice}"), &format!("--seed {seed} --games 4"));
        checked.assert_passes(&[]);
    }
}

#[test]
fn habits_pass_together() {
    for seed in 0..12 {
        // Each group steps through its habits, and through having none, from its own start.
        let choose = |(index, group): (usize, &&[&'static str])| {
            group.get((seed + index * (1 + seed / 4)) % (group.len() + 1)).copied()
        };
        let mut traits = HABITS.iter().enumerate().filter_map(choose).collect::<Vec<_>>().join(" ");
        if !traits.contains("seed") {
            traits += &format!(" seed={}", 100 + seed);
        }
        check("wumpus", &traits, &format!("--seed {seed} --games 10")).assert_passes(&[]);
    }
}

#[test]
fn what_a_program_lacks_is_said_and_not_held_against_it() {
    let blind = check("wumpus", "no-c unnamed pits-first flies-on", "");
    blind.assert_passes(&["the bats move"]);
    assert_has(blind.learnt(), "player, wumpus, pit1, pit2, bats1, bats2 and arrow");
    assert_has(blind.learnt(), "It has no c");

    let bare = check("wumpus", "no-bats no-arrow no-undo", "--skip undo");
    assert_eq!((bare.code, bare.names("passed").len()), (0, 13));
    assert_has(bare.learnt(), r#""It has no bats.","It has no arrow.""#);
    for skipped in bare.with_status("skipped") {
        let reason = text(skipped, "reason");
        assert!(reason.starts_with("could not check: it has no") || reason.contains("--skip"));
    }
}

#[test]
fn what_a_program_lacks_is_a_failure_if_it_is_required() {
    for (lack, name) in [("bats", "bats fly you away"), ("arrow", "shots that hit")] {
        let checked = check("wumpus", &format!("no-{lack}"), "--require bats,arrow");
        assert_has(text(checked.only_failure(name), "problem"), &format!("has no {lack}"));
        for skipped in checked.with_status("skipped") {
            assert_has(text(skipped, "reason"), name);
        }
    }
}

#[track_caller]
fn assert_found(traits: &str, name: &str) {
    let checked = check("wumpus", traits, "--games 1");
    let input = text(checked.only_failure(name), "input");
    assert!(input.lines().count() <= 10, "{traits}: {input}");
}

#[test]
fn each_bug_is_found_once_under_its_name_with_a_short_input() {
    for (bug, name) in BUGS {
        assert_found(bug, name);
    }
}

#[test]
fn bugs_are_found_without_c_and_among_other_habits() {
    let habits =
        ["no-c", "no-c pits-first r-restarts", "arrow-on-floor r-keeps-flag map-each-turn"];
    let is_chosen = |bug: &str| {
        ["undo-forgets", "slips", "wumpus-stays", "stops-at", "r-not", "arrow-falls"]
            .iter()
            .any(|start| bug.starts_with(start))
    };
    for ((bug, name), habits) in BUGS.iter().filter(|it| is_chosen(it.0)).zip(habits.iter().cycle())
    {
        check("wumpus", &format!("{bug} {habits}"), "--games 1").only_failure(name);
    }
}

#[test]
fn unrelated_bugs_are_each_reported() {
    let checked = check("wumpus", "one-draft p-is-a-turn bats-stay undo-forgets-flag", "");
    let failed = ["senses", "move numbers", "the bats move", "undo restores the arrow"];
    assert_eq!(checked.names("failed"), failed);
}

#[test]
fn a_bug_that_needs_a_long_game_gets_no_longer_a_game_than_it_needs() {
    let checked = check("wumpus", "ends-after-80", "");
    assert_eq!(text(checked.only_failure("a long game"), "input").matches("m ").count(), 80);
    check("wumpus", "history-of-100", "").only_failure("undo a long game");
}

#[test]
fn generated_games_find_what_no_named_check_does() {
    let checked = check("wumpus", "undo-drops-arrow-in-room-13", "--games 200");
    assert!(text(checked.only_failure("generated games"), "input").lines().count() <= 10);
}
