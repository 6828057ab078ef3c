//! Assembles bytes into lines, obeying the editing keys and dropping escape sequences.

/// Room for all 100 squares of `navigate` on one line, twice over.
pub const MAX_LINE_BYTES: usize = 1024;

pub const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;
const BELL: u8 = 0x07;
pub const BACKSPACE: u8 = 0x08;
const ESCAPE: u8 = 0x1b;
const DELETE: u8 = 0x7f;

pub enum Edited {
    Line(Vec<u8>),
    /// The start of a line that is too long. The rest will be skipped.
    Overflow(Vec<u8>),
    End,
}

#[derive(Default)]
pub struct Editor {
    line: Vec<u8>,
    escape: Escape,
    after_carriage_return: bool,
    is_skipping: bool,
}

/// Where we are in an escape sequence (ECMA-48).
#[derive(Clone, Copy, Default)]
enum Escape {
    #[default]
    Outside,
    Begun,
    /// Runs to its first byte from `@` to `~`, like the arrow keys' `ESC [ A` and `ESC O A`.
    Control,
    /// Runs to a bell or to `ESC \`, like a window title.
    Text,
}

impl Editor {
    pub fn push(&mut self, byte: u8) -> Option<Edited> {
        if byte == 0 {
            return None;
        }
        let after_carriage_return =
            std::mem::replace(&mut self.after_carriage_return, byte == b'\r');
        if self.swallows_as_escape(byte) {
            return None;
        }
        match byte {
            b'\n' if after_carriage_return => {}
            b'\r' | b'\n' => {
                let was_skipping = std::mem::take(&mut self.is_skipping);
                return (!was_skipping).then(|| Edited::Line(std::mem::take(&mut self.line)));
            }
            CTRL_C => {
                self.line.clear();
                self.is_skipping = false;
            }
            _ if self.is_skipping => {}
            CTRL_D if self.line.is_empty() => return Some(Edited::End),
            BACKSPACE | DELETE => self.erase_character(),
            b'\t' | 0x0b | 0x0c => return self.append(b' '),
            _ if byte.is_ascii_control() => {}
            _ => return self.append(byte),
        }
        None
    }

    pub fn take_unfinished(&mut self) -> Option<Edited> {
        (!self.line.is_empty()).then(|| Edited::Line(std::mem::take(&mut self.line)))
    }

    fn append(&mut self, byte: u8) -> Option<Edited> {
        if self.line.len() == MAX_LINE_BYTES {
            self.is_skipping = true;
            return Some(Edited::Overflow(std::mem::take(&mut self.line)));
        }
        self.line.push(byte);
        None
    }

    /// A character in UTF-8 is a first byte and up to three of the form `10xxxxxx`.
    fn erase_character(&mut self) {
        let tail = self.line.iter().rev().take(3).take_while(|byte| *byte >> 6 == 0b10).count();
        let start = self.line.len().saturating_sub(tail + 1);
        let is_whole = str::from_utf8(&self.line[start..]).is_ok();
        self.line.truncate(if is_whole { start } else { self.line.len() - 1 });
    }

    /// A line end always breaks off a sequence, so a stray Esc costs one line at most.
    fn swallows_as_escape(&mut self, byte: u8) -> bool {
        self.escape = match (std::mem::take(&mut self.escape), byte) {
            (_, ESCAPE) => Escape::Begun,
            (Escape::Outside, _) | (_, b'\r' | b'\n' | CTRL_C) => return false,
            (Escape::Text, BELL) => Escape::Outside,
            (Escape::Text, _) => Escape::Text,
            (Escape::Begun, b'[' | b'O') => Escape::Control,
            (Escape::Begun, b']' | b'P' | b'X' | b'^' | b'_') => Escape::Text,
            (Escape::Begun, b' '..=b'/') => Escape::Begun,
            (Escape::Control, b' '..=b'?') => Escape::Control,
            (_, b'0'..=b'~') => Escape::Outside,
            _ => return false,
        };
        true
    }
}
