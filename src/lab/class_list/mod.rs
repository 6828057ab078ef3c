//! Reads a class list as it comes from a learning platform, a spreadsheet or a keyboard.

mod columns;
mod contents;
mod headerless;
mod hints;
mod layout;
mod row;
mod sections;
mod students;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use encoding_rs::UTF_8;

use super::profile::Profile;
use super::sheet;
use crate::encoding::{self, Saved};
use crate::text::{counted, listed, quoted};
pub use hints::Hints;
use layout::Layout;
use row::RowReading;
pub(super) use row::{Reason, check_lengths};
pub(super) use sections::{add_sections, is_same_section};
pub use students::Listed;
use students::ListedStudents;

/// Fifty times a large class.
pub const MAX_STUDENTS: usize = 10_000;
/// Enough for each student to stand on several rows.
const MAX_ROWS: usize = 10 * MAX_STUDENTS;

/// A file that has been understood. Each of its filled rows is the header, belongs to one of
/// `students`, or is in `skipped`. It keeps its text, so that a grade can be written into it.
pub struct ClassList {
    pub students: Vec<Listed>,
    pub(super) skipped: Vec<Skipped>,
    pub(super) text: String,
    pub(super) saved: Saved,
    pub(super) layout: Layout,
}

pub(super) struct Skipped {
    pub row: usize,
    /// Its name, or else its first cell.
    pub label: String,
    pub reason: Reason,
}

impl ClassList {
    /// An error says what is wrong, where, and what to do about it.
    pub fn parse(bytes: &[u8], hints: &Hints) -> Result<Self, String> {
        refuse_other_formats(bytes)?;
        let (text, saved) = encoding::decode(bytes, hints.encoding)
            .map_err(|error| format!("{error}, or name its encoding with --encoding"))?;
        let layout = Layout::find(&text, hints)?;
        let mut students = ListedStudents::default();
        let mut skipped = Vec::new();
        for (count, row) in
            sheet::rows(&text, layout.separator).filter(|it| it.width() > 0).enumerate()
        {
            layout.check_quotes(&text, &row)?;
            if layout.is_own_row(&row) {
                continue;
            }
            let reading = match row.number < layout.first_row {
                true => RowReading::Skipped(Reason::AboveTheList),
                false => row::read(&row, &layout.columns)?,
            };
            match reading {
                RowReading::Student(person) => {
                    layout.check_width(&row)?;
                    students.add(row.number, person)?;
                }
                RowReading::Skipped(reason) => {
                    let name = layout.columns.name.iter().map(|column| row.text(*column));
                    let name = sheet::tidy(&name.collect::<Vec<_>>().join(" "));
                    let first_cell = row.filled().next().unwrap_or_default().to_owned();
                    let label = if name.is_empty() || reason == Reason::AboveTheList {
                        first_cell
                    } else {
                        name
                    };
                    skipped.push(Skipped { row: row.number, label, reason });
                }
            }
            if students.listed.len() > MAX_STUDENTS || count > MAX_ROWS {
                return Err(format!(
                    "it has more than {MAX_STUDENTS} students or {MAX_ROWS} rows; split it"
                ));
            }
        }
        let list = Self { students: students.listed, skipped, text, saved, layout };
        if hints.name_columns.is_empty() && list.layout.header.is_some() {
            list.check_names()?;
        }
        match (&list.students[..], list.skipped.last()) {
            ([], None) => Err("it lists no students".to_owned()),
            ([], Some(last)) => Err(format!("it lists no students. {last}")),
            ([_, ..], _) => Ok(list),
        }
    }

    /// A name column that is mostly empty is not the one that says who the students are.
    fn check_names(&self) -> Result<(), String> {
        let Some(&column) = self.layout.columns.name.first() else { return Ok(()) };
        let is_unread =
            |it: &&Skipped| it.reason == Reason::NoName && it.label.contains(char::is_alphabetic);
        let is_only_an_id = |it: &&Listed| it.person.name == it.person.student_id;
        let only_ids = self.students.iter().filter(is_only_an_id).count();
        let nameless = self.skipped.iter().filter(is_unread).count() + only_ids;
        if nameless < 2 || 2 * nameless < self.students.len() - only_ids {
            return Ok(());
        }
        Err(format!(
            "the name column, {}, is empty in {nameless} rows; choose the right one with \
             --name-column. {}",
            self.layout.columns.label(column),
            self.layout.header.as_ref().map(columns::choices).unwrap_or_default()
        ))
    }

    /// The encoding, the separator and the columns that were used.
    pub fn reading(&self) -> String {
        format!("{}, {}", self.saved.encoding.name(), self.layout.describe())
    }

    /// Accounts for every row, and shows enough of the result for a misreading to stand out.
    pub fn report(&self) -> Vec<String> {
        let rows: usize = self.students.iter().map(|student| student.rows.len()).sum();
        let header = match &self.layout.header {
            Some(header) => format!("header in row {}", header.number),
            None => "no header".to_owned(),
        };
        let mut lines = vec![format!(
            "Rows: {header}, {} in {}, {} skipped.",
            counted(self.students.len(), "student"),
            counted(rows, "row"),
            self.skipped.len()
        )];
        lines.extend(self.students.first().map(|it| format!("First student: {}.", it.in_full())));
        lines.extend(self.encoding_to_check());
        lines.extend(self.section_sizes());
        lines.extend(self.skipped.iter().map(Skipped::to_string));
        let has_key = |student: &&Listed| !Profile::of(&student.person).keys.main.is_empty();
        let (with_key, without): (Vec<_>, Vec<_>) = self.students.iter().partition(has_key);
        if !with_key.is_empty() && !without.is_empty() {
            let without = listed(without.iter().map(|it| it.describe()), "and");
            lines.push(format!("Taken as students, though they have no id: {without}."));
        }
        lines
    }

    fn section_sizes(&self) -> Option<String> {
        let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
        for section in self.students.iter().flat_map(|student| &student.person.sections) {
            *sizes.entry(section).or_default() += 1;
        }
        let sizes: Vec<_> = sizes.iter().map(|(name, size)| format!("'{name}' ({size})")).collect();
        (!sizes.is_empty()).then(|| format!("Sections: {}.", sizes.join(", ")))
    }

    /// Only a reader can tell whether an encoding other than Unicode's was the right one.
    fn encoding_to_check(&self) -> Option<String> {
        if self.saved.encoding.output_encoding() == UTF_8 {
            return None;
        }
        let names = self.students.iter().map(|student| &student.person.name);
        let unusual: Vec<_> =
            names.filter(|it| !it.is_ascii()).take(3).map(|it| quoted(it)).collect();
        (!unusual.is_empty()).then(|| {
            format!(
                "If {} is garbled, name the right encoding with --encoding.",
                listed(unusual, "or")
            )
        })
    }
}

impl std::fmt::Display for Skipped {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Skipped row {} ({}): {}.", self.row, quoted(&self.label), self.reason)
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
