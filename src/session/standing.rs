//! What a session amounts to, and the two lines that frame it.

use serde::Serialize;

use super::activity::GameOrQuiz;
use super::state::Session;
use crate::exercise;
use crate::game::Outcome;
use crate::game::dice::DiceKind;
use crate::game::rules::Ranking;
use crate::game::setup::Setup;
use crate::model::SessionId;

/// A session's result so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    /// Null until it ends.
    pub outcome: Option<Outcome>,
    /// Undone turns included.
    pub turns: u32,
    /// Undone ones included.
    pub needless_risks: u32,
    /// Whether it counts on the leaderboard.
    pub ranked: bool,
    /// For an exercise, the share of its points earned, from 0 to 1.
    pub share: Option<f64>,
}

/// Like `Session 17: wumpus. Type d for directions.` A seed shows only if the player chose it.
pub fn first_line(id: SessionId, setup: &Setup) -> String {
    let Setup { game, seed, options, .. } = *setup;
    let mut line = format!("Session {id}: {game}");
    for switch in game.about().switches.iter().filter(|switch| (switch.is_shown)(&options)) {
        line += &format!(" {}", switch.usage);
    }
    for (applies, words) in [
        (options.chosen_seed, format!(" seed={seed}")),
        (options.dice == DiceKind::C, " dice=c".to_owned()),
        (options.race, " (race)".to_owned()),
        (options.exercise.is_some(), " (exercise)".to_owned()),
    ] {
        if applies {
            line += &words;
        }
    }
    if let Some(tip) = (game.about().tip)(&options) {
        line += &format!(" - {tip}");
    }
    line + "\n"
}

impl Session {
    fn ranking(&self) -> Ranking {
        match &self.activity {
            GameOrQuiz::Game(game) => game.ranking(),
            GameOrQuiz::Quiz(_) => Ranking::Unranked,
        }
    }

    pub fn standing(&self) -> Standing {
        let share = self.setup.options.exercise.map(|parameters| match &self.activity {
            GameOrQuiz::Game(_) => exercise::share_of_game(parameters, self.outcome, &self.tally),
            GameOrQuiz::Quiz(quiz) => quiz.share(),
        });
        Standing {
            outcome: self.outcome,
            turns: self.tally.turns,
            needless_risks: self.tally.needless_risks,
            ranked: self.ranking() == Ranking::Ranked,
            share,
        }
    }

    /// Like `Session 17 ended: won (9 turns, 0 needless risks, seed=5)`, once it has ended.
    pub fn last_line(&self, id: SessionId) -> Option<String> {
        let Setup { game, seed, options, .. } = self.setup;
        let outcome = self.outcome?;
        let mut notes = match &self.activity {
            GameOrQuiz::Game(game) => game.figures(&self.tally),
            GameOrQuiz::Quiz(_) => Vec::new(),
        };
        if let Some(share) = self.standing().share {
            notes.push(format!("score {:.0}%", share * 100.0));
        }
        if game.about().uses_dice && !options.is_contest() {
            let dice = if options.dice == DiceKind::C { " dice=c" } else { "" };
            notes.push(format!("seed={seed}{dice}"));
        }
        if self.ranking() == Ranking::Practice {
            notes.push("practice".to_owned());
        }
        if self.is_at_limit() {
            notes.push("as long as a session can be".to_owned());
        }
        Some(format!("Session {id} ended: {outcome} ({})\n", notes.join(", ")))
    }
}
