//! Finds a class list's separator and header.

use std::cmp::Reverse;

use super::columns::{Columns, known_titles};
use super::contents::{Content, content, mostly};
use super::headerless;
use super::hints::Hints;
use crate::lab::sheet::{self, NO_SEPARATOR, Row};
use crate::lab::vocabulary::WHOLE_NAME;

/// Tried in this order where two fit equally well.
const SEPARATORS: [u8; 5] = *b"\t;,|:";
/// A header is looked for in this many filled rows.
const ROWS_SEARCHED: usize = 40;
/// What a column holds is judged from this many.
const ROWS_SAMPLED: usize = 500;

/// The shape of one file. The import reads students by it, and `grades --into` writes by it.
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

fn filled_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    sheet::rows(text, separator).filter(|row| row.width() > 0 && !is_separator_line(row))
}

fn is_separator_line(row: &Row) -> bool {
    row.width() == 1 && row.text(0).len() <= 5 && row.text(0).to_lowercase().starts_with("sep=")
}

/// Whether a cell looks like a whole row: a name, a separator, and an id or an address.
fn is_unsplit(cell: &str) -> bool {
    cell.contains([',', ';', '|']) && cell.contains(|it: char| it.is_ascii_digit() || it == '@')
}

fn top_rows(text: &str, separator: u8) -> Vec<Row> {
    filled_rows(text, separator).take(ROWS_SEARCHED).collect()
}

/// Whether a row that holds a known title is a student all the same, as one whose role is `Student`.
/// A header's cells are unlike those below them.
fn is_like_a_student(row: &Row, rows: &[Row]) -> bool {
    let is_email = |text| content(text) == Some(Content::Email);
    let is_like_its_column = |column: usize| match row.text(column) {
        text if is_email(text) => {
            mostly(rows, |it| content(it.text(column)) == Some(Content::Email))
        }
        text => WHOLE_NAME.has(text) && mostly(rows, |it| it.text(column) == text),
    };
    rows.len() > 1 && (0..row.width()).any(is_like_its_column)
}

impl Layout {
    pub(super) fn find(text: &str, hints: &Hints) -> Result<Self, String> {
        let separators = declared_separator(text).map_or(SEPARATORS.to_vec(), |only| vec![only]);
        let mut candidates = Vec::new();
        for &separator in &separators {
            match hints.header_row {
                Some(0) => {}
                Some(number) => {
                    let row = filled_rows(text, separator).find(|row| row.number == number);
                    candidates.extend(row.map(|row| (separator, row)));
                }
                None => {
                    let rows = top_rows(text, separator);
                    let headers = rows.iter().filter(|row| {
                        known_titles(row, hints) > 0 && !is_like_a_student(row, &rows)
                    });
                    candidates.extend(headers.map(|row| (separator, row.clone())));
                }
            }
        }
        let rank = |row: &Row| (Reverse((known_titles(row, hints), row.cells.len())), row.number);
        match (candidates.into_iter().min_by_key(|(_, row)| rank(row)), hints.header_row) {
            // Under a lone `Name`, the comma in `Quill, Ada` separates nothing.
            (Some((_, header)), _) if header.cells.len() == 1 => {
                Self::under(header, text, NO_SEPARATOR, hints)
            }
            (Some((separator, header)), _) => Self::under(header, text, separator, hints),
            (None, None | Some(0)) => Self::by_contents(text, &separators, hints),
            (None, Some(number)) => Err(format!("--header-row {number}: that row holds nothing")),
        }
    }

    fn under(header: Row, text: &str, separator: u8, hints: &Hints) -> Result<Self, String> {
        let body = filled_rows(text, separator).filter(|row| row.number > header.number);
        let body: Vec<_> = body.take(ROWS_SAMPLED).collect();
        let columns = Columns::from_header(&header, &body, hints)?;
        Ok(Self { separator, first_row: header.number + 1, header: Some(header), columns })
    }

    fn by_contents(text: &str, separators: &[u8], hints: &Hints) -> Result<Self, String> {
        let splits = |separator: &u8| headerless::is_split(text, &top_rows(text, *separator));
        let separator = separators.iter().copied().find(splits).unwrap_or(NO_SEPARATOR);
        let mut rows: Vec<_> = filled_rows(text, separator).take(ROWS_SAMPLED).collect();
        let may_have_header = hints.header_row.is_none();
        if may_have_header {
            let top = &rows[..rows.len().min(ROWS_SEARCHED)];
            let headings = top.iter().take_while(|row| headerless::is_heading(row, top)).count();
            rows.drain(..headings);
        }
        let first = rows.first().ok_or("it lists no students")?;
        if may_have_header {
            let names_a_title = hints.titles().next().is_some();
            match if names_a_title { Some(true) } else { headerless::starts_with_titles(&rows) } {
                Some(false) => {}
                Some(true) if hints.columns().next().is_some() => {
                    return Self::under(first.clone(), text, separator, hints);
                }
                Some(true) | None => return Err(headerless::unrecognised(first)),
            }
        }
        let columns = headerless::columns(&rows, first, hints)?;
        Ok(Self { separator, header: None, first_row: first.number, columns })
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
