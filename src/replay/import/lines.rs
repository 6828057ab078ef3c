//! Splits a file of any size into lines, in bounded memory.

use std::io::{self, BufRead};

/// A line of ours holds 1,024 typed bytes, at worst six times over once escaped. Of a longer one,
/// only so much is kept.
const MAX_KEPT_BYTES: usize = 64 * 1024;
/// What has a longer line than this is no log, and may never end.
const MAX_LINE_BYTES: usize = 64 << 20;

/// Reads to the next LF, CR LF or lone CR. Returns `false` at the end of the file.
pub fn read_line(text: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let mut length = 0;
    while length < MAX_LINE_BYTES {
        let bytes = text.fill_buf()?;
        if bytes.is_empty() {
            return Ok(length > 0);
        }
        let end = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let taken = end.unwrap_or(bytes.len());
        line.extend_from_slice(&bytes[..taken.min(MAX_KEPT_BYTES - line.len())]);
        length += taken;
        if let Some(end) = end {
            let is_cr = bytes[end] == b'\r';
            text.consume(end + 1);
            if is_cr && text.fill_buf()?.starts_with(b"\n") {
                text.consume(1);
            }
            return Ok(true);
        }
        text.consume(taken);
    }
    Err(io::Error::other("a line is too long for a log or an export, at over 64 MiB"))
}
