//! Turns the bytes of telnet, netcat and their kin into lines of clean text.
//!
//! Two small state machines run in a row, a byte at a time, so it makes no difference where reads
//! split: [`telnet`] takes out telnet commands, and [`editor`] assembles what is left into lines.

mod editor;
mod telnet;
#[cfg(test)]
mod tests;

use std::io;

use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;

use crate::model::{Refusal, RefusalCode};
use editor::Editor;
pub use editor::MAX_LINE_BYTES;
use telnet::{Telnet, Token};

/// What a client sent. Faults are items too, because an error would end the stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// Holds no control character.
    Line(String),
    /// A line that cannot be read. The next one can.
    Unreadable(Refusal),
    /// A telnet request, and the bytes that answer it.
    Negotiation([u8; 3]),
    /// Ctrl-C in telnet, which drops all output until these bytes come.
    Interrupt([u8; 3]),
    /// Telnet's request for a sign of life.
    AreYouThere,
    /// Many bytes that came to nothing. They count against the sender's rate like a line.
    Noise,
    /// The client has no more to say. Nothing follows.
    End,
    /// The client is not one of ours, and this tells it so. Nothing follows.
    Foreign(&'static str),
}

const NOT_HTTP: &str = "This port is for playing with telnet or netcat, not with a web browser.";
const NOT_TLS: &str = "This port speaks plain text, not TLS.";
const NOT_UTF16: &str = "This input is UTF-16, as PowerShell's > saves it. Save it as UTF-8.";
const ENDLESS_SUBNEGOTIATION: &str = "A telnet subnegotiation ran past 4096 bytes. Closing.";

#[derive(Default)]
pub struct LineDecoder {
    telnet: Telnet,
    editor: Editor,
    opening: Opening,
    /// The input has ended, but `Input::End` has yet to follow its unfinished last line.
    owes_end: bool,
    is_over: bool,
    bytes_since_input: usize,
}

/// How much of a connection has been checked for signs of another protocol.
#[derive(Clone, Copy, Default, PartialEq)]
enum Opening {
    #[default]
    Unread,
    /// The first bytes so far. Four tell TLS and UTF-16 from telnet.
    Begun {
        bytes: [u8; 4],
        count: usize,
    },
    FirstLine,
    Checked,
}

impl Opening {
    /// Returns why the client is not one of ours, once its first bytes show that.
    fn push(&mut self, byte: u8) -> Option<&'static str> {
        let (mut bytes, count) = match *self {
            Self::Unread => ([0; 4], 0),
            Self::Begun { bytes, count } => (bytes, count),
            Self::FirstLine | Self::Checked => return None,
        };
        bytes[count] = byte;
        *self = if count == 3 { Self::FirstLine } else { Self::Begun { bytes, count: count + 1 } };
        match bytes[..=count] {
            [0x16, 0x03] => Some(NOT_TLS),
            // To telnet, the first of these byte-order marks is a command that swallows a letter.
            [0xff, 0xfe, _, 0] | [0xfe, 0xff] => Some(NOT_UTF16),
            _ => None,
        }
    }
}

impl LineDecoder {
    /// For input that no browser or TLS client can have sent, such as a file.
    pub fn trusting() -> Self {
        Self { opening: Opening::Checked, ..Self::default() }
    }

    fn push(&mut self, byte: u8) -> Option<Input> {
        if let Some(why) = self.opening.push(byte) {
            return Some(Input::Foreign(why));
        }
        match self.telnet.push(byte)? {
            Token::Data(byte) => self.edit(byte),
            // Latin-1 text, most likely. The byte makes its line unreadable, as it should be.
            Token::StrayIac(byte) => self.edit(telnet::IAC).or(self.edit(byte)),
            Token::EraseCharacter => self.edit(editor::BACKSPACE),
            Token::EraseLine => self.edit(editor::CTRL_C),
            Token::AreYouThere => Some(Input::AreYouThere),
            Token::EndOfFile => Some(self.end()),
            Token::Answer(bytes) => Some(Input::Negotiation(bytes)),
            Token::TimingMark(bytes) => Some(Input::Interrupt(bytes)),
            Token::EndlessSubnegotiation => Some(Input::Foreign(ENDLESS_SUBNEGOTIATION)),
        }
    }

