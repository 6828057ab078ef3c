//! What a player may know of a session, and how they are asked for the next line.

use std::fmt;

use serde::Serialize;

use super::event::Event;
use crate::exercise::quiz;
use crate::game::{GameView, Missing};
use crate::text::printable;

/// What the player may know of the state of a game or a quiz.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SessionView"))]
#[serde(tag = "view", rename_all = "lowercase")]
pub enum View {
    Quiz(quiz::View),
    #[serde(untagged)]
    Game(GameView),
}

/// What the player may know, and what the session is waiting for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Prompt {
    #[serde(flatten)]
    pub view: View,
    /// Only while a command or an answer is unfinished.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub awaiting: Option<UnfinishedCommand>,
}

/// A command or an answer that lacks numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UnfinishedCommand {
    #[serde(flatten)]
    pub missing: Missing,
    /// What was typed of it so far, in lower case.
    pub typed: String,
}

impl View {
    /// The number of the move or question that comes next, counted from 1.
    pub fn move_number(&self) -> u32 {
        match self {
            Self::Game(view) => view.move_number(),
            Self::Quiz(view) => view.move_number,
        }
    }

    /// A map, for someone who joins partway through a session whose prompt does not say enough.
    pub fn drawing(&self) -> Option<Event> {
        let map = match self {
            Self::Game(view) => view.map(),
            Self::Quiz(view) => view.map(),
        };
        map.map(Event::Game)
    }
}

impl Prompt {
    /// The same, without a quiz's open question.
    pub fn without_question(mut self) -> Self {
        if let View::Quiz(view) = &mut self.view {
            view.question = None;
        }
        self
    }

    /// What someone who comes back to an unfinished command must read before this prompt makes
    /// sense: the question, and what they had typed. It is whole lines, and otherwise empty.
    pub fn recap(&self) -> String {
        let Some(UnfinishedCommand { typed, .. }) = &self.awaiting else { return String::new() };
        let view = self.view.to_string();
        // An open last line, like `answer> `, would tell a program that the reply is over.
        let question = view.rsplit_once('\n').map_or("", |(lines, _)| lines.trim_end());
        format!("{question}\nSo far you have typed: {}\n", printable(typed.trim()))
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Game(view) => view.fmt(f),
            Self::Quiz(view) => view.fmt(f),
        }
    }
}

impl fmt::Display for Prompt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.awaiting {
            Some(unfinished) => unfinished.missing.fmt(f),
            None => self.view.fmt(f),
        }
    }
}
