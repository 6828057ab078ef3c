//! Works out the shape of a list in which no title is recognised, from what it holds.

use super::columns::{Columns, choices, numbered};
use super::contents::{Content, columns_holding, content, mostly};
use super::hints::Hints;
use crate::lab::sheet::{Cell, Row};
use crate::lab::vocabulary::HEADING;

/// Whether a separator splits these rows, which were read with it from `text`.
pub fn is_split(text: &str, rows: &[Row]) -> bool {
    mostly(rows, |row| row.cells.len() > 1 && !is_last_comma_first(text, row))
}

/// Whether the row is one name, like `Quill, Ada`.
fn is_last_comma_first(text: &str, row: &Row) -> bool {
    let [last, _] = &row.cells[..] else { return false };
    let is_words = |cell: &Cell| content(&cell.text) == Some(Content::Words);
    row.cells.iter().all(is_words) && text[last.span.end..].starts_with(", ")
}

/// A row at the top that is unlike the students below it.
pub fn is_heading(row: &Row, rows: &[Row]) -> bool {
    let has_heading_word = |row: &Row| HEADING.has_a_word_of(row.text(0));
    let has_digit = |row: &Row| row.text(0).contains(|it: char| it.is_ascii_digit());
    let has_hash = |row: &Row| row.text(0).starts_with('#');
    let has_one_cell = |row: &Row| row.filled().count() == 1;
    let stands_out = |test: &dyn Fn(&Row) -> bool| test(row) && mostly(rows, |other| !test(other));
    let is_comment = has_hash(row) && (has_one_cell(row) || stands_out(&has_hash));
    is_comment || (has_one_cell(row) && (stands_out(&has_heading_word) || stands_out(&has_digit)))
}

/// Whether the first row holds titles rather than a student. `None` if its cells do not tell.
pub fn starts_with_titles(rows: &[Row]) -> Option<bool> {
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
pub fn columns(rows: &[Row], first: &Row, hints: &Hints) -> Result<Columns, String> {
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
    Ok(columns)
}

pub fn unrecognised(first: &Row) -> String {
    format!(
        "it has no header that is recognised. {}. If those are titles, choose among them with \
         --name-column and --id-column, and give --header-row {}. If not, give --header-row 0 and \
         the columns' numbers, or add a first row like: name,id,email",
        choices(first),
        first.number
    )
}
