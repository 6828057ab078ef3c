//! One person's name and keys, made ready to compare with another's.

use super::keys::{Keys, key, without_hash};
use super::names::{Likeness, Name};
use crate::store::{Account, Person};
use crate::text::shortened;

/// Borrows a row's or an account's [`Person`]. The import and the matcher make one for each.
pub struct Profile<'a> {
    pub person: &'a Person,
    pub keys: Keys,
    /// `None` where an id or an address stands in for a missing name.
    pub name: Option<Name>,
    /// The same without its middle names. `None` also for a name of one word.
    pub short_name: Option<Name>,
}

impl<'a> Profile<'a> {
    pub fn of(person: &'a Person) -> Self {
        let stand_ins = [&person.email, &person.login, &person.student_id];
        let name = if stand_ins.contains(&&person.name) { None } else { Name::new(&person.name) };
        let short_name = name.as_ref().and_then(|_| Name::without_middle(&person.name));
        Self { person, keys: Keys::of(person), name, short_name }
    }

    /// `None` if either has no name.
    pub fn likeness(&self, other: &Self) -> Option<Likeness> {
        Some(self.name.as_ref()?.likeness(other.name.as_ref()?))
    }

    /// Both have an id, and neither knows the other's.
    pub fn id_differs(&self, other: &Self) -> bool {
        self.differs(other, |person| &person.student_id)
    }

    pub fn email_differs(&self, other: &Self) -> bool {
        self.differs(other, |person| &person.email)
    }

    pub fn any_key_differs(&self, other: &Self) -> bool {
        self.id_differs(other)
            || self.email_differs(other)
            || self.differs(other, |person| &person.login)
    }

    fn differs(&self, other: &Self, field: fn(&Person) -> &String) -> bool {
        let ours = field(self.person);
        let theirs = field(other.person);
        !(ours.is_empty() || theirs.is_empty() || other.keys.has(ours) || self.keys.has(theirs))
    }

    pub fn shares_login_or_email(&self, other: &Self) -> bool {
        let id = key(&self.person.student_id);
        let mut shared = self.keys.main.intersection(&other.keys.main);
        shared.any(|key| key.contains('@') || Some(key) != id.as_ref())
    }

    /// An id as short as `17` may be a place in the list, which another list gives to someone else.
    pub fn has_short_id(&self) -> bool {
        without_hash(&self.person.student_id).chars().count() < 5
    }
}

/// Like `Ada Quill (id 7001001)`.
pub fn describe_person(person: &Person) -> String {
    let name = shortened(&person.name, 60);
    match best_key(person) {
        Some(key) => format!("{name} ({key})"),
        None => name,
    }
}

/// Like `Ada Quill (id 7001001, @calm-otter-42)`, which tells namesakes apart.
pub fn describe(account: &Account) -> String {
    let Account { person, handle, .. } = account;
    if person.name.is_empty() {
        return format!("@{handle}");
    }
    let mut marks = Vec::from_iter(best_key(person));
    marks.push(format!("@{handle}"));
    if account.role == crate::model::Role::Staff {
        marks.push("staff".to_owned());
    }
    if account.is_dropped {
        marks.push("dropped".to_owned());
    }
    format!("{} ({})", shortened(&person.name, 60), marks.join(", "))
}

fn best_key(person: &Person) -> Option<String> {
    if !person.student_id.is_empty() {
        return Some(format!("id {}", shortened(&person.student_id, 60)));
    }
    [&person.email, &person.login].into_iter().find(|it| !it.is_empty()).map(|it| shortened(it, 60))
}
