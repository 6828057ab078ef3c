//! Where `tracing` events go. The store is the record, so the log never stalls play: events wait
//! in a bounded buffer for another thread, and the log says when it had to drop some.

mod buffer;
mod filter;
mod output;
mod text_format;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use anyhow::{Context, Result};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use super::console::note;
use buffer::Buffer;
use output::LogOutput;
use text_format::TextFormat;

const FLUSH_INTERVAL: Duration = Duration::from_millis(20);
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
pub struct Log {
    keep_going: SyncSender<()>,
    /// Disconnects when the thread has written its last.
    finished: Receiver<()>,
}

pub fn start(args: &Args) -> Result<Log> {
    let mut output = match &args.log_file {
        Some(path) => LogOutput::file(path)
            .with_context(|| format!("cannot open --log-file {}", path.display()))?,
        None => LogOutput::stderr(),
    };
    let wanted = std::env::var("RUST_LOG").unwrap_or_default();
    let filter = filter::parse(&wanted)
        .context("RUST_LOG should be like 'warn' or 'wumpd=debug'")?
        .unwrap_or_else(|| {
            note(format!(
                "wumpd: RUST_LOG={wanted} names no level and no part of wumpd, so the log is as \
                 usual; choose off, error, warn, info or debug"
            ));
            filter::usual()
        });
    let is_coloured = args.log_file.is_none()
        && io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none();
    let buffer = Arc::new(Buffer::default());
    let writer = Arc::clone(&buffer);
    let layer = match args.log_format {
        LogFormat::Text => TextFormat { writer, is_coloured }.boxed(),
        LogFormat::Json => {
            let json = fmt::layer().with_writer(writer).json().flatten_event(true);
            json.with_span_list(false).with_current_span(false).with_target(false).boxed()
        }
    };
    tracing_subscriber::registry().with(layer).with(filter).try_init()?;
    // The default hook writes to stderr, which may be blocked.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(panic = panic.to_string(), "a task failed")
    }));

    let (keep_going, stopped) = mpsc::sync_channel(0);
    let (running, finished) = mpsc::sync_channel(0);
    std::thread::Builder::new().name("log".into()).spawn(move || {
        while stopped.recv_timeout(FLUSH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            output.drain(&buffer);
        }
        output.drain(&buffer);
        drop(running);
    })?;
    Ok(Log { keep_going, finished })
}

impl Log {
    pub fn finish(self) {
        drop(self.keep_going);
        let _ = self.finished.recv_timeout(LAST_FLUSH_WAIT);
    }
}
