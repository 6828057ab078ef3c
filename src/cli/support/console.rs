//! Results go to stdout, and remarks and questions to stderr.

use std::fmt::Display;
use std::io::{self, BufRead, Read, Write};

use anyhow::Result;

use crate::text::printable;

/// Unlike `print!`, this does not panic when stdout is closed.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes.as_ref())?;
    Ok(stdout.flush()?)
}

/// A remark on stderr. If that is closed, there is nobody to tell.
pub fn note(remark: impl Display) {
    for line in remark.to_string().lines() {
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }
}

/// Asks a question. Anything but yes is no, and so is the end of the input.
pub fn is_confirmed(question: &str) -> io::Result<bool> {
    io::stderr().write_all(question.as_bytes())?;
    let mut answer = String::new();
    io::stdin().lock().take(100).read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
