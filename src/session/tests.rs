//! Tests of whole sessions, and helpers that other modules' tests play with.

use proptest::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::*;
use crate::game::Verdict;
use crate::game::options::{Caps, ExerciseParameters, Options};
use crate::testing::seeded;

pub fn start(line: &str) -> Session {
    let (game, options) = line.split_once(' ').unwrap_or((line, ""));
    Session::start(Setup::parse(game.parse().unwrap(), options, 7).unwrap()).0
}

pub fn exercise(game: Game, seed: u64, parameters: ExerciseParameters) -> Session {
    Session::start(Setup::new(
        game,
        seed,
        Options { exercise: Some(parameters), ..Options::default() },
    ))
    .0
}

/// Types the lines, and returns the output of the last.
pub fn say(session: &mut Session, lines: &[&str]) -> String {
    lines.iter().fold(String::new(), |_, line| {
        let step = session.play(line);
        session.output(&step)
    })
}

pub fn seen(session: &Session) -> Value {
    serde_json::to_value(session.prompt()).unwrap()
}

/// The line that starts a game, and lines that are mostly right for it.
pub fn any_play() -> impl Strategy<Value = (String, Vec<String>)> {
    let numbers = |format: fn(u8, u8, u8) -> String| {
        (0..22_u8, 0..5_u8, 0..22_u8).prop_map(move |(a, b, c)| format(a, b, c))
    };
    let words = |words: &'static [&str]| proptest::sample::select(words).prop_map(String::from);
    let wumpus = prop_oneof![
        8 => numbers(|room, _, _| format!("m {room}")),
        1 => numbers(|first, count, second| format!("s {count} {first} {second}")),
        1 => words(&["u", "m", "s", "5", "c", "p", "hint", "", "m 2 3", "?!", "r 1 20 4 12 6 16 -1"]),
    ];
    let walk = words(&["", "step", "up", "up", "left", "left", "map", "u", "sideways"]);
    let navigate = prop_oneof![
        numbers(|square, facing, going| format!("{} {facing} {}", square * 5 + 1, going % 5)),
        numbers(|square, _, _| format!("block {square}")),
        words(&["left", "s", "u", "why", "map", "55", "unblock 5", "101 0 0"]),
    ];
    let play = |game: &'static str, opening: &'static [&str], line: BoxedStrategy<String>| {
        (any::<u32>(), proptest::collection::vec(line, 0..60)).prop_map(move |(seed, lines)| {
            let request = format!("{game} seed={seed}");
            (request, opening.iter().map(|line| line.to_string()).chain(lines).collect())
        })
    };
    prop_oneof![
        play("wumpus", &[], wumpus.boxed()),
        play("walk step", &[], walk.boxed()),
        play("navigate", &["6 11 12 0"], navigate.boxed()),
    ]
}

fn game_state(session: &Session) -> Digest {
    let mut digester = Digester::default();
    session.subject.digest(&mut digester);
    digester.finish()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn as_many_undos_as_turns_restore_the_start((request, mut lines) in any_play()) {
        let mut session = start(&request);
        if session.setup.game == Game::Navigate {
            session.play(&lines.remove(0));
        }
        let start = (game_state(&session), session.history_with(Secrets::Shown));
        // `r` replaces a node, which may be the first.
        for line in lines.iter().filter(|line| !line.starts_with("r ")) {
            let mut next = session.clone();
            next.play(line);
            if next.outcome.is_none() && next.prompt().awaiting.is_none() {
                session = next;
            }
        }
        for _ in 0..session.tally.turns - session.tally.undos {
            prop_assert_eq!(session.play("u").refusal, None);
        }
        prop_assert_eq!((game_state(&session), session.history_with(Secrets::Shown)), start);
        prop_assert_eq!(session.play("u").refusal.unwrap().code, RefusalCode::NothingToUndo);
    }

    #[test]
    fn a_refused_line_changes_nothing((request, lines) in any_play(), junk in ".{0,12}") {
        let mut session = start(&request);
        let state = |session: &Session| (game_state(session), session.dice.draws(), session.tally);
        for line in lines.iter().chain([&junk]) {
            let before = state(&session);
            let step = session.play(line);
            if step.refusal.is_some() {
                prop_assert_eq!(state(&session), before);
                prop_assert_eq!(step.events, []);
            }
        }
    }
}

#[test]
fn the_forty_recorded_games_match_board_by_board() {
    let games = include_str!("../../tests/data/samples/wumpus-games.jsonl");
    assert_eq!(games.lines().count(), 40);
    for game in games.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let mut session = start(&format!("wumpus seed={} dice=c", game["seed"]));
        for step in std::iter::once(&game["start"]).chain(game["steps"].as_array().unwrap()) {
            if let Some(line) = step["in"].as_str() {
                session.play(line);
            }
            assert_eq!(session.outcome.map(<&str>::from), step["end"].as_str(), "{step}");
            if session.outcome.is_some() {
                continue;
            }
            let shown = say(&mut session, &["c"]);
            let numbers = shown.lines().nth(1).unwrap().split_whitespace();
            let board: Vec<i64> = numbers.map(|number| number.parse().unwrap()).collect();
            let signs = [("stench", 's'), ("draft", 'd'), ("rustling", 'b')];
            let senses: String =
                signs.iter().filter(|(word, _)| shown.contains(word)).map(|sign| sign.1).collect();
            assert_eq!(step["board"], Value::from(board), "{step}");
            assert_eq!((&step["senses"], &step["move"]), (&senses.into(), &seen(&session)["move"]));
        }
    }
}

