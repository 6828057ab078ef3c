//! What a session amounts to, and the two lines that frame it.

use serde::Serialize;

use super::{MAX_LINES, MAX_TYPED_BYTES, Play, Session};
use crate::game::dice::DiceKind;
use crate::game::setup::{Setup, Task};
use crate::game::{Game, Outcome};
use crate::model::SessionId;
use crate::text::counted;

/// A session's result so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    pub outcome: Option<Outcome>,
    /// Undone turns included.
    pub turns: u32,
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
    for (applies, words) in [
        (options.step, " step".to_owned()),
        (options.fair && !options.is_contest(), " fair=yes".to_owned()),
        (options.chosen_seed, format!(" seed={seed}")),
        (options.dice == DiceKind::C, " dice=c".to_owned()),
        (options.race, " (race)".to_owned()),
        (options.exercise.is_some(), " (exercise)".to_owned()),
    ] {
        if applies {
            line += &words;
        }
    }
    line + match game {
        Game::Wumpus => " - type d for directions\n",
        Game::Walk if options.step => " - press Enter for a random step, or type help\n",
        Game::Navigate if options.exercise.is_none() => " - type help to learn it\n",
        _ => "\n",
    }
}

impl Session {
    fn is_practice(&self) -> bool {
        self.setup.game == Game::Wumpus && (self.setup.options.chosen_seed || self.tally.aided)
    }

    pub fn standing(&self) -> Standing {
        let Setup { game, options, .. } = self.setup;
        let share = match (&self.play, options.exercise) {
            (Play::Quiz(quiz), _) => Some(quiz.share()),
            (_, Some(Task::Hunt(caps))) if self.outcome == Some(Outcome::Won) => {
                let cost = self.tally.needless_risks * u32::from(caps.risk_cost_percent);
                Some(f64::from(100u32.saturating_sub(cost)) / 100.0)
            }
            (_, exercise) => exercise.map(|_| 0.0),
        };
        Standing {
            outcome: self.outcome,
            turns: self.tally.turns,
            needless_risks: self.tally.needless_risks,
            ranked: game == Game::Wumpus && !options.is_contest() && !self.is_practice(),
            share,
        }
    }

    /// Like `Session 17 ended: won (9 turns, 0 needless risks, seed=5)`, once it has ended.
    pub fn last_line(&self, id: SessionId) -> Option<String> {
        let Standing { outcome, turns, needless_risks, share, .. } = self.standing();
        let Setup { game, seed, options, .. } = self.setup;
        let outcome = outcome?;
        let mut notes = Vec::new();
        if !matches!(self.play, Play::Quiz(_)) {
            notes.push(counted(turns, "turn"));
        }
        if game == Game::Wumpus {
            notes.push(counted(needless_risks, "needless risk"));
        }
        if let Some(share) = share {
            notes.push(format!("score {:.0}%", share * 100.0));
        }
        if game != Game::Navigate && !options.is_contest() {
            let dice = if options.dice == DiceKind::C { " dice=c" } else { "" };
            notes.push(format!("seed={seed}{dice}"));
        }
        if self.is_practice() {
            notes.push("practice".to_owned());
        }
        if self.lines >= MAX_LINES || self.typed_bytes >= MAX_TYPED_BYTES {
            notes.push("as long as a session can be".to_owned());
        }
        Some(format!("Session {id} ended: {outcome} ({})\n", notes.join(", ")))
    }
}
