use super::student::*;
use crate::support::*;

/// Of the habits in one group a program has at most one. None changes which checks apply.
pub const HABITS: &[&[&str]] = &[
    &["banner", "press-enter", "asks-name", "asks-instructions", "menu"],
    &["sure", "enter-each-turn", "drops-lines"],
    &["prompt-to-stderr", "sorry-to-stderr"],
    &["map-each-turn", "colours"],
    &["no-spaces", "wrapped", "line-after-prompt"],
    &["repeats-senses", "senses-reversed", "own-senses"],
    &["spins", "play-again", "status-255"],
    &["seed=seconds", "seed=each-run"],
    &["pits-first"],
    &["labelled-c", "sorts-colonies", "no-room-after-p", "no-c"],
    &["whole-lines", "shot-on-one-line", "room-on-next-line", "capitals"],
    &["reads-shot-first", "empty-shot-is-free", "unknown-is-a-turn"],
    &["arrow-on-floor", "arrow-on-floor own-room-is-held", "own-room-is-held"],
    &["c-keeps-arrow-room"],
    &["walk-in-kills", "walk-in-by-parity"],
    &["refuses-shared", "bats-first"],
    &["keeps-ricocheting", "own-room-kills"],
    &["drops-in-same-room", "drops-safely", "flies-on", "bats-may-return"],
    &["picks-up-among-bats", "no-pick-up-after-flight"],
    &["r-restarts", "r-restarts r-clears-list", "nodes-lack-pits"],
];

pub const BUGS: &[(&str, &str)] = &[
    ("no-x", "x exits"),
    ("prompt-typo", "the prompt"),
    ("room-typo", "the prompt"),
    ("deals-one-room", "the deal"),
    ("hushed-after-c", "senses after every command"),
    ("hushed-after-refusal", "senses after every command"),
    ("hushed-after-pick-up", "senses after every command"),
    ("r-keeps-flag", "r sets the arrow"),
    ("ricochet-shuns-pits", "ricochets"),
    ("senses-of-the-bats-room", "senses after a flight"),
    ("senses-before-bats-move", "senses after a flight"),
    ("nope", "the message for undo at the start"),
    ("undo-forgets-number", "undo restores the move number"),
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
    ("undoes-only-once", "undo several turns"),
    ("keeps-first-turn", "undo at the start"),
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
    check_command("wumpus", &[WUMPD, "play", "wumpus", "seed=5"], "").assert_passes();
}

#[test]
fn habits_pass_together() {
    // Each group steps through its habits, and through having none, so every habit has its turn.
    for seed in 0..6 {
        let choose = |(index, group): (usize, &&[&'static str])| {
            group.get((seed + index) % (group.len() + 1)).copied()
        };
        let mut traits = HABITS.iter().enumerate().filter_map(choose).collect::<Vec<_>>().join(" ");
        if !traits.contains("seed") {
            traits += &format!(" seed={}", 100 + seed);
        }
        check("wumpus", &traits, &format!("--seed {seed} --games 4")).assert_passes();
    }
}

#[test]
fn a_program_that_names_no_pieces_is_understood() {
    let blind = check("wumpus", "no-c unnamed pits-first flies-on", "--games 2");
    blind.assert_passes();
    assert_has(blind.learnt(), "player, wumpus, pit1, pit2, bats1, bats2 and arrow");
    assert_has(blind.learnt(), "It has no c");
    check("wumpus", "no-c", "--require c --games 1").only_failure("c shows the board");
}

#[test]
fn an_r_that_misplaces_a_piece_fails_and_leaves_the_rest_to_a_person() {
    let checked = check("wumpus", "r-forgets-pit", "");
    checked.only_failure("r sets the board");
    checked.assert_has_no_mark("r is missing or does not work");
}

#[test]
fn a_crash_at_every_ending_costs_only_the_check_of_x() {
    let checked = check("wumpus", "on-exit throw", "--games 1");
    assert_has(text(checked.only_failure("x exits"), "problem"), "crashed");
    assert!(checked.mark() >= 90.0);
}

#[test]
fn shrinking_keeps_the_command_that_the_check_is_about() {
    let checked = check("wumpus", "shot-pushes-none r-not-stored", "--games 1");
    let failed = checked.with_status("failed");
    let shot = failed.iter().find(|it| it["name"] == "undo a shot").unwrap();
    assert_has(text(shot, "input"), "s\n1 5\nu\n");
}

#[track_caller]
fn assert_found(traits: &str, name: &str) {
    let checked = check("wumpus", traits, "--games 1");
    let input = text(checked.only_failure(name), "input");
    // This one shows only after a flight in which the bats settle beside you.
    let most = if traits == "senses-before-bats-move" { 30 } else { 10 };
    assert!(input.lines().count() <= most, "{traits}: {input}");
    let least = if traits == "no-undo" { 0.0 } else { 80.0 };
    assert!((least..100.0).contains(&checked.mark()), "{traits}: {}", checked.mark());
}

#[test]
fn each_bug_of_the_game_is_found_once_under_its_name_with_a_short_input() {
    BUGS.iter().filter(|it| !it.1.contains("undo")).for_each(|(bug, name)| assert_found(bug, name));
}

#[test]
fn each_bug_of_undo_is_found_once_under_its_name_with_a_short_input() {
    BUGS.iter().filter(|it| it.1.contains("undo")).for_each(|(bug, name)| assert_found(bug, name));
}

#[test]
fn bugs_are_found_without_c_and_among_other_habits() {
    let habits = ["no-c", "no-c pits-first r-restarts", "arrow-on-floor map-each-turn"];
    let is_chosen = |bug: &str| {
        ["undo-forgets", "slips", "wumpus-stays", "stops-at", "r-not", "arrow-falls", "deals"]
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
    let failed = ["move numbers", "senses", "the bats move", "undo restores the arrow"];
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
