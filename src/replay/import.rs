//! Reads sessions from an exported file or from a server's log, text or JSON.
//!
//! Whatever is missing or unreadable is reported as a *fault*, which names its place in the file,
//! and what precedes it is still returned. A file is read once, from start to end.

use std::io::{self, BufRead, Read};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::assembly::{Assembly, Fact, Partial};
use super::export;
use super::log_events::{self, TextEvent, is_cut_heading};
use crate::encoding;
use crate::game::{Game, Outcome};
use crate::model::SessionId;
use crate::session::Recording;
use crate::text::{counted, printable};

/// After so many, more would tell nothing new.
const MAX_FAULTS: usize = 100;
/// A listing follows so many sessions at a time, which takes about 10 MB.
pub(super) const LISTING_WINDOW: usize = 20_000;

#[derive(Debug, Default)]
pub struct Imported {
    pub recordings: Vec<Recording>,
    pub faults: Vec<String>,
}

/// A session's row in the listing of a file.
#[derive(Debug)]
pub struct Summary {
    pub id: SessionId,
    pub started: Timestamp,
    pub player: String,
    pub game: Game,
    pub outcome: Option<Outcome>,
    pub lines: usize,
    /// It had not ended when so many others had started that the listing stopped following it.
    pub may_go_on: bool,
}

#[derive(Default)]
struct Faults {
    first: Vec<String>,
    more: usize,
}

/// Reads every session, or `only` one, into memory.
pub fn read(file: impl Read, only: Option<SessionId>) -> io::Result<Imported> {
    let mut recordings = Vec::new();
    let faults = each_recording(file, only, |recording| recordings.push(recording))?;
    Ok(Imported { recordings, faults })
}

/// Visits every session, or `only` one, as soon as it is whole. Returns the faults.
pub fn each_recording(
    file: impl Read,
    only: Option<SessionId>,
    mut visit: impl FnMut(Recording),
) -> io::Result<Vec<String>> {
    let mut assembly = Assembly::new();
    let mut hand_out = |partial: Partial, faults: &mut Faults| {
        faults.extend(partial.wrong_length());
        visit(partial.into_recording());
    };
    let mut faults = each_fact(file, |number, id, fact, faults| {
        if only.is_none_or(|only| only == id) {
            let is_end = matches!(fact, Fact::End { .. });
            faults.at_line(number, assembly.learn(id, fact));
            if is_end && let Some(partial) = assembly.close(id) {
                hand_out(partial, faults);
            }
        }
        Ok(())
    })?;
    while let Some(partial) = assembly.take_oldest(0) {
        hand_out(partial, &mut faults);
    }
    Ok(faults.into_list())
}

/// Returns the file's session if it has only one. If it has more, they go to `list`, by id.
pub fn read_or_list(
    file: impl Read,
    mut list: impl FnMut(Summary) -> io::Result<()>,
) -> io::Result<Imported> {
    let mut assembly = Assembly::new();
    let mut faults = each_fact(file, |number, id, fact, faults| {
        faults.at_line(number, assembly.learn(id, fact));
        assembly.keeps_entries &= assembly.started <= 1;
        let Some(oldest) = assembly.take_oldest(LISTING_WINDOW) else { return Ok(()) };
        assembly.keeps_entries = false;
        faults.extend(oldest.wrong_length());
        list(Summary { may_go_on: oldest.promised.is_none(), ..Summary::of(oldest) })
    })?;
    let mut recordings = Vec::new();
    while let Some(partial) = assembly.take_oldest(0) {
        faults.extend(partial.wrong_length());
        if assembly.keeps_entries {
            recordings.push(partial.into_recording());
        } else {
            list(Summary::of(partial))?;
        }
    }
    Ok(Imported { recordings, faults: faults.into_list() })
}

/// Calls `learn` with each fact and the number of its line.
fn each_fact(
    file: impl Read,
    mut learn: impl FnMut(usize, SessionId, Fact, &mut Faults) -> io::Result<()>,
) -> io::Result<Faults> {
    let mut text = encoding::reader(file);
    let mut records = RecordReader::default();
    let mut faults = Faults::default();
    let mut line = Vec::new();
    let mut number = 0;
    while read_line(&mut text, &mut line)? {
        number += 1;
        match records.fact(&String::from_utf8_lossy(&line)) {
            Ok(Some((id, fact))) => learn(number, id, fact, &mut faults)?,
            Ok(None) => {}
            Err(fault) => faults.at_line(number, Err(fault)),
        }
    }
    Ok(faults)
}

impl Summary {
    fn of(partial: Partial) -> Self {
        let Recording { id, started, player, setup, outcome, .. } = partial.recording;
        let lines = partial.length;
        Self { id, started, player, game: setup.game, outcome, lines, may_go_on: false }
    }
}

impl Faults {
    fn extend(&mut self, fault: Option<String>) {
        match fault {
            Some(fault) if self.first.len() < MAX_FAULTS => self.first.push(fault),
            Some(_) => self.more += 1,
            None => {}
        }
    }

    fn at_line(&mut self, number: usize, result: Result<(), String>) {
        self.extend(result.err().map(|fault| format!("line {number}: {}", printable(&fault))));
    }

    fn into_list(mut self) -> Vec<String> {
        if self.more > 0 {
            self.first.push(format!("and {} like these", counted(self.more, "more fault")));
        }
        self.first
    }
}

