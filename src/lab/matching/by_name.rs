//! The later rounds: the rows and accounts that share no id, login or e-mail address.

use std::collections::HashMap;

use super::pairing::{Counterpart, MatchBy, Pairing, prefer};
use crate::lab::keys::key;
use crate::lab::names::{Likeness, Name};
use crate::lab::profile::Profile;

/// More accounts than this with one name or one id are not compared, so that the work stays linear.
const MAX_CANDIDATES: usize = 100;

/// The accounts that the first round left free.
#[derive(Default)]
struct Free<'a> {
    by_name: HashMap<&'a Name, Vec<usize>>,
    by_any_key: HashMap<&'a String, Vec<usize>>,
}

pub fn pair(pairing: &mut Pairing) {
    let mut free = Free::default();
    for (account, (stored, is_claimed)) in pairing.stored.iter().zip(pairing.claimed()).enumerate()
    {
        if is_claimed {
            continue;
        }
        if let Some(name) = &stored.name {
            free.by_name.entry(name).or_default().push(account);
        }
        for key in stored.keys.main.union(&stored.keys.extra) {
            free.by_any_key.entry(key).or_default().push(account);
        }
    }
    let find = |(row, finding): (&Profile, &Counterpart)| match finding {
        Counterpart::Nobody => by_extra_id(pairing, &free, row)
            .map_or_else(|| by_name(pairing, &free, row), Counterpart::Account),
        settled => settled.clone(),
    };
    pairing.findings = pairing.rows.iter().zip(&pairing.findings).map(find).collect();
}

/// The last round, since one list has `Ada M. Quill` where another has `Ada Quill`. That may also be
/// two people, so only `--match name` makes them one.
pub fn pair_without_middle_names(pairing: &mut Pairing) {
    let mut free: HashMap<&Name, Vec<usize>> = HashMap::new();
    for (account, (stored, is_claimed)) in pairing.stored.iter().zip(pairing.claimed()).enumerate()
    {
        if !is_claimed && let Some(name) = &stored.short_name {
            free.entry(name).or_default().push(account);
        }
    }
    let find = |(row, finding): (&Profile, &Counterpart)| match (
        finding,
        row.short_name.as_ref().and_then(|name| free.get(name)),
    ) {
        (Counterpart::Nobody, Some(accounts)) => by_short_name(pairing, accounts, row),
        _ => finding.clone(),
    };
    pairing.findings = pairing.rows.iter().zip(&pairing.findings).map(find).collect();
}

fn by_short_name(pairing: &Pairing, accounts: &[usize], row: &Profile) -> Counterpart {
    let mut alike: Vec<_> = accounts.iter().copied().take(MAX_CANDIDATES).collect();
    alike.retain(|account| row.likeness(&pairing.stored[*account]) >= Some(Likeness::Close));
    prefer(&mut alike, |account| !contradicts(pairing.by, row, &pairing.stored[account]));
    prefer(&mut alike, |account| !pairing.is_dropped(account));
    let Some(&account) = alike.first() else { return Counterpart::Nobody };
    match pairing.by {
        Some(MatchBy::Name) => pairing.only(&alike),
        None if !contradicts(None, row, &pairing.stored[account]) => Counterpart::Doubt(format!(
            "has nearly the name of {}, and no id or address says whether they are one person",
            pairing.describe(account)
        )),
        None | Some(MatchBy::Id | MatchBy::Email) => Counterpart::Namesake(account),
    }
}

/// One file's only id may be another's second, as Canvas's own number is.
fn by_extra_id(pairing: &Pairing, free: &Free, row: &Profile) -> Option<usize> {
    if pairing.by == Some(MatchBy::Name) {
        return None;
    }
    let id = key(&row.person.student_id);
    let holders = row.keys.extra.iter().chain(&id).filter_map(|key| free.by_any_key.get(key));
    let mut found: Vec<_> = holders.flatten().copied().take(MAX_CANDIDATES).collect();
    found.retain(|account| {
        let stored = &pairing.stored[*account];
        row.likeness(stored) >= Some(Likeness::Close) && !contradicts(pairing.by, row, stored)
    });
    found.sort_unstable();
    found.dedup();
    if let [only] = found[..] { Some(only) } else { None }
}

fn by_name(pairing: &Pairing, free: &Free, row: &Profile) -> Counterpart {
    let Some(namesakes) = row.name.as_ref().and_then(|name| free.by_name.get(name)) else {
        return Counterpart::Nobody;
    };
    if namesakes.len() > MAX_CANDIDATES {
        return Counterpart::Doubt(format!("has the name of {} students", namesakes.len()));
    }
    let mut fitting = namesakes.clone();
    fitting.retain(|account| !contradicts(pairing.by, row, &pairing.stored[*account]));
    prefer(&mut fitting, |account| !pairing.is_dropped(account));
    match (&fitting[..], namesakes.first()) {
        ([], Some(namesake)) => Counterpart::Namesake(*namesake),
        _ => pairing.only(&fitting),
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
