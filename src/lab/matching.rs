//! Decides which rows of a class list are students that are stored already.

use std::collections::{HashMap, HashSet};

use super::class_list::Listed;
use crate::store::{Account, Person};
use crate::text::quoted;

/// An id, login or e-mail address in the form in which it is compared. Spreadsheets drop a number's
/// leading zeros and add `.0`, so neither tells students apart.
pub fn plain_key(value: &str) -> Option<String> {
    let digits = value.strip_suffix(".0").unwrap_or(value);
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit());
    let key = if is_number { digits.trim_start_matches('0') } else { value };
    (!key.is_empty()).then(|| key.to_lowercase())
}

/// Canvas's own number for a student, kept apart from the ids that it could equal by chance.
pub fn platform_key(value: &str) -> Option<String> {
    plain_key(value).map(|key| format!("canvas:{key}"))
}

/// The same for any order, case or punctuation of a name's words.
pub fn name_key(name: &str) -> String {
    let name = name.to_lowercase();
    let mut words: Vec<_> = name.split(|it: char| !it.is_alphanumeric()).collect();
    words.retain(|word| !word.is_empty());
    words.sort_unstable();
    words.join(" ")
}

/// Whether two people of one name could be one person: neither id nor e-mail says otherwise.
fn could_be(listed: &Person, stored: &Person) -> bool {
    let agrees = |new: &str, old: &str| {
        let is_known = |key: Option<String>| key.is_some_and(|key| stored.keys.contains(&key));
        new.is_empty() || old.is_empty() || is_known(plain_key(new)) || is_known(platform_key(new))
    };
    agrees(&listed.student_id, &stored.student_id) && agrees(&listed.email, &stored.email)
}

/// For each listed student, the account that is theirs. A shared id, login or e-mail address
/// decides. Failing that the name does, since two platforms' exports may share nothing else.
pub fn accounts_of<'a>(
    students: &[Listed],
    roster: &'a [Account],
) -> Result<Vec<Option<&'a Account>>, String> {
    let mut by_key = HashMap::new();
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for account in roster {
        by_key.extend(account.person.keys.iter().map(|key| (key, account)));
        by_name.entry(name_key(&account.person.name)).or_default().push(account);
    }
    let keyed = |listed: &Listed| {
        only(listed, listed.person.keys.iter().filter_map(|key| by_key.get(key).copied()))
    };
    let mut found = students.iter().map(keyed).collect::<Result<Vec<_>, _>>()?;

    let claimed: HashSet<_> = found.iter().flatten().map(|account| account.id).collect();
    let mut rows = HashMap::new();
    for (listed, account) in students.iter().zip(&mut found) {
        if account.is_none() {
            let namesakes =
                by_name.get(&name_key(&listed.person.name)).into_iter().flatten().copied();
            let fits =
                |it: &&Account| !claimed.contains(&it.id) && could_be(&listed.person, &it.person);
            *account = only(listed, namesakes.filter(fits))?;
        }
        if let Some(account) = account
            && let Some(earlier) = rows.insert(account.id, listed.row)
        {
            return Err(format!(
                "row {earlier} and row {} both match {}; correct or remove one",
                listed.row,
                describe(account)
            ));
        }
    }
    Ok(found)
}

fn only<'a>(
    listed: &Listed,
    mut accounts: impl Iterator<Item = &'a Account>,
) -> Result<Option<&'a Account>, String> {
    let Some(first) = accounts.next() else { return Ok(None) };
    match accounts.find(|other| other.id != first.id) {
        None => Ok(Some(first)),
        Some(second) => Err(format!(
            "row {} matches both {} and {}; give it the right id, or remove one of them with \
             `wumpd roster remove`",
            listed.row,
            describe(first),
            describe(second)
        )),
    }
}

pub fn describe(account: &Account) -> String {
    format!("{} ({})", quoted(&account.person.name), account.handle)
}