#[test]
fn all_1600_queries_agree_with_rows_and_columns() {
    let is_blocked = |square: i32| square % 7 == 3;
    let blocked = (1..=100).filter(|square| is_blocked(*square)).map(|square| format!("{square} "));
    let mut session = start("navigate");
    session.play(&(blocked.collect::<String>() + "0"));
    for (square, facing, going) in (0..1600).map(|n| (n / 16 + 1, n / 4 % 4, n % 4)) {
        // A left turn takes (down, right) to (-right, down), starting from north.
        let (down, right) = (0..facing + going).fold((-1, 0), |(down, right), _| (-right, down));
        let (row, column) = ((square - 1) / 10 + down, (square - 1) % 10 + right);
        let target = row * 10 + column + 1;
        let legal = (0..10).contains(&row) && (0..10).contains(&column) && !is_blocked(target);
        let reply = say(&mut session, &[&format!("{square} {facing} {going}")]);
        assert_eq!(reply.starts_with("That move is legal."), legal, "{square} {facing} {going}");
        assert_eq!(seen(&session)["marker"]["square"], if legal { target } else { square });
    }
}

#[test]
fn walks_match_the_exact_values_within_sampling_error() {
    const WALKS: u64 = 100_000;
    let (mut at_origin, mut steps) = (0.0, 0.0);
    for seed in 0..WALKS {
        let standing =
            Session::start(Setup::new(Game::Walk, seed, Options::default())).0.standing();
        at_origin += f64::from(standing.outcome == Some(Outcome::Origin)) / WALKS as f64;
        steps += f64::from(standing.turns) / WALKS as f64;
    }
    // Four standard errors: one walk's deviations are 0.5 and about 14 steps.
    assert!((at_origin - 0.523697).abs() < 0.0064, "{at_origin}");
    assert!((steps - 13.9268).abs() < 0.18, "{steps}");
}

#[test]
fn missing_numbers_come_from_the_next_lines() {
    let mut session = start("wumpus seed=1 dice=c");
    assert!(say(&mut session, &["s", "2", ""]).contains("2 more rooms"));
    assert!(say(&mut session, &["14", "4"]).contains("You win!"));

    let mut session = start("wumpus seed=1 dice=c");
    assert!(say(&mut session, &["m", "u"]).contains("cancelled"));
    assert!(say(&mut session, &["12"]).contains("To move, type m 12"));
    assert!(say(&mut session, &["M12"]).starts_with("You are in room 12."));
}

#[test]
fn the_marker_moves_on_and_why_names_the_wrap() {
    let mut session = start("navigate");
    say(&mut session, &["0", "9 e s", "straight"]);
    assert!(say(&mut session, &["why"]).contains("do not wrap round to 11"));
    assert!(say(&mut session, &["right", "map"]).contains("  20v\n"));
}

#[test]
fn undo_does_not_rewind_the_dice() {
    let mut session = start("walk step seed=1 dice=c");
    // rand() starts 1804289383, 846930886: 3 and 2, modulo 4.
    assert!(say(&mut session, &[""]).starts_with("Left (-1,0)"));
    assert!(say(&mut session, &["u", ""]).starts_with("Up (0,1)"));
}

#[test]
fn aids_and_chosen_seeds_make_a_session_practice() {
    for (opening, line, is_practice) in [
        ("wumpus", "p", false),
        ("wumpus", "r 1 1 1 1 1 1 1", false),
        ("wumpus", "c", true),
        ("wumpus", "hint", true),
        ("wumpus", "r 1 2 3 4 5 6 7", true),
        ("wumpus seed=7", "p", true),
    ] {
        let mut session = start(opening);
        say(&mut session, &[line, "x"]);
        assert_eq!(
            session.last_line(SessionId(1)).unwrap().contains("practice"),
            is_practice,
            "{line}"
        );
        assert_eq!(session.standing().ranked, !is_practice);
    }
}

#[test]
fn a_session_ends_at_its_line_limit() {
    let mut session = start("wumpus");
    (1..MAX_LINES).for_each(|_| drop(session.play("")));
    assert_eq!(session.outcome, None);
    session.play("");
    assert_eq!(session.outcome, Some(Outcome::Limit));
}

