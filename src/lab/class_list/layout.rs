//! Finds a class list's separator and header.

use super::columns::Columns;
use super::{Hints, headerless};
use crate::lab::sheet::{self, NO_SEPARATOR, Row};

/// Tried in this order where two fit equally well.
pub const SEPARATORS: [u8; 5] = *b"\t;,|:";
/// A header lies no further down than this many filled rows.
pub const ROWS_SEARCHED: usize = 40;

pub struct Layout {
    pub separator: u8,
    pub header: Option<Row>,
    /// The first line that can hold a student.
    pub first_row: usize,
    pub(super) columns: Columns,
}

/// The separator that Excel's `sep=;` line names.
fn declared_separator(text: &str) -> Option<u8> {
    let line = text.trim_start().trim_start_matches('"');
    let rest = line.get(..4).filter(|start| start.eq_ignore_ascii_case("sep=")).and(line.get(4..));
    rest?.bytes().next().filter(|byte| byte.is_ascii() && !b"\r\n\"".contains(byte))
}

pub fn filled_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    sheet::rows(text, separator).filter(|row| row.width() > 0 && !is_separator_line(row))
}

fn is_separator_line(row: &Row) -> bool {
    row.width() == 1 && row.text(0).len() <= 5 && row.text(0).to_lowercase().starts_with("sep=")
}

/// Whether a cell looks like a whole row: a name, a separator, and an id or an address.
fn is_unsplit(cell: &str) -> bool {
    cell.contains([',', ';', '|']) && cell.contains(|it: char| it.is_ascii_digit() || it == '@')
}

impl Layout {
    pub(super) fn find(text: &str, hints: &Hints) -> Result<Self, String> {
        let separators = declared_separator(text).map_or(SEPARATORS.to_vec(), |only| vec![only]);
        let candidates = separators.iter().flat_map(|&separator| {
            filled_rows(text, separator).take(ROWS_SEARCHED).map(move |row| (separator, row))
        });
        let best = candidates.filter(|(_, row)| Columns::likeness(row, hints) > 0).min_by_key(
            |(_, row)| {
                let rank = (Columns::likeness(row, hints), row.cells.len());
                (std::cmp::Reverse(rank), row.number)
            },
        );
        let Some((separator, header)) = best else {
            return headerless::layout(text, &separators, hints);
        };
        // Under a lone `Name`, the comma in `Quill, Ada` separates nothing.
        let separator = if header.cells.len() == 1 { NO_SEPARATOR } else { separator };
        Self::under(header, separator, hints)
    }

    pub(super) fn under(header: Row, separator: u8, hints: &Hints) -> Result<Self, String> {
        let columns = Columns::from_header(&header, hints)?;
        Ok(Self { separator, first_row: header.number + 1, header: Some(header), columns })
    }

    /// Whether the row is the header or the `sep=` line, which are used rather than skipped.
    pub(super) fn is_own_row(&self, row: &Row) -> bool {
        is_separator_line(row) || self.header.as_ref().is_some_and(|it| it.number == row.number)
    }

    pub fn is_identity(&self, column: usize) -> bool {
        self.columns.is_identity(column)
    }

    /// A quote that is never closed swallows the students after it.
    pub(super) fn check_quotes(&self, text: &str, row: &Row) -> Result<(), String> {
        let runs_away = |(column, cell): (usize, &sheet::Cell)| {
            let raw = text[cell.span.clone()].trim_end();
            let is_open = raw.starts_with('"') && !raw[1..].ends_with('"');
            let spans_lines = raw.contains(['\r', '\n']);
            let holds_rows = spans_lines && raw.contains(char::from(self.separator));
            let is_cut_off = raw.matches('"').count() % 2 == 1;
            (is_open && (spans_lines || is_cut_off)) || (holds_rows && self.is_identity(column))
        };
        match row.cells.iter().enumerate().position(runs_away) {
            None => Ok(()),
            Some(column) => Err(format!(
                "row {}, column {}: a quote (\") opens and does not close; remove it or close it",
                row.number,
                column + 1
            )),
        }
    }

    /// Surplus cells mean that the values may have slipped into the wrong columns.
    pub(super) fn check_width(&self, row: &Row) -> Result<(), String> {
        match &self.header {
            Some(header) if row.width() > header.cells.len() => Err(format!(
                "row {} has {} cells, and the header {}; put quotes round a name that holds the \
                 separator, or give every column a title",
                row.number,
                row.width(),
                header.cells.len()
            )),
            Some(header) if header.width() > 1 && row.width() == 1 && is_unsplit(row.text(0)) => {
                Err(format!(
                    "row {} has another separator than the header; use one throughout",
                    row.number
                ))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn describe(&self) -> String {
        let separator = match self.separator {
            NO_SEPARATOR => "one column".to_owned(),
            b'\t' => "separated by tabs".to_owned(),
            other => format!("separated by '{}'", char::from(other).escape_debug()),
        };
        format!("{separator}; {}", self.columns.describe())
    }
}
