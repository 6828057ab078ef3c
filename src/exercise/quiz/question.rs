//! The topics that a quiz can be on, and a question on any of them.

use serde::Serialize;

use super::marking::Markable;
use super::navigate::{self, MoveQuestion};
use super::undo::{self, UndoQuestion};
use super::walk::{self, WalkQuestion};
use crate::game::dice::Dice;

/// What the questions of one quiz are about.
pub struct Topic {
    /// How to answer. The quiz opens with it.
    pub help: &'static str,
    /// Makes this many questions. Stored attempts depend on exactly how it uses the dice.
    pub deal: fn(u8, &mut Dice) -> Vec<Question>,
}

pub const NAVIGATE: Topic = Topic {
    help: navigate::HELP,
    deal: |count, dice| navigate::questions(count, dice).into_iter().map(Question::Move).collect(),
};

pub const WALK: Topic = Topic {
    help: walk::HELP,
    deal: |count, dice| walk::questions(count, dice).into_iter().map(Question::Walk).collect(),
};

pub const UNDO: Topic = Topic {
    help: undo::HELP,
    deal: |count, dice| undo::questions(count, dice).into_iter().map(Question::Undo).collect(),
};

/// A question of a quiz.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "topic", rename_all = "lowercase")]
pub enum Question {
    #[serde(rename = "navigate")]
    Move(MoveQuestion),
    Walk(WalkQuestion),
    Undo(UndoQuestion),
}

impl Question {
    pub(super) fn inner(&self) -> &dyn Markable {
        match self {
            Self::Move(question) => question,
            Self::Walk(question) => question,
            Self::Undo(question) => question,
        }
    }
}
