//! What a program is given to read, and when.

use std::io::Write;
use std::process::ChildStdin;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// How long to wait for an answer to a line before the next is typed anyway.
const PAUSE: Duration = Duration::from_millis(500);
/// The same before the first line, while the program is starting.
const FIRST_PAUSE: Duration = Duration::from_secs(3);

/// The input of one run.
pub struct Feed {
    pub lines: Vec<String>,
    /// Whether the output since a line (the second argument) shows that the line was read.
    pub is_answer: fn(&str, &str) -> bool,
    /// Gives no end of input after the last line, as a person at a terminal gives none.
    pub stays_open: bool,
    pub environment: Vec<(&'static str, String)>,
}

impl Feed {
    pub fn new(lines: Vec<String>, is_answer: fn(&str, &str) -> bool) -> Self {
        Self { lines, is_answer, stays_open: false, environment: Vec::new() }
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }
}

/// Types a feed into a running program: all at once, or each line after the answer to the last.
pub struct Typist<'a> {
    feed: &'a Feed,
    is_paced: bool,
    /// Dropping this ends the program's input.
    keyboard: Option<Sender<String>>,
    lines_typed: usize,
    typed_at: Instant,
    /// The length of the output when the last line was typed.
    output_seen: usize,
}

impl<'a> Typist<'a> {
    pub fn new(feed: &'a Feed, is_paced: bool, mut stdin: ChildStdin) -> std::io::Result<Self> {
        let (keyboard, typed) = mpsc::channel::<String>();
        // A write blocks while the program does not read, and fails once it has gone.
        thread::Builder::new()
            .spawn(move || typed.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        Ok(Self {
            feed,
            is_paced,
            keyboard: Some(keyboard),
            lines_typed: 0,
            typed_at: Instant::now(),
            output_seen: 0,
        })
    }

    /// Types whatever is due, given the whole output so far.
    pub fn go_on(&mut self, output: &[u8]) {
        let Some(keyboard) = &self.keyboard else { return };
        if let Some(line) = self.feed.lines.get(self.lines_typed) {
            // A send fails only if the program reads no more, which its output will show.
            if !self.is_paced {
                let _ = keyboard.send(self.feed.text());
                self.lines_typed = self.feed.lines.len();
            } else if self.is_answered(output) {
                let _ = keyboard.send(format!("{line}\n"));
                self.lines_typed += 1;
                self.typed_at = Instant::now();
                self.output_seen = output.len();
            }
        }
        if self.lines_typed == self.feed.lines.len() && !self.feed.stays_open {
            self.keyboard = None;
        }
    }

    fn is_answered(&self, output: &[u8]) -> bool {
        let (line, pause) = match self.feed.lines[..self.lines_typed].last() {
            Some(line) => (line.as_str(), PAUSE),
            None => ("", FIRST_PAUSE),
        };
        self.typed_at.elapsed() > pause
            || (self.feed.is_answer)(line, &String::from_utf8_lossy(&output[self.output_seen..]))
    }
}
