//! The one place that decides whom a typed name, id or handle means.

use super::Error;
use crate::lab::keys::key;
use crate::lab::names::{Name, words};
use crate::lab::profile::{Profile, describe};
use crate::store::{Account, Db};
use crate::text::{listed, quoted};

/// More words than this are not tried as one name.
const MAX_NAME_WORDS: usize = 12;
const MAX_NAMESAKES_SHOWN: usize = 10;

/// Finds someone by `@handle`, or else by id, login, e-mail address, handle, name or part of a name,
/// whatever the case and accents. Dropped students are found too.
///
/// Players choose their handles, so a handle that is also someone else's id or name settles nothing.
pub fn find(db: &Db, who: &str, allow_part_of_name: bool) -> Result<Account, Error> {
    let roster = db.roster_with_dropped()?;
    let who = who.trim();
    Finder::new(db, &roster).candidates(who, allow_part_of_name)?.only(who)
}

/// Finds whom the longest run of leading words names, as in `Ada Brown try d`. Returns the rest too.
pub fn find_leading<'a>(db: &Db, text: &'a str) -> Result<(Account, &'a str), Error> {
    let roster = db.roster_with_dropped()?;
    let finder = Finder::new(db, &roster);
    let text = text.trim();
    let mut longest: Option<(&str, Candidates)> = None;
    for run in leading_runs(text) {
        let mut found = finder.candidates(run, true)?;
        if found.accounts.is_empty() {
            continue;
        }
        // All of one person's name may be the start of another's.
        if let Some((_, shorter)) =
            longest.take_if(|(_, shorter)| shorter.is_exact && !found.is_exact)
        {
            shorter.accounts.into_iter().for_each(|account| found.add(account));
        }
        longest = Some((run, found));
    }
    let Some((run, found)) = longest else {
        return Err(nobody(text.split_whitespace().next().unwrap_or_default()));
    };
    let rest = text[run.len()..].trim_start();
    let is_exact = found.is_exact;
    let account = found.only(run)?;
    // `Ada Tan hello` is more likely a slip in the name than a message that starts with `Tan`.
    if let Some(next) = rest.split_whitespace().next()
        && !is_exact
        && next.starts_with(char::is_uppercase)
        && next.chars().count() > 1
        && !finder.having_part(next).is_empty()
    {
        return Err(Error::Refused(format!(
            "nobody is called {}; for {}, give the full name, the id or the @handle",
            quoted(&format!("{run} {next}")),
            describe(&account)
        )));
    }
    Ok((account, rest))
}

/// The first word, the first two, and so on, for as long as they could be a name.
fn leading_runs(text: &str) -> Vec<&str> {
    let mut runs = Vec::new();
    let mut end = 0;
    for word in text.split_inclusive(char::is_whitespace) {
        end += word.len();
        let word = word.trim_end();
        if word.is_empty() {
            continue;
        }
        if runs.len() == MAX_NAME_WORDS || (!runs.is_empty() && words(word).is_empty()) {
            break;
        }
        runs.push(text[..end].trim_end());
        if text.starts_with('@') || word.ends_with(':') {
            break;
        }
    }
    runs
}

struct Finder<'a> {
    db: &'a Db,
    roster: Vec<(&'a Account, Profile<'a>)>,
}

struct Candidates {
    accounts: Vec<Account>,
    /// Whether they were found by more than a part of the name.
    is_exact: bool,
}

impl<'a> Finder<'a> {
    fn new(db: &'a Db, roster: &'a [Account]) -> Self {
        Self { db, roster: roster.iter().map(|it| (it, Profile::of(&it.person))).collect() }
    }

    fn candidates(&self, who: &str, allow_part_of_name: bool) -> Result<Candidates, Error> {
        if let Some(handle) = who.strip_prefix('@') {
            let accounts = Vec::from_iter(self.db.account_with_handle(handle)?);
            return Ok(Candidates { accounts, is_exact: true });
        }
        let mut found = Candidates { accounts: self.called(who), is_exact: true };
        if found.accounts.is_empty() && allow_part_of_name {
            found = Candidates { accounts: self.having_part(who), is_exact: false };
        }
        if let Some(account) = self.db.account_with_handle(who)? {
            found.add(account);
            found.is_exact = true;
        }
        Ok(found)
    }

    /// Those with this key or this full name.
    fn called(&self, who: &str) -> Vec<Account> {
        let key = key(who).unwrap_or_default();
        let name = Name::new(who);
        let found =
            self.those(|it| it.keys.main.contains(&key) || (name.is_some() && it.name == name));
        if found.is_empty() { self.those(|it| it.keys.extra.contains(&key)) } else { found }
    }

