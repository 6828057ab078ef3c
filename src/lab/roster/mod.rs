//! The stored class list: who is on it, their codes, their sections and their extra time.

mod find;
mod import;
mod output;

use std::ops::RangeInclusive;

use rand::RngExt;

use super::class_list::{add_sections, check_lengths, is_same_section};
use super::keys::{Keys, key, without_hash};
use super::names::{Likeness, Name};
use super::profile::Profile;
pub use super::profile::describe;
use super::sections;
use super::sheet::tidy;
use crate::model::{LoginCode, Role};
use crate::store::{self, Account, Db, Person};
use crate::text::listed;
pub use find::{find, find_leading};
pub use import::{Import, ImportOptions};
pub use output::{Details, codes_csv, list_csv, slips_html};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Store(#[from] store::Error),
}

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

fn enrol(db: &Db, person: Person, role: Role) -> Result<Issued, Error> {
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

/// Anything more is a percentage, typed by mistake.
const TIME_FACTORS: RangeInclusive<f64> = 1.0..=10.0;

/// Reads `1.5`, `1,5` or `1.5x`.
pub fn time_factor(text: &str) -> Result<f64, String> {
    let factor = text.trim().trim_end_matches(['x', 'X']).replace(',', ".").parse().ok();
    factor.filter(|it| TIME_FACTORS.contains(it)).ok_or_else(|| {
        let (least, most) = TIME_FACTORS.into_inner();
        format!("give a factor from {least} to {most}, like 1.5 for half as much time again")
    })
}

/// Puts a student or a member of staff in just these sections. Returns those that nobody was in
/// before. Call it in a transaction.
pub fn move_to(db: &Db, account: &mut Account, names: &[String]) -> Result<Vec<String>, Error> {
    let known = sections::names([], &db.roster()?);
    let (mut sections, mut new) = (Vec::new(), Vec::new());
    for name in names.iter().map(|name| tidy(name)).filter(|name| !name.is_empty()) {
        let fits = |it: &String| sections::find(&name, std::slice::from_ref(it)).is_ok();
        if known.iter().any(fits) {
            add_sections(&mut sections, [sections::find(&name, &known).map_err(Error::Refused)?]);
        } else {
            add_sections(&mut new, [name.clone()]);
            add_sections(&mut sections, [name]);
        }
    }
    let person = Person { sections, ..account.person.clone() };
    check_lengths(&person).map_err(Error::Refused)?;
    let listed = account.moved_from.take().unwrap_or_else(|| account.person.sections.clone());
    account.moved_from = (!are_same_sections(&listed, &person.sections)).then_some(listed);
    account.person = person;
    db.describe(account.id, &account.person)?;
    db.set_moved_from(account.id, account.moved_from.as_deref())?;
    Ok(new)
}

/// Whether a class list has named sections, so that any other name is likely to be a slip.
pub fn has_imported_sections(roster: &[Account]) -> bool {
    roster.iter().any(|it| !it.moved_from.as_ref().unwrap_or(&it.person.sections).is_empty())
}

/// In any order and letter case.
fn are_same_sections(one: &[String], other: &[String]) -> bool {
    one.len() == other.len()
        && one.iter().all(|it| other.iter().any(|other| is_same_section(it, other)))
}

/// Like `'Lecture' and 'Lab A'`.
pub fn describe_sections(sections: &[String]) -> String {
    match sections {
        [] => "no section".to_owned(),
        _ => listed(sections.iter().map(|name| format!("'{name}'")), "and"),
    }
}
