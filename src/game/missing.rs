//! The question that follows a command which lacks numbers.

use std::fmt;

use serde::Serialize;

/// What an unfinished command still needs. The next line must go on with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Missing {
    /// In `wumpus`: `room`, `shot_length`, `shot_rooms` or `board`. In `navigate`: `orientation`,
    /// `direction` or `squares`. In a quiz: `coordinate`, `ending`, `move` or `length`.
    pub what: &'static str,
    /// How many more numbers, for `shot_rooms` and `board`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub count: Option<usize>,
    #[serde(skip)]
    question: String,
}

impl Missing {
    /// `what` names it for programs, and `question` asks a person for it.
    pub fn new(what: &'static str, question: impl Into<String>) -> Self {
        Self { what, count: None, question: question.into() }
    }

    pub fn with_count(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.question)
    }
}
