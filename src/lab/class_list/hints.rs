//! What the instructor says about a file that is not recognised.

use encoding_rs::Encoding;

/// A column is given by its title, or by its number counted from 1.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub id_column: Option<String>,
    /// One column, or those of a split name in reading order.
    pub name_columns: Vec<String>,
    pub email_column: Option<String>,
    pub section_column: Option<String>,
    /// The line that holds the titles, or 0 if none does.
    pub header_row: Option<usize>,
    pub encoding: Option<&'static Encoding>,
}

impl Hints {
    pub(super) fn columns(&self) -> impl Iterator<Item = &String> {
        self.name_columns
            .iter()
            .chain(&self.id_column)
            .chain(&self.email_column)
            .chain(&self.section_column)
    }

    /// The columns that are given by title. A number is never one, though a cell may hold it.
    pub(super) fn titles(&self) -> impl Iterator<Item = &String> {
        self.columns().filter(|hint| column_number(hint).is_none())
    }
}

pub(super) fn column_number(hint: &str) -> Option<usize> {
    hint.trim().parse().ok()
}
