//! Decides which students of a file are which accounts, for imports and for `grades --into`.
//!
//! A shared id, login or e-mail address proposes an account, and the name must bear it out. Rows
//! that are left over go by name, since two platforms' exports may share nothing else. Whatever is
//! in doubt is refused, all in one report.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use super::class_list::Listed;
use super::keys::key;
use super::names::{Likeness, Name, first_names_differ, words};
use super::profile::{Profile, describe};
use crate::model::Role;
use crate::store::{Account, Person};
use crate::text::{counted, listed};

/// More accounts than this with one name or one id are not compared, so that the work stays linear.
const MAX_CANDIDATES: usize = 100;

/// What decides who is who, where a file's ids, addresses and names disagree with the roster's.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum MatchBy {
    Id,
    Email,
    Name,
}

pub struct Matches<'a> {
    /// For each listed student, their account. No account is there twice.
    pub accounts: Vec<Option<&'a Account>>,
    /// What was no reason to refuse, but deserves a look.
    pub remarks: Vec<String>,
}

/// Staff in `roster` match nobody. `by` is the instructor's word on what to trust.
pub fn match_students<'a>(
    students: &'a [Listed],
    roster: &'a [Account],
    by: Option<MatchBy>,
) -> Result<Matches<'a>, String> {
    Matching::of(students.iter().map(|student| &student.person), roster, by).finish(students)
}

/// For people who are not the rows of a list. Whoever is in doubt gets `None`, like a stranger, and
/// two people may get one account. It is for the caller to refuse both.
pub fn match_each<'a>(
    people: &[Person],
    roster: &'a [Account],
    by: Option<MatchBy>,
) -> Vec<Option<&'a Account>> {
    let students: Vec<_> = students_in(roster).collect();
    let account = |finding: &Counterpart| match finding {
        Counterpart::Account(place) => Some(students[*place]),
        Counterpart::Nobody | Counterpart::Namesake(_) | Counterpart::Doubt(_) => None,
    };
    Matching::of(people.iter(), roster, by).findings.iter().map(account).collect()
}

fn students_in(roster: &[Account]) -> impl Iterator<Item = &Account> {
    roster.iter().filter(|account| account.role == Role::Student)
}

/// What is known of one listed student. The numbers are places in [`Matching::stored`].
#[derive(Clone, PartialEq)]
enum Counterpart {
    Nobody,
    Account(usize),
    /// Nobody, though this account is free and has the same name, middle names aside.
    Namesake(usize),
    /// The rest of a sentence that starts with the row.
    Doubt(String),
}

/// `rows` and `findings` run parallel to the file's students, and `stored` to `accounts`.
struct Matching<'a> {
    by: Option<MatchBy>,
    rows: Vec<Profile<'a>>,
    findings: Vec<Counterpart>,
    stored: Vec<Profile<'a>>,
    accounts: Vec<&'a Account>,
}

impl<'a> Matching<'a> {
    fn of(
        people: impl ExactSizeIterator<Item = &'a Person>,
        roster: &'a [Account],
        by: Option<MatchBy>,
    ) -> Self {
        let accounts: Vec<_> = students_in(roster).collect();
        let mut matching = Self {
            by,
            findings: vec![Counterpart::Nobody; people.len()],
            rows: people.map(Profile::of).collect(),
            stored: accounts.iter().map(|account| Profile::of(&account.person)).collect(),
            accounts,
        };
        pair_by_key(&mut matching);
        pair_by_name(&mut matching);
        pair_without_middle_names(&mut matching);
        matching
    }

    fn describe(&self, account: usize) -> String {
        describe(self.accounts[account])
    }

    fn is_dropped(&self, account: usize) -> bool {
        self.accounts[account].is_dropped
    }

    /// The accounts that no row has matched, each with its place.
    fn unclaimed(&self) -> impl Iterator<Item = (usize, &Profile<'a>)> {
        let place =
            |it: &Counterpart| if let Counterpart::Account(it) = it { Some(*it) } else { None };
        let claimed: HashSet<_> = self.findings.iter().filter_map(place).collect();
        self.stored.iter().enumerate().filter(move |(account, _)| !claimed.contains(account))
    }

