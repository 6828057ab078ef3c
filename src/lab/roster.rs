//! Changes to the stored class list, and the CSV that reports them.

use rand::RngExt;

use super::class_list::Listed;
use super::matching::{accounts_of, describe, name_key, plain_key};
use super::sheet::{tidy, to_csv};
use crate::model::{LoginCode, Role};
use crate::store::{self, Account, Db, Person};
use crate::text::{listed, quoted};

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

/// Adds the newcomers, and brings the others' details up to date. Call it in a transaction.
pub fn import(db: &Db, students: &[Listed]) -> Result<Vec<Issued>, Error> {
    let roster = db.roster()?;
    let accounts = accounts_of(students, &roster).map_err(Error::Refused)?;
    let mut newcomers = Vec::new();
    for (Listed { person, .. }, account) in students.iter().zip(accounts) {
        match account {
            Some(account) => db.describe(account.id, &merged(&account.person, person))?,
            None => newcomers.push(enrol(db, person.clone(), Role::Student)?),
        }
    }
    Ok(newcomers)
}

/// A corrected name is taken over. An id stays as it was first written, zeros and all.
fn merged(stored: &Person, listed: &Person) -> Person {
    let first_filled = |a: &String, b: &String| if a.is_empty() { b } else { a }.clone();
    let mut keys = [&stored.keys[..], &listed.keys].concat();
    keys.sort();
    keys.dedup();
    Person {
        name: listed.name.clone(),
        student_id: first_filled(&stored.student_id, &listed.student_id),
        email: first_filled(&listed.email, &stored.email),
        keys,
    }
}

/// Adds one person. Call it in a transaction.
pub fn add(db: &Db, name: &str, id: &str, role: Role) -> Result<Issued, Error> {
    let (name, student_id) = (tidy(name), tidy(id));
    if name.is_empty() {
        return Err(Error::Refused("the name is empty".to_owned()));
    }
    let keys: Vec<_> = plain_key(&student_id).into_iter().collect();
    let is_same = |account: &&Account| match keys.first() {
        Some(key) => account.person.keys.contains(key),
        None => account.role == role && name_key(&account.person.name) == name_key(&name),
    };
    if let Some(account) = db.roster()?.iter().find(is_same) {
        return Err(Error::Refused(format!(
            "{} is on the list already. For a new code, run `wumpd roster reset {}`. \
             For another person, give another --id",
            describe(account),
            account.handle
        )));
    }
    enrol(db, Person { name, student_id, email: String::new(), keys }, role)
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

pub fn reset(db: &Db, account: Account) -> Result<Issued, Error> {
    let code = LoginCode::random();
    db.replace_code(account.id, &code)?;
    Ok((account, code))
}

/// Finds someone by id, login, e-mail address or handle, or else by name or part of one.
///
/// Players choose their handles, so a handle that is someone else's id or name settles nothing.
pub fn find(db: &Db, who: &str, allow_part_of_name: bool) -> Result<Account, Error> {
    let (roster, key, name) = (db.roster()?, plain_key(who.trim()), name_key(who));
    let is_exact = |account: &&Account| {
        key.as_ref().is_some_and(|key| account.person.keys.contains(key))
            || (!name.is_empty() && name_key(&account.person.name) == name)
    };
    let has_every_word = |account: &&Account| {
        let full_name = name_key(&account.person.name);
        name.split(' ').all(|word| full_name.split(' ').any(|part| part == word))
    };
    let mut found: Vec<_> = roster.iter().filter(is_exact).cloned().collect();
    let by_handle = db.account_with_handle(who.trim())?;
    found.extend(
        by_handle.filter(|it| found.is_empty() || (it.role != Role::Named && !found.contains(it))),
    );
    if found.is_empty() && allow_part_of_name {
        found = roster.iter().filter(has_every_word).cloned().collect();
    }
    match &found[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::Refused(format!(
            "nobody has {} as their id, login, e-mail address, handle or name",
            quoted(who)
        ))),
        several => Err(Error::Refused(format!(
            "{} could be {}; give the id, the full name or the handle",
            quoted(who),
            listed(several.iter().take(5).map(describe), "or")
        ))),
    }
}

fn csv<'a>(last_title: &str, rows: impl Iterator<Item = (&'a Account, String)>) -> String {
    let header = ["id", "name", "email", "handle", last_title].map(String::from);
    let rows = rows.map(|(account, last)| {
        let Person { name, student_id, email, .. } = account.person.clone();
        [student_id, name, email, account.handle.clone(), last]
    });
    to_csv(std::iter::once(header).chain(rows))
}

pub fn codes_csv(issued: &[Issued]) -> String {
    csv("code", issued.iter().map(|(account, code)| (account, code.to_string())))
}

pub fn list_csv(roster: &[Account]) -> String {
    csv("role", roster.iter().map(|account| (account, account.role.to_string())))
}
