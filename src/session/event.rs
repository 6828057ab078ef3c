//! What a session tells its player: the events of a line, and the prompt that follows them.
//! `Serialize` gives the JSON form, and `Display` the words.

use std::fmt;

use serde::Serialize;

use crate::exercise::quiz::{self, AnsweredQuestion};
use crate::game::{Game, GameEvent, GameView, Missing, Outcome};
use crate::model::Refusal;
use crate::text::printable;

/// Something that happened in a session.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SessionEvent"))]
#[serde(untagged)]
pub enum Event {
    General(GeneralEvent),
    Game(GameEvent),
    Quiz(quiz::Event),
}

/// Something that can happen in any session.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum GeneralEvent {
    /// A turn was taken back.
    Undone,
    /// The commands were listed.
    Help {
        #[serde(skip)]
        text: &'static str,
    },
    /// The session is over.
    Ended { game: Game, outcome: Outcome },
}

/// What came of one line, of the start, or of an ending from outside.
///
/// It is no `Result`, because a refused line may be the last that a session has room for, and then
/// comes with the event of its ending.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    pub events: Vec<Event>,
    pub refusal: Option<Refusal>,
}

impl Response {
    /// The question of a quiz that this line answered.
    pub fn answered(&self) -> Option<&AnsweredQuestion> {
        self.events.iter().find_map(|event| match event {
            Event::Quiz(quiz::Event::Marked { answered, .. }) => Some(answered),
            Event::General(_) | Event::Game(_) => None,
        })
    }
}

impl From<GeneralEvent> for Event {
    fn from(event: GeneralEvent) -> Self {
        Self::General(event)
    }
}

impl From<GameEvent> for Event {
    fn from(event: GameEvent) -> Self {
        Self::Game(event)
    }
}

impl From<quiz::Event> for Event {
    fn from(event: quiz::Event) -> Self {
        Self::Quiz(event)
    }
}

/// Whole lines, or nothing.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::General(GeneralEvent::Undone) => Ok(()),
            Self::General(GeneralEvent::Help { text }) => f.write_str(text),
            Self::General(GeneralEvent::Ended { game, .. }) => f.write_str(game.about().farewell),
            Self::Game(event) => event.fmt(f),
            Self::Quiz(event) => event.fmt(f),
        }
    }
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(refusal) = &self.refusal {
            writeln!(f, "{refusal}")?;
        }
        self.events.iter().try_for_each(|event| event.fmt(f))
    }
}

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
