//! Splits separated text into cells that remember where they stood, so that one can be replaced
//! and every other byte left alone.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::text::printable;

/// Ten times the widest gradebook.
const MAX_COLUMNS: usize = 5_000;
const MAX_ROW_BYTES: usize = 250_000;
/// Twice a gradebook of 2,000 students with 500 columns.
const MAX_CELLS: usize = 2_000_000;

#[derive(Clone, Debug)]
pub struct Cell {
    /// Unquoted, trimmed, and with single spaces.
    pub text: String,
    /// Its bytes in the file, quotes included.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// The line on which it starts, counted from 1.
    pub number: usize,
    pub cells: Vec<Cell>,
}

impl Row {
    /// Empty where the row is short.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str()).filter(|text| !text.is_empty())
    }

    /// The text of the one cell that is filled, if no other is.
    pub fn lone_cell(&self) -> Option<&str> {
        self.filled().next().filter(|_| self.filled().nth(1).is_none())
    }

    /// The number of cells up to the last that is filled.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The separator of a file that has one column. Text never holds this byte.
pub const NO_SEPARATOR: u8 = 0;

/// The rows in which a cell is filled. Call [`check_size`] first, which bounds their memory.
pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut unquoted = vec![0; text.len() + 1];
    let (mut position, mut counted_to, mut line) = (0, 0, 1);
    std::iter::from_fn(move || {
        let mut cells = Vec::new();
        loop {
            let (mut start, mut length) = (position, 0);
            let (is_last, terminator_bytes) = loop {
                let input = &text.as_bytes()[position..];
                let (result, read, written) = reader.read_field(input, &mut unquoted[length..]);
                position += read;
                length += written;
                match result {
                    ReadFieldResult::InputEmpty => {}
                    ReadFieldResult::Field { record_end } => {
                        break (record_end, usize::from(read > 0));
                    }
                    ReadFieldResult::End | ReadFieldResult::OutputFull => return None,
                }
            };
            let end = position - terminator_bytes;
            if cells.is_empty() {
                // The reader passes over blank lines as part of a row's first cell.
                start = end - text[start..end].trim_start_matches(['\r', '\n']).len();
                line += line_ends(&text[counted_to..start]);
                counted_to = start;
            }
            cells.push(Cell {
                text: tidy(&String::from_utf8_lossy(&unquoted[..length])),
                span: start..end,
            });
            if is_last {
                return Some(Row { number: line, cells });
            }
        }
    })
    .filter(|row| row.width() > 0)
}

/// Refuses a sheet that is past a limit, without keeping any of it.
pub fn check_size(text: &str, separator: u8) -> Result<(), String> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut scratch = [0; 1024];
    let (mut position, mut cells) = (0, 0);
    let (mut row_start, mut row_bytes, mut columns) = (0, 0, 0);
    let fault = loop {
        let (result, read, written) = reader.read_field(&text.as_bytes()[position..], &mut scratch);
        position += read;
        row_bytes += written;
        columns += usize::from(matches!(result, ReadFieldResult::Field { .. }));
        if columns > MAX_COLUMNS {
            break format!("has more than {MAX_COLUMNS} columns; delete those that are not needed");
        } else if row_bytes > MAX_ROW_BYTES {
            break format!(
                "is longer than {MAX_ROW_BYTES} bytes: it has too many columns, or a quote that \
                 never closes"
            );
        } else if cells > MAX_CELLS {
            break format!("is past the limit of {MAX_CELLS} cells; export fewer columns");
        } else if result == ReadFieldResult::End {
            return Ok(());
        } else if result == (ReadFieldResult::Field { record_end: true }) {
            // A spreadsheet may save a million empty rows, and those are not kept.
            cells += if row_bytes > 0 { columns } else { 0 };
            (row_start, row_bytes, columns) = (position, 0, 0);
        }
    };
    let row = text[row_start..].trim_start_matches(['\r', '\n']);
    Err(format!("row {} {fault}", 1 + line_ends(&text[..text.len() - row.len()])))
}

fn line_ends(text: &str) -> usize {
    text.matches(['\r', '\n']).count() - text.matches("\r\n").count()
}

/// Without control characters or the invisible ones that come with pasted text, and with each
/// accented letter in one form.
pub fn tidy(text: &str) -> String {
    // Most cells of a gradebook are empty or a number.
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return text.to_owned();
    }
    let visible = printable(text).replace(['\u{feff}', '\u{200b}', '\u{2060}', '\u{ad}'], "");
    visible.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// Keeps a spreadsheet from running text as a formula.
pub fn defused(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{text}")
}

/// Undoes the tricks that keep a spreadsheet from changing a value: `'00417` and `="00417"`.
pub fn unguarded(text: &str) -> &str {
    let is_guarded =
        |rest: &&str| rest.starts_with(|it: char| "=+-@".contains(it) || it.is_ascii_digit());
    let formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    formula.or(text.strip_prefix('\'').filter(is_guarded)).unwrap_or(text)
}

/// Writes rows of our own as CSV.
pub fn to_csv<R: IntoIterator<Item = impl AsRef<str>>>(
    rows: impl IntoIterator<Item = R>,
) -> String {
    let line = |row: R| {
        let cells: Vec<_> =
            row.into_iter().map(|it| written(&defused(it.as_ref()), b',', false)).collect();
        cells.join(",") + "\n"
    };
    rows.into_iter().map(line).collect()
}

/// One cell as it stands in a file. A semicolon is always quoted, because a spreadsheet in a
/// country that separates with it would otherwise start a new cell there, formula and all.
pub fn written(text: &str, separator: u8, always_quote: bool) -> String {
    let needs_quotes = text.contains(['"', ';', '\r', '\n', char::from(separator)]);
    match always_quote || needs_quotes {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_know_their_bytes_and_rows_their_lines() {
        let text = "a,\"b,\r\n\"\"c\"\r\n\r\n,é,\nlast,";
        let found: Vec<_> = rows(text, b',')
            .map(|row| (row.number, row.cells.iter().map(|it| &text[it.span.clone()]).collect()))
            .collect();
        assert_eq!(
            found,
            [(1, vec!["a", "\"b,\r\n\"\"c\""]), (4, vec!["", "é", ""]), (5, vec!["last", ""])]
        );
    }

    #[test]
    fn nothing_that_we_write_is_a_formula() {
        let csv = to_csv([["=1+1", "@x", "-a,b", "a;=b", "00417"]]);
        assert_eq!(csv, "'=1+1,'@x,\"'-a,b\",\"a;=b\",00417\n");
        assert_eq!(["'=1+1", "=\"007\"", "'t Hooft"].map(unguarded), ["=1+1", "007", "'t Hooft"]);
    }
}
