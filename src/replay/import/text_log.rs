//! Reads an event of the text log: `TIME LEVEL message name=value name="text"`.
//!
//! Whatever a player typed stands in quotes, escaped as Rust's `{:?}` does it. Fields are read from
//! left to right, so a quoted text is passed over whole. And since every event of a session has a
//! quoted `player` and `game`, and typed quotes are escaped, not even the tail of a line that has
//! lost its start can pass for one.

use serde_json::{Map, Value};

use crate::replay::log_events::MESSAGES;

const LEVELS: [&str; 5] = ["INFO", "WARN", "ERROR", "DEBUG", "TRACE"];
/// How a time starts, with 0 for any digit. A fraction of a second and `Z` follow.
const TIME_SHAPE: &[u8] = b"0000-00-00T00:00:00.";
/// These are text, though they stand without quotes and may look like numbers.
const BARE_TEXTS: [&str; 2] = ["options", "digest"];

/// A line from its time on. Whatever precedes that, such as journald's prefix, is not ours.
pub struct TextEvent<'a> {
    /// Where the time stands in the line.
    pub position: usize,
    time: &'a str,
    /// The message and the fields.
    rest: &'a str,
}

fn fits_time_shape(text: &[u8]) -> bool {
    let fits =
        |(byte, shape): (&u8, &u8)| byte == shape || (*shape == b'0' && byte.is_ascii_digit());
    text.iter().zip(TIME_SHAPE).all(fits)
}

/// Whether a line ends in the middle of an event's time or level.
pub fn is_cut_heading(line: &str) -> bool {
    let (time, level) = line.split_once('Z').unwrap_or((line, ""));
    let fraction = time.get(TIME_SHAPE.len()..).unwrap_or_default();
    time.contains('T')
        && (time == line || !fraction.is_empty())
        && fits_time_shape(time.as_bytes())
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
        && LEVELS.iter().any(|it| it.starts_with(level.trim_start()))
}

impl<'a> TextEvent<'a> {
    /// Finds the first time that a level follows.
    pub fn find(line: &'a str) -> Option<Self> {
        line.match_indices('Z').find_map(|(zone, _)| {
            let after = line[zone + 1..].strip_prefix(' ')?.trim_start();
            let rest = LEVELS.iter().find_map(|level| after.strip_prefix(level))?;
            let fraction = line[..zone].trim_end_matches(|it: char| it.is_ascii_digit()).len();
            let position = fraction.checked_sub(TIME_SHAPE.len())?;
            let time = line.get(position..=zone)?;
            fits_time_shape(time.as_bytes()).then(|| Self {
                position,
                time,
                rest: rest.trim_start(),
            })
        })
    }

    /// The event as the JSON log would have it, if it is one of those that sessions are made of.
    pub fn to_json(&self) -> Result<Option<Value>, &'static str> {
        for message in MESSAGES {
            match self.rest.strip_prefix(message) {
                Some(fields) if fields.starts_with(" session=") => {
                    let event = self.with_fields(message, fields);
                    return event.map(Some).ok_or("it is cut off, or mixed with other output");
                }
                Some(fields) if " session=".starts_with(fields) => return Err("it is cut off"),
                None if message.starts_with(self.rest) => return Err("it is cut off"),
                Some(_) | None => {}
            }
        }
        Ok(None)
    }

    fn with_fields(&self, message: &str, mut fields: &str) -> Option<Value> {
        let mut event = Map::with_capacity(10);
        event.insert("timestamp".to_owned(), self.time.into());
        event.insert("message".to_owned(), message.into());
        while !fields.is_empty() {
            let (name, rest) = fields.strip_prefix(' ')?.split_once('=')?;
            let (value, rest) = match rest.strip_prefix('"') {
                Some(quoted) => unquote(quoted)?,
                None => bare_value(name, rest)?,
            };
            if name.contains(' ') || event.insert(name.to_owned(), value).is_some() {
                return None;
            }
            fields = rest;
        }
        let event = Value::Object(event);
        let is_whole = match event["digest"].as_str() {
            Some(digest) => digest.len() == 8,
            None => event["entries"].is_number() && event["outcome"].is_string(),
        };
        (is_whole && event["player"].is_string() && event["game"].is_string()).then_some(event)
    }
}

/// Returns the value, and what follows it.
fn bare_value<'a>(name: &str, text: &'a str) -> Option<(Value, &'a str)> {
    let (word, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    if BARE_TEXTS.contains(&name) {
        Some((word.into(), rest))
    } else {
        Some((Value::Number(word.parse().ok()?), rest))
    }
}

/// Reads from after an opening quote. Returns the text, and what follows the closing quote.
fn unquote(text: &str) -> Option<(Value, &str)> {
    let mut value = String::new();
    let mut characters = text.chars();
    loop {
        let character = match characters.next()? {
            '"' => return Some((value.into(), characters.as_str())),
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '0' => '\0',
                'u' => {
                    let (hex, rest) = characters.as_str().strip_prefix('{')?.split_once('}')?;
                    characters = rest.chars();
                    char::from_u32(u32::from_str_radix(hex, 16).ok()?)?
                }
                literal @ ('\\' | '"' | '\'') => literal,
                _ => return None,
            },
            plain => plain,
        };
        value.push(character);
    }
}
