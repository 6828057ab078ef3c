//! Works out the columns of a list without a known header, from what they hold.

use super::columns::{Columns, choices};
use super::layout::{ROWS_SEARCHED, filled_rows};
use super::{Hints, Layout};
use crate::lab::sheet::{Cell, NO_SEPARATOR, Row};

const TITLE_WORDS: [&str; 9] =
    ["list", "class", "roster", "lab", "course", "section", "export", "exported", "report"];

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Words,
    Number,
    Email,
}

fn content(text: &str) -> Option<Content> {
    match text {
        "" => None,
        _ if text.contains('@') => Some(Content::Email),
        _ if text.contains(|it: char| it.is_ascii_digit()) && !text.contains(' ') => {
            Some(Content::Number)
        }
        _ => Some(Content::Words),
    }
}

fn mostly(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    2 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

pub fn layout(text: &str, separators: &[u8], hints: &Hints) -> Result<Layout, String> {
    let sample = |separator| filled_rows(text, separator).take(ROWS_SEARCHED).collect::<Vec<_>>();
    let splits = |separator: &u8| {
        mostly(&sample(*separator), |row| row.cells.len() > 1 && !is_last_comma_first(text, row))
    };
    let separator = separators.iter().copied().find(splits).unwrap_or(NO_SEPARATOR);
    let rows = sample(separator);
    let titles = rows.iter().take_while(|row| is_title(row, &rows)).count();
    let rows = &rows[titles..];
    let first = rows.first().ok_or("it lists no students")?;
    if hints.id_column.is_some() || !hints.name_columns.is_empty() {
        return Layout::under(first.clone(), separator, hints);
    }

    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    let holding = |kind| -> Vec<usize> {
        (0..width).filter(|it| mostly(rows, |row| content(row.text(*it)) == Some(kind))).collect()
    };
    let (names, ids, emails) =
        (holding(Content::Words), holding(Content::Number), holding(Content::Email));
    let has_one_word = |row: &Row| !row.text(0).contains(' ');
    let may_be_header =
        ids.iter().chain(&emails).any(|it| content(first.text(*it)) == Some(Content::Words))
            || (width == 1 && has_one_word(first) && mostly(rows, |row| !has_one_word(row)));
    let names = if width == 1 { vec![0] } else { names };
    if may_be_header || names.len() != 1 || ids.len() > 1 || emails.len() > 1 {
        return Err(format!(
            "it has no header that is recognised. {}. If those are titles, choose among them with \
             --name-column and --id-column. If not, add a first row like: name,id,email",
            choices(first)
        ));
    }
    let (id, email) = (ids.first().copied(), emails.first().copied());
    let columns = Columns { name: names, id, email, ..Columns::default() };
    Ok(Layout { separator, header: None, first_row: first.number, columns })
}

/// A row at the top that is unlike the students below it.
fn is_title(row: &Row, rows: &[Row]) -> bool {
    let has_title_word = |row: &Row| {
        let text = row.text(0).to_lowercase();
        text.split(|it: char| !it.is_alphabetic()).any(|word| TITLE_WORDS.contains(&word))
    };
    let has_digit = |row: &Row| row.text(0).contains(|it: char| it.is_ascii_digit());
    let stands_out = |test: &dyn Fn(&Row) -> bool| test(row) && mostly(rows, |other| !test(other));
    let is_alone = row.filled().count() == 1;
    row.text(0).starts_with('#')
        || (is_alone && (stands_out(&has_title_word) || stands_out(&has_digit)))
}

/// Whether the row is one name, like `Quill, Ada`.
fn is_last_comma_first(text: &str, row: &Row) -> bool {
    let [last, _] = &row.cells[..] else { return false };
    let is_words = |cell: &Cell| content(&cell.text) == Some(Content::Words);
    row.cells.iter().all(is_words) && text[last.span.end..].starts_with(", ")
}
