//! The text form of a log event: `TIME LEVEL message name=value name="text"`.
//!
//! `tracing-subscriber` prints the same, but styles every field name even with colour off, and
//! that made the log the largest cost of a move after the network.

use std::fmt::{self, Debug};

use crossterm::style::Stylize;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

pub struct TextLine {
    pub is_coloured: bool,
}

struct Fields<'a> {
    line: Writer<'a>,
    result: fmt::Result,
}

impl<S, N> FormatEvent<S, N> for TextLine
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(&self, _: &FmtContext<S, N>, mut line: Writer, event: &Event) -> fmt::Result {
        write!(line, "{:.3} ", jiff::Timestamp::now())?;
        let level = event.metadata().level();
        match *level {
            _ if !self.is_coloured => line.write_str(level.as_str())?,
            Level::ERROR => write!(line, "{}", level.as_str().red())?,
            Level::WARN => write!(line, "{}", level.as_str().yellow())?,
            _ => write!(line, "{}", level.as_str().green())?,
        }
        let mut fields = Fields { line, result: Ok(()) };
        event.record(&mut fields);
        fields.result.and(fields.line.write_char('\n'))
    }
}

impl Fields<'_> {
    fn write(&mut self, field: &Field, value: impl FnOnce(&mut Writer) -> fmt::Result) {
        let label = match field.name() {
            "message" => [" ", "", ""],
            name => [" ", name, "="],
        };
        let labelled = label.into_iter().try_for_each(|part| self.line.write_str(part));
        self.result = self.result.and(labelled).and_then(|()| value(&mut self.line));
    }
}

impl Visit for Fields<'_> {
    /// Quoted and escaped, so that what a player typed cannot pass for another field or line.
    fn record_str(&mut self, field: &Field, text: &str) {
        let is_plain =
            text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"\"\\".contains(&byte));
        self.write(field, |line| match is_plain {
            true => ["\"", text, "\""].into_iter().try_for_each(|part| line.write_str(part)),
            false => write!(line, "{text:?}"),
        });
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.write(field, |line| write!(line, "{value:?}"));
    }
}
