//! Why a line was not carried out: a stable code for programs, a sentence for people.

use serde::Serialize;

/// The kinds of refusal. Their names are part of the protocol, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(strum::EnumIter, ts_rs::TS), ts(rename = "Code"))]
#[serde(rename_all = "snake_case")]
pub enum RefusalCode {
    UnknownCommand,
    BadArgument,
    ExtraWords,
    NotAdjacent,
    NothingToUndo,
    Cancelled,
    Disabled,
    LineTooLong,
    NotUtf8,
    HoldsSecret,
    LoginFailed,
    NameTaken,
    LoginRequired,
    Forbidden,
    NotFound,
    WrongState,
    InUse,
    Closed,
    NoAttemptsLeft,
    RateLimited,
    StoreFailed,
    Stale,
    NeedsSection,
    NeedsEnd,
    Confirm,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: RefusalCode,
    /// Says what was wrong and what would be right.
    pub message: String,
}

impl RefusalCode {
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { code: self, message: message.into() }
    }
}
