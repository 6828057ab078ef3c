//! Combines what is stored of a person with what a class list says of them.

use crate::lab::keys::{Keys, key, without_hash};
use crate::lab::profile::Profile;
use crate::store::Person;

/// A key belongs to one student, so a list that gives it to another takes it from its old holder.
pub fn without_keys(stored: &Person, is_anothers: impl Fn(&str) -> bool) -> Person {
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
pub fn merged(stored: Person, listed: &Person) -> Person {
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
pub fn with_address(mut person: Person, domain: &str) -> Person {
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
