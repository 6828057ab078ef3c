//! `wumpd replay --step`: a full-screen viewer.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::{Print, Stylize};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};

use crate::game::rules::Secrets;
use crate::replay::{Cursor, Frame, Timeline, outcome_name, pause};
use crate::session::Recording;

const KEYS: &str = "right/n next  left/b back  NUMBER+Enter jump  Home/End  space play  q quit";
/// So that a bot's moves can be followed too.
pub const SHORTEST_PAUSE: Duration = Duration::from_millis(300);
/// The transcript goes beside the drawing if it gets at least this many columns.
const NARROWEST_TRANSCRIPT: usize = 28;

struct Stepper {
    timeline: Timeline,
    at: Cursor,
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
    let timeline = Timeline::new(recording);
    let mut stepper = Stepper { at: timeline.start(), timeline, is_playing: false, jump: None };
    terminal::enable_raw_mode()?;
    let _restore = FullScreen;
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide)?;
    loop {
        let next = stepper.timeline.next(stepper.at);
        stepper.is_playing &= next.is_some();
        stepper.draw()?;
        if stepper.is_playing
            && let Some(next) = next
        {
            let [now_ms, next_ms] =
                [stepper.at, next].map(|at| stepper.timeline.frame(at.line).elapsed_ms);
            if !event::poll(pause(now_ms, next_ms, speed).max(SHORTEST_PAUSE.div_f64(speed)))? {
                stepper.at = next;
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
            (Enter, Some(line)) => self.at = Cursor::whole(line.min(self.timeline.last())),
            (Right | Down | Enter | Char('n' | 'l' | 'j'), _) => {
                self.at = self.timeline.next(self.at).unwrap_or(self.at)
            }
            (Left | Up | Backspace | Char('b' | 'h' | 'k'), _) => {
                self.at = self.timeline.previous(self.at).unwrap_or(self.at);
            }
            (Home | Char('g'), _) => self.at = self.timeline.start(),
            (End | Char('G'), _) => self.at = Cursor::whole(self.timeline.last()),
            (Char(' ' | 'p'), _) => self.is_playing = !was_playing,
            _ => {}
        }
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
        let frame = self.timeline.frame_at(self.at);
        let title = format!(
            "Session {id}: {} by {player}, {}. Line {}{doing}",
            setup.game,
            outcome_name(*outcome),
            frame.position()
        );
        let list = list(&frame, columns, rows - 2);
        let mut body = self.body(&frame, columns, rows - 2 - list.len());
        body.resize(rows - 2 - list.len(), String::new());
        body.extend(list);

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
    fn body(&self, frame: &Frame, columns: usize, rows: usize) -> Vec<String> {
        let drawing = frame.drawing(Secrets::Shown);
        let drawing = wrapped(&drawing, 52.min(columns));
        let left = drawing.iter().map(String::len).max().unwrap_or(0) + 2;
        let first = frame.number.saturating_sub(rows);
        let earlier = self.timeline.frames_from(first).take(frame.number - first);
        let earlier: String = earlier.map(|frame| frame.transcript(true)).collect();
        let current = frame.transcript(true);
        let transcript = earlier + &current;
        let tail = |columns, rows: usize| {
            let lines = wrapped(&transcript, columns);
            // An explanation or a solution is read from its start, so it is the end that is cut.
            let is_lesson = frame.verdict().is_some() || frame.response.answered().is_some();
            let own = if is_lesson { wrapped(&current, columns).len() } else { 0 };
            let start = lines.len().saturating_sub(rows.max(own));
            lines.into_iter().skip(start).take(rows).collect::<Vec<_>>()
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

/// The undo list, in no more than a fifth of the rows.
fn list(frame: &Frame, columns: usize, rows: usize) -> Vec<String> {
    let most_rows = rows / 5;
    let Some(list) = frame.session.history_with(Secrets::Shown) else { return Vec::new() };
    // A shortened list needs one more row, to say how many nodes it leaves out.
    let fits_whole = list.length as usize <= most_rows || list.to_string().len() <= columns;
    let list = if fits_whole { list } else { list.shortened(most_rows.saturating_sub(1)) };
    list.fitted(columns).lines().take(most_rows).map(String::from).collect()
}

/// Breaks lines at spaces, and inside a word that is wider than a line.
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
            for character in word.chars() {
                if character != ' ' && current.chars().count() >= columns {
                    lines.push(std::mem::take(&mut current));
                }
                current.push(character);
            }
        }
        lines.push(current);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replay::tests::play;

    #[test]
    fn no_part_of_a_long_word_is_lost() {
        assert_eq!(wrapped("go (Left=1,Back=2) on", 8), ["go", "(Left=1,", "Back=2)", "on"]);
    }

    #[test]
    fn an_explanation_that_does_not_fit_is_shown_from_its_start() {
        let timeline = Timeline::new(play("wumpus seed=1 dice=c", &["s 2 12 13"]).0);
        let stepper = Stepper { at: Cursor::whole(1), timeline, is_playing: false, jump: None };
        let body = stepper.body(&stepper.timeline.frame(1), 80, 12).join("\n");
        assert!(body.contains("[forced guess."), "{body}");
    }
}
