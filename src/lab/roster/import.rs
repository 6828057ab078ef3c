//! Works out what a class list changes on the roster, and makes those changes.

use std::collections::HashMap;

use super::{Error, Issued, are_same_sections, describe_sections, enrol};
use crate::lab::class_list::Listed;
use crate::lab::keys::{Keys, key, without_hash};
use crate::lab::matching::{MatchBy, match_students};
use crate::lab::profile::{Profile, describe};
use crate::model::{PlayerId, Role};
use crate::store::{Account, Db, Person};
use crate::text::{counted, quoted};

#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    pub match_by: Option<MatchBy>,
    /// Whoever has a login but no address gets `login@domain`.
    pub email_domain: Option<String>,
}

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
    /// Those whom staff had moved, and whose section the list now decides again.
    no_longer_moved: Vec<PlayerId>,
}

impl Import {
    /// `roster` includes dropped students.
    pub fn plan(
        students: &[Listed],
        roster: &[Account],
        options: &ImportOptions,
    ) -> Result<Self, String> {
        let matches = match_students(students, roster, options.match_by)?;
        let mut import = Self { report: matches.remarks, ..Self::default() };
        let mut listed_as = HashMap::new();
        let mut key_owners = HashMap::new();
        let mut without_address = 0;
        for (student, account) in students.iter().zip(matches.accounts) {
            let mut person = student.person.clone();
            if let Some(domain) = &options.email_domain
                && account.is_none_or(|it| it.person.email.is_empty())
            {
                person = with_address(person, domain);
                without_address += usize::from(person.email.is_empty());
            }
            let owner = account.map(|account| account.id);
            key_owners.extend(Keys::of(&person).main.into_iter().map(|key| (key, owner)));
            match owner {
                Some(id) => listed_as.extend([(id, person)]),
                None => import.newcomers.push(person),
            }
        }
        if without_address == students.len() {
            return Err("--email-domain makes addresses from logins, and it has none; give their \
                        column the title Login"
                .to_owned());
        }
        if without_address > 0 {
            import.report.push(format!(
                "Without a login, and so without an address: {}.",
                counted(without_address, "student")
            ));
        }
        import.known = listed_as.len();
        import.compare(roster, &listed_as, &key_owners);
        Ok(import)
    }

    /// `key_owners` gives the account of the row that has each key, or `None` for a newcomer.
    fn compare(
        &mut self,
        roster: &[Account],
        listed_as: &HashMap<PlayerId, Person>,
        key_owners: &HashMap<String, Option<PlayerId>>,
    ) {
        let mut missing = Vec::new();
        for account in roster {
            let who = describe(account);
            let is_anothers =
                |key: &str| key_owners.get(key).is_some_and(|it| *it != Some(account.id));
            if account.role != Role::Student {
                if Keys::of(&account.person).main.iter().any(|key| is_anothers(key)) {
                    self.report
                        .push(format!("A student has the id of {who}. They stay two accounts."));
                }
                continue;
            }
            let mut person = without_keys(&account.person, is_anothers);
            match listed_as.get(&account.id) {
                Some(listed) => {
                    person = merged(person, listed);
                    person.sections = self.sections_for(account, &listed.sections);
                    if account.is_dropped {
                        self.returning.push(account.id);
                        self.report.push(format!("Back, with their old code and work: {who}."));
                    }
                }
                None if account.is_dropped => {}
                None => missing.push(format!("No longer in the file: {who}.")),
            }
            self.update(account, person);
        }
        if !missing.is_empty() {
            missing
                .push("They keep their access until you run `wumpd roster drop WHO`.".to_owned());
        }
        self.report.extend(missing);
    }

    /// The later decision wins: a move by staff lasts until the list itself says something new.
    fn sections_for(&mut self, account: &Account, listed: &[String]) -> Vec<String> {
        let current = &account.person.sections;
        if listed.is_empty() {
            return current.clone();
        }
        let who = describe(account);
        let [from, to] = [current, listed].map(describe_sections);
        let differs = !are_same_sections(current, listed);
        match &account.moved_from {
            Some(before) if !are_same_sections(before, listed) => {
                self.no_longer_moved.push(account.id);
                if differs {
                    self.report.push(format!(
                        "Section changed: {who} goes from {from} to {to}. This undoes a \
                         `roster set`."
                    ));
                }
            }
            Some(_) => {
                self.report.push(format!(
                    "Section kept: {who} stays in {from}, as `roster set` decided. The file still \
                     says {to}."
                ));
                return current.clone();
            }
            None if differs && !current.is_empty() => {
                self.report.push(format!("Section changed: {who} goes from {from} to {to}."));
            }
            None => {}
        }
        listed.to_vec()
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
            let id = match person.student_id.as_str() {
                "" => "no id".to_owned(),
                id => format!("the id {}", quoted(id)),
            };
            self.report.push(format!("Id changed: {} now has {id}.", describe(account)));
        }
        if !old.email.is_empty() && key(&person.email) != key(&old.email) {
            self.report.push(format!(
                "Address changed: {} had {}, and now has {}.",
                describe(account),
                old.email,
                if person.email.is_empty() { "none" } else { &person.email }
            ));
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
        for player in &self.no_longer_moved {
            db.set_moved_from(*player, None)?;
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
        sections: stored.sections,
    }
}

/// Gives `login@domain` to someone who has a login and no address.
fn with_address(mut person: Person, domain: &str) -> Person {
    if person.email.is_empty() && !person.login.is_empty() {
        person.email = match person.login.contains('@') {
            true => person.login.clone(),
            false => format!("{}@{domain}", person.login),
        };
        let mut keys = Keys::of(&person);
        keys.main.extend(key(&person.email));
        person.keys = keys.to_stored();
    }
    person
}
