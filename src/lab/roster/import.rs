//! Works out what a class list changes on the roster, and makes those changes.

use std::collections::HashMap;

use super::accounts::{Issued, enrol};
use super::error::Error;
use crate::lab::class_list::Listed;
use crate::lab::keys::{Keys, key, without_hash};
use crate::lab::matching::{MatchBy, match_students};
use crate::lab::profile::{Profile, describe};
use crate::model::{PlayerId, Role};
use crate::store::{Account, Db, Person};
use crate::text::quoted;

/// The changes that one list calls for. A dry run only reads it. To [`Self::apply`] it, use the
/// transaction in which the roster was read.
#[derive(Default)]
pub struct Import {
    pub newcomers: Vec<Person>,
    /// How many of the list's students are on the roster already.
    pub known: usize,
    pub report: Vec<String>,
    changed: Vec<(PlayerId, Person)>,
    returning: Vec<PlayerId>,
}

impl Import {
    /// `roster` includes dropped students.
    pub fn plan(
        students: &[Listed],
        roster: &[Account],
        by: Option<MatchBy>,
    ) -> Result<Self, String> {
        let matches = match_students(students, roster, by)?;
        let mut import = Self { report: matches.remarks, ..Self::default() };
        let mut rows = HashMap::new();
        let mut key_owners = HashMap::new();
        for (student, account) in students.iter().zip(matches.accounts) {
            let owner = account.map(|account| account.id);
            key_owners.extend(Keys::of(&student.person).main.into_iter().map(|key| (key, owner)));
            match owner {
                Some(id) => drop(rows.insert(id, &student.person)),
                None => import.newcomers.push(student.person.clone()),
            }
        }
        import.known = rows.len();

        let mut missing = Vec::new();
        for account in roster {
            let is_anothers =
                |key: &str| key_owners.get(key).is_some_and(|it| *it != Some(account.id));
            match (account.role, rows.get(&account.id)) {
                (Role::Student, Some(listed)) => {
                    import.update(
                        account,
                        merged(without_keys(&account.person, is_anothers), listed),
                    );
                    if account.is_dropped {
                        import.returning.push(account.id);
                        let who = describe(account);
                        import.report.push(format!("Back, with their old code and work: {who}."));
                    }
                }
                (Role::Student, None) => {
                    import.update(account, without_keys(&account.person, is_anothers));
                    if !account.is_dropped {
                        missing.push(format!("No longer in the file: {}.", describe(account)));
                    }
                }
                (Role::Guest | Role::Named | Role::Staff, _) => {
                    if Keys::of(&account.person).main.iter().any(|key| is_anothers(key)) {
                        let who = describe(account);
                        import.report.push(format!(
                            "A student has the id of {who}. They stay two accounts."
                        ));
                    }
                }
            }
        }
        if !missing.is_empty() {
            missing
                .push("They keep their access until you run `wumpd roster drop WHO`.".to_owned());
        }
        import.report.extend(missing);
        Ok(import)
    }

    fn update(&mut self, account: &Account, person: Person) {
        let old = &account.person;
        if person.name != old.name {
            self.report.push(format!(
                "Name changed: {} is now {}.",
                describe(account),
                person.name
            ));
        }
        if !old.student_id.is_empty() && key(&person.student_id) != key(&old.student_id) {
            let id = quoted(&person.student_id);
            self.report.push(format!("Id changed: {} now has the id {id}.", describe(account)));
        }
        if person != *old {
            self.changed.push((account.id, person));
        }
    }

    /// Returns the newcomers' codes.
    pub fn apply(&self, db: &Db) -> Result<Vec<Issued>, Error> {
        for (player, person) in &self.changed {
            db.describe(*player, person)?;
        }
        for player in &self.returning {
            db.set_dropped(*player, false)?;
        }
        self.newcomers.iter().map(|person| enrol(db, person.clone(), Role::Student)).collect()
    }
}

/// A key belongs to one student, so a list that gives it to another takes it from its old holder.
fn without_keys(stored: &Person, is_anothers: impl Fn(&str) -> bool) -> Person {
    let mut keys = Keys::of(stored);
    keys.main.retain(|key| !is_anothers(key));
    let mut person = Person { keys: keys.to_stored(), ..stored.clone() };
    for field in [&mut person.student_id, &mut person.login, &mut person.email] {
        if key(field).is_some_and(|key| is_anothers(&key)) {
            field.clear();
        }
    }
    person
}

/// A corrected name or address is taken over. An id stays as it was first written, zeros and all.
fn merged(stored: Person, listed: &Person) -> Person {
    let first_filled = |a: &str, b: &str| if a.is_empty() { b } else { a }.to_owned();
    let Profile { mut keys, name, .. } = Profile::of(listed);
    keys.add(Keys::of(&stored));
    Person {
        student_id: first_filled(without_hash(&stored.student_id), &listed.student_id),
        login: first_filled(&listed.login, &stored.login),
        email: first_filled(&listed.email, &stored.email),
        name: if name.is_some() { listed.name.clone() } else { stored.name },
        keys: keys.to_stored(),
    }
}
