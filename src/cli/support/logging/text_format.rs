//! The text form of a log event: `TIME LEVEL message name=value name="text"`.
//!
//! `tracing-subscriber` can print the same, but styles every field on the way. Every move is an
//! event, and `docs/performance.md` says what this plain loop is worth.

use std::fmt::{Debug, Write as _};
use std::io::Write as _;

use crossterm::style::Stylize;
use jiff::Timestamp;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::layer::{Context, Layer};

/// Enough for a move's line.
const USUAL_LINE_BYTES: usize = 192;

pub struct TextFormat<W> {
    pub writer: W,
    pub is_coloured: bool,
}

/// Writing to a `String` cannot fail, so those results are ignored.
struct LogLine(String);

impl<S: Subscriber, W: for<'a> MakeWriter<'a> + 'static> Layer<S> for TextFormat<W> {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut line = LogLine(String::with_capacity(USUAL_LINE_BYTES));
        let _ = write!(line.0, "{:.3} ", Timestamp::now());
        line.add_level(*event.metadata().level(), self.is_coloured);
        event.record(&mut line);
        line.0.push('\n');
        let _ = self.writer.make_writer().write_all(line.0.as_bytes());
    }
}

impl LogLine {
    fn add_level(&mut self, level: Level, is_coloured: bool) {
        let name = level.as_str();
        match level {
            _ if !is_coloured => self.0 += name,
            Level::ERROR => self.0 += &name.red().to_string(),
            Level::WARN => self.0 += &name.yellow().to_string(),
            _ => self.0 += &name.green().to_string(),
        }
    }

    fn add_name(&mut self, field: &Field) {
        self.0.push(' ');
        if field.name() != "message" {
            self.0 += field.name();
            self.0.push('=');
        }
    }
}

/// Every value is written as `{:?}` would write it. That quotes and escapes text, so what a player
/// typed cannot pass for another field or line. Numbers and plain text get the same result without
/// `write!`, which is one of the small savings in `docs/performance.md`.
impl Visit for LogLine {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.add_name(field);
        let _ = write!(self.0, "{value:?}");
    }

    fn record_str(&mut self, field: &Field, text: &str) {
        if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -".contains(&byte)) {
            return self.record_debug(field, &text);
        }
        self.add_name(field);
        self.0.extend(["\"", text, "\""]);
    }

    fn record_i64(&mut self, field: &Field, number: i64) {
        self.add_name(field);
        self.0 += itoa::Buffer::new().format(number);
    }

    fn record_u64(&mut self, field: &Field, number: u64) {
        self.add_name(field);
        self.0 += itoa::Buffer::new().format(number);
    }
}

#[cfg(test)]
mod tests {
    use tracing_subscriber::layer::SubscriberExt;

    use super::*;

    /// The lines that `work` logs, without their times.
    fn logged(work: impl FnOnce()) -> Vec<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let log = TextFormat { writer: file.reopen().unwrap(), is_coloured: false };
        tracing::subscriber::with_default(tracing_subscriber::registry().with(log), work);
        let text = std::fs::read_to_string(file).unwrap();
        text.lines().map(|line| line.split_once(' ').unwrap().1.to_owned()).collect()
    }

    #[test]
    fn typed_text_cannot_pass_for_another_field_or_line() {
        let events = logged(|| {
            tracing::info!(session = -1, seq = 2u32, input = "m 12", "line");
            tracing::warn!(input = "x\" seq=9\n\x1b[2J", "line");
        });
        let expected = [
            r#"INFO line session=-1 seq=2 input="m 12""#,
            r#"WARN line input="x\" seq=9\n\u{1b}[2J""#,
        ];
        assert_eq!(events, expected);
    }

    #[test]
    fn the_shorter_ways_write_what_debug_would() {
        let characters = ('\0'..='\u{ff}').chain(['\u{301}', '\u{202e}', '狼']);
        for text in characters.map(|it| format!("m {it}")).chain([String::new()]) {
            let events = logged(|| {
                tracing::info!(text, least = i64::MIN, most = u64::MAX);
                tracing::info!(?text, least = ?i64::MIN, most = ?u64::MAX);
            });
            assert_eq!(events, [events[1].as_str(); 2]);
        }
    }
}
