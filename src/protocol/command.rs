//! What a line that is not for a game can ask for.

use crate::model::{ConnectionId, LoginCode, SessionId};

/// A server command, with its arguments read and checked. Whether a name or a number stands for
/// anything is for whoever runs it to find out.
pub enum Command {
    Help {
        topic: String,
    },
    Quit,
    Lobby,
    History,
    Json,
    Ping,
    Name(String),
    /// `code` is `None` if what was typed cannot be a code.
    Login {
        code: Option<LoginCode>,
        after: Option<ConnectionId>,
    },
    Logout,
    Key,
    Sessions {
        of: SessionsOf,
        before: Option<SessionId>,
    },
    Resume {
        session: Option<SessionId>,
        after: Option<ConnectionId>,
    },
    Replay(Option<SessionId>),
    Top,
    Who,
    Watch(String),
    /// `None` turns it to its opposite.
    Private(Option<bool>),
    Quiet(Option<bool>),
    Say(String),
    /// Only the class list can tell where a name of several words ends.
    Tell {
        name_and_words: String,
    },
    Race {
        minutes: u32,
    },
    RaceClass {
        minutes: u32,
        section: SectionChoice,
    },
    RaceStop(SectionChoice),
    /// A race's number, its host's handle, or nothing.
    Join(String),
    Go,
    Leave,
    /// A lab's id, or nothing.
    Lab(String),
    Start(String),
    RaiseHand(String),
    HandDown,
    Board(Scope),
    Report(Scope),
    Lower(String),
    Announce(String),
    Mute {
        name: String,
        is_on: bool,
    },
    Kick(String),
    Open(Scope),
    Close(Scope),
    /// Only the class list can tell whether `scope.what` starts with a student's name.
    Extend {
        scope: Scope,
        extent: Extent,
    },
    Timetable(Scope),
    ResetTimes(Scope),
    ResetExtensions(Scope),
    Retry {
        name_and_exercise: String,
    },
    NewCode(String),
}

/// By how much `/extend` is to move a closing time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Minutes(u32),
    /// Back to where it was.
    Off,
}

/// What staff hold a command or a view to, as they typed it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    /// A lab, an exercise, `LAB/EXERCISE`, `all` or nothing.
    pub what: String,
    pub section: SectionChoice,
}

/// What was said about sections.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum SectionChoice {
    /// For staff who are tied to one section, it means theirs.
    #[default]
    Unsaid,
    Named(String),
    Every,
}

pub enum SessionsOf {
    Me,
    Everyone,
    Named(String),
}

/// A line typed at `replay> `.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewerCommand {
    Next,
    Back,
    End,
    Jump(usize),
    List(Option<usize>),
    Help,
    Quit,
}
