//! What the server says to people alone. A program sees only an `info` or a `help` event.

use crate::game::Game;
use crate::model::{RaceId, SessionId};

/// In these, `who` is how staff know someone: by real name and handle.
#[derive(Clone, Debug)]
pub enum Remark {
    Greeting {
        player: String,
        lab: Option<LabNotice>,
        is_exposed: bool,
    },
    HowToLeave,
    StillHere,
    SpeakingJson,
    InLobby,
    InSessionAlready(SessionId),
    FreePlay {
        exercise: String,
    },
    RaceRules {
        race: RaceId,
        minutes: u32,
    },
    RaceIsOn {
        race: RaceId,
        racers: usize,
    },
    RaceStopped(RaceId),
    HandIsUp,
    HandIsDown,
    Lowered {
        who: String,
    },
    Muted {
        who: String,
        is_on: bool,
    },
    Kicked {
        who: String,
    },
    Extended {
        who: String,
        minutes: u32,
    },
    Unextended {
        who: String,
    },
    AttemptGiven {
        who: String,
        exercise: String,
        attempts: u32,
    },
    /// Whose they were.
    ExtensionsReset(Vec<String>),
    /// What a command has opened that was closed, if anything.
    Reopened(Vec<String>),
    /// Who has time beyond a closing, if anyone, and when it is open for them.
    StillPlaying(Vec<(String, String)>),
}

/// What a newcomer is told of the lab.
#[derive(Clone, Debug)]
pub struct LabNotice {
    pub title: String,
    /// Those that guests may play.
    pub games: Vec<Game>,
}

#[derive(Clone, Debug)]
pub enum Help {
    /// Each command's usage and what it does, then the help for where the player is.
    Commands {
        commands: Vec<(String, &'static str)>,
        here: Box<Help>,
    },
    /// The same for a lab, with only the few commands that matter there.
    Lab {
        needs_login: bool,
        commands: Vec<(String, &'static str)>,
        here: Box<Help>,
    },
    Command {
        usage: String,
        help: &'static str,
    },
    /// With the games that the player may start.
    Lobby(Vec<Game>),
    Viewer,
    Game(&'static str),
}
