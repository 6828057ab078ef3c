//! Reads one row: a student, or the reason why it is none.

use super::columns::Columns;
use super::sections::{MAX_SECTIONS, sections_in};
use crate::lab::keys::{Keys, key, name_and_address, without_hash};
use crate::lab::names::squeezed;
use crate::lab::sheet::{self, Row, unguarded};
use crate::lab::vocabulary::{self as terms, SUMMARY_OR_NAME};
use crate::store::Person;
use crate::text::quoted;

/// The most characters in a name or an id. Anything longer is a sign of the wrong column.
const MAX_FIELD_CHARS: usize = 200;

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
    #[error("the status is {0}")]
    Withdrawn(String),
    #[error("the role is {0}")]
    Staff(String),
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
        if squeezed(text).is_empty() || terms::NO_VALUE.has(text) { "" } else { text }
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
    let sections = columns.section.map_or(Vec::new(), |column| {
        sections_in(value(column), columns.titles.get(column).map_or("", String::as_str))
    });
    Person { name, student_id, login, email, keys: keys.to_stored(), sections }
}

fn reason_to_skip(row: &Row, person: &Person, columns: &Columns) -> Option<Reason> {
    let is_staff = |role: &&str| {
        terms::STAFF_ROLE.has_a_word_of(role) && !terms::STUDENT_ROLE.has_a_word_of(role)
    };
    if columns.is_header(row) {
        Some(Reason::RepeatedHeader)
    } else if let Some(reason) = label_of(row, person) {
        Some(reason)
    } else if columns.id.is_some() && person.keys.is_empty() && SUMMARY_OR_NAME.has(&person.name) {
        Some(Reason::Summary)
    } else if is_test_student(person, columns) {
        Some(Reason::TestStudent)
    } else if let Some(status) = withdrawal(row, columns) {
        Some(Reason::Withdrawn(status))
    } else if let Some(role) = columns.roles.iter().map(|it| row.text(*it)).find(is_staff) {
        Some(Reason::Staff(quoted(role)))
    } else {
        is_nobody(person).then_some(Reason::NoName)
    }
}

/// The status, in quotes, by which a student is not in the class.
fn withdrawal(row: &Row, columns: &Columns) -> Option<String> {
    let is_withdrawn = |status: &&str| {
        let has_such_a_word = terms::WITHDRAWN.has_a_word_of(status);
        (has_such_a_word && !terms::ADMITTED.has(status)) || terms::WITHDRAWN_CODE.has(status)
    };
    let status = columns.statuses.iter().map(|it| row.text(*it)).find(is_withdrawn);
    let flag = columns.withdrawn_flags.iter().find(|it| terms::YES.has(row.text(**it)));
    status.map(quoted).or(flag.map(|column| columns.label(*column)))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_last_name_and_a_first_name_change_places() {
        let names = ["Quill, Ada", "Wei Tan, Jr.", "Tan, Jr., Wei", "Tan, Wei, Jr.", "a, b, c"];
        let expected = ["Ada Quill", "Wei Tan, Jr.", "Wei Tan Jr.", "Wei Tan Jr.", "a, b, c"];
        assert_eq!(names.map(in_reading_order), expected);
    }
}
