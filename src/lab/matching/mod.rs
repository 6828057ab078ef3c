//! Decides which students of a file are which accounts, for the import and for `grades --into`.
//!
//! A shared id, login or e-mail address proposes an account, and the name must bear it out. Rows
//! that are left over go by name, since two platforms' exports may share nothing else. Whatever is
//! in doubt is refused, all in one report.

mod by_key;
mod by_name;
mod pairing;
#[cfg(test)]
mod tests;

use super::class_list::Listed;
use crate::store::Account;
use pairing::Pairing;
pub use pairing::{MatchBy, Matches};

/// Staff in `roster` match nobody. `by` is the instructor's word on what to trust.
pub fn match_students<'a>(
    students: &'a [Listed],
    roster: &'a [Account],
    by: Option<MatchBy>,
) -> Result<Matches<'a>, String> {
    let mut pairing = Pairing::new(students, roster, by);
    by_key::pair(&mut pairing);
    by_name::pair(&mut pairing);
    by_name::pair_without_middle_names(&mut pairing);
    pairing.finish()
}
