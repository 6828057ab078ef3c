//! What a session reports. `Serialize` gives the JSON form and `Display` the words.

use std::fmt;

use serde::Serialize;

use crate::exercise::quiz::{self, AnsweredQuestion};
use crate::game::rules::Notes;
use crate::game::{Game, GameEvent, Outcome};
use crate::model::Refusal;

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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    pub events: Vec<Event>,
    pub refusal: Option<Refusal>,
    pub notes: Notes,
    /// The handout prints no prompt after this line.
    pub skips_prompt: bool,
}

impl Response {
    /// The question of a quiz that this line answered.
    pub fn answered(&self) -> Option<&AnsweredQuestion> {
        self.events.iter().find_map(|event| match event {
            Event::Quiz(quiz::Event::Marked { answered, .. }) => Some(&**answered),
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