    /// A part of a name is a short cut, in which those who have left get in nobody's way.
    fn having_part(&self, who: &str) -> Vec<Account> {
        let Some(part) = Name::new(who) else { return Vec::new() };
        let mut found = self.those(|it| it.name.as_ref().is_some_and(|name| part.is_part_of(name)));
        if found.iter().any(|account| !account.is_dropped) {
            found.retain(|account| !account.is_dropped);
        }
        found
    }

    fn those(&self, test: impl Fn(&Profile) -> bool) -> Vec<Account> {
        let found = self.roster.iter().filter(|(_, profile)| test(profile));
        found.map(|(account, _)| (*account).clone()).collect()
    }
}

impl Candidates {
    fn add(&mut self, account: Account) {
        if self.accounts.iter().all(|it| it.id != account.id) {
            self.accounts.push(account);
        }
    }

    fn only(self, who: &str) -> Result<Account, Error> {
        match &self.accounts[..] {
            [] => Err(nobody(who)),
            [only] => Ok(only.clone()),
            several => {
                let mut shown: Vec<_> =
                    several.iter().take(MAX_NAMESAKES_SHOWN).map(describe).collect();
                if several.len() > shown.len() {
                    shown.push(format!("{} more", several.len() - shown.len()));
                }
                Err(Error::Refused(format!(
                    "{} could be {}; give the id or the @handle",
                    quoted(who),
                    listed(shown, "or")
                )))
            }
        }
    }
}

fn nobody(who: &str) -> Error {
    let what =
        if who.starts_with('@') { "handle" } else { "id, login, e-mail address, handle or name" };
    Error::Refused(format!("nobody has {} as their {what}", quoted(who)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::roster::add;
    use crate::model::{LoginCode, Role};
    use crate::store::Folder;

    /// The students get the ids 1, 2 and so on, and the guests' handles stand for their ids.
    fn class(students: &[&str], guests: &[&str]) -> (Db, tempfile::TempDir) {
        let scratch = tempfile::tempdir().unwrap();
        let db = Folder::at(scratch.path()).create().unwrap();
        for (name, id) in students.iter().zip(1..) {
            add(&db, name, &id.to_string(), Role::Student).unwrap();
        }
        for handle in guests {
            db.add_account(handle, Role::Named, &LoginCode::random()).unwrap();
        }
        (db, scratch)
    }

    fn label(account: Account) -> String {
        if account.role == Role::Named { account.handle } else { account.person.student_id }
    }

    #[test]
    fn one_person_is_found_or_all_who_could_be_meant_are_listed() {
        let students = ["Ada Quill", "José Núñez", "Wei Tan", "Wei Tan", "Jörg Weiß"];
        let (db, _scratch) = class(&students, &["Ada.Quill", "jorg", "eve"]);
        for (who, expected) in [
            ("ada quill", "1"),
            ("NUNEZ, jose", "2"),
            ("jose", "2"),
            ("Jorg Weiss", "5"),
            ("#004", "4"),
            ("@ada.quill", "Ada.Quill"),
            ("eve", "eve"),
        ] {
            assert_eq!(label(find(&db, who, true).unwrap()), expected, "{who}");
        }
        for (who, parts) in [
            ("Ada.Quill", ["Ada Quill (id 1", "or @Ada.Quill; give the id or the @handle"]),
            ("jorg", ["Jörg Weiß (id 5", "or @jorg"]),
            ("Wei Tan", ["(id 3", "(id 4"]),
            ("@1", ["nobody", "as their handle"]),
            ("", ["nobody", "name"]),
        ] {
            let error = find(&db, who, true).unwrap_err().to_string();
            assert!(parts.iter().all(|part| error.contains(part)), "{error}");
        }
        assert!(find(&db, "jose", false).is_err());
    }

    #[test]
    fn leading_words_name_someone_and_the_rest_is_left() {
        let students = ["Ada Quill", "Ada Brown", "Wei Tan", "Omar Haddad", "Omar Haddad Will Lee"];
        let (db, _scratch) = class(&students, &["eve"]);
        for (text, who, rest) in [
            ("Ada Brown try d", "2", "try d"),
            (" ada  quill,  ada is - you", "1", "ada is - you"),
            ("wei - Try d", "3", "- Try d"),
            ("2 Wei Tan asks", "2", "Wei Tan asks"),
            ("@eve Ada Brown", "eve", "Ada Brown"),
            ("Wei Tan", "3", ""),
        ] {
            let (account, left) = find_leading(&db, text).unwrap();
            assert_eq!((label(account).as_str(), left), (who, rest), "{text}");
        }
        for text in ["Ada try d", "Wei Brown try d", "Omar Haddad will you come", "Zed hi", ""] {
            assert!(matches!(find_leading(&db, text), Err(Error::Refused(_))), "{text}");
        }
    }
}
