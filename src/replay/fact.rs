//! What an export and a log have in common, so that one reader can assemble either.

use jiff::Timestamp;

use crate::game::Outcome;
use crate::game::digest::Digest;
use crate::game::setup::Setup;
use crate::model::SessionId;
use crate::session::{Action, Recording};
use crate::text::printable;

/// What one line of a file says about a session.
pub enum Fact {
    /// An error says why this one session cannot be used. `entries` is how many will follow.
    Start {
        recording: Result<Recording, String>,
        entries: Option<usize>,
    },
    Entry {
        seq: usize,
        at: Time,
        action: Action,
        digest: String,
    },
    End {
        entries: usize,
        outcome: Outcome,
    },
}

pub enum Time {
    ElapsedMs(u64),
    Clock(Timestamp),
}

pub fn blank_recording(
    id: SessionId,
    player: &str,
    setup: Setup,
    started: Timestamp,
    digest: &str,
) -> Result<Recording, String> {
    setup.check().map_err(|why| format!("session {id} cannot be read: {why}"))?;
    let player = printable(player);
    let start_digest = parse_digest(digest)?;
    Ok(Recording { id, player, setup, started, start_digest, entries: Vec::new(), outcome: None })
}

pub fn parse_digest(hex: &str) -> Result<Digest, String> {
    hex.parse().map_err(|_| "its digest is not eight hexadecimal digits".to_owned())
}