    fn edit(&mut self, byte: u8) -> Option<Input> {
        let edited = self.editor.push(byte)?;
        Some(self.interpret(edited))
    }

    fn interpret(&mut self, edited: editor::Edited) -> Input {
        let is_first = std::mem::replace(&mut self.opening, Opening::Checked) != Opening::Checked;
        match edited {
            editor::Edited::End => Input::End,
            editor::Edited::Line(bytes) if is_first && is_http(&bytes, true) => {
                Input::Foreign(NOT_HTTP)
            }
            editor::Edited::Overflow(bytes) if is_first && is_http(&bytes, false) => {
                Input::Foreign(NOT_HTTP)
            }
            editor::Edited::Line(bytes) => read_line(bytes),
            editor::Edited::Overflow(_) => {
                Input::Unreadable(RefusalCode::LineTooLong.because(format!(
                    "That line is longer than {MAX_LINE_BYTES} bytes, so it was skipped. \
                     Type one short command a line."
                )))
            }
        }
    }

    fn end(&mut self) -> Input {
        let last_line = self.editor.take_unfinished();
        self.owes_end = last_line.is_some();
        last_line.map_or(Input::End, |line| self.interpret(line))
    }

    fn hand_out(&mut self, input: Input) -> Option<Input> {
        self.bytes_since_input = 0;
        self.is_over = matches!(input, Input::End | Input::Foreign(_));
        Some(input)
    }
}

impl Decoder for LineDecoder {
    type Item = Input;
    type Error = io::Error;

    fn decode(&mut self, bytes: &mut BytesMut) -> io::Result<Option<Input>> {
        if self.is_over {
            bytes.clear();
            return Ok(None);
        }
        if self.owes_end {
            return Ok(self.hand_out(Input::End));
        }
        while bytes.has_remaining() {
            if let Some(input) = self.push(bytes.get_u8()) {
                return Ok(self.hand_out(input));
            }
            self.bytes_since_input += 1;
            if self.bytes_since_input > 2 * MAX_LINE_BYTES {
                return Ok(self.hand_out(Input::Noise));
            }
        }
        Ok(None)
    }

    fn decode_eof(&mut self, bytes: &mut BytesMut) -> io::Result<Option<Input>> {
        match self.decode(bytes)? {
            None if !self.is_over => {
                let input = self.end();
                Ok(self.hand_out(input))
            }
            input => Ok(input),
        }
    }
}

fn read_line(bytes: Vec<u8>) -> Input {
    match String::from_utf8(bytes) {
        // The editor has already dropped ASCII's control characters.
        Ok(line) if line.is_ascii() => Input::Line(line),
        Ok(line) => Input::Line(crate::text::printable(line.trim_start_matches('\u{feff}'))),
        Err(_) => Input::Unreadable(RefusalCode::NotUtf8.because(
            "That line is not UTF-8 text, so it was skipped. Type it with plain letters and \
             digits, or set your terminal to UTF-8.",
        )),
    }
}

/// A page can pad its address until the version falls past the line limit, so a line that is not
/// `whole` needs only to start like a request.
fn is_http(line: &[u8], whole: bool) -> bool {
    let mut parts = line.split(|byte| *byte == b' ');
    let is_method = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_uppercase);
    match (parts.next(), parts.next(), parts.next()) {
        (Some(method), Some(_), Some(version)) if whole => {
            is_method(method) && version.starts_with(b"HTTP/")
        }
        (Some(method), Some(target), _) if !whole => is_method(method) && target.starts_with(b"/"),
        _ => false,
    }
}
