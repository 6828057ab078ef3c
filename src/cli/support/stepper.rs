//! `wumpd replay --step`: a full-screen viewer.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::{Print, Stylize};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};

use crate::game::rules::Secrets;
use crate::replay::{Timeline, outcome_name, pause};
use crate::session::Recording;

const KEYS: &str = "right/n next  left/b back  NUMBER+Enter jump  Home/End  space play  q quit";
/// So that a bot's moves can be followed too.
const SHORTEST_PAUSE: Duration = Duration::from_millis(300);
/// The transcript goes beside the drawing if it gets at least this many columns.
const NARROWEST_TRANSCRIPT: usize = 28;

struct Stepper {
    timeline: Timeline,
    at: usize,
    is_playing: bool,
    /// The line number being typed.
    jump: Option<usize>,
}

/// Puts the terminal back however the viewer ends.
struct FullScreen;

impl Drop for FullScreen {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), cursor::Show, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

pub fn run(recording: Recording, speed: f64) -> Result<()> {
    ensure!(
        io::stdout().is_terminal(),
        "--step needs a terminal; leave it out to print the transcript"
    );
    let mut stepper =
        Stepper { timeline: Timeline::new(recording), at: 0, is_playing: false, jump: None };
    terminal::enable_raw_mode()?;
    let _restore = FullScreen;
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide)?;
    loop {
        stepper.is_playing &= stepper.at < stepper.timeline.last();
        stepper.draw()?;
        if stepper.is_playing {
            let [now, next] =
                [0, 1].map(|ahead| stepper.timeline.frame(stepper.at + ahead).elapsed_ms);
            if !event::poll(pause(now, next, speed).max(SHORTEST_PAUSE.div_f64(speed)))? {
                stepper.at += 1;
                continue;
            }
        }
        if let Event::Key(key) = event::read()?
            && key.is_press()
            && !stepper.press(key)
        {
            return Ok(());
        }
    }
}

impl Stepper {
    /// Returns `false` to quit.
    fn press(&mut self, key: KeyEvent) -> bool {
        use KeyCode::{Backspace, Char, Down, End, Enter, Esc, Home, Left, Right, Up};
        let was_playing = std::mem::take(&mut self.is_playing);
        match (key.code, self.jump.take()) {
            (Char('c' | 'd'), _) if key.modifiers == KeyModifiers::CONTROL => return false,
            (Char('q'), _) | (Esc, None) => return false,
            (Char(digit @ '0'..='9'), typed) => {
                let digit = usize::from(digit as u8 - b'0');
                self.jump = Some(typed.unwrap_or(0).saturating_mul(10).saturating_add(digit));
            }
            (Backspace, Some(typed)) => self.jump = Some(typed / 10),
            (Enter, Some(line)) => self.at = line,
            (Right | Down | Enter | Char('n' | 'l' | 'j'), _) => self.at += 1,
            (Left | Up | Backspace | Char('b' | 'h' | 'k'), _) => {
                self.at = self.at.saturating_sub(1)
            }
            (Home | Char('g'), _) => self.at = 0,
            (End | Char('G'), _) => self.at = usize::MAX,
            (Char(' ' | 'p'), _) => self.is_playing = !was_playing,
            _ => {}
        }
        self.at = self.at.min(self.timeline.last());
        true
    }

    fn draw(&self) -> io::Result<()> {
        let size = terminal::size().ok().filter(|(columns, rows)| *columns > 0 && *rows > 2);
        let (columns, rows) =
            size.map_or((80, 24), |(columns, rows)| (columns.into(), rows.into()));
        let Recording { id, player, setup, outcome, .. } = self.timeline.recording();
        let doing = match self.jump {
            Some(line) => format!("  jump to {line}"),
            None => if self.is_playing { "  playing" } else { "" }.to_owned(),
        };
        let (at, last, outcome) = (self.at, self.timeline.last(), outcome_name(*outcome));
        let title = format!(
            "Session {id}: {} by {player}, {outcome}. Line {at} of {last}{doing}",
            setup.game
        );
        let mut body = self.body(columns, rows - 2);
        body.resize(rows - 2, String::new());

        let mut out = io::stdout().lock();
        let fitted = |text: &str| format!("{text:columns$.columns$}");
        queue!(out, cursor::MoveTo(0, 0), Print(fitted(&title).reverse()))?;
        for line in body {
            queue!(
                out,
                cursor::MoveToNextLine(1),
                Clear(ClearType::CurrentLine),
                Print(fitted(&line).trim_end())
            )?;
        }
        queue!(
            out,
            cursor::MoveToNextLine(1),
            Clear(ClearType::CurrentLine),
            Print(fitted(KEYS).trim_end().dim())
        )?;
        out.flush()
    }

    /// The drawing, with the end of the transcript beside it or below it.
    fn body(&self, columns: usize, rows: usize) -> Vec<String> {
        let drawing = self.timeline.frame(self.at).session.draw(Secrets::Shown);
        let drawing = wrapped(&drawing, 52.min(columns));
        let left = drawing.iter().map(String::len).max().unwrap_or(0) + 2;
        let first = self.at.saturating_sub(rows);
        let frames = self.timeline.frames_from(first).take(self.at - first + 1);
        let transcript: String = frames.map(|frame| frame.transcript(true)).collect();
        let tail = |columns, rows: usize| {
            let mut lines = wrapped(&transcript, columns);
            lines.split_off(lines.len().saturating_sub(rows))
        };
        if columns < left + NARROWEST_TRANSCRIPT {
            let below = tail(columns, rows.saturating_sub(drawing.len()));
            return [drawing, below].concat();
        }
        let beside = tail(columns - left, rows);
        let row = |lines: &[String], row: usize| lines.get(row).cloned().unwrap_or_default();
        (0..rows)
            .map(|index| format!("{:left$}{}", row(&drawing, index), row(&beside, index)))
            .collect()
    }
}

/// Breaks lines at spaces.
fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines() {
        let mut current = String::new();
        for word in line.split_inclusive(' ') {
            if !current.is_empty()
                && current.chars().count() + word.trim_end().chars().count() > columns
            {
                lines.push(std::mem::take(&mut current).trim_end().to_owned());
            }
            current += word;
        }
        lines.push(current);
    }
    lines
}
