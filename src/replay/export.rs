//! Writes a session as JSON Lines or as an asciinema recording.

use std::io::{self, Write};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::frames;
use crate::game::setup::{Options, Setup};
use crate::game::{Game, Outcome};
use crate::session::{Action, Recording, SessionId};

pub const FORMAT: u64 = 1;
/// Pauses are cut to this when a session is played in time.
pub const LONGEST_PAUSE_MS: u64 = 2000;

/// One line of an exported file.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Record {
    Session {
        format: u64,
        session: SessionId,
        player: String,
        game: Game,
        seed: u64,
        options: Options,
        rules: u32,
        started: Timestamp,
        digest: String,
        /// How many records follow, so that a file cut short is noticed.
        entries: usize,
        outcome: Option<Outcome>,
    },
    Line {
        seq: usize,
        ms: u64,
        input: String,
        digest: String,
    },
    Stop {
        seq: usize,
        ms: u64,
        outcome: Outcome,
        digest: String,
    },
}

fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub fn write_json_lines(recording: &Recording, out: &mut impl Write) -> io::Result<()> {
    let Setup { game, seed, options, rules } = recording.setup;
    let header = Record::Session {
        format: FORMAT,
        session: recording.id,
        player: recording.player.clone(),
        game,
        seed,
        options,
        rules,
        started: recording.started,
        digest: recording.start_digest.to_string(),
        entries: recording.entries.len(),
        outcome: recording.outcome,
    };
    write_line(out, &header)?;
    for (entry, seq) in recording.entries.iter().zip(1..) {
        let (ms, digest) = (entry.elapsed_ms, entry.digest.to_string());
        let record = match entry.action.clone() {
            Action::Line(input) => Record::Line { seq, ms, input, digest },
            Action::Stop(outcome) => Record::Stop { seq, ms, outcome, digest },
        };
        write_line(out, &record)?;
    }
    Ok(())
}

/// Asciicast, version 2.
pub fn write_cast(recording: &Recording, out: &mut impl Write) -> io::Result<()> {
    let title =
        format!("Session {}: {} by {}", recording.id, recording.setup.game, recording.player);
    let header = json!({
        "version": 2,
        "width": 80,
        "height": 24,
        "timestamp": recording.started.as_second(),
        "idle_time_limit": LONGEST_PAUSE_MS as f64 / 1000.0,
        "title": title,
    });
    write_line(out, &header)?;
    let mut latest_ms = 0;
    for frame in frames(recording) {
        // A server's clock can be set back, and a recording's cannot.
        latest_ms = frame.elapsed_ms.max(latest_ms);
        let text = frame.transcript(false).replace('\n', "\r\n");
        write_line(out, &json!([latest_ms as f64 / 1000.0, "o", text]))?;
    }
    Ok(())
}
