//! Tells what a column is from what it holds.

use std::collections::HashMap;

use crate::lab::sheet::Row;

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Words,
    /// One word with a digit in it.
    Number,
    Email,
}

pub fn content(text: &str) -> Option<Content> {
    match text {
        "" => None,
        _ if is_email(text) => Some(Content::Email),
        _ if text.contains(|it: char| it.is_ascii_digit()) && !text.contains(' ') => {
            Some(Content::Number)
        }
        _ => Some(Content::Words),
    }
}

fn is_email(text: &str) -> bool {
    let has_both_parts = |(user, host): (&str, &str)| !user.is_empty() && !host.is_empty();
    !text.contains(' ') && text.split_once('@').is_some_and(has_both_parts)
}

pub fn mostly(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    2 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

/// The columns in which most rows hold this.
pub fn columns_holding(rows: &[Row], kind: Content) -> Vec<usize> {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    (0..width).filter(|it| mostly(rows, |row| content(row.text(*it)) == Some(kind))).collect()
}

/// Whether no two people share a value in this column, as they would a year or an advisor.
pub fn is_personal(rows: &[Row], column: usize, name_columns: &[usize]) -> bool {
    let mut owners = HashMap::new();
    rows.iter().filter(|row| !row.text(column).is_empty()).all(|row| {
        let name: Vec<_> = name_columns.iter().map(|it| row.text(*it)).collect();
        *owners.entry(row.text(column)).or_insert_with(|| name.clone()) == name
    })
}
