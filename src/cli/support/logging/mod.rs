//! Where `tracing` events go. `tracing-subscriber` turns each into a line, and `tracing-appender`
//! queues the line for a thread of its own. The store is the record, so the log never stalls play:
//! when the queue is full it drops lines, and says so once it can.

mod output;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use crossterm::style::Stylize;
use jiff::Timestamp;
use tracing::{Event, Level};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::{LevelFilter, ParseError, Targets, filter_fn};
use tracing_subscriber::fmt::format::{DefaultFields, Writer};
use tracing_subscriber::fmt::{self, FmtContext, FormatEvent};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, Registry};

use super::console::note;
use crate::replay::SECRET_SEEDS;
use output::LogOutput;

/// That many moves take 3 MB, and that many of the longest lines that can be typed 60 MB.
const QUEUED_LINES: usize = 16_000;
/// A blocked stderr must not keep the server from exiting.
const LAST_FLUSH_WAIT: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[group(id = "log")]
pub struct Args {
    /// The form of the log; `wumpd replay` reads both. RUST_LOG chooses what is logged
    #[arg(long, value_enum, ignore_case = true, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// Add the log to this file, instead of writing it to stderr
    #[arg(long, value_name = "PATH")]
    log_file: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

/// The running log. `serve` holds it, and calls [`Self::finish`] last of all.
pub struct Log(WorkerGuard);

pub fn start(args: &Args) -> Result<Log> {
    let output = match &args.log_file {
        Some(path) => LogOutput::file(path, args.log_format)
            .with_context(|| format!("cannot open --log-file {}", path.display()))?,
        None => LogOutput::stderr(args.log_format),
    };
    let wanted = std::env::var("RUST_LOG").unwrap_or_default();
    let filter = parse_filter(&wanted)
        .context("RUST_LOG should be like 'warn' or 'wumpd=debug'")?
        .unwrap_or_else(|| {
            note(format!(
                "wumpd: RUST_LOG={wanted} names no level and no part of wumpd, so the log is as \
                 usual; choose off, error, warn, info or debug"
            ));
            usual_filter()
        });
    let (subscriber, log) = subscriber(output, filter);
    subscriber.try_init()?;
    // The default hook writes to stderr, which may be blocked.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(panic = panic.to_string(), "a task failed")
    }));
    Ok(log)
}

fn subscriber(output: LogOutput, filter: Targets) -> (impl tracing::Subscriber + Send + Sync, Log) {
    let (format, is_terminal) = (output.format, output.is_terminal);
    let overflow = Arc::clone(&output.overflow);
    let queue = NonBlockingBuilder::default().buffered_lines_limit(QUEUED_LINES).lossy(true);
    let (writer, guard) = queue.thread_name("log").finish(output);
    overflow.get_or_init(|| writer.error_counter());

    let layer = fmt::layer().with_writer(writer).with_ansi(false);
    let layer = match format {
        LogFormat::Text => {
            let is_coloured = is_terminal && std::env::var_os("NO_COLOR").is_none();
            layer.event_format(TextLine { is_coloured }).boxed()
        }
        LogFormat::Json => {
            layer.json().flatten_event(true).with_current_span(false).with_target(false).boxed()
        }
    };
    // A terminal may be on the projector.
    let discretion = filter_fn(move |event| !(is_terminal && event.target() == SECRET_SEEDS));
    (Registry::default().with(layer).with(filter).with(discretion), Log(guard))
}

impl Log {
    /// Waits a moment for the last lines to be written.
    pub fn finish(self) {
        // Dropping the guard does that. But if the queue is stuck, the guard complains on stdout,
        // which may be stuck or closed too. So a thread drops it, and is left behind if need be.
        let (done, finished) = mpsc::sync_channel::<()>(0);
        let _ = std::thread::Builder::new().spawn(move || drop((self.0, done)));
        let _ = finished.recv_timeout(LAST_FLUSH_WAIT);
    }
}

/// The stock line, after a time in milliseconds and a level with no padding:
/// `TIME LEVEL span{name=value}: message name=value name="text"`.
///
/// The stock formatter writes a text field as `{:?}` does, in quotes and escaped. So what a player
/// typed cannot pass for another field or line, or steer a terminal.
struct TextLine {
    is_coloured: bool,
}

impl FormatEvent<Registry, DefaultFields> for TextLine {
    fn format_event(
        &self,
        context: &FmtContext<Registry, DefaultFields>,
        mut writer: Writer,
        event: &Event,
    ) -> std::fmt::Result {
        let level = *event.metadata().level();
        let level = match level {
            _ if !self.is_coloured => level.to_string(),
            Level::ERROR => level.as_str().red().to_string(),
            Level::WARN => level.as_str().yellow().to_string(),
            _ => level.as_str().green().to_string(),
        };
        write!(writer, "{:.3} {level} ", Timestamp::now())?;
        let rest = fmt::format().without_time().with_level(false).with_target(false);
        rest.format_event(context, writer, event)
    }
}

fn usual_filter() -> Targets {
    Targets::new().with_default(LevelFilter::INFO)
}

