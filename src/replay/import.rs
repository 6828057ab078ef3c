//! Reads sessions from an exported file or from a server's JSON log.
//!
//! Whatever is missing or unreadable is reported, and what precedes it is still returned.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};

use serde_json::Value;

use super::fact::{Fact, Time, parse_digest};
use super::{export, log_events};
use crate::encoding;
use crate::model::SessionId;
use crate::session::{Action, Entry, Recording};
use crate::text::printable;

/// A line of ours holds 1,024 typed bytes, at worst six times over once escaped.
const MAX_RECORD_BYTES: u64 = 64 * 1024;
/// After so many, more would tell nothing new.
const MAX_FAULTS: usize = 100;

#[derive(Debug, Default)]
pub struct Imported {
    pub recordings: Vec<Recording>,
    /// Each names a place in the file.
    pub faults: Vec<String>,
}

struct Partial {
    recording: Recording,
    /// How many entries the file says that there are.
    promised: Option<usize>,
    has_gap: bool,
}

#[derive(Default)]
struct Reader {
    only: Option<SessionId>,
    /// `None` for a session whose start is not in the file.
    sessions: BTreeMap<SessionId, Option<Partial>>,
    /// The session that an export's lines belong to.
    exported: Option<SessionId>,
    faults: Vec<String>,
}

/// Reads every session, or `only` one.
pub fn read(file: impl BufRead, only: Option<SessionId>) -> io::Result<Imported> {
    let mut text = encoding::reader(file);
    let mut reader = Reader { only, ..Reader::default() };
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        let length = read_record(&mut text, &mut bytes)?;
        if length == 0 {
            break;
        }
        if length >= MAX_RECORD_BYTES || reader.faults.len() >= MAX_FAULTS {
            let why =
                if length >= MAX_RECORD_BYTES { "is too long" } else { "follows many faults" };
            reader.faults.push(format!("line {number} {why}, so the rest was not read"));
            break;
        }
        if let Err(fault) = reader.take(&String::from_utf8_lossy(&bytes)) {
            reader.faults.push(format!("line {number}: {}", printable(&fault)));
        }
    }
    Ok(reader.finish())
}

/// Reads to the next LF, CR LF or lone CR. Returns 0 at the end of the file.
fn read_record(text: &mut impl BufRead, record: &mut Vec<u8>) -> io::Result<u64> {
    let mut bytes = text.by_ref().bytes().take(MAX_RECORD_BYTES as usize);
    while let Some(byte) = bytes.next().transpose()? {
        record.push(byte);
        if matches!(byte, b'\r' | b'\n') {
            break;
        }
    }
    if record.ends_with(b"\r") && text.fill_buf()?.starts_with(b"\n") {
        text.consume(1);
    }
    Ok(record.len() as u64)
}

impl Reader {
    fn take(&mut self, line: &str) -> Result<(), String> {
        let line =
            line.trim_matches(|it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\x1a'));
        // The server's banner, say, when both of its streams went to one file.
        if !line.starts_with('{') && !line.ends_with('}') {
            return Ok(());
        }
        let value: Value = serde_json::from_str(line).map_err(|error| match error.is_eof() {
            true if line == "{" => {
                "it is cut off, or was reformatted; keep one record a line".to_owned()
            }
            true => "it is cut off".to_owned(),
            false => "it is not valid JSON".to_owned(),
        })?;
        let fact = match value.get("type") {
            Some(_) => Some(export::fact(value, &mut self.exported)?),
            None => log_events::fact(value)?,
        };
        match fact {
            Some((id, fact)) if self.only.is_none_or(|only| only == id) => self.learn(id, fact),
            _ => Ok(()),
        }
    }

    fn learn(&mut self, id: SessionId, fact: Fact) -> Result<(), String> {
        let is_new = !self.sessions.contains_key(&id);
        match (fact, self.sessions.entry(id).or_default()) {
            (Fact::Start { .. }, Some(partial)) => {
                partial.has_gap = true;
                return Err(format!("session {id} starts a second time; only the first is read"));
            }
            (Fact::Start { recording, entries }, slot) => {
                *slot = Some(Partial { recording, promised: entries, has_gap: false });
            }
            (_, None) if is_new => return Err(format!("the start of session {id} is missing")),
            (_, None | Some(Partial { has_gap: true, .. })) => {}
            (Fact::End { entries, outcome }, Some(partial)) => {
                partial.promised = Some(entries);
                partial.recording.outcome = Some(outcome);
            }
            (Fact::Entry { seq, at, action, digest }, Some(partial)) => {
                let expected = partial.recording.entries.len() + 1;
                if seq != expected {
                    partial.has_gap = true;
                    return Err(format!(
                        "session {id} has a gap: its line {expected} is missing here, \
                         where line {seq} stands"
                    ));
                }
                partial.push(at, action, &digest)?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Imported {
        let mut recordings = Vec::new();
        for Partial { mut recording, promised, has_gap } in self.sessions.into_values().flatten() {
            let found = recording.entries.len();
            if let Some(promised) = promised.filter(|promised| *promised != found && !has_gap) {
                let problem = if found < promised { "is cut off" } else { "has lines added" };
                self.faults.push(format!(
                    "session {} {problem}: it should have {promised} lines, and has {found}",
                    recording.id
                ));
            }
            if promised != Some(found) {
                // The file does not say how what it holds ends, so there is nothing to check.
                recording.outcome =
                    super::frames(&recording).last().and_then(|it| it.session.outcome());
            }
            recordings.push(recording);
        }
        Imported { recordings, faults: self.faults }
    }
}

impl Partial {
    fn push(&mut self, at: Time, action: Action, digest: &str) -> Result<(), String> {
        let elapsed_ms = match at {
            Time::ElapsedMs(elapsed_ms) => elapsed_ms,
            Time::Clock(time) => crate::session::elapsed_ms(self.recording.started, time),
        };
        let action = match action {
            Action::Line(line) => Action::Line(printable(&line)),
            stop => stop,
        };
        self.recording.entries.push(Entry { elapsed_ms, action, digest: parse_digest(digest)? });
        Ok(())
    }
}
