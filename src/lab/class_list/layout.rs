//! Finds a class list's separator and header, or else its shape from what it holds.

use std::cmp::Reverse;

use super::Hints;
use super::columns::{
    Columns, Content, choices, columns_holding, content, known_titles, mostly, numbered,
};
use crate::lab::sheet::{self, Cell, NO_SEPARATOR, Row};
use crate::lab::vocabulary::{HEADING, WHOLE_NAME};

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
    pub columns: Columns,
}

/// The separator that Excel's `sep=;` line names.
fn declared_separator(text: &str) -> Option<u8> {
    let line = text.trim_start().trim_start_matches('"');
    let rest = line.get(..4).filter(|start| start.eq_ignore_ascii_case("sep=")).and(line.get(4..));
    rest?.bytes().next().filter(|byte| byte.is_ascii() && !b"\r\n\"".contains(byte))
}

fn filled_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    sheet::rows(text, separator).filter(|row| !is_separator_line(row))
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
            sheet::check_size(text, separator)?;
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
        let splits = |separator: &u8| is_split(text, &top_rows(text, *separator));
        let separator = separators.iter().copied().find(splits).unwrap_or(NO_SEPARATOR);
        let mut rows: Vec<_> = filled_rows(text, separator).take(ROWS_SAMPLED).collect();
        let may_have_header = hints.header_row.is_none();
        if may_have_header {
            let top = &rows[..rows.len().min(ROWS_SEARCHED)];
            let headings = top.iter().take_while(|row| is_heading(row, top)).count();
            rows.drain(..headings);
        }
        let first = rows.first().ok_or("it lists no students")?;
        if may_have_header {
            let names_a_title = hints.titles().next().is_some();
            match if names_a_title { Some(true) } else { starts_with_titles(&rows) } {
                Some(false) => {}
                Some(true) if hints.columns().next().is_some() => {
                    return Self::under(first.clone(), text, separator, hints);
                }
                Some(true) | None => return Err(unrecognised(first)),
            }
        }
        let columns = columns_by_contents(&rows, first, hints)?;
        Ok(Self { separator, header: None, first_row: first.number, columns })
    }

    /// Whether the row is the header or the `sep=` line, which are used rather than skipped.
    pub(super) fn is_own_row(&self, row: &Row) -> bool {
        is_separator_line(row) || self.header.as_ref().is_some_and(|it| it.number == row.number)
    }

    /// A quote that is never closed swallows the students after it.
    pub(super) fn check_quotes(&self, text: &str, row: &Row) -> Result<(), String> {
        let runs_away = |(column, cell): (usize, &Cell)| {
            let raw = text[cell.span.clone()].trim_end();
            let is_open = raw.starts_with('"') && !raw[1..].ends_with('"');
            let spans_lines = raw.contains(['\r', '\n']);
            let holds_rows = spans_lines && raw.contains(char::from(self.separator));
            let is_cut_off = raw.matches('"').count() % 2 == 1;
            (is_open && (spans_lines || is_cut_off))
                || (holds_rows && self.columns.is_identity(column))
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

/// Whether a separator splits these rows, which were read with it from `text`.
fn is_split(text: &str, rows: &[Row]) -> bool {
    mostly(rows, |row| row.cells.len() > 1 && !is_last_comma_first(text, row))
}

/// Whether the row is one name, like `Quill, Ada`.
fn is_last_comma_first(text: &str, row: &Row) -> bool {
    let [last, _] = &row.cells[..] else { return false };
    let is_words = |cell: &Cell| content(&cell.text) == Some(Content::Words);
    row.cells.iter().all(is_words) && text[last.span.end..].starts_with(", ")
}

/// A row at the top that is unlike the students below it.
fn is_heading(row: &Row, rows: &[Row]) -> bool {
    let has_heading_word = |row: &Row| HEADING.has_a_word_of(row.text(0));
    let has_digit = |row: &Row| row.text(0).contains(|it: char| it.is_ascii_digit());
    let has_hash = |row: &Row| row.text(0).starts_with('#');
    let has_one_cell = |row: &Row| row.lone_cell().is_some();
    let stands_out = |test: &dyn Fn(&Row) -> bool| test(row) && mostly(rows, |other| !test(other));
    let is_comment = has_hash(row) && (has_one_cell(row) || stands_out(&has_hash));
    is_comment || (has_one_cell(row) && (stands_out(&has_heading_word) || stands_out(&has_digit)))
}

/// Whether the first row holds titles rather than a student. `None` if its cells do not tell.
fn starts_with_titles(rows: &[Row]) -> Option<bool> {
    let (first, rest) = rows.split_first()?;
    let body = if rest.is_empty() { rows } else { rest };
    let telling =
        [Content::Number, Content::Email].map(|kind| columns_holding(body, kind)).concat();
    let cells: Vec<_> = telling.iter().filter_map(|it| content(first.text(*it))).collect();
    if cells.contains(&Content::Email) {
        return Some(false);
    }
    if !cells.is_empty() {
        return Some(cells.contains(&Content::Words));
    }
    let has_one_word = |row: &Row| !row.text(0).contains(' ');
    let is_odd = has_one_word(first) && mostly(rows, |row| !has_one_word(row));
    let is_one_column = rows.iter().all(|row| row.width() == 1);
    (is_one_column && !is_odd).then_some(false)
}

/// The columns of `rows`, all of which are students.
fn columns_by_contents(rows: &[Row], first: &Row, hints: &Hints) -> Result<Columns, String> {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    let hinted = |hint: &Option<String>| hint.as_ref().map(|it| numbered(it, width)).transpose();
    let id = hinted(&hints.id_column)?;
    let section = hinted(&hints.section_column)?;
    let mut name: Vec<_> =
        hints.name_columns.iter().map(|it| numbered(it, width)).collect::<Result<_, _>>()?;
    if name.is_empty() {
        name = if width == 1 { vec![0] } else { columns_holding(rows, Content::Words) };
        name.retain(|column| width == 1 || ![id, section].contains(&Some(*column)));
        let numbers = columns_holding(rows, Content::Number);
        let has_several_ids =
            id.is_none() && numbers.iter().filter(|it| Some(**it) != section).count() > 1;
        if name.len() != 1 || has_several_ids {
            return Err(unrecognised(first));
        }
    }
    let mut columns = Columns { name, section, ..Columns::default() };
    columns.id = id.or_else(|| columns.only_personal(rows, Content::Number));
    columns.email =
        hinted(&hints.email_column)?.or_else(|| columns.only_personal(rows, Content::Email));
    columns.find_standings(rows);
    Ok(columns)
}

fn unrecognised(first: &Row) -> String {
    format!(
        "it has no header that is recognised. {}. If those are titles, choose among them with \
         --name-column and --id-column, and give --header-row {}. If not, give --header-row 0 and \
         the columns' numbers, or add a first row like: name,id,email",
        choices(first),
        first.number
    )
}
