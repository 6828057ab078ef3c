//! Writes the log out, and accounts for every line that it could not write.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use serde_json::json;
use tracing::Level;
use tracing_appender::non_blocking::ErrorCounter;

use super::LogFormat;
use crate::cli::support::console::note;
use crate::private::append_to;
use crate::store::is_disk_low;

/// Lines are written when the queue is empty, or when this much of them has been gathered.
const BATCH_BYTES: usize = 64 * 1024;

/// The log's file or stream. Only the log's thread uses it, so it may block.
pub struct LogOutput {
    pub format: LogFormat,
    pub is_terminal: bool,
    /// Counts the lines that found the queue full. The queue is made later, and owns this output.
    pub overflow: Arc<OnceLock<ErrorCounter>>,
    sink: Box<dyn Write + Send>,
    /// The name of a file that may be rotated.
    path: Option<PathBuf>,
    is_disk_low: Box<dyn Fn() -> bool + Send>,
    /// If not, stderr is where trouble with the log can be told.
    is_stderr: bool,
    /// The trouble that has been told, so that it is told once.
    trouble: Option<String>,
    /// What is left of the disk is kept for graded work.
    is_paused: bool,
    /// A killed server or a failed write may have left half a line, which must not join the next.
    is_mid_line: bool,
    batch: Vec<u8>,
    /// Lines that came through the queue and were not written.
    unwritten: usize,
    /// How many dropped lines, of either kind, the log has owned up to.
    admitted: usize,
}

impl LogOutput {
    pub fn stderr(format: LogFormat) -> Self {
        // Where this name exists, it leads to the file that stderr was sent to.
        let file = Path::new("/dev/stderr");
        let is_on_disk = file.is_file();
        Self {
            format,
            is_terminal: io::stderr().is_terminal(),
            overflow: Arc::default(),
            sink: Box::new(io::stderr()),
            path: None,
            is_disk_low: Box::new(move || is_on_disk && is_disk_low(file)),
            is_stderr: true,
            trouble: None,
            is_paused: false,
            is_mid_line: false,
            batch: Vec::new(),
            unwritten: 0,
            admitted: 0,
        }
    }

    pub fn file(path: &Path, format: LogFormat) -> io::Result<Self> {
        let file = append_to(path)?;
        let is_on_disk = file.metadata()?.is_file();
        // The folder still says which disk it is when the file has been rotated away.
        let mut folder = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        folder.pop();
        Ok(Self {
            is_terminal: file.is_terminal(),
            is_mid_line: is_on_disk && file.metadata()?.len() > 0 && last_byte(path)? != b'\n',
            sink: Box::new(file),
            path: is_on_disk.then(|| path.to_owned()),
            is_disk_low: Box::new(move || is_on_disk && is_disk_low(&folder)),
            is_stderr: false,
            ..Self::stderr(format)
        })
    }

    fn write_batch(&mut self) {
        let mut batch = std::mem::take(&mut self.batch);
        let lines = batch.split_inclusive(|byte| *byte == b'\n').count();
        let was_paused = std::mem::replace(&mut self.is_paused, (self.is_disk_low)());
        if was_paused && self.is_paused {
            self.unwritten += lines;
            return;
        }
        let dropped = self.unwritten + self.overflow.get().map_or(0, ErrorCounter::dropped_lines);
        if dropped > self.admitted {
            let message = "the log has dropped lines; the store has every move";
            batch.extend(self.remark(Level::WARN, message, Some(dropped - self.admitted)).bytes());
        }
        let mut trouble = None;
        if self.is_paused {
            let message = "the log stops here, until its disk has room again";
            batch.extend(self.remark(Level::ERROR, message, None).bytes());
            trouble = Some(message.to_owned());
        }
        if batch.is_empty() {
            return;
        }
        if self.is_mid_line {
            batch.insert(0, b'\n');
        }
        if let Err(error) = self.follow_rotation() {
            trouble =
                Some(format!("cannot open the log file again, so the old one goes on: {error}"));
        }
        let written = self.sink.write_all(&batch);
        self.is_mid_line = written.is_err();
        match written {
            Ok(()) => self.admitted = dropped,
            Err(error) => {
                self.unwritten += lines;
                trouble = Some(format!("cannot write the log file: {error}"));
            }
        }
        if !self.is_stderr && trouble != self.trouble {
            trouble.iter().for_each(|trouble| note(format!("wumpd: {trouble}")));
        }
        self.trouble = trouble;
    }

