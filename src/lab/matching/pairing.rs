//! The matcher's working state, and the result or the refusal that it ends in.

use std::collections::HashMap;

use crate::lab::class_list::Listed;
use crate::lab::profile::{Profile, describe};
use crate::model::Role;
use crate::store::Account;
use crate::text::{counted, listed};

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

/// What is known of one listed student. The numbers are places in [`Pairing::stored`].
#[derive(Clone, PartialEq)]
pub enum Counterpart {
    Nobody,
    Account(usize),
    /// Nobody, though this account is free and has the same name, middle names aside.
    Namesake(usize),
    /// The rest of a sentence that starts with the row.
    Doubt(String),
}

/// `rows` and `findings` run parallel to the file's students, and `stored` to `accounts`.
pub struct Pairing<'a> {
    pub by: Option<MatchBy>,
    pub rows: Vec<Profile<'a>>,
    pub findings: Vec<Counterpart>,
    pub stored: Vec<Profile<'a>>,
    students: &'a [Listed],
    accounts: Vec<&'a Account>,
}

impl<'a> Pairing<'a> {
    pub fn new(students: &'a [Listed], roster: &'a [Account], by: Option<MatchBy>) -> Self {
        let accounts: Vec<_> = roster.iter().filter(|it| it.role == Role::Student).collect();
        Self {
            by,
            rows: students.iter().map(|student| Profile::of(&student.person)).collect(),
            findings: vec![Counterpart::Nobody; students.len()],
            stored: accounts.iter().map(|account| Profile::of(&account.person)).collect(),
            students,
            accounts,
        }
    }

    pub fn describe(&self, account: usize) -> String {
        describe(self.accounts[account])
    }

    pub fn is_dropped(&self, account: usize) -> bool {
        self.accounts[account].is_dropped
    }

    /// For each account, whether a row has matched it.
    pub fn claimed(&self) -> Vec<bool> {
        let mut claimed = vec![false; self.stored.len()];
        for finding in &self.findings {
            if let Counterpart::Account(account) = finding {
                claimed[*account] = true;
            }
        }
        claimed
    }

    /// A row is someone only if there is just one that it could be.
    pub fn only(&self, candidates: &[usize]) -> Counterpart {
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

    pub fn finish(self) -> Result<Matches<'a>, String> {
        let is_renumbered = self.is_renumbered();
        let mut matches = Matches { accounts: Vec::new(), remarks: Vec::new() };
        let mut doubts = Vec::new();
        let mut rows_by_account = HashMap::new();
        for (student, finding) in self.students.iter().zip(&self.findings) {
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
pub fn prefer(accounts: &mut Vec<usize>, is_better: impl Fn(usize) -> bool) {
    if accounts.iter().any(|account| is_better(*account)) {
        accounts.retain(|account| is_better(*account));
    }
}
