//! Gathers rows into students. Rows that agree on a person are one, and rows that half agree are
//! refused.

use std::collections::HashMap;

use super::sections::add_sections;
use crate::lab::keys::{Keys, key};
use crate::lab::names::{Likeness, Name};
use crate::lab::profile::{Profile, describe_person};
use crate::store::Person;
use crate::text::quoted;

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
    pub(super) fn in_full(&self) -> String {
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

#[derive(Default)]
pub struct ListedStudents {
    pub listed: Vec<Listed>,
    /// Both give places in `listed`. Only students without any id are kept by name.
    by_key: HashMap<String, usize>,
    by_name: HashMap<Option<Name>, usize>,
}

impl ListedStudents {
    pub fn add(&mut self, row: usize, person: Person) -> Result<(), String> {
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

/// A student has a row for each of their sections or assignments at most.
const MAX_ROWS_EACH: usize = 100;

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
