//! Reads a class list as it comes from a learning platform, a spreadsheet or a keyboard.

mod choice;
mod columns;
mod layout;
mod row;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};

use encoding_rs::{Encoding, UTF_8};

use super::keys::{Keys, key};
use super::names::{Likeness, Name};
use super::profile::{Profile, describe_person};
use super::sheet::{self, Row};
use crate::encoding::{self, Saved};
use crate::store::Person;
use crate::text::{counted, listed, quoted};
use choice::Choice;
use layout::Layout;
use row::RowReading;
pub(super) use row::{Reason, add_sections, check_lengths, is_same_section};

/// Fifty times a large class.
const MAX_STUDENTS: usize = 10_000;
/// Enough for each student to stand on several rows.
const MAX_ROWS: usize = 10 * MAX_STUDENTS;
/// A student has a row for each of their sections or assignments at most.
const MAX_ROWS_EACH: usize = 100;
/// The most characters in a name or an id. Anything longer is a sign of the wrong column.
const MAX_FIELD_CHARS: usize = 200;

/// What the instructor says about a file. A column is given by its title, or by its number from 1.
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
    /// The roles, statuses and tables whose rows are the class.
    pub only: Vec<String>,
    /// An unknown role raises no doubt. That is safe where rows are only looked up on the roster.
    pub takes_any_role: bool,
}

impl Hints {
    fn columns(&self) -> impl Iterator<Item = &String> {
        self.name_columns
            .iter()
            .chain(&self.id_column)
            .chain(&self.email_column)
            .chain(&self.section_column)
    }

    /// The columns that are given by title. A number is never one, though a cell may hold it.
    fn titles(&self) -> impl Iterator<Item = &String> {
        self.columns().filter(|hint| column_number(hint).is_none())
    }
}

fn column_number(hint: &str) -> Option<usize> {
    hint.trim().parse().ok()
}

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
        if text.contains('\0') {
            return Err("it holds a NUL byte, so it is no plain list; save it as CSV (UTF-8), or \
                        name its encoding with --encoding"
                .to_owned());
        }
        let layout = Layout::find(&text, hints)?;
        let (students, skipped) = read_rows(&text, &layout, hints)?;
        let list = Self { students, skipped, text, saved, layout };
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

fn read_rows(
    text: &str,
    layout: &Layout,
    hints: &Hints,
) -> Result<(Vec<Listed>, Vec<Skipped>), String> {
    let mut choice = Choice::new(text, layout, hints)?;
    let (mut students, mut skipped) = (ListedStudents::default(), Vec::new());
    let mut rows = sheet::rows(text, layout.separator).enumerate().peekable();
    while let Some((count, row)) = rows.next() {
        layout.check_quotes(text, &row)?;
        if layout.is_own_row(&row) {
            continue;
        }
        let next = rows.peek().map(|(_, next)| next);
        let reading = if row.number < layout.first_row {
            choice.check_above(&row, next, &skipped)?;
            RowReading::Skipped(Reason::AboveTheList)
        } else {
            choice.read(&row, next)?
        };
        match reading {
            RowReading::Student(person) => {
                layout.check_width(&row)?;
                students.add(row.number, person)?;
            }
            RowReading::Skipped(reason) => skipped.push(Skipped::new(&row, layout, reason)),
        }
        if students.listed.len() > MAX_STUDENTS || count > MAX_ROWS {
            return Err(format!(
                "it has more than {MAX_STUDENTS} students or {MAX_ROWS} rows; split it"
            ));
        }
    }
    choice.finish()?;
    Ok((students.listed, skipped))
}

impl Skipped {
    fn new(row: &Row, layout: &Layout, reason: Reason) -> Self {
        let name: Vec<_> = layout.columns.name.iter().map(|column| row.text(*column)).collect();
        let mut label = sheet::tidy(&name.join(" "));
        if label.is_empty() || reason == Reason::AboveTheList {
            label = row.filled().next().unwrap_or_default().to_owned();
        }
        Self { row: row.number, label, reason }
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

/// One student of a class list.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    /// The lines of the file on which they stand. There is at least one.
    pub rows: Vec<usize>,
    pub person: Person,
}

impl Listed {
    pub fn row(&self) -> usize {
        self.rows.first().copied().unwrap_or_default()
    }

