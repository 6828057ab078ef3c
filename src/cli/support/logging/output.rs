//! Writes the log out, and accounts for every line that it could not write.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::buffer::Buffer;
use crate::cli::support::console::note;
use crate::store::is_disk_low;

/// The log's file or stream. Only the log's thread uses it, so it may block.
pub struct LogOutput {
    sink: Box<dyn Write + Send>,
    is_disk_low: Box<dyn Fn() -> bool + Send>,
    /// If not, stderr is where trouble with the log can be told.
    is_stderr: bool,
    state: FileState,
    bytes: Vec<u8>,
    dropped_lines: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum FileState {
    Writing,
    /// The last write failed, perhaps in the middle of a line.
    Failing,
    /// What is left of the disk is kept for graded work.
    Paused,
}

impl LogOutput {
    pub fn stderr() -> Self {
        // Where this name exists, it leads to the file that stderr was sent to.
        Self::new(Box::new(io::stderr()), Path::new("/dev/stderr"), true)
    }

    pub fn file(path: &Path) -> io::Result<Self> {
        let mut file = crate::private::append_to(path)?;
        // A killed server may have left half a line, which the next event must not be joined to.
        if file.metadata()?.is_file() && file.metadata()?.len() > 0 {
            let mut reader = File::open(path)?;
            let mut last = [0];
            reader.seek(SeekFrom::End(-1))?;
            reader.read_exact(&mut last)?;
            if last != *b"\n" {
                file.write_all(b"\n")?;
            }
        }
        Ok(Self::new(Box::new(file), path, false))
    }

    fn new(sink: Box<dyn Write + Send>, path: &Path, is_stderr: bool) -> Self {
        let is_on_disk = path.is_file();
        // The folder still says which disk it is when the file has been rotated away.
        let place = if is_stderr { path.to_owned() } else { folder_of(path) };
        let is_disk_low = Box::new(move || is_on_disk && is_disk_low(&place));
        let state = FileState::Writing;
        Self { sink, is_disk_low, is_stderr, state, bytes: Vec::new(), dropped_lines: 0 }
    }

    /// Writes what is waiting. The remarks that this logs wait in `buffer` like any other event.
    pub fn drain(&mut self, buffer: &Buffer) {
        let is_low = (self.is_disk_low)();
        if is_low && self.state == FileState::Paused {
            self.dropped_lines += buffer.take(&mut self.bytes) + count_lines(&self.bytes);
            return;
        }
        if is_low {
            let remark = "the log stops here, until its disk has room again";
            tracing::error!("{remark}");
            self.tell(remark);
        }
        self.dropped_lines += buffer.take(&mut self.bytes);
        if self.bytes.is_empty() && self.state != FileState::Paused && !is_low {
            return;
        }
        let line_break: &[u8] = if self.state == FileState::Failing { b"\n" } else { b"" };
        let written =
            self.sink.write_all(line_break).and_then(|()| self.sink.write_all(&self.bytes));
        if let Err(error) = &written {
            self.dropped_lines += count_lines(&self.bytes);
            if self.state != FileState::Failing {
                self.tell(&format!("cannot write the log file: {error}"));
            }
        }
        self.state = match written {
            Ok(()) | Err(_) if is_low => FileState::Paused,
            Ok(()) => FileState::Writing,
            Err(_) => FileState::Failing,
        };
        if self.state == FileState::Writing && self.dropped_lines > 0 {
            let lines = std::mem::take(&mut self.dropped_lines);
            tracing::warn!(lines, "the log has dropped lines; the store has every move");
        }
    }

    fn tell(&self, remark: &str) {
        if !self.is_stderr {
            note(format!("wumpd: {remark}"));
        }
    }
}

fn folder_of(file: &Path) -> std::path::PathBuf {
    let mut path = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    path.pop();
    path
}

fn count_lines(bytes: &[u8]) -> usize {
    bytes.split_inclusive(|byte| *byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn the_log_stops_while_its_disk_is_low_and_says_so() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut output = LogOutput::file(file.path()).unwrap();
        let buffer = Arc::new(Buffer::default());
        let log = tracing_subscriber::fmt().with_writer(Arc::clone(&buffer)).with_ansi(false);
        let log = log.without_time().with_level(false).with_target(false).finish();
        tracing::subscriber::with_default(log, || {
            for (number, is_low) in (1..).zip([false, true, true, true, false, false]) {
                output.is_disk_low = Box::new(move || is_low);
                tracing::info!("event {number}");
                output.drain(&buffer);
            }
        });
        let expected = [
            "event 1",
            "event 2",
            "the log stops here, until its disk has room again",
            "event 5",
            "the log has dropped lines; the store has every move lines=2",
            "event 6",
        ];
        assert_eq!(std::fs::read_to_string(file).unwrap().lines().collect::<Vec<_>>(), expected);
    }
}