    /// A row is someone only if there is just one that it could be.
    fn only(&self, candidates: &[usize]) -> Counterpart {
        match candidates {
            [] => Counterpart::Nobody,
            [only] => Counterpart::Account(*only),
            several => Counterpart::Doubt(format!(
                "matches both {}. Give the row the right id or e-mail address or, if those are \
                 one person, `wumpd roster drop` one",
                listed(several.iter().take(2).map(|it| self.describe(*it)), "and")
            )),
        }
    }

    /// A few namesakes are chance. A third of the class is the same people under other ids.
    fn is_renumbered(&self) -> bool {
        let pairs =
            self.findings.iter().filter(|it| matches!(it, Counterpart::Namesake(_))).count();
        self.by.is_none() && pairs >= 2 && 3 * pairs >= self.rows.len().min(self.stored.len())
    }

    fn finish(self, students: &[Listed]) -> Result<Matches<'a>, String> {
        let is_renumbered = self.is_renumbered();
        let mut matches = Matches { accounts: Vec::new(), remarks: Vec::new() };
        let mut doubts = Vec::new();
        let mut rows_by_account = HashMap::new();
        for (student, finding) in students.iter().zip(&self.findings) {
            let row = student.describe();
            let mut account = None;
            match finding {
                Counterpart::Nobody => {}
                Counterpart::Account(found) => {
                    account = Some(self.accounts[*found]);
                    if let Some(earlier) = rows_by_account.insert(found, student.row()) {
                        let found = self.describe(*found);
                        doubts.push(format!("{row}, and row {earlier} both match {found}"));
                    }
                }
                Counterpart::Namesake(other) => {
                    let other = self.describe(*other);
                    let pair =
                        format!("{row}, has the name of {other}, but not their id or address");
                    match is_renumbered {
                        true => doubts.push(pair),
                        false => matches.remarks.push(format!("Taken as two people: {pair}.")),
                    }
                }
                Counterpart::Doubt(doubt) => doubts.push(format!("{row}, {doubt}")),
            }
            matches.accounts.push(account);
        }
        if doubts.is_empty() { Ok(matches) } else { Err(self.refusal(&doubts)) }
    }

    fn refusal(&self, doubts: &[String]) -> String {
        let advice = match self.by {
            Some(_) => "Correct these rows, or try another --match.",
            None => {
                "If this is the right file, say what to trust: --match name (the same people, \
                 under other ids), --match email, or --match id (the same id is the same person, \
                 whatever the name). Another class needs a --data folder of its own."
            }
        };
        format!(
            "the file and the roster disagree about who is who, in {}:\n  {}\n{advice}",
            counted(doubts.len(), "row"),
            doubts.join("\n  ")
        )
    }
}

/// Keeps only the better accounts, if there are any.
fn prefer(accounts: &mut Vec<usize>, is_better: impl Fn(usize) -> bool) {
    if accounts.iter().any(|account| is_better(*account)) {
        accounts.retain(|account| is_better(*account));
    }
}

/// The first round: rows that share an id, a login or an e-mail address with an account.
fn pair_by_key(matching: &mut Matching) {
    let mut holders: HashMap<&String, Vec<usize>> = HashMap::new();
    for (account, profile) in matching.stored.iter().enumerate() {
        for key in &profile.keys.main {
            holders.entry(key).or_default().push(account);
        }
    }
    let names: HashSet<_> = matching.stored.iter().filter_map(|it| it.name.as_ref()).collect();
    let propose = |row: &Profile| {
        let found = row.keys.main.iter().filter_map(|key| holders.get(key));
        let mut found: Vec<_> = found.flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        let has_namesake = row.name.as_ref().is_some_and(|name| names.contains(name));
        narrow(matching, row, &mut found, has_namesake);
        matching.only(&found)
    };
    let proposed: Vec<_> = matching.rows.iter().map(propose).collect();

    let changes = NameChanges::in_proposal(matching, &proposed);
    let vet = |(row, finding): (&Profile, &Counterpart)| match *finding {
        Counterpart::Account(account) if !changes.is_believable(matching, row, account) => {
            let backed = row.shares_login_or_email(&matching.stored[account]);
            let what = if backed { "login or e-mail address" } else { "id" };
            Counterpart::Doubt(format!("has the {what} of {}", matching.describe(account)))
        }
        _ => finding.clone(),
    };
    matching.findings = matching.rows.iter().zip(&proposed).map(vet).collect();
}