/// Reads `RUST_LOG`, and gives `None` if it says nothing about wumpd. `Targets` takes any
/// unknown word for the name of a module, and would then silently log nothing.
fn parse_filter(text: &str) -> Result<Option<Targets>, ParseError> {
    let text = text.to_lowercase().replace("warning", "warn").replace(char::is_whitespace, "");
    let text = text.trim_matches(',');
    if text.is_empty() {
        return Ok(Some(usual_filter()));
    }
    let targets: Targets = text.parse()?;
    let is_ours = |(target, _): (&str, _)| target.split("::").next() == Some("wumpd");
    let is_for_us = targets.default_level().is_some() || targets.iter().any(is_ours);
    Ok(is_for_us.then_some(targets))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exercise::{deal, kinds};
    use crate::game::setup::Setup;
    use crate::game::{Game, race_setup};
    use crate::model::SessionId;
    use crate::replay::{SessionLog, import};
    use crate::session::Session;

    const FORMATS: [LogFormat; 2] = [LogFormat::Text, LogFormat::Json];

    /// What `work` logs under this `RUST_LOG`.
    fn logged(format: LogFormat, is_terminal: bool, level: &str, work: impl FnOnce()) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut output = LogOutput::file(file.path(), format).unwrap();
        output.is_terminal = is_terminal;
        let (subscriber, log) = subscriber(output, parse_filter(level).unwrap().unwrap());
        tracing::subscriber::with_default(subscriber, work);
        log.finish();
        std::fs::read_to_string(file).unwrap()
    }

    fn log_start(setup: &Setup) {
        let log = SessionLog { session: SessionId(7), player: "ada", game: setup.game };
        log.started(setup, Session::start(*setup).0.digest());
    }

    #[test]
    fn a_line_has_its_documented_form_and_typed_text_cannot_leave_its_quotes() {
        let log = logged(LogFormat::Text, false, "info", || {
            let _span = tracing::debug_span!("connection", id = 3).entered();
            tracing::info!(session = 17, seq = 2u32, input = "m 12", "line");
            tracing::warn!(input = "x\" seq=9\n\x1b[2J\u{9b}\u{202e}", "line");
        });
        let (times, events): (Vec<_>, Vec<_>) = log.lines().map(|line| line.split_at(24)).unzip();
        assert!(times.iter().all(|time| time.parse::<Timestamp>().is_ok()), "{log}");
        let expected = [
            r#" INFO line session=17 seq=2 input="m 12""#,
            r#" WARN line input="x\" seq=9\n\u{1b}[2J\u{9b}\u{202e}""#,
        ];
        assert_eq!(events, expected);
    }

    #[test]
    fn spans_show_at_debug_and_such_a_log_replays() {
        for format in FORMATS {
            let work = || {
                let _span = tracing::debug_span!("connection", via = "telnet").entered();
                log_start(&race_setup(1));
            };
            assert!(!logged(format, false, "info", work).contains("telnet"));
            let log = logged(format, false, "debug", work);
            assert!(log.contains("connection") && log.contains("telnet"), "{log}");
            let imported = import::read(log.as_bytes(), None).unwrap();
            assert_eq!((imported.recordings.len(), imported.faults), (1, vec![]), "{log}");
        }
    }

    #[test]
    fn a_terminal_is_shown_no_seed_of_an_attempt_or_a_race() {
        const BITS: u64 = 123_456_789_012;
        let attempts = Game::all().flat_map(|game| {
            let parameters = kinds(game).iter().map(|kind| (kind.parameters)(&Default::default()));
            parameters.map(move |parameters| deal(game, parameters, BITS))
        });
        let free_play = Setup::parse(Game::Wumpus, "", BITS).unwrap();
        for setup in attempts.chain([race_setup(BITS), free_play]) {
            for (format, level) in FORMATS.into_iter().flat_map(|format| {
                ["info", "trace", "wumpd::replay=info"].map(|level| (format, level))
            }) {
                for is_terminal in [false, true] {
                    let log = logged(format, is_terminal, level, || log_start(&setup));
                    let is_withheld = is_terminal && setup != free_play;
                    assert_eq!(log.contains(&setup.seed.to_string()), !is_withheld, "{log}");
                    let imported = import::read(log.as_bytes(), None).unwrap();
                    assert_eq!(imported.recordings.is_empty(), is_withheld, "{log}");
                    assert_eq!(imported.faults.concat().contains("a terminal"), is_withheld);
                }
            }
        }
    }

    #[test]
    fn no_setting_turns_the_log_off_by_accident() {
        for (text, expected) in [
            ("", Some([true, true])),
            ("warning", Some([true, false])),
            (" WARNING, ", Some([true, false])),
            ("error, wumpd=warning", Some([true, false])),
            ("off", Some([false, false])),
            ("verbose", None),
            ("hyper=debug", None),
        ] {
            let logged = parse_filter(text).unwrap().map(|targets| {
                [Level::WARN, Level::INFO].map(|level| targets.would_enable("wumpd::store", &level))
            });
            assert_eq!(logged, expected, "{text}");
        }
        assert!(parse_filter("wumpd=loud").is_err());
    }
}
