//! What one run of a program left behind.

use std::process::ExitStatus;

use super::process::{MOST_MEMORY_MB, MOST_PROCESSES, MOST_WRITTEN_MB};
use super::typist::Typing;
use crate::text::printable;

/// What Python, Java, Rust, a sanitizer, Node.js, C# and Go print of an error that nothing caught.
const UNCAUGHT: [&str; 7] = [
    "Traceback (",
    "Exception in thread",
    "panicked at",
    "Sanitizer",
    "Node.js v",
    "Unhandled exception",
    "goroutine ",
];

const FILE_TOO_LARGE: &str = "it wrote too large a file";

/// Both streams are plain text, with nothing in them that a terminal would obey.
#[derive(Clone)]
pub struct Transcript {
    pub stdout: String,
    pub stderr: String,
    pub termination: Termination,
    pub typing: Typing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// With any status: right programs return all sorts.
    Exited,
    /// The system ended it, for this reason.
    Crashed(&'static str),
    /// An exception that nothing caught.
    Threw,
    /// It asked for more input than there was, and did not end quietly when there was none.
    RanOutOfInput,
    /// We ended it, because it had fallen silent.
    Hung,
    /// We ended it, because it printed too much.
    NeverStopped,
    TookTooMuchMemory,
    WroteTooMuch,
    StartedTooMany,
}

impl Termination {
    pub(super) fn of(status: ExitStatus, stderr: &str) -> Self {
        let says = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
        let is_out_of_memory = says(&["bad_alloc", "MemoryError", "memory allocation of"]);
        match crash(status) {
            _ if is_out_of_memory && !status.success() => Self::TookTooMuchMemory,
            Some(FILE_TOO_LARGE) => Self::WroteTooMuch,
            Some(reason) => Self::Crashed(reason),
            None if status.success() => Self::Exited,
            None if says(&["EOFError", "NoSuchElementException"]) => Self::RanOutOfInput,
            None if says(&UNCAUGHT) => Self::Threw,
            None => Self::Exited,
        }
    }

    /// What happened, in a sentence.
    pub fn describe(self) -> String {
        match self {
            Self::Exited => "The program ended.".into(),
            Self::Crashed(reason) => format!("The program crashed: {reason}."),
            Self::Threw => "The program crashed with an error.".into(),
            Self::RanOutOfInput => "The program wanted more input than the game needs.".into(),
            Self::Hung => "The program hung: it stopped printing but did not end.".into(),
            Self::NeverStopped => "The program printed without end, and was stopped.".into(),
            Self::TookTooMuchMemory => format!(
                "The program took memory without end, and was stopped at {MOST_MEMORY_MB} \
                 MB or less."
            ),
            Self::WroteTooMuch => {
                format!("The program wrote a huge file, and was stopped at {MOST_WRITTEN_MB} MB.")
            }
            Self::StartedTooMany => {
                format!("The program started over {MOST_PROCESSES} processes, and was stopped.")
            }
        }
    }

    /// Whether it passed a limit. Nothing then shows why, so no cause is suggested.
    pub fn was_stopped(self) -> bool {
        !matches!(self, Self::Exited | Self::Crashed(_) | Self::Threw | Self::RanOutOfInput)
    }

    /// Whether it went wrong in a way that no missing input explains.
    pub fn is_breakdown(self) -> bool {
        !matches!(self, Self::Exited | Self::RanOutOfInput)
    }
}

#[cfg(unix)]
fn crash(status: ExitStatus) -> Option<&'static str> {
    use std::os::unix::process::ExitStatusExt;
    // A shell script reports its program's signal as 128 plus the number.
    let from_shell = status.code().filter(|code| [134, 136, 139].contains(code));
    Some(match status.signal().or(from_shell.map(|code| code - 128))? {
        6 => "it aborted, as after a double free or an uncaught exception",
        8 => "a division by zero",
        11 => "a segmentation fault, as from a null pointer or an index out of range",
        25 => FILE_TOO_LARGE,
        _ => "a signal ended it",
    })
}

#[cfg(not(unix))]
fn crash(status: ExitStatus) -> Option<&'static str> {
    // Windows reports a crash as a status of the form 0xC0000005.
    let is_crash = status.code()?.cast_unsigned() >> 28 == 0xC;
    is_crash.then_some("the system ended it, as for a null pointer or an index out of range")
}

impl Transcript {
    /// Whether the program was still waiting for input when there was no more.
    pub fn wanted_more(&self) -> bool {
        self.typing.left_waiting_at.is_some()
    }

    /// The end of `printed`, which is the end of stdout, and then how the program ended.
    pub fn last_words(&self, printed: &str) -> String {
        let mut parts = vec![last_lines(printed, 6)];
        if matches!(self.termination, Termination::NeverStopped | Termination::RanOutOfInput) {
            // Where a flood was cut off differs from run to run, and its start says more.
            let lines = printed.lines().filter(|line| !line.trim().is_empty());
            parts = lines.take(6).map(str::to_owned).collect();
        } else if self.termination.is_breakdown()
            && self.stdout.is_empty()
            && self.stderr.is_empty()
        {
            parts.push("(Output may have been lost: through a pipe, it waits in a buffer.)".into());
        }
        // Java names an error in its first line, and Python in its last.
        let mut errors = self.stderr.lines().filter(|line| !line.trim().is_empty());
        parts.extend(errors.by_ref().take(2).map(str::to_owned));
        parts.push(last_lines(&errors.collect::<Vec<_>>().join("\n"), 3));
        parts.push(format!("({})", self.termination.describe()));
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }
}

/// The last lines that are not blank.
pub fn last_lines(text: &str, most: usize) -> String {
    let lines = text.lines().rev().filter(|line| !line.trim().is_empty());
    let mut lines: Vec<_> = lines.take(most).collect();
    lines.reverse();
    lines.join("\n")
}

/// Output without its colours, cursor movements and other control codes.
pub fn plain_text(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let mut pieces = text.split("\x1b[");
    let mut uncoloured = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // Such a code ends with its first letter.
        let code_and_rest = piece.split_once(|it: char| it.is_ascii_alphabetic());
        uncoloured += code_and_rest.map_or("", |(_, rest)| rest);
    }
    let is_plain = |byte: u8| byte == b'\n' || (b' '..=b'~').contains(&byte);
    if uncoloured.bytes().all(is_plain) {
        return uncoloured;
    }
    uncoloured.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_left_for_a_terminal_to_obey() {
        let output = b"\x1b[2J\x1b[1;31mroom\x1b[0m\t4\x07\x1b]0;title\x08\xff\r\nnext";
        assert_eq!(plain_text(output), "room 4]0;title\u{fffd} \nnext");
    }
}
