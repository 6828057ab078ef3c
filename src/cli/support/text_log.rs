//! The text form of a log event: `TIME LEVEL message name=value name="text"`.
//!
//! `tracing-subscriber` prints the same, but its general machinery made the log the largest cost
//! of a move after the network.

use std::cell::Cell;
use std::fmt::{Debug, Write as _};
use std::io::Write as _;

use crossterm::style::Stylize;
use jiff::Timestamp;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::layer::{Context, Layer};

pub struct TextLog<W> {
    pub writer: W,
    pub is_coloured: bool,
}

/// Writing to a `String` cannot fail, so those results are ignored.
#[derive(Default)]
struct Line {
    text: String,
    /// The millisecond with which `text` starts, and its length there.
    stamp: Option<(i64, usize)>,
}

thread_local! {
    /// Reused, since a busy server logs a hundred moves in the same millisecond.
    static LAST_LINE: Cell<Line> = Cell::default();
}

impl<S: Subscriber, W: for<'a> MakeWriter<'a> + 'static> Layer<S> for TextLog<W> {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut line = LAST_LINE.try_with(Cell::take).unwrap_or_default();
        line.restart(Timestamp::now());
        line.add_level(*event.metadata().level(), self.is_coloured);
        event.record(&mut line);
        line.text.push('\n');
        let _ = self.writer.make_writer().write_all(line.text.as_bytes());
        let _ = LAST_LINE.try_with(|last| last.set(line));
    }
}

impl Line {
    fn restart(&mut self, now: Timestamp) {
        match self.stamp {
            Some((millisecond, length)) if millisecond == now.as_millisecond() => {
                self.text.truncate(length);
            }
            _ => {
                self.text.clear();
                let _ = write!(self.text, "{now:.3} ");
                self.stamp = Some((now.as_millisecond(), self.text.len()));
            }
        }
    }

    fn add_level(&mut self, level: Level, is_coloured: bool) {
        let name = level.as_str();
        match level {
            _ if !is_coloured => self.text += name,
            Level::ERROR => self.text += &name.red().to_string(),
            Level::WARN => self.text += &name.yellow().to_string(),
            _ => self.text += &name.green().to_string(),
        }
    }

    /// Starts a field, and returns where its value goes.
    fn label(&mut self, field: &Field) -> &mut String {
        self.text.push(' ');
        if field.name() != "message" {
            self.text += field.name();
            self.text.push('=');
        }
        &mut self.text
    }
}

impl Visit for Line {
    /// Quoted and escaped, so that what a player typed cannot pass for another field or line.
    fn record_str(&mut self, field: &Field, value: &str) {
        if value.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')) {
            let text = self.label(field);
            text.push('"');
            text.push_str(value);
            text.push('"');
        } else {
            self.record_debug(field, &value);
        }
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.label(field).push_str(itoa::Buffer::new().format(value));
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.label(field).push_str(itoa::Buffer::new().format(value));
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        let _ = write!(self.label(field), "{value:?}");
    }
}

#[cfg(test)]
mod tests {
    use tracing_subscriber::layer::SubscriberExt;

    use super::*;

    #[test]
    fn each_line_starts_with_its_own_time() {
        let mut line = Line::default();
        for (now, expected) in [
            ("2030-01-01T09:00:00.0011Z", "2030-01-01T09:00:00.001Z "),
            ("2030-01-01T09:00:00.0019Z", "2030-01-01T09:00:00.001Z "),
            ("2030-01-01T09:00:00.0020Z", "2030-01-01T09:00:00.002Z "),
            ("2030-01-01T08:00:00.0020Z", "2030-01-01T08:00:00.002Z "),
        ] {
            line.restart(now.parse().unwrap());
            assert_eq!(line.text, expected);
            line.text += "INFO an earlier event\n";
        }
    }

    #[test]
    fn typed_text_cannot_pass_for_another_field_or_line() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let log = TextLog { writer: file.reopen().unwrap(), is_coloured: false };
        tracing::subscriber::with_default(tracing_subscriber::registry().with(log), || {
            tracing::info!(session = -1, seq = 2u32, input = "m 12", "line");
            tracing::warn!(input = "x\" seq=9\n\x1b[2J", "line");
        });
        let text = std::fs::read_to_string(file).unwrap();
        let events: Vec<_> = text.lines().map(|line| line.split_once(' ').unwrap().1).collect();
        let expected = [
            r#"INFO line session=-1 seq=2 input="m 12""#,
            r#"WARN line input="x\" seq=9\n\u{1b}[2J""#,
        ];
        assert_eq!(events, expected);
    }
}