/// Whether what the instructor said to trust is the same in both.
fn is_vouched_for(by: Option<MatchBy>, row: &Profile, stored: &Profile) -> bool {
    match by {
        None => false,
        Some(MatchBy::Id) => stored.keys.has(&row.person.student_id),
        Some(MatchBy::Email) => stored.keys.has(&row.person.email),
        Some(MatchBy::Name) => row.likeness(stored) == Some(Likeness::Same),
    }
}

/// Leaves out those of the accounts `found` that the instructor's word or a drop speaks against.
fn narrow(matching: &Matching, row: &Profile, found: &mut Vec<usize>, has_namesake: bool) {
    found.retain(|account| {
        let stored = &matching.stored[*account];
        let is_backed = row.shares_login_or_email(stored);
        match matching.by {
            None => true,
            Some(MatchBy::Id) => !row.id_differs(stored),
            Some(MatchBy::Email) => !row.email_differs(stored),
            // Keys still tell namesakes apart, and find someone whose name is spelled another way.
            Some(MatchBy::Name) if has_namesake => {
                is_vouched_for(matching.by, row, stored) && (is_backed || !row.has_short_id())
            }
            Some(MatchBy::Name) => is_backed,
        }
    });
    prefer(found, |account| is_vouched_for(matching.by, row, &matching.stored[account]));
    // Dropping one of a student's two accounts settles which of them counts.
    let is_one_person = found.iter().all(|account| {
        row.likeness(&matching.stored[*account]).is_none_or(|it| it >= Likeness::Close)
            && !row.id_differs(&matching.stored[*account])
    });
    if is_one_person {
        prefer(found, |account| !matching.is_dropped(account));
    }
}

/// What the file as a whole says about the names that it would change.
#[derive(Default)]
struct NameChanges<'a> {
    kept: usize,
    changed: usize,
    /// The names of the rows, and of the accounts, that no key has paired with the same name.
    loose_in_file: HashSet<&'a Name>,
    loose_on_roster: HashSet<&'a Name>,
}

impl<'a> NameChanges<'a> {
    fn in_proposal(matching: &'a Matching, proposed: &[Counterpart]) -> Self {
        let mut changes = Self::default();
        let mut settled = HashSet::new();
        for (row, finding) in matching.rows.iter().zip(proposed) {
            if let Counterpart::Account(account) = *finding {
                if row.likeness(&matching.stored[account]).is_none_or(|it| it == Likeness::Same) {
                    changes.kept += 1;
                    settled.insert(account);
                    continue;
                }
                changes.changed += 1;
            }
            changes.loose_in_file.extend(&row.name);
        }
        let loose = matching.stored.iter().enumerate().filter(|(it, _)| !settled.contains(it));
        changes.loose_on_roster.extend(loose.filter_map(|(_, stored)| stored.name.as_ref()));
        changes
    }

    /// Whether a row is the account whose key it has.
    fn is_believable(&self, matching: &Matching, row: &Profile, account: usize) -> bool {
        let stored = &matching.stored[account];
        let (Some(new), Some(old)) = (&row.name, &stored.name) else { return true };
        let likeness = new.likeness(old);
        if likeness == Likeness::Same || is_vouched_for(matching.by, row, stored) {
            return true;
        }
        // If either name fits someone else exactly, the keys have slipped against the names.
        if self.loose_on_roster.contains(new) || self.loose_in_file.contains(old) {
            return false;
        }
        if row.shares_login_or_email(stored) {
            return likeness == Likeness::Close || !row.id_differs(stored);
        }
        if likeness == Likeness::Close {
            // A place in a list cannot tell a slip for Maria from her brother Mario.
            return !(row.has_short_id()
                && first_names_differ(&row.person.name, &stored.person.name));
        }
        let keeps_first_name =
            words(&row.person.name).first() == words(&stored.person.name).first();
        let is_exception = self.changed <= self.kept || (self.changed == 1 && keeps_first_name);
        likeness == Likeness::SharesAWord
            && is_exception
            && !row.has_short_id()
            && !row.any_key_differs(stored)
    }
}

/// The accounts that the first round left free.
#[derive(Default)]
struct Free<'a> {
    by_name: HashMap<&'a Name, Vec<usize>>,
    by_any_key: HashMap<&'a String, Vec<usize>>,
}