#[test]
fn a_hunt_counts_undone_turns_and_risks() {
    let caps = Caps { max_turns: Some(3), max_undos: Some(1), risk_cost_percent: 25 };
    let options = Options {
        dice: DiceKind::C,
        exercise: Some(ExerciseParameters::Hunt(caps)),
        ..Options::default()
    };
    let hunt = || Session::start(Setup::new(Game::Wumpus, 1, options)).0;

    let mut session = hunt();
    assert!(["c", "r", "hint"].iter().all(|aid| say(&mut session, &[aid]).contains("is off")));
    assert!(say(&mut session, &["m 12", "u", "m 12", "u"]).contains("none is left"));
    say(&mut session, &["m 13"]);
    assert_eq!((session.outcome, session.standing().share), (Some(Outcome::Limit), Some(0.0)));

    // The first move is a forced guess. After it, safe rooms are left, so the shot is a risk.
    let mut session = hunt();
    say(&mut session, &["m 12", "u", "s 1 14"]);
    assert_eq!((session.outcome, session.standing().share), (Some(Outcome::Won), Some(0.75)));
}

#[test]
fn a_quiz_takes_one_answer_a_question_and_explains_wrong_ones() {
    let mut session = exercise(Game::Navigate, 5, ExerciseParameters::Quiz { questions: 3 });
    for line in ["u", "why", "101", "5 6"] {
        assert!(session.play(line).refusal.is_some(), "{line}");
    }
    let replies = [(); 3].map(|()| say(&mut session, &["illegal"])).concat();
    assert_eq!(replies.matches("Right.").count(), 2);
    assert!(replies.contains("Leaving a blocked square is allowed."));
    assert_eq!(session.last_line(SessionId(4)).unwrap(), "Session 4 ended: done (score 67%)\n");
}

/// A session that was played on the release, with the results that the release gave.
#[derive(Deserialize)]
struct Golden {
    game: Game,
    seed: u64,
    options: Options,
    /// Separated by semicolons.
    lines: String,
    /// A letter for each verdict: safe, guess or risk.
    verdicts: String,
    share: Option<f64>,
    digest: String,
}

/// If this fails, the change needs a new `RulesVersion`. The file is never edited.
#[test]
fn version_1_keeps_its_verdicts_scores_and_digests() {
    let file = include_str!("../../tests/data/rules-1/sessions.jsonl");
    assert!(file.lines().count() > 100);
    for line in file.lines() {
        let golden: Golden = serde_json::from_str(line).unwrap();
        let setup =
            Setup { game: golden.game, seed: golden.seed, options: golden.options, rules: 1 };
        assert_eq!(setup.check(), Ok(()));
        let (mut session, _) = Session::start(setup);
        let verdicts: String = golden
            .lines
            .split(';')
            .filter_map(|typed| {
                session.play(typed);
                session.notes.verdict
            })
            .map(|verdict| match verdict {
                Verdict::Safe => 's',
                Verdict::ForcedGuess => 'g',
                Verdict::NeedlessRisk => 'r',
            })
            .collect();
        let standing = session.standing();
        assert_eq!(verdicts, golden.verdicts, "{line}");
        assert_eq!(standing.needless_risks as usize, verdicts.matches('r').count(), "{line}");
        // The file's decimals may be read one bit off.
        let millionths = |share: Option<f64>| share.map(|share| (share * 1e6).round());
        assert_eq!(millionths(standing.share), millionths(golden.share), "{line}");
        assert_eq!(session.digest().to_string(), golden.digest, "{line}");
    }
}

fn walk_quiz(rules: u32) -> Setup {
    let exercise = Some(ExerciseParameters::Quiz { questions: 6 });
    Setup { game: Game::Walk, seed: 3, options: Options { exercise, ..Options::default() }, rules }
}

#[test]
fn the_handouts_words_answer_a_walk_question_from_version_2_on() {
    for (typed, short) in [
        (&["0,0 Back to the origin!"][..], "0 0 origin"),
        (&["(5,3)  HIT THE BOUNDARY"], "5 3 boundary"),
        (&["5,3", "Hit the boundary!"], "5 3 boundary"),
    ] {
        let play = |rules, lines: &[&str]| {
            let (mut session, _) = Session::start(walk_quiz(rules));
            let refusals = lines.iter().filter_map(|line| session.play(line).refusal).count();
            (refusals, session.digest())
        };
        assert_eq!(play(2, typed), play(2, &[short]));
        assert_eq!(play(1, typed), (1, play(1, &[]).1));
    }
}

#[test]
fn only_known_versions_and_fitting_exercises_pass_the_check() {
    assert_eq!(walk_quiz(2).check(), Ok(()));
    for rules in [0, RulesVersion::LATEST.number() + 1] {
        assert!(walk_quiz(rules).check().unwrap_err().contains("use a newer wumpd"));
    }
    for (game, parameters) in [
        (Game::Wumpus, ExerciseParameters::Quiz { questions: 6 }),
        (Game::Walk, ExerciseParameters::Undo { questions: 6 }),
        (Game::Walk, ExerciseParameters::Hunt(Default::default())),
        (Game::Walk, ExerciseParameters::Quiz { questions: 0 }),
        (Game::Wumpus, ExerciseParameters::Undo { questions: 51 }),
    ] {
        let options = Options { exercise: Some(parameters), ..Options::default() };
        assert!(Setup::new(game, 1, options).check().unwrap_err().contains("are not those of"));
    }
}
