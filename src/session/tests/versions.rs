//! Holds each version of the rules to what it did when it was released.

use serde::Deserialize;

use crate::game::options::{ExerciseParameters, Options};
use crate::game::setup::Setup;
use crate::game::{Game, Verdict};
use crate::session::Session;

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
    let file = include_str!("../../../tests/data/rules-1/sessions.jsonl");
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
            .filter_map(|typed| session.apply(typed).notes.verdict)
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
            let refusals = lines.iter().filter_map(|line| session.apply(line).refusal).count();
            (refusals, session.digest())
        };
        assert_eq!(play(2, typed), play(2, &[short]));
        assert_eq!(play(1, typed), (1, play(1, &[]).1));
    }
}

#[test]
fn only_known_versions_and_fitting_exercises_pass_the_check() {
    assert_eq!(walk_quiz(2).check(), Ok(()));
    for rules in [0, 3] {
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