/// The second round: the rows and accounts that share none of those.
fn pair_by_name(matching: &mut Matching) {
    let mut free = Free::default();
    for (account, stored) in matching.unclaimed() {
        if let Some(name) = &stored.name {
            free.by_name.entry(name).or_default().push(account);
        }
        for key in stored.keys.main.union(&stored.keys.extra) {
            free.by_any_key.entry(key).or_default().push(account);
        }
    }
    let find = |(row, finding): (&Profile, &Counterpart)| match finding {
        Counterpart::Nobody => by_extra_id(matching, &free, row)
            .map_or_else(|| by_name(matching, &free, row), Counterpart::Account),
        settled => settled.clone(),
    };
    matching.findings = matching.rows.iter().zip(&matching.findings).map(find).collect();
}

/// The last round, since one list has `Ada M. Quill` where another has `Ada Quill`. That may also be
/// two people, so only `--match name` makes them one.
fn pair_without_middle_names(matching: &mut Matching) {
    let mut free: HashMap<&Name, Vec<usize>> = HashMap::new();
    for (account, stored) in matching.unclaimed() {
        if let Some(name) = &stored.short_name {
            free.entry(name).or_default().push(account);
        }
    }
    let find = |(row, finding): (&Profile, &Counterpart)| match (
        finding,
        row.short_name.as_ref().and_then(|name| free.get(name)),
    ) {
        (Counterpart::Nobody, Some(accounts)) => by_short_name(matching, accounts, row),
        _ => finding.clone(),
    };
    matching.findings = matching.rows.iter().zip(&matching.findings).map(find).collect();
}

fn by_short_name(matching: &Matching, accounts: &[usize], row: &Profile) -> Counterpart {
    let mut alike: Vec<_> = accounts.iter().copied().take(MAX_CANDIDATES).collect();
    alike.retain(|account| row.likeness(&matching.stored[*account]) >= Some(Likeness::Close));
    prefer(&mut alike, |account| !contradicts(matching.by, row, &matching.stored[account]));
    prefer(&mut alike, |account| !matching.is_dropped(account));
    let Some(&account) = alike.first() else { return Counterpart::Nobody };
    match matching.by {
        Some(MatchBy::Name) => matching.only(&alike),
        None if !contradicts(None, row, &matching.stored[account]) => Counterpart::Doubt(format!(
            "has nearly the name of {}, and no id or address says whether they are one person",
            matching.describe(account)
        )),
        None | Some(MatchBy::Id | MatchBy::Email) => Counterpart::Namesake(account),
    }
}

/// One file's only id may be another's second, as Canvas's own number is.
fn by_extra_id(matching: &Matching, free: &Free, row: &Profile) -> Option<usize> {
    if matching.by == Some(MatchBy::Name) {
        return None;
    }
    let id = key(&row.person.student_id);
    let holders = row.keys.extra.iter().chain(&id).filter_map(|key| free.by_any_key.get(key));
    let mut found: Vec<_> = holders.flatten().copied().take(MAX_CANDIDATES).collect();
    found.retain(|account| {
        let stored = &matching.stored[*account];
        row.likeness(stored) >= Some(Likeness::Close) && !contradicts(matching.by, row, stored)
    });
    found.sort_unstable();
    found.dedup();
    if let [only] = found[..] { Some(only) } else { None }
}

fn by_name(matching: &Matching, free: &Free, row: &Profile) -> Counterpart {
    let Some(namesakes) = row.name.as_ref().and_then(|name| free.by_name.get(name)) else {
        return Counterpart::Nobody;
    };
    if namesakes.len() > MAX_CANDIDATES {
        return Counterpart::Doubt(format!("has the name of {} students", namesakes.len()));
    }
    let mut fitting = namesakes.clone();
    fitting.retain(|account| !contradicts(matching.by, row, &matching.stored[*account]));
    prefer(&mut fitting, |account| !matching.is_dropped(account));
    match (&fitting[..], namesakes.first()) {
        ([], Some(namesake)) => Counterpart::Namesake(*namesake),
        _ => matching.only(&fitting),
    }
}

/// Whether keys that are to be trusted say that these are two people.
fn contradicts(by: Option<MatchBy>, row: &Profile, stored: &Profile) -> bool {
    match by {
        None => row.any_key_differs(stored),
        Some(MatchBy::Id) => row.id_differs(stored),
        Some(MatchBy::Email) => row.email_differs(stored),
        Some(MatchBy::Name) => false,
    }
}
