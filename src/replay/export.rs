//! The exported files. JSON Lines are written and read here, so that the two cannot drift.

use std::io::{self, Write};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::assembly::{Fact, Time, blank_recording};
use super::timeline::{LONGEST_PAUSE, frames};
use crate::game::options::Options;
use crate::game::setup::Setup;
use crate::game::{Game, Outcome};
use crate::model::SessionId;
use crate::session::{Action, Recording};

const FORMAT: u64 = 1;

/// One line of an exported file.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Record {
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

/// Whether a JSON object is meant as a record of an export.
pub(super) fn is_record(object: &Value) -> bool {
    matches!(object["type"].as_str(), Some("session" | "line" | "stop"))
}

/// What a record says. A header sets `current`, the session that the records after it belong to.
pub(super) fn fact(
    record: Value,
    current: &mut Option<SessionId>,
) -> Result<(SessionId, Fact), String> {
    if record["type"] == "session" {
        // If this header is unusable, the lines after it must not go to the session before.
        *current = None;
    }
    if let Some(format) = record["format"].as_u64().filter(|format| *format > FORMAT) {
        return Err(format!(
            "it has export format {format}, and this wumpd knows format {FORMAT}; use a newer wumpd"
        ));
    }
    let entry =
        |seq, ms, action, digest| Fact::Entry { seq, at: Time::ElapsedMs(ms), action, digest };
    let fact = match serde_json::from_value(record).map_err(|error| error.to_string())? {
        Record::Line { seq, ms, input, digest } => entry(seq, ms, Action::Line(input), digest),
        Record::Stop { seq, ms, outcome, digest } => entry(seq, ms, Action::Stop(outcome), digest),
        Record::Session {
            session,
            player,
            game,
            seed,
            options,
            rules,
            started,
            digest,
            entries,
            outcome,
            ..
        } => {
            *current = Some(session);
            let setup = Setup { game, seed, options, rules };
            let blank = blank_recording(session, &player, setup, started, &digest);
            let recording = blank.map(|blank| Recording { outcome, ..blank });
            Fact::Start { recording, entries: Some(entries) }
        }
    };
    Ok((current.ok_or("no session header precedes it")?, fact))
}

/// Writes a session for asciinema to play: an asciicast of version 2.
pub fn write_cast(recording: &Recording, out: &mut impl Write) -> io::Result<()> {
    let title =
        format!("Session {}: {} by {}", recording.id, recording.setup.game, recording.player);
    let header = json!({
        "version": 2,
        "width": 80,
        "height": 24,
        "timestamp": recording.started.as_second(),
        "idle_time_limit": LONGEST_PAUSE.as_secs_f64(),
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
