//! Reads one row: a person with their sections, or the reason why it is none.

use super::MAX_FIELD_CHARS;
use super::columns::Columns;
use crate::lab::keys::{Keys, key, name_and_address, without_hash};
use crate::lab::names::{squeezed, words};
use crate::lab::sheet::{self, Row, unguarded};
use crate::lab::vocabulary::{self as terms, SUMMARY_OR_NAME};
use crate::store::Person;
use crate::text::quoted;

/// How many sections one row can give a student.
const MAX_SECTIONS: usize = 50;

/// Why a row is not a student.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Reason {
    #[error("above the list")]
    AboveTheList,
    #[error("the header again")]
    RepeatedHeader,
    #[error("the maximum points")]
    Maximum,
    #[error("a total or a label")]
    Summary,
    #[error("the platform's test student")]
    TestStudent,
    #[error("a heading")]
    Heading,
    #[error("in table {0}")]
    OtherTable(usize),
    #[error("the status is {0}")]
    Withdrawn(String),
    #[error("the role is {0}")]
    Staff(String),
    #[error("--only leaves out {0}")]
    NotChosen(String),
    #[error("no name")]
    NoName,
}

pub enum RowReading {
    Student(Person),
    Skipped(Reason),
}

pub fn read(row: &Row, columns: &Columns) -> Result<RowReading, String> {
    let mut person = person(row, columns);
    if let Some(reason) = reason_to_skip(row, &person, columns) {
        return Ok(RowReading::Skipped(reason));
    }
    if is_scientific_notation(&person.student_id) {
        return Err(format!(
            "row {}: a spreadsheet has rounded the id to {}; export the list again, and import it \
             without opening it",
            row.number,
            quoted(&person.student_id)
        ));
    }
    if person.name.is_empty() {
        let stand_ins = [&person.email, &person.login, &person.student_id];
        person.name = stand_ins.into_iter().find(|it| !it.is_empty()).cloned().unwrap_or_default();
    }
    check_lengths(&person).map_err(|why| format!("row {}: {why}", row.number))?;
    Ok(RowReading::Student(person))
}

pub fn check_lengths(person: &Person) -> Result<(), String> {
    if person.sections.len() > MAX_SECTIONS {
        return Err(format!(
            "a student can be in {MAX_SECTIONS} sections at most; check --section-column"
        ));
    }
    let fields =
        [&person.name, &person.student_id].into_iter().chain(&person.keys).chain(&person.sections);
    match fields.into_iter().find(|field| field.chars().count() > MAX_FIELD_CHARS) {
        Some(field) => Err(format!(
            "{} is too long for a name, an id or a section: the limit is {MAX_FIELD_CHARS} characters",
            quoted(field)
        )),
        None => Ok(()),
    }
}

fn person(row: &Row, columns: &Columns) -> Person {
    let value = |column: usize| {
        let text = without_hash(unguarded(row.text(column)));
        // The first is a spreadsheet's error, such as `#REF!`.
        if text.ends_with('!') || squeezed(text).is_empty() || terms::NO_VALUE.has(text) {
            ""
        } else {
            text
        }
    };
    let [student_id, login, mut email] =
        [columns.id, columns.login, columns.email].map(|it| it.map_or("", value).to_owned());
    let mut parts: Vec<_> = columns.name.iter().map(|it| unguarded(row.text(*it))).collect();
    if let [whole] = &mut parts[..]
        && email.is_empty()
        && let Some((name, address)) = name_and_address(whole)
    {
        *whole = name;
        email = address.to_owned();
    }
    let extra_ids = columns.extra_ids.iter().map(|column| value(*column));
    let keys = Keys {
        main: [&student_id, &login, &email].into_iter().filter_map(|it| key(it)).collect(),
        extra: extra_ids.filter(|it| !is_scientific_notation(it)).filter_map(key).collect(),
    };
    let name = match parts[..] {
        _ if squeezed(&parts.concat()).is_empty() => String::new(),
        [whole] => in_reading_order(whole),
        _ => sheet::tidy(&parts.join(" ")),
    };
    let sections =
        columns.section.map_or(Vec::new(), |it| sections_in(value(it), columns.title(it)));
    Person { name, student_id, login, email, keys: keys.to_stored(), sections }
}

fn reason_to_skip(row: &Row, person: &Person, columns: &Columns) -> Option<Reason> {
    let is_set = |flag: &&usize| terms::YES.has(row.text(**flag));
    if columns.is_header(row) {
        Some(Reason::RepeatedHeader)
    } else if let Some(reason) = label_of(row, person) {
        Some(reason)
    } else if columns.id.is_some() && person.keys.is_empty() && SUMMARY_OR_NAME.has(&person.name) {
        Some(Reason::Summary)
    } else if is_test_student(person, columns) {
        Some(Reason::TestStudent)
    } else if let Some(flag) = columns.withdrawn_flags.iter().find(is_set) {
        Some(Reason::Withdrawn(columns.label(*flag)))
    } else {
        is_nobody(person).then_some(Reason::NoName)
    }
}

