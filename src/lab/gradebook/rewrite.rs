//! Writes cells into an export, and leaves every other byte as it was.

use std::collections::HashMap;

use super::export::Export;
use crate::lab::sheet::{NO_SEPARATOR, written};

/// The cells to write in one column.
pub struct Edit {
    pub column: usize,
    /// A new column pushes those from `column` on to the right.
    pub is_new: bool,
    /// By line.
    pub cells: HashMap<usize, String>,
    /// A row to put below the header.
    pub new_row: Option<Vec<String>>,
}

pub fn rewrite(export: &Export, edit: &Edit) -> String {
    let text = &export.list.text;
    let header = export.header;
    let quotes_all = header.cells.iter().all(|cell| text[cell.span.clone()].starts_with('"'));
    // A list of one column has no separator yet, and a tab cannot clash with `Quill, Ada`.
    let separator = match export.list.layout.separator {
        NO_SEPARATOR if text.contains(',') => b'\t',
        NO_SEPARATOR => b',',
        separator => separator,
    };
    let between = char::from(separator).to_string();

    let mut result = String::new();
    let mut copied_to = 0;
    let mut replace = |start: usize, end: usize, new: &str| {
        result += &text[copied_to..start];
        result += new;
        copied_to = end;
    };
    for row in export.rows.iter().filter(|row| row.number >= header.number) {
        let value = edit.cells.get(&row.number);
        let Some(row_end) = row.cells.last().map(|cell| cell.span.end) else { continue };
        if value.is_none() && !edit.is_new {
            continue;
        }
        let value = written(value.map_or("", String::as_str), separator, quotes_all);
        match row.cells.get(edit.column).map(|cell| &cell.span) {
            Some(span) if edit.is_new => replace(span.start, span.start, &(value + &between)),
            Some(span) => replace(span.start, span.end, &value),
            None => {
                let padding = between.repeat(edit.column + 1 - row.cells.len());
                replace(row_end, row_end, &(padding + &value));
            }
        }
        if row.number == header.number
            && let Some(cells) = &edit.new_row
        {
            let rest = &text[row_end..];
            let line_end =
                ["\r\n", "\r"].into_iter().find(|it| rest.starts_with(it)).unwrap_or("\n");
            let cells: Vec<_> = cells.iter().map(|it| written(it, separator, quotes_all)).collect();
            replace(row_end, row_end, &format!("{line_end}{}", cells.join(&between)));
        }
    }
    result + &text[copied_to..]
}
