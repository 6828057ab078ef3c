//! A session's events in the log. They are written and read here, so that the two cannot drift.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Map, Value};
use tracing::field::display;
use tracing::{Level, enabled, info};

use super::assembly::{Fact, Time, blank_recording};
use crate::game::digest::Digest;
use crate::game::options::Options;
use crate::game::setup::Setup;
use crate::game::{Game, Outcome};
use crate::model::SessionId;
use crate::session::{Action, Entry};

/// The messages of the events that a session is rebuilt from.
const MESSAGES: [&str; 4] = ["session started", "line", "session stopped", "session ended"];

/// An attempt's or a race's seed gives its answers away, so it is logged only if this target is
/// enabled. It lies below this module's own, so that any `RUST_LOG` treats the two alike.
pub const SECRET_SEEDS: &str = concat!(module_path!(), "::secret_seeds");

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
        let is_shown = !setup.options.is_contest() || enabled!(target: SECRET_SEEDS, Level::INFO);
        let seed = is_shown.then_some(seed);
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
    Started {
        player: String,
        game: Game,
        seed: Option<u64>,
        options: String,
        rules: u32,
        digest: String,
    },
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
            let setup = match (seed, serde_json::from_str::<Options>(&options)) {
                (Some(seed), Ok(options)) => Ok(Setup { game, seed, options, rules }),
                (None, Ok(options)) if options.is_contest() => Err(format!(
                    "session {session} cannot be replayed from this log, because a terminal is \
                     not shown the seed of an attempt or a race; `wumpd replay {session}` reads it \
                     from the data folder, and a --log-file has every seed"
                )),
                (None, Ok(_)) => Err(format!("session {session} cannot be read: it has no seed")),
                (_, Err(cause)) => {
                    Err(format!("session {session} cannot be read: its options: {cause}"))
                }
            };
            let recording = setup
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

const LEVELS: [&str; 5] = ["INFO", "WARN", "ERROR", "DEBUG", "TRACE"];
/// How a time starts, with 0 for any digit. A fraction of a second and `Z` follow.
const TIME_SHAPE: &[u8] = b"0000-00-00T00:00:00.";
/// These are text, though they stand without quotes and may look like numbers.
const BARE_TEXTS: [&str; 2] = ["options", "digest"];

/// An event of the text log: `TIME LEVEL message name=value name="text"`. Whatever precedes the
/// time, such as journald's prefix, is not ours.
///
/// Whatever a player typed stands in quotes, escaped as Rust's `{:?}` does it. Fields are read from
/// left to right, so a quoted text is passed over whole. And since every event of a session has a
/// quoted `player` and `game`, and typed quotes are escaped, not even the tail of a line that has
/// lost its start can pass for one.
pub struct TextEvent<'a> {
    /// Where the time stands in the line.
    pub position: usize,
    time: &'a str,
    /// The spans, if any, the message and the fields.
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
        let rest = after_spans(self.rest).ok_or("it is cut off")?;
        for message in MESSAGES {
            match rest.strip_prefix(message) {
                Some(fields) if fields.starts_with(" session=") => {
                    let event = self.with_fields(message, fields);
                    return event.map(Some).ok_or("it is cut off, or mixed with other output");
                }
                Some(fields) if " session=".starts_with(fields) => return Err("it is cut off"),
                None if message.starts_with(rest) => return Err("it is cut off"),
                Some(_) | None => {}
            }
        }
        Ok(None)
    }

    fn with_fields(&self, message: &str, mut fields: &str) -> Option<Value> {
        let mut event = Map::new();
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

/// At `RUST_LOG=debug`, an event's spans stand before its message, like
/// `connection{id=3}:session{id=17}: line`. Returns what follows them, unless they are cut off.
fn after_spans(mut text: &str) -> Option<&str> {
    loop {
        let after_name =
            text.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
        if !after_name.starts_with(['{', ':']) {
            return Some(text.trim_start());
        }
        text = after_name;
        if text.starts_with('{') {
            while !text.starts_with("}:") {
                let mut characters = text.chars();
                text = match characters.next()? {
                    '"' => unquote(characters.as_str())?.1,
                    _ => characters.as_str(),
                };
            }
        }
        text = text.split_once(':')?.1;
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