/// A label stands in place of the name, or else at the start of a row that has no name.
fn label_of(row: &Row, person: &Person) -> Option<Reason> {
    if person.email.contains('@') {
        return None;
    }
    let has_name = person.name.starts_with(|it: char| !it.is_ascii_digit());
    let cell = if has_name { &person.name } else { row.filled().next()? };
    // `Total: 2` is a label, but `sum2` is a login.
    let mut words = cell.split([':', '(']).next()?.split(' ').collect::<Vec<_>>();
    words.truncate(words.iter().take_while(|it| !it.starts_with(char::is_numeric)).count());
    let label = words.concat();
    if terms::MAXIMUM_ROW.has(&label) {
        Some(Reason::Maximum)
    } else {
        let has_summary_word =
            (!has_name || person.keys.is_empty()) && terms::SUMMARY_WORD.has_a_word_of(cell);
        (has_summary_word || terms::SUMMARY_ROW.has(&label)).then_some(Reason::Summary)
    }
}

/// Canvas and Blackboard each add one, for teachers to see the course as a student does.
fn is_test_student(person: &Person, columns: &Columns) -> bool {
    let name = squeezed(&person.name);
    let is_canvas = columns.titles.iter().any(|it| it.eq_ignore_ascii_case("id"))
        && (columns.section.is_some() || !columns.extra_ids.is_empty());
    (name == "teststudent" && is_canvas) || name.contains("previewuser")
}

/// Without a name, it takes an address, a login or a real id to be someone. A footer or a serial
/// number in the id's column is none of those.
fn is_nobody(person: &Person) -> bool {
    let id = &person.student_id;
    let is_real_id =
        id.len() > 3 && !id.contains([' ', '=', ':']) && id.contains(|it: char| it.is_numeric());
    person.name.is_empty() && !person.email.contains('@') && person.login.is_empty() && !is_real_id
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

/// Canvas writes `A and B`, or `A, B, and C`. A column titled `Groups` or the like has `A, B`,
/// and our own CSV has `A; B`.
fn sections_in(cell: &str, title: &str) -> Vec<String> {
    let parts: Vec<&str> = if let Some((firsts, last)) = cell.rsplit_once(", and ") {
        firsts.split(", ").chain([last]).collect()
    } else if let Some(pair) = split_pair(cell) {
        pair.to_vec()
    } else if terms::SEVERAL_SECTIONS.has(title) {
        cell.split([',', ';']).collect()
    } else {
        cell.split("; ").collect()
    };
    let mut sections = Vec::new();
    // One too many is enough for the row to be refused.
    let parts = parts.into_iter().take(MAX_SECTIONS + 1);
    add_sections(&mut sections, parts.map(|part| part.trim().to_owned()));
    sections
}

/// The `and` of `Data Structures and Algorithms 01` joins nothing. One that does follows the end
/// of a section's name, or starts the same name again.
fn split_pair(cell: &str) -> Option<[&str; 2]> {
    let mut pairs = cell
        .match_indices(" and ")
        .take(MAX_SECTIONS)
        .map(|(at, and)| [&cell[..at], &cell[at + and.len()..]]);
    let starts_again = |[left, right]: &[&str; 2]| words(left).first() == words(right).first();
    let ends_a_name = |[left, _]: &[&str; 2]| {
        words(left).last().is_some_and(|word| {
            word.len() == 1 || word.contains(char::is_numeric) || terms::KIND_OF_SECTION.has(word)
        })
    };
    pairs.clone().find(starts_again).or_else(|| pairs.find(ends_a_name))
}

pub fn is_same_section(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

/// Adds those that are not there yet.
pub fn add_sections(sections: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for section in more {
        if !section.is_empty() && !sections.iter().any(|it| is_same_section(it, &section)) {
            sections.push(section);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_last_name_and_a_first_name_change_places() {
        let names = ["Quill, Ada", "Wei Tan, Jr.", "Tan, Jr., Wei", "Tan, Wei, Jr.", "a, b, c"];
        let expected = ["Ada Quill", "Wei Tan, Jr.", "Wei Tan Jr.", "Wei Tan Jr.", "a, b, c"];
        assert_eq!(names.map(in_reading_order), expected);
    }

    #[test]
    fn a_cell_is_split_only_between_sections() {
        for (cell, title, expected) in [
            ("CS 101 Lecture and CS 101 Lab A", "Section", "CS 101 Lecture|CS 101 Lab A"),
            ("Lecture and Lab A", "Section", "Lecture|Lab A"),
            ("01, 02, and 03", "Section", "01|02|03"),
            ("Data Structures and Algorithms 01", "Section", "Data Structures and Algorithms 01"),
            (
                "Logic and Sets 1 and Logic and Sets 2",
                "Section",
                "Logic and Sets 1|Logic and Sets 2",
            ),
            ("Monday, 10am", "Section", "Monday, 10am"),
            ("1,2, 1", "Groups", "1|2"),
            ("Lecture; Lab A", "section", "Lecture|Lab A"),
            ("", "Groups", ""),
        ] {
            assert_eq!(sections_in(cell, title).join("|"), expected);
        }
    }
}