    /// Opens the file by its name again, which makes a new one if the old was moved or deleted.
    /// One that was only emptied needs nothing, since every write goes to the file's end.
    fn follow_rotation(&mut self) -> io::Result<()> {
        if let Some(path) = &self.path {
            self.sink = Box::new(append_to(path)?);
        }
        Ok(())
    }

    /// A line about the log itself. As a `tracing` event it would join the queue, and be dropped
    /// just when it is needed.
    fn remark(&self, level: Level, message: &str, lines: Option<usize>) -> String {
        let time = format!("{:.3}", Timestamp::now());
        let mut object = json!({ "timestamp": time, "level": level.as_str(), "message": message });
        let mut text = format!("{time} {level} {message}");
        if let Some(lines) = lines {
            object["lines"] = lines.into();
            text += &format!(" lines={lines}");
        }
        match self.format {
            LogFormat::Text => format!("{text}\n"),
            LogFormat::Json => format!("{object}\n"),
        }
    }
}

/// The log's thread writes each line whole, and flushes whenever the queue is empty. It would
/// ignore an error, so these never return one.
impl Write for LogOutput {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.batch.extend_from_slice(line);
        if self.batch.len() >= BATCH_BYTES {
            self.write_batch();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_batch();
        Ok(())
    }
}

fn last_byte(path: &Path) -> io::Result<u8> {
    let mut file = File::open(path)?;
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last[0])
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn open(path: &Path) -> LogOutput {
        let mut output = LogOutput::file(path, LogFormat::Text).unwrap();
        output.is_disk_low = Box::new(|| false);
        output
    }

    fn log(output: &mut LogOutput, text: &str) {
        writeln!(output, "TIME {text}").and_then(|()| output.flush()).unwrap();
    }

    /// The file's lines, without their times.
    fn lines(path: &Path) -> Vec<String> {
        let text = fs::read_to_string(path).unwrap();
        text.lines().map(|line| line.split_once(' ').unwrap().1.to_owned()).collect()
    }

    #[test]
    fn the_log_stops_while_its_disk_is_low_and_says_so() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut output = open(file.path());
        for (number, is_low) in (1..).zip([false, true, true, true, false, false]) {
            output.is_disk_low = Box::new(move || is_low);
            log(&mut output, &format!("event {number}"));
        }
        let expected = [
            "event 1",
            "event 2",
            "ERROR the log stops here, until its disk has room again",
            "event 5",
            "WARN the log has dropped lines; the store has every move lines=2",
            "event 6",
        ];
        assert_eq!(lines(file.path()), expected);
    }

    #[test]
    fn the_log_follows_every_kind_of_rotation() {
        let rotations: [fn(&Path) -> io::Result<()>; 4] = [
            |path| fs::rename(path, path.with_extension("1")),
            |path| fs::rename(path, path.with_extension("1")).and_then(|()| fs::write(path, "")),
            |path| fs::remove_file(path),
            |path| fs::write(path, ""),
        ];
        for rotate in rotations {
            let folder = tempfile::tempdir().unwrap();
            let path = &folder.path().join("lab.log");
            let mut output = open(path);
            log(&mut output, "before");
            rotate(path).unwrap();
            log(&mut output, "after");
            assert_eq!(fs::read_to_string(path).unwrap(), "TIME after\n");
        }
    }

    #[test]
    fn nothing_is_lost_while_the_new_file_cannot_be_made() {
        let folder = tempfile::tempdir().unwrap();
        let (path, old) = (&folder.path().join("lab.log"), &folder.path().join("lab.1"));
        let mut output = open(path);
        fs::rename(path, old).and_then(|()| fs::create_dir(path)).unwrap();
        log(&mut output, "meanwhile");
        assert!(output.trouble.as_ref().unwrap().contains("the old one goes on"));
        fs::remove_dir(path).unwrap();
        log(&mut output, "after");
        assert_eq!([lines(old), lines(path)], [["meanwhile"], ["after"]]);
    }

    #[test]
    fn half_a_line_is_ended_and_a_failed_write_is_counted() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "TIME ha").unwrap();
        let mut output = open(file.path());
        let path = output.path.take();
        output.sink = Box::new(File::open(&file).unwrap());
        log(&mut output, "lost");
        output.path = path;
        log(&mut output, "after");
        let remark = "WARN the log has dropped lines; the store has every move lines=1";
        assert_eq!(lines(file.path()), ["ha", "after", remark]);
    }
}
