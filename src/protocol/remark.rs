//! What the server says to people alone. A program sees only an `info` or a `help` event.

use std::sync::Arc;

use crate::lab::Lab;
use crate::model::{RaceId, SessionId};

/// In these, `who` is how staff know someone: by real name and handle.
#[derive(Clone, Debug)]
pub enum Remark {
    Greeting { player: String, lab: Option<Arc<Lab>> },
    HowToLeave,
    StillHere,
    SpeakingJson,
    InLobby,
    InSessionAlready(SessionId),
    FreePlay { exercise: String },
    RaceRules { race: RaceId, minutes: u32 },
    RaceIsOn { race: RaceId, racers: usize },
    RaceStopped(RaceId),
    HandIsUp,
    HandIsDown,
    Lowered { who: String },
    Muted { who: String, is_on: bool },
    Kicked { who: String },
    Extended { who: String, minutes: u32 },
}

#[derive(Clone, Debug)]
pub enum Help {
    /// Each command's usage and what it does, then the help for where the player is.
    Commands {
        commands: Vec<(String, &'static str)>,
        here: Box<Help>,
    },
    Command {
        usage: String,
        help: &'static str,
    },
    Lobby,
    Viewer,
    Game(&'static str),
}
