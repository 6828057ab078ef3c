//! A session's events in the log. They are written and read here, so that the two cannot drift.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use tracing::field::display;
use tracing::info;

use super::fact::{Fact, Time, blank_recording};
use crate::game::digest::Digest;
use crate::game::setup::Setup;
use crate::game::{Game, Outcome};
use crate::model::SessionId;
use crate::session::{Action, Entry};

/// The messages of the events that a session is rebuilt from.
pub const MESSAGES: [&str; 4] = ["session started", "line", "session stopped", "session ended"];

/// Logs for one session.
#[derive(Clone, Copy)]
pub struct SessionLog<'a> {
    pub session: SessionId,
    pub player: &'a str,
    pub game: Game,
}

impl SessionLog<'_> {
    pub fn started(self, setup: &Setup, digest: Digest) {
        let (session, player, game) = (self.session.0, self.player, <&str>::from(self.game));
        let Setup { seed, rules, .. } = *setup;
        let options = display(serde_json::to_string(&setup.options).unwrap_or_default());
        let digest = display(digest);
        info!(session, player, game, seed, options, rules, digest, "session started");
    }

    /// `outcome` is `ok`, `refused`, or the ending that the entry brought.
    pub fn entry(self, seq: u32, entry: &Entry, outcome: &str) {
        let (session, player, game) = (self.session.0, self.player, <&str>::from(self.game));
        let digest = display(entry.digest);
        match &entry.action {
            Action::Line(input) => {
                info!(session, player, game, seq, input, outcome, digest, "line");
            }
            Action::Stop(_) => {
                info!(session, player, game, seq, outcome, digest, "session stopped");
            }
        }
    }

    pub fn ended(self, entries: u32, outcome: Outcome) {
        let (session, player, game) = (self.session.0, self.player, <&str>::from(self.game));
        let outcome = <&str>::from(outcome);
        info!(session, player, game, entries, outcome, "session ended");
    }
}

#[derive(Deserialize)]
struct Logged<Fields> {
    timestamp: Timestamp,
    session: SessionId,
    #[serde(flatten)]
    fields: Fields,
}

#[derive(Deserialize)]
#[serde(tag = "message")]
enum Fields {
    #[serde(rename = "session started")]
    Started { player: String, game: Game, seed: u64, options: String, rules: u32, digest: String },
    #[serde(rename = "line")]
    Line { seq: usize, input: String, digest: String },
    #[serde(rename = "session stopped")]
    Stopped { seq: usize, outcome: Outcome, digest: String },
    #[serde(rename = "session ended")]
    Ended { entries: usize, outcome: Outcome },
}

/// What a log event says about a session, if it is one of the four above.
pub(super) fn fact(event: Value) -> Result<Option<(SessionId, Fact)>, String> {
    if !event["message"].as_str().is_some_and(|message| MESSAGES.contains(&message)) {
        return Ok(None);
    }
    let Logged { timestamp, session, fields } =
        serde_json::from_value(event).map_err(|error| error.to_string())?;
    let at = Time::Clock(timestamp);
    let fact = match fields {
        Fields::Started { player, game, seed, options, rules, digest } => {
            let recording = serde_json::from_str(&options)
                .map_err(|cause| format!("session {session} cannot be read: its options: {cause}"))
                .map(|options| Setup { game, seed, options, rules })
                .and_then(|setup| blank_recording(session, &player, setup, timestamp, &digest));
            Fact::Start { recording, entries: None }
        }
        Fields::Line { seq, input, digest } => {
            Fact::Entry { seq, at, action: Action::Line(input), digest }
        }
        Fields::Stopped { seq, outcome, digest } => {
            Fact::Entry { seq, at, action: Action::Stop(outcome), digest }
        }
        Fields::Ended { entries, outcome } => Fact::End { entries, outcome },
    };
    Ok(Some((session, fact)))
}