    /// Like `row 2, Ada Quill (id 7001001)`.
    pub fn describe(&self) -> String {
        format!("row {}, {}", self.row(), describe_person(&self.person))
    }

    /// Every field that was read.
    fn in_full(&self) -> String {
        let Person { name, student_id, login, email, sections, .. } = &self.person;
        let sections = &sections.join(" + ");
        let mut parts = vec![name.clone()];
        for (what, value) in
            [("id", student_id), ("login", login), ("e-mail", email), ("section", sections)]
        {
            if !value.is_empty() {
                parts.push(format!("{what} {value}"));
            }
        }
        parts.join(", ")
    }
}

/// Gathers rows into students. Rows that agree on a person are one, and rows that half agree are
/// refused.
#[derive(Default)]
struct ListedStudents {
    listed: Vec<Listed>,
    /// Both give places in `listed`. Only students without any id are kept by name.
    by_key: HashMap<String, usize>,
    by_name: HashMap<Option<Name>, usize>,
}

impl ListedStudents {
    fn add(&mut self, row: usize, person: Person) -> Result<(), String> {
        let profile = Profile::of(&person);
        let mut place = None;
        for key in &profile.keys.main {
            let Some(&earlier) = self.by_key.get(key) else { continue };
            let other = &self.listed[earlier];
            if place.is_some_and(|it| it != earlier)
                || !agree(&profile, &Profile::of(&other.person))
            {
                return Err(clash(other, row, &person, key));
            }
            place = Some(earlier);
        }
        let place = place.unwrap_or(self.listed.len());
        // Nothing tells a row that is repeated from a namesake.
        if person.keys.is_empty()
            && let Some(earlier) = self.by_name.insert(profile.name, place)
        {
            return Err(format!(
                "row {} and row {row} have the same name, {}; remove one, or add an id column",
                self.listed[earlier].row(),
                quoted(&person.name)
            ));
        }
        self.by_key.extend(profile.keys.main.into_iter().map(|key| (key, place)));
        match self.listed.get_mut(place) {
            Some(student) => {
                student.rows.push(row);
                absorb(&mut student.person, person);
                if student.rows.len() > MAX_ROWS_EACH {
                    let student = student.describe();
                    return Err(format!("{student}, stands on more than {MAX_ROWS_EACH} rows"));
                }
            }
            None => self.listed.push(Listed { rows: vec![row], person }),
        }
        Ok(())
    }
}

/// Whether two rows that share a key are one person.
fn agree(one: &Profile, other: &Profile) -> bool {
    let is_backed = one.keys.main.intersection(&other.keys.main).count() > 1;
    let needed = if is_backed { Likeness::Close } else { Likeness::Same };
    !one.id_differs(other) && one.likeness(other).is_none_or(|found| found >= needed)
}

fn absorb(person: &mut Person, more: Person) {
    let mut keys = Keys::of(person);
    keys.add(Keys::of(&more));
    person.keys = keys.to_stored();
    add_sections(&mut person.sections, more.sections);
    if Profile::of(person).name.is_none() {
        person.name = more.name;
    }
    for (field, value) in [
        (&mut person.student_id, more.student_id),
        (&mut person.login, more.login),
        (&mut person.email, more.email),
    ] {
        if field.is_empty() {
            *field = value;
        }
    }
}

fn clash(earlier: &Listed, row: usize, person: &Person, shared: &str) -> String {
    let is_id = key(&person.student_id).is_some_and(|id| id == shared);
    let (what, value) =
        if is_id { ("id", &*person.student_id) } else { ("login or e-mail", shared) };
    format!(
        "row {} and row {row} have the same {what}, {}, but one is {} and the other {}; correct \
         or remove one",
        earlier.row(),
        quoted(value),
        describe_person(&earlier.person),
        describe_person(person)
    )
}
