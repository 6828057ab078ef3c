//! What a line that is not for a game can ask for.

use super::scope::{Extent, Scope, SectionChoice};
use crate::game::words::{Words, number, wrong};
use crate::model::{ConnectionId, LoginCode, Refusal, SessionId, SubmissionId};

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
    Go(SectionChoice),
    Leave,
    /// A lab's id, or nothing.
    Lab(String),
    Start(String),
    Submission(Option<SubmissionId>),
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

impl ViewerCommand {
    /// `last` is the number of the replay's last line.
    pub fn parse(line: &str, last: usize) -> Result<Self, Refusal> {
        let line_number = |word| {
            let number = number(word).and_then(|number| usize::try_from(number).ok());
            number.filter(|number| *number <= last).ok_or_else(|| {
                wrong(word, &format!("a line from 0 to {last}, or one of n, b, list, end and q"))
            })
        };
        let line = line.to_lowercase();
        let mut words = Words::new(&line);
        let word = words.next().unwrap_or("n");
        let command = match word {
            "n" | "next" => Self::Next,
            "b" | "back" => Self::Back,
            "end" => Self::End,
            "list" => Self::List(words.next().map(line_number).transpose()?),
            "help" | "h" | "?" => Self::Help,
            "q" | "x" | "quit" => Self::Quit,
            _ => Self::Jump(line_number(word)?),
        };
        words.finish(word).map(|()| command)
    }
}
