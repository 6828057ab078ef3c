//! What a program should get: first kind by kind, and then four rules for any mix of habits and
//! bugs.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::student::*;
use super::{navigate, walk, wumpus};
use crate::support::*;

fn wumpus(traits: &str) -> Checked {
    check("wumpus", traits, "--games 1")
}

/// With these seeds, the bats drop the player on a hazard at the start of each usual run of undo.
#[test]
fn deadly_first_landings_cost_a_right_program_nothing() {
    for seed in [56, 88] {
        wumpus(&format!("seed={seed}")).assert_passes();
    }
}

#[test]
fn a_prompt_on_stderr_hides_no_question_before_the_game() {
    wumpus("press-enter prompt-to-stderr").assert_passes();
}

#[test]
fn a_wumpus_with_no_undo_gets_at_most_30() {
    assert!((25.0..=30.0).contains(&wumpus("no-undo").mark()));
    check("wumpus", "no-undo", "--skip undo --games 1").assert_passes();
}

#[test]
fn a_wrong_digit_in_the_map_leaves_the_other_bugs_to_be_named() {
    let checked = wumpus("map-typo-in-room-1 undo-forgets-wumpus");
    assert_eq!(checked.names("failed"), ["all 60 tunnels", "undo restores the Wumpus"]);
    assert!(checked.mark() >= 85.0);
}

#[test]
fn a_prompt_that_is_nearly_right_costs_one_point() {
    assert_eq!(wumpus("prompt-typo room-typo").mark(), 99.0);
}

#[test]
fn a_c_that_prints_one_pit_twice_gets_a_note() {
    let checked = wumpus("c-repeats-a-pit");
    assert_eq!(checked.mark(), 100.0);
    assert_has(checked.notes(), "c does not show pit2");
}

#[test]
fn leaving_out_bats_or_the_arrow_earns_no_more_than_buggy_ones() {
    let no_bats = wumpus("no-bats");
    assert_has(text(no_bats.only_failure("bats fly you away"), "problem"), "has no bats");
    assert!(no_bats.mark() <= wumpus("one-colony-flies").mark());
    let neither = wumpus("no-bats no-arrow");
    assert!(neither.mark() <= wumpus("one-colony-flies endless-arrows arrow-proof").mark());
}

#[test]
fn bats_that_never_move_cost_the_same_without_c() {
    let blind = wumpus("bats-stay no-c");
    blind.only_failure("the bats move");
    assert_eq!((blind.mark(), wumpus("bats-stay").mark()), (95.0, 95.0));
}

#[test]
fn another_message_for_undo_at_the_start_costs_a_little() {
    assert_eq!(wumpus("nope").mark(), 98.0);
    check("wumpus", "nope", "--skip message --games 1").assert_passes();
}

#[test]
fn a_walk_that_never_varies_gets_less_and_less_still_with_a_bug() {
    let mark = |traits| {
        let checked = check("walk", traits, "--games 3");
        assert!(checked.names("failed").contains(&"another walk in each run"), "{traits}");
        checked.mark()
    };
    let unseeded = mark("seed=3");
    assert!(mark("prints-the-sample") <= unseeded && unseeded < 100.0);
    assert!(mark("seed=3 endings-swapped") < unseeded);
}

#[test]
fn a_missing_wall_never_passes_for_want_of_faketime() {
    let checked = check("walk", "seed=seconds no-west-wall", "--games 8");
    assert_has(checked.learnt(), "one a second");
    assert!(!checked.names("passed").contains(&"stops at the boundary"));
    assert!(
        checked.report["mark"].is_null() || checked.names("failed") == ["stops at the boundary"]
    );
}

#[test]
fn a_late_first_start_changes_nothing() {
    wumpus("late=1").assert_passes();
}

#[test]
fn a_late_start_while_habits_are_learnt_changes_nothing() {
    let checked = wumpus("late=4 pits-first");
    checked.assert_passes();
    assert!(!checked.learnt().contains("a line at a time"));
}

#[test]
#[ignore = "needs faketime"]
fn sleeps_and_a_seed_from_the_clock_change_nothing() {
    for (game, traits) in [("wumpus", "sleeps"), ("walk", "sleeps seed=seconds")] {
        let args = [&["check", game, "--format", "json", "--", &STUDENT, game], &words(traits)[..]];
        let checked = Checked::of(&Place::new().feed(&args.concat(), ""));
        checked.assert_passes();
        assert_has(checked.learnt(), "shortened with faketime");
    }
}

#[test]
fn opening_questions_are_answered() {
    wumpus("asks-name asks-instructions menu").assert_passes();
}

#[test]
fn questions_in_and_after_the_game_are_answered() {
    wumpus("enter-each-turn sure play-again").assert_passes();
}