/// A line of ours holds 1,024 typed bytes, at worst six times over once escaped. Of a longer one,
/// only so much is kept.
const MAX_KEPT_BYTES: usize = 64 * 1024;
/// What has a longer line than this is no log, and may never end.
const MAX_LINE_BYTES: usize = 64 << 20;

/// Reads to the next LF, CR LF or lone CR. Returns `false` at the end of the file.
fn read_line(text: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let mut length = 0;
    while length < MAX_LINE_BYTES {
        let bytes = text.fill_buf()?;
        if bytes.is_empty() {
            return Ok(length > 0);
        }
        let end = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let taken = end.unwrap_or(bytes.len());
        line.extend_from_slice(&bytes[..taken.min(MAX_KEPT_BYTES - line.len())]);
        length += taken;
        if let Some(end) = end {
            let is_cr = bytes[end] == b'\r';
            text.consume(end + 1);
            if is_cr && text.fill_buf()?.starts_with(b"\n") {
                text.consume(1);
            }
            return Ok(true);
        }
        text.consume(taken);
    }
    Err(io::Error::other("a line is too long for a log or an export, at over 64 MiB"))
}

/// How the lines of a JSON log, of an export and of Docker's own log file start.
const JSON_OPENINGS: [&str; 3] = [r#"{"timestamp":"#, r#"{"type":"#, r#"{"log":"#];
/// What a tool that spreads JSON over many lines makes of ours.
const REFORMATTED: [&str; 3] =
    [r#""type": "session""#, r#""type": "line""#, r#""message": "line""#];

/// Tells what each line of a file is: a record of an export, an event of either log, a damaged one
/// of those, or other output.
#[derive(Default)]
struct RecordReader {
    /// The session that an export's lines belong to.
    exported: Option<SessionId>,
}

impl RecordReader {
    /// `None` for a line that says nothing about a session.
    fn fact(&mut self, line: &str) -> Result<Option<(SessionId, Fact)>, String> {
        let line = without_colours(line);
        let is_padding = |it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\x1a' | '\0');
        let line = line.trim_matches(is_padding);
        // Typed text may look like either form, but it always comes after the real opening.
        let text = TextEvent::find(line);
        let before_text = &line[..text.as_ref().map_or(line.len(), |event| event.position)];
        if let Some(start) = json_start(before_text) {
            return self.json_fact(&line[start..]);
        }
        match text {
            Some(event) => event.to_json()?.map_or(Ok(None), log_events::fact),
            None => check_other_output(line).map(|()| None).map_err(str::to_owned),
        }
    }

    fn json_fact(&mut self, json: &str) -> Result<Option<(SessionId, Fact)>, String> {
        let is_ours = || {
            json.contains(r#""digest":"#)
                || JSON_OPENINGS.iter().any(|it| json.starts_with(it) || it.starts_with(json))
        };
        let object: Value = match serde_json::from_str(json) {
            Ok(object) => object,
            Err(_) if !is_ours() => return Ok(None),
            Err(error) if error.is_eof() => return Err("it is cut off".to_owned()),
            Err(_) => return Err("it is not valid JSON".to_owned()),
        };
        if export::is_record(&object) {
            export::fact(object, &mut self.exported).map(Some)
        } else if let Some(line) = object["MESSAGE"].as_str().or(object["log"].as_str()) {
            // This is how `journalctl -o json` and Docker wrap a line.
            self.fact(line)
        } else if let Ok(bytes) = Vec::<u8>::deserialize(&object["MESSAGE"]) {
            // And this is how `journalctl` wraps one with colours.
            self.fact(&String::from_utf8_lossy(&bytes))
        } else {
            log_events::fact(object)
        }
    }
}

fn json_start(text: &str) -> Option<usize> {
    let mut braces = text.match_indices('{').map(|(position, _)| position);
    braces.find(|position| text[position + 1..].trim_start().starts_with('"'))
}

/// Other output is passed over, unless it is plainly a piece of ours.
fn check_other_output(line: &str) -> Result<(), &'static str> {
    let last_field = line.rsplit([' ', ',']).next().unwrap_or_default();
    let is_our_digest = |it: &str| it.len() == 8 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_tail = (last_field.strip_prefix("digest=").is_some_and(is_our_digest)
        && line.contains('"'))
        || (last_field.starts_with(r#""digest":"#) && line.ends_with('}'));
    if is_tail {
        Err("its start is cut off")
    } else if is_cut_heading(line) {
        Err("it is cut off")
    } else if REFORMATTED.iter().any(|it| line.starts_with(it)) {
        Err("it was reformatted; keep one record a line")
    } else {
        Ok(())
    }
}

/// Drops a terminal's control sequences: `ESC [`, parameters and a final letter. One that a player
/// typed is not among them, since the log escapes it.
fn without_colours(line: &str) -> String {
    let Some((first, rest)) = line.split_once("\x1b[") else { return line.into() };
    let is_parameter = |character| matches!(character, ' '..='?');
    let mut plain = first.to_owned();
    for piece in rest.split("\x1b[") {
        let mut after_parameters = piece.trim_start_matches(is_parameter).chars();
        after_parameters.next();
        plain += after_parameters.as_str();
    }
    plain
}
