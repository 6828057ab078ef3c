//! What staff set for one student: their sections, and their right to extra time.

use std::ops::RangeInclusive;

use super::error::Error;
use crate::lab::class_list::{add_sections, check_lengths, is_same_section};
use crate::lab::sections;
use crate::lab::sheet::tidy;
use crate::store::{Account, Db, Person};
use crate::text::{listed, quoted};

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

/// Puts someone in just these sections, and returns a warning for each that nobody else is in.
/// Call it in a transaction.
pub fn move_to(db: &Db, account: &mut Account, names: &[String]) -> Result<Vec<String>, Error> {
    let roster = db.roster()?;
    let known = sections::names([], &roster);
    let mut sections = Vec::new();
    let mut warnings = Vec::new();
    for name in names.iter().map(|name| tidy(name)).filter(|name| !name.is_empty()) {
        let spelling = sections::find(&name, &known).ok();
        if spelling.is_none() && !known.is_empty() {
            let others = listed(known.iter().take(20).map(|it| format!("'{it}'")), "and");
            warnings.push(format!("Nobody else is in {}. The roster has {others}.", quoted(&name)));
        }
        add_sections(&mut sections, [spelling.unwrap_or(name)]);
    }
    let person = Person { sections, ..account.person.clone() };
    check_lengths(&person).map_err(Error::Refused)?;
    let listed = account.moved_from.take().unwrap_or_else(|| account.person.sections.clone());
    account.moved_from = (!are_same_sections(&listed, &person.sections)).then_some(listed);
    account.person = person;
    db.describe(account.id, &account.person)?;
    db.set_moved_from(account.id, account.moved_from.as_deref())?;
    Ok(warnings)
}

/// In any order and letter case.
pub(super) fn are_same_sections(one: &[String], other: &[String]) -> bool {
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
