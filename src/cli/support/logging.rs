//! Where `tracing` events go. The store is the record, so the log never stalls play: events wait
//! in a bounded buffer for another thread, and the log says when it had to drop some.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

const FLUSH_INTERVAL: Duration = Duration::from_millis(20);
/// About 50,000 events: far more than come in one interval.
const BUFFER_BYTES: usize = 8 << 20;
/// A blocked stderr must not keep the server from exiting.
const LAST_FLUSH_WAIT: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[group(id = "log")]
pub struct Args {
    /// The form of the log; `wumpd replay` reads json. RUST_LOG chooses what is logged
    #[arg(long, value_enum, ignore_case = true, value_name = "FORMAT", default_value = "text")]
    log_format: Format,
    /// Add the log to this file, instead of writing it to stderr
    #[arg(long, value_name = "PATH")]
    log_file: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// The time in UTC, like `2030-09-14T10:00:00.123Z`.
struct Milliseconds;

impl fmt::time::FormatTime for Milliseconds {
    fn format_time(&self, out: &mut fmt::format::Writer) -> std::fmt::Result {
        write!(out, "{:.3}", jiff::Timestamp::now())
    }
}

#[derive(Default)]
struct Buffer(Mutex<Waiting>);

#[derive(Default)]
struct Waiting {
    bytes: Vec<u8>,
    dropped_lines: usize,
}

pub struct Log {
    keep_going: SyncSender<()>,
    /// Disconnects when the thread has written its last.
    finished: Receiver<()>,
}

/// The subscriber writes each event whole, in one call.
impl Write for &Buffer {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let mut waiting = self.0.lock();
        if waiting.bytes.len() + event.len() > BUFFER_BYTES {
            waiting.dropped_lines += 1;
        } else {
            waiting.bytes.extend_from_slice(event);
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn start(args: &Args) -> Result<Log> {
    let sink: Box<dyn Write + Send> = match &args.log_file {
        Some(path) => Box::new(
            open(path).with_context(|| format!("cannot open --log-file {}", path.display()))?,
        ),
        None => Box::new(io::stderr()),
    };
    let filter = match std::env::var("RUST_LOG") {
        Ok(text) if !text.trim().is_empty() => {
            text.parse().context("RUST_LOG should be like 'warn' or 'wumpd=debug'")?
        }
        _ => Targets::new().with_default(LevelFilter::INFO),
    };
    let is_coloured = args.log_file.is_none()
        && io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none();
    let buffer = Arc::new(Buffer::default());
    let writer = Arc::clone(&buffer);
    let layer = match args.log_format {
        Format::Text => {
            let text = fmt::layer().with_writer(writer).with_ansi(is_coloured);
            text.with_timer(Milliseconds).with_target(false).boxed()
        }
        Format::Json => {
            let json = fmt::layer().with_writer(writer).json().flatten_event(true);
            json.with_span_list(false).with_current_span(false).with_target(false).boxed()
        }
    };
    tracing_subscriber::registry().with(layer).with(filter).try_init()?;
    // The default hook writes to stderr, which may be blocked.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(panic = panic.to_string(), "a task failed")
    }));

    let ((keep_going, stopped), (running, finished)) =
        (mpsc::sync_channel(0), mpsc::sync_channel(0));
    let is_file = args.log_file.is_some();
    std::thread::Builder::new().name("log".into()).spawn(move || {
        drain(&buffer, sink, is_file, &stopped);
        drop(running);
    })?;
    Ok(Log { keep_going, finished })
}

/// A killed server may have left half a line, which the next event must not be joined to.
fn open(path: &Path) -> io::Result<File> {
    let mut file = crate::private::append_to(path)?;
    if file.metadata()?.is_file() && file.metadata()?.len() > 0 {
        let (mut reader, mut last) = (File::open(path)?, [0]);
        reader.seek(SeekFrom::End(-1))?;
        reader.read_exact(&mut last)?;
        if last != *b"\n" {
            file.write_all(b"\n")?;
        }
    }
    Ok(file)
}

fn drain(buffer: &Buffer, mut sink: impl Write, is_file: bool, stopped: &Receiver<()>) {
    let (mut bytes, mut is_failing, mut is_last) = (Vec::new(), false, false);
    while !is_last {
        is_last = stopped.recv_timeout(FLUSH_INTERVAL) != Err(RecvTimeoutError::Timeout);
        bytes.clear();
        std::mem::swap(&mut bytes, &mut buffer.0.lock().bytes);
        if is_failing && !bytes.is_empty() {
            // The write that failed may have stopped in the middle of a line.
            bytes.insert(0, b'\n');
        }
        match sink.write_all(&bytes) {
            Ok(()) if bytes.is_empty() => {}
            Ok(()) => {
                is_failing = false;
                let lines = std::mem::take(&mut buffer.0.lock().dropped_lines);
                if lines > 0 {
                    tracing::warn!(
                        lines,
                        "the log could not keep up, and dropped lines; the store has them"
                    );
                }
            }
            Err(error) => {
                buffer.0.lock().dropped_lines +=
                    bytes.trim_ascii_start().split_inclusive(|it| *it == b'\n').count();
                if !std::mem::replace(&mut is_failing, true) && is_file {
                    super::console::note(format!("wumpd: cannot write the log file: {error}"));
                }
            }
        }
    }
}

impl Log {
    pub fn finish(self) {
        drop(self.keep_going);
        let _ = self.finished.recv_timeout(LAST_FLUSH_WAIT);
    }
}
