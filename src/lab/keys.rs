//! Ids, logins and e-mail addresses, in the form in which they are compared and stored.

use std::collections::BTreeSet;

use crate::store::Person;

/// Marks the stored keys that are [`Keys::extra`].
const EXTRA: &str = "extra:";
/// Format 1 kept one such id, Canvas's own.
const EXTRA_IN_FORMAT_1: &str = "canvas:";

/// Brightspace puts `#` before ids and logins, so that spreadsheets leave them alone.
pub fn without_hash(value: &str) -> &str {
    value.strip_prefix('#').unwrap_or(value)
}

/// Splits `Ada Quill <ada@example.edu>`, as a mail program copies it.
pub fn name_and_address(text: &str) -> Option<(&str, &str)> {
    let (name, address) = text.trim_end_matches([',', ';']).strip_suffix('>')?.rsplit_once('<')?;
    address.contains('@').then_some((name.trim_end(), address))
}

/// Spreadsheets drop a number's leading zeros, add `.0` and group its thousands, so none of that
/// tells students apart.
pub fn key(value: &str) -> Option<String> {
    let value = name_and_address(value).map_or(without_hash(value), |(_, address)| address);
    let groups: Vec<_> = value.strip_suffix(".0").unwrap_or(value).split([',', '.', ' ']).collect();
    let digits = groups.concat();
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit())
        && groups.iter().skip(1).all(|group| group.len() == 3);
    let key = if is_number { digits.trim_start_matches('0') } else { value };
    (!key.is_empty()).then(|| key.to_lowercase())
}

/// Every key that was seen for one person.
#[derive(Clone, Debug, Default)]
pub struct Keys {
    /// Student ids, logins and addresses. Each belongs to one student.
    pub main: BTreeSet<String>,
    /// A row's other ids, such as a platform's own number or a serial number. One may equal another
    /// student's by chance, so it counts only together with the name.
    pub extra: BTreeSet<String>,
}

impl Keys {
    pub fn of(person: &Person) -> Self {
        let mut keys = Self::default();
        for stored in &person.keys {
            // Each is put in form again, because format 1 kept Brightspace's `#`.
            match stored.strip_prefix(EXTRA).or(stored.strip_prefix(EXTRA_IN_FORMAT_1)) {
                Some(extra) => keys.extra.extend(key(extra)),
                None => keys.main.extend(key(stored)),
            }
        }
        keys
    }

    /// The value of [`Person::keys`].
    pub fn to_stored(&self) -> Vec<String> {
        let extra = self.extra.iter().map(|key| format!("{EXTRA}{key}"));
        self.main.iter().cloned().chain(extra).collect()
    }

    pub fn has(&self, value: &str) -> bool {
        key(value).is_some_and(|key| self.main.contains(&key) || self.extra.contains(&key))
    }

    pub fn add(&mut self, other: Self) {
        self.main.extend(other.main);
        self.extra.extend(other.extra);
    }
}