#[test]
fn a_prompt_on_stderr_is_read() {
    let checked = wumpus("prompt-to-stderr");
    checked.assert_passes();
    assert_has(checked.learnt(), "stderr");
}

#[test]
fn what_the_course_did_not_set_can_be_skipped() {
    check("wumpus", "no-bats no-arrow slips-anywhere", "--skip bats,arrow,slip").assert_passes();
}

#[test]
fn a_wumpus_that_never_moves_earns_nothing_for_being_put_back() {
    let mark = |traits| check("wumpus", traits, "--skip slip --games 1").mark();
    assert!(mark("undo-forgets-wumpus wumpus-stays") <= mark("undo-forgets-wumpus"));
    let rubric = Place::new().run(&["check", "wumpus", "--rubric", "--skip", "slip"]);
    assert!(!rubric.contains("undo restores the Wumpus"));
}

#[test]
fn an_edition_with_no_r_cannot_be_checked() {
    let checked = wumpus("no-r");
    checked.assert_has_no_mark("r is missing");
    assert_eq!((checked.code, checked.names("failed").len()), (2, 0));
}

/// At most one habit of each group, in about half of the groups.
fn habits() -> impl Strategy<Value = String> {
    let groups = wumpus::HABITS.iter().map(|group| proptest::option::of(select(*group)));
    groups.collect::<Vec<_>>().prop_map(|it| it.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

fn wumpus_bug() -> impl Strategy<Value = (&'static str, &'static str)> {
    select(wumpus::BUGS)
}

/// A wrong digit anywhere in the map, or a slip in the prompt or in `c`.
fn slip() -> impl Strategy<Value = String> {
    let typo =
        (1..=20, 0..3, 1..=20).prop_map(|(room, at, wrong)| format!("typo={room},{at},{wrong}"));
    prop_oneof![
        typo,
        select(&["prompt-typo", "room-typo", "c-repeats-a-pit"][..]).prop_map(str::to_owned)
    ]
}

/// Each case is a whole check, so there are few.
fn seeded(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(1973);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

fn assert_no_gain(game: &str, before: &str, added: &str) {
    let [before, after] = [before.to_owned(), format!("{before} {added}")]
        .map(|it| check(game, &it, if game == "walk" { "" } else { "--games 1" }));
    assert!(after.mark() <= before.mark(), "{:#}\n{:#}", before.report, after.report);
    let totals = |it: &Checked| -> Vec<_> {
        it.report["checks"].as_array().unwrap().iter().map(|it| it["out_of"].clone()).collect()
    };
    assert_eq!(totals(&before), totals(&after));
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn a_right_program_gets_full_marks(habits in habits(), seed in 0..1000) {
        let dice = if habits.contains("seed") { String::new() } else { format!("seed={seed}") };
        let flags = format!("--seed {seed} --games 3");
        check("wumpus", &format!("{habits} {dice}"), &flags).assert_passes();
    }

    #[test]
    fn a_slip_costs_little_and_hides_no_other_bug(slip in slip(), (bug, name) in wumpus_bug()) {
        // These show only in what `c` prints.
        let needing_c = ["hushed-after-c", "senses-before-bats-move", "bats-may-merge"];
        prop_assume!(!(slip.starts_with("c-") && needing_c.contains(&bug)));
        assert!(wumpus(&slip).mark() >= 85.0);
        assert!(wumpus(&format!("{slip} {bug}")).names("failed").contains(&name));
    }

    #[test]
    fn another_bug_or_one_feature_less_never_raises_the_mark(
        (first, _) in wumpus_bug(),
        second in prop_oneof![
            wumpus_bug().prop_map(|it| it.0),
            select(&["no-bats", "no-arrow", "no-undo"][..]),
        ],
    ) {
        assert_no_gain("wumpus", first, second);
    }

    #[test]
    fn another_bug_never_raises_the_mark_of_the_smaller_games(
        grid in [select(navigate::BUGS), select(navigate::BUGS)],
        robot in [select(walk::BUGS), select(walk::BUGS)],
    ) {
        assert_no_gain("navigate", grid[0].0, grid[1].0);
        assert_no_gain("walk", &format!("seed=each-run {}", robot[0].0), robot[1].0);
    }

    #[test]
    fn missing_evidence_gives_no_mark((bug, _) in wumpus_bug(), has_no_r in any::<bool>()) {
        let (obstacle, reason) =
            if has_no_r { ("no-r", "r is missing") } else { ("password", "asks \"Password:\"") };
        let checked = wumpus(&format!("{obstacle} {bug}"));
        checked.assert_has_no_mark(reason);
        let is_seen_without_r = |name: &&str| ["the prompt", "x exits"].contains(name);
        let judged = [checked.names("passed"), checked.names("failed")].concat();
        assert!(judged.iter().all(is_seen_without_r));
    }
}
