//! What the games report. `Serialize` gives the JSON form and `Display` the words.

use std::fmt;

use serde::Serialize;

use super::{Game, Outcome, navigate, quiz, walk, wumpus};

/// Something that happened. Its words are whole lines, or nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Event {
    General(General),
    Navigate(navigate::Event),
    Walk(walk::Event),
    Wumpus(wumpus::Event),
    Quiz(quiz::Event),
}

/// Events that every game has.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum General {
    Undone,
    Help {
        #[serde(skip)]
        text: &'static str,
    },
    Ended {
        game: Game,
        outcome: Outcome,
    },
}

/// What the player may know of the state. Its words are the game's prompt.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum View {
    Navigate(navigate::View),
    Walk(walk::View),
    Wumpus(wumpus::View),
    Quiz(quiz::View),
}

macro_rules! wrap_events {
    ($($variant:ident($inner:ty)),*) => {
        $(impl From<$inner> for Event {
            fn from(event: $inner) -> Self {
                Self::$variant(event)
            }
        })*

        impl fmt::Display for Event {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match self {
                    $(Self::$variant(event) => event.fmt(f),)*
                }
            }
        }
    };
}

wrap_events!(
    General(General),
    Navigate(navigate::Event),
    Walk(walk::Event),
    Wumpus(wumpus::Event),
    Quiz(quiz::Event)
);

impl fmt::Display for General {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Help { text } => f.write_str(text),
            Self::Ended { game: Game::Wumpus, .. } => f.write_str("\nExiting Program ...\n"),
            Self::Undone | Self::Ended { .. } => Ok(()),
        }
    }
}

impl View {
    /// The number of the move or question that comes next, counted from 1.
    pub fn move_number(&self) -> u32 {
        match self {
            Self::Navigate(view) => view.move_number,
            Self::Walk(view) => view.move_number,
            Self::Wumpus(view) => view.move_number,
            Self::Quiz(view) => view.move_number,
        }
    }

    /// A map, for someone who joins partway through a game whose prompt does not say where it is.
    pub fn drawing(&self) -> Option<Event> {
        match *self {
            Self::Navigate(navigate::View { blocked, marker, .. }) => {
                Some(navigate::Event::Grid { blocked, marker }.into())
            }
            Self::Quiz(quiz::View {
                question: Some(quiz::Question::Move { blocked, .. }), ..
            }) => Some(navigate::Event::Grid { blocked, marker: None }.into()),
            Self::Walk(walk::View { position, trail, .. }) => {
                Some(walk::Event::Trail { position, trail }.into())
            }
            Self::Wumpus(_) | Self::Quiz(_) => None,
        }
    }

    /// Where an undo has led, for the games whose prompt does not say.
    pub fn after_undo(&self) -> Option<Event> {
        match self {
            Self::Navigate(view) => Some(navigate::Event::Restored { marker: view.marker }.into()),
            Self::Walk(view) => Some(walk::Event::Restored { position: view.position }.into()),
            Self::Wumpus(_) | Self::Quiz(_) => None,
        }
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Navigate(view) => view.fmt(f),
            Self::Walk(view) => view.fmt(f),
            Self::Wumpus(view) => view.fmt(f),
            Self::Quiz(view) => view.fmt(f),
        }
    }
}
