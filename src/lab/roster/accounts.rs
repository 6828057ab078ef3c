//! Adds one person, or gives one a new code.

use rand::RngExt;

use super::error::Error;
use crate::lab::class_list::check_lengths;
use crate::lab::keys::{Keys, key, without_hash};
use crate::lab::names::{Likeness, Name};
use crate::lab::profile::{Profile, describe};
use crate::lab::sheet::tidy;
use crate::model::{LoginCode, Role};
use crate::store::{Account, Db, Person};
use crate::text::listed;

/// Someone with a new code, which cannot be shown again.
pub type Issued = (Account, LoginCode);

#[rustfmt::skip]
const COLOURS: [&str; 24] = [
    "amber", "azure", "brisk", "calm", "coral", "dusky", "eager", "fleet", "gentle", "hazel",
    "indigo", "jade", "keen", "lilac", "merry", "misty", "noble", "olive", "plum", "quick",
    "russet", "silver", "teal", "vivid",
];
#[rustfmt::skip]
const ANIMALS: [&str; 24] = [
    "badger", "bison", "crane", "dingo", "egret", "falcon", "finch", "gecko", "heron", "ibex",
    "koala", "lemur", "lynx", "marten", "newt", "otter", "panda", "puffin", "raven", "seal",
    "tapir", "tern", "vole", "wren",
];

/// Adds one person, or brings back one who was dropped. Call it in a transaction.
pub fn add(db: &Db, name: &str, id: &str, role: Role) -> Result<Issued, Error> {
    let student_id = without_hash(&tidy(id)).to_owned();
    let keys = Vec::from_iter(key(&student_id));
    let person = Person { name: tidy(name), student_id, keys, ..Person::default() };
    if person.name.is_empty() {
        return Err(Error::Refused("the name is empty".to_owned()));
    }
    check_lengths(&person).map_err(Error::Refused)?;

    let name = Name::new(&person.name);
    let has_name =
        |account: &Account| account.role == role && Name::new(&account.person.name) == name;
    let is_meant = |account: &Account| match person.keys.first() {
        Some(id) => {
            let lacks_id = account.is_dropped && account.person.student_id.is_empty();
            Keys::of(&account.person).main.contains(id) || (lacks_id && has_name(account))
        }
        None => has_name(account),
    };
    let mut found = db.roster_with_dropped()?;
    // Someone who left as a student may come back as staff.
    found.retain(|account| is_meant(account) && (account.role == role || !account.is_dropped));
    if let Some(account) = found.iter().find(|account| !account.is_dropped) {
        return Err(Error::Refused(format!(
            "{} is on the list already. For a new code, run `wumpd roster reset @{}`. \
             For another person, give another --id",
            describe(account),
            account.handle
        )));
    }
    let is_alike = |account: &Account| {
        let likeness = Profile::of(&account.person).likeness(&Profile::of(&person));
        likeness.is_none_or(|it| it >= Likeness::Close)
    };
    match &found[..] {
        [] => enrol(db, person, role),
        [dropped] if is_alike(dropped) => bring_back(db, dropped.clone(), person),
        dropped => Err(Error::Refused(format!(
            "that could be {}. To bring someone back, give their name and their --id. For another \
             person, give another --id",
            listed(dropped.iter().take(5).map(describe), "or")
        ))),
    }
}

/// Says if `added` took over earlier work, or has a namesake, since either may be a mistake.
pub fn remarks_on_adding(added: &Account, roster_before: &[Account]) -> Vec<String> {
    if roster_before.iter().any(|account| account.id == added.id) {
        return vec![format!("Back, with their old work: {}.", describe(added))];
    }
    let name = Name::new(&added.person.name);
    let namesakes = roster_before.iter().filter(|it| Name::new(&it.person.name) == name);
    namesakes
        .map(|other| format!("Taken as two people: {} and {}.", describe(added), describe(other)))
        .collect()
}

fn bring_back(db: &Db, mut account: Account, typed: Person) -> Result<Issued, Error> {
    if account.person.student_id.is_empty() {
        account.person.student_id = typed.student_id;
        account.person.keys.extend(typed.keys);
        db.describe(account.id, &account.person)?;
    }
    db.set_dropped(account.id, false)?;
    reset(db, Account { is_dropped: false, ..account })
}

pub(super) fn enrol(db: &Db, person: Person, role: Role) -> Result<Issued, Error> {
    let (code, mut rng) = (LoginCode::random(), rand::rng());
    // The numbers grow as handles run short.
    for largest_number in 99..9999 {
        let [colour, animal] =
            [COLOURS, ANIMALS].map(|words| words[rng.random_range(0..words.len())]);
        let handle = format!("{colour}-{animal}-{}", rng.random_range(10..=largest_number));
        if let Some(account) = db.add_account(&handle, role, &code)? {
            db.describe(account.id, &person)?;
            return Ok((Account { person, ..account }, code));
        }
    }
    Err(Error::Refused("no free handle is left".to_owned()))
}

/// Whether a handle is like those that the roster gives out, and so says nothing of its own.
pub fn is_given_handle(handle: &str) -> bool {
    let [colour, animal, number] = handle.split('-').collect::<Vec<_>>()[..] else { return false };
    COLOURS.contains(&colour) && ANIMALS.contains(&animal) && number.parse::<u16>().is_ok()
}

pub fn reset(db: &Db, account: Account) -> Result<Issued, Error> {
    if account.is_dropped {
        return Err(Error::Refused(format!(
            "{} can have no code; `wumpd roster add` brings them back with one",
            describe(&account)
        )));
    }
    let code = LoginCode::random();
    db.replace_code(account.id, &code)?;
    Ok((account, code))
}
