//! Tells what one line of a file is: a record of an export, an event of either log, a damaged one
//! of those, or other output.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use super::text_log::{TextEvent, is_cut_heading};
use crate::model::SessionId;
use crate::replay::fact::Fact;
use crate::replay::{export, log_events};

/// How the lines of a JSON log and of an export start.
const JSON_OPENINGS: [&str; 2] = [r#"{"timestamp":"#, r#"{"type":"#];
/// What a tool that spreads JSON over many lines makes of ours.
const REFORMATTED: [&str; 3] =
    [r#""type": "session""#, r#""type": "line""#, r#""message": "line""#];

/// Reads the lines of one file, in their order.
#[derive(Default)]
pub struct RecordReader {
    /// The session that an export's lines belong to.
    exported: Option<SessionId>,
}

impl RecordReader {
    /// `None` for a line that says nothing about a session.
    pub fn fact(&mut self, line: &str) -> Result<Option<(SessionId, Fact)>, String> {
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
        } else if let Some(line) = object["MESSAGE"].as_str() {
            // This is how `journalctl -o json` wraps a line.
            self.fact(line)
        } else if let Ok(bytes) = Vec::<u8>::deserialize(&object["MESSAGE"]) {
            // And this is how it wraps one with colours.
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
fn without_colours(line: &str) -> Cow<'_, str> {
    let Some((first, rest)) = line.split_once("\x1b[") else { return line.into() };
    let is_parameter = |character| matches!(character, ' '..='?');
    let mut plain = first.to_owned();
    for piece in rest.split("\x1b[") {
        let mut after_parameters = piece.trim_start_matches(is_parameter).chars();
        after_parameters.next();
        plain += after_parameters.as_str();
    }
    plain.into()
}
