//! All that is kept of a session: enough to run it again and to check the result.

use jiff::Timestamp;

use super::event::Response;
use super::state::Session;
use crate::game::Outcome;
use crate::game::digest::Digest;
use crate::game::setup::Setup;
use crate::model::SessionId;

#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub id: SessionId,
    pub player: String,
    pub setup: Setup,
    pub started: Timestamp,
    pub start_digest: Digest,
    pub entries: Vec<Entry>,
    /// The ending that was recorded, which a replay must reach too.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Since the session started.
    pub elapsed_ms: u64,
    pub action: Action,
    /// Of the state after the action.
    pub digest: Digest,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Line(String),
    /// An ending from outside, such as a race's time limit.
    Stop(Outcome),
}

impl Action {
    pub fn line(&self) -> Option<&str> {
        match self {
            Self::Line(line) => Some(line),
            Self::Stop(_) => None,
        }
    }
}

impl Session {
    pub fn perform(&mut self, action: &Action) -> Response {
        match action {
            Action::Line(line) => self.apply(line),
            Action::Stop(outcome) => {
                let mut response = Response::default();
                self.end(*outcome, &mut response);
                response
            }
        }
    }
}

/// The time from `started` to `now`, or 0 if a clock was set back in between.
pub fn elapsed_ms(started: Timestamp, now: Timestamp) -> u64 {
    u64::try_from(now.as_millisecond() - started.as_millisecond()).unwrap_or(0)
}
