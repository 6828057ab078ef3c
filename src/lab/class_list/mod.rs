//! Reads a class list as it comes from a learning platform, a spreadsheet or a keyboard.

mod columns;
mod headerless;
mod layout;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use encoding_rs::Encoding;

use super::matching::{name_key, plain_key, platform_key};
use super::sheet::{self, Row, unguarded};
use crate::encoding::{self, Saved};
use crate::store::Person;
use crate::text::quoted;
use columns::{Columns, squeezed};
pub(super) use layout::Layout;

/// Fifty times a large class.
pub const MAX_STUDENTS: usize = 10_000;

/// What the instructor says about a file that is not recognised.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub id_column: Option<String>,
    /// One column, or those of a split name in reading order.
    pub name_columns: Vec<String>,
    pub encoding: Option<&'static Encoding>,
}

pub struct ClassList {
    pub students: Vec<Listed>,
    /// The rows that hold something, but no student.
    pub skipped: Vec<String>,
    pub(super) text: String,
    pub(super) saved: Saved,
    pub(super) layout: Layout,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    /// The line of the file.
    pub row: usize,
    pub person: Person,
}

/// The words in a name column that platforms and spreadsheets use for rows that are nobody.
#[rustfmt::skip]
const NOBODY: [&str; 18] = [
    "pointspossible", "manualposting", "muted", "date", "points", "classaverage", "average",
    "overallaverage", "groupaverage", "mean", "median", "total", "totals", "sum", "count", "range",
    "exported", "generated",
];

impl ClassList {
    /// An error says what is wrong, where, and what to do about it.
    pub fn parse(bytes: &[u8], hints: &Hints) -> Result<Self, String> {
        refuse_other_formats(bytes)?;
        let (text, saved) = encoding::decode(bytes, hints.encoding).map_err(|it| it.to_string())?;
        let layout = Layout::find(&text, hints)?;
        let (mut students, mut skipped) = (Vec::new(), Vec::new());
        for row in sheet::rows(&text, layout.separator) {
            let Some(first_cell) = row.filled().next() else { continue };
            layout.check_quotes(&text, &row)?;
            let person = match row.number >= layout.first_row {
                true => layout.columns.person(&row)?,
                false => None,
            };
            match person {
                Some(_) if students.len() == MAX_STUDENTS => {
                    return Err(format!("it has more than {MAX_STUDENTS} students; split it"));
                }
                Some(person) => {
                    layout.check_width(&row)?;
                    students.push(Listed { row: row.number, person });
                }
                None if layout.is_own_row(&row) => {}
                None => skipped.push(format!("row {} ({})", row.number, quoted(first_cell))),
            }
        }
        if students.is_empty() {
            return Err("it lists no students".to_owned());
        }
        refuse_duplicates(&students)?;
        Ok(Self { students, skipped, text, saved, layout })
    }

    /// The encoding, the separator and the columns that were used.
    pub fn reading(&self) -> String {
        format!("{}, {}", self.saved.encoding.name(), self.layout.describe())
    }
}

fn refuse_other_formats(bytes: &[u8]) -> Result<(), String> {
    let kind = match bytes.trim_ascii_start() {
        [b'P', b'K', 3, 4, ..] => "an .xlsx workbook or another zipped document",
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "an Excel .xls workbook",
        [0x1f, 0x8b, ..] => "compressed",
        [b'%', b'P', b'D', b'F', ..] => "a PDF",
        [b'{', b'\\', b'r', b't', b'f', ..] => "rich text",
        [b'<', ..] => "a web page or XML",
        [b'{' | b'[', ..] => "JSON",
        _ => return Ok(()),
    };
    Err(format!("it is {kind}, not a plain list; open it and save it as CSV (UTF-8)"))
}

impl Columns {
    /// The student in a row, if it holds one.
    fn person(&self, row: &Row) -> Result<Option<Person>, String> {
        let value = |column: usize| {
            let text = unguarded(row.text(column));
            let is_placeholder =
                matches!(squeezed(text).as_str(), "" | "na" | "none" | "null" | "tbd");
            if is_placeholder { "" } else { text }
        };
        let [student_id, email] = [self.id, self.email].map(|it| it.map_or("", value).to_owned());
        if is_scientific_notation(&student_id) {
            return Err(format!(
                "row {}: a spreadsheet has rounded the id to {}; export the list again, and \
                 import it without opening it",
                row.number,
                quoted(&student_id)
            ));
        }
        let mut keys: Vec<_> = self.keys().map(value).filter_map(plain_key).collect();
        keys.extend(self.platform_id.map(value).and_then(platform_key));
        keys.sort();
        keys.dedup();

        let parts: Vec<_> = self.name.iter().map(|column| unguarded(row.text(*column))).collect();
        let name = match parts[..] {
            [whole] => in_reading_order(whole),
            _ => sheet::tidy(&parts.join(" ")),
        };
        let is_nobody = match squeezed(&name).as_str() {
            "teststudent" => self.platform_id.is_some(),
            "" => keys.is_empty(),
            squeezed_name => {
                let label = name.split(|it: char| it == ':' || it.is_ascii_digit()).next();
                self.is_header(row)
                    || squeezed_name.contains("previewuser")
                    || (email.is_empty()
                        && NOBODY.contains(&squeezed(label.unwrap_or("")).as_str()))
            }
        };
        let name = [&name, &email, &student_id].into_iter().find(|it| !it.is_empty()).cloned();
        Ok(name.filter(|_| !is_nobody).map(|name| Person { name, student_id, email, keys }))
    }
}

/// Like `1.23457E+11`.
fn is_scientific_notation(id: &str) -> bool {
    id.to_lowercase().contains("e+") && id.replace(',', ".").parse::<f64>().is_ok()
}

/// `Quill, Ada` is `Ada Quill`.
fn in_reading_order(name: &str) -> String {
    let is_suffix = |part: &str| ["jr", "sr", "ii", "iii", "iv"].contains(&squeezed(part).as_str());
    match name.split(',').collect::<Vec<_>>()[..] {
        [last, first] if !is_suffix(first) => sheet::tidy(&format!("{first} {last}")),
        [last, suffix, first] | [last, first, suffix] if is_suffix(suffix) => {
            sheet::tidy(&format!("{first} {last} {suffix}"))
        }
        _ => name.to_owned(),
    }
}

fn refuse_duplicates(students: &[Listed]) -> Result<(), String> {
    let mut rows_by_key = HashMap::new();
    for Listed { row, person } in students {
        let name = person.keys.is_empty().then(|| format!("name {}", name_key(&person.name)));
        for key in person.keys.iter().chain(&name) {
            let Some(earlier) = rows_by_key.insert(key.clone(), row) else { continue };
            let (what, value, remedy) = match &name {
                Some(_) => ("name", &person.name, "remove one, or add an id column"),
                None if plain_key(&person.student_id).as_ref() == Some(key) => {
                    ("id", &person.student_id, "correct or remove one")
                }
                None => ("id, login or e-mail", key, "correct or remove one"),
            };
            return Err(format!(
                "row {earlier} and row {row} have the same {what}, {}; {remedy}",
                quoted(value)
            ));
        }
    }
    Ok(())
}
