//! The first round: rows that share an id, a login or an e-mail address with an account.

use std::collections::{HashMap, HashSet};

use super::pairing::{Counterpart, MatchBy, Pairing, prefer};
use crate::lab::names::{Likeness, Name, first_names_differ, words};
use crate::lab::profile::Profile;

pub fn pair(pairing: &mut Pairing) {
    let mut holders: HashMap<&String, Vec<usize>> = HashMap::new();
    for (account, profile) in pairing.stored.iter().enumerate() {
        for key in &profile.keys.main {
            holders.entry(key).or_default().push(account);
        }
    }
    let names: HashSet<_> = pairing.stored.iter().filter_map(|it| it.name.as_ref()).collect();
    let propose = |row: &Profile| {
        let found = row.keys.main.iter().filter_map(|key| holders.get(key));
        let mut found: Vec<_> = found.flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        let has_namesake = row.name.as_ref().is_some_and(|name| names.contains(name));
        narrow(pairing, row, &mut found, has_namesake);
        pairing.only(&found)
    };
    let proposed: Vec<_> = pairing.rows.iter().map(propose).collect();

    let changes = NameChanges::in_proposal(pairing, &proposed);
    let vet = |(row, finding): (&Profile, &Counterpart)| match *finding {
        Counterpart::Account(account) if !changes.is_believable(pairing, row, account) => {
            let backed = row.shares_login_or_email(&pairing.stored[account]);
            let what = if backed { "login or e-mail address" } else { "id" };
            Counterpart::Doubt(format!("has the {what} of {}", pairing.describe(account)))
        }
        _ => finding.clone(),
    };
    pairing.findings = pairing.rows.iter().zip(&proposed).map(vet).collect();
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
fn narrow(pairing: &Pairing, row: &Profile, found: &mut Vec<usize>, has_namesake: bool) {
    found.retain(|account| {
        let stored = &pairing.stored[*account];
        let is_backed = row.shares_login_or_email(stored);
        match pairing.by {
            None => true,
            Some(MatchBy::Id) => !row.id_differs(stored),
            Some(MatchBy::Email) => !row.email_differs(stored),
            // Keys still tell namesakes apart, and find someone whose name is spelled another way.
            Some(MatchBy::Name) if has_namesake => {
                is_vouched_for(pairing.by, row, stored) && (is_backed || !row.has_short_id())
            }
            Some(MatchBy::Name) => is_backed,
        }
    });
    prefer(found, |account| is_vouched_for(pairing.by, row, &pairing.stored[account]));
    // Dropping one of a student's two accounts settles which of them counts.
    let is_one_person = found.iter().all(|account| {
        row.likeness(&pairing.stored[*account]).is_none_or(|it| it >= Likeness::Close)
            && !row.id_differs(&pairing.stored[*account])
    });
    if is_one_person {
        prefer(found, |account| !pairing.is_dropped(account));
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
    fn in_proposal(pairing: &'a Pairing, proposed: &[Counterpart]) -> Self {
        let mut changes = Self::default();
        let mut settled = HashSet::new();
        for (row, finding) in pairing.rows.iter().zip(proposed) {
            if let Counterpart::Account(account) = *finding {
                if row.likeness(&pairing.stored[account]).is_none_or(|it| it == Likeness::Same) {
                    changes.kept += 1;
                    settled.insert(account);
                    continue;
                }
                changes.changed += 1;
            }
            changes.loose_in_file.extend(&row.name);
        }
        let loose = pairing.stored.iter().enumerate().filter(|(it, _)| !settled.contains(it));
        changes.loose_on_roster.extend(loose.filter_map(|(_, stored)| stored.name.as_ref()));
        changes
    }

    /// Whether a row is the account whose key it has.
    fn is_believable(&self, pairing: &Pairing, row: &Profile, account: usize) -> bool {
        let stored = &pairing.stored[account];
        let (Some(new), Some(old)) = (&row.name, &stored.name) else { return true };
        let likeness = new.likeness(old);
        if likeness == Likeness::Same || is_vouched_for(pairing.by, row, stored) {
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
