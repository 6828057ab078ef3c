//! Puts a lab's totals into one column of a gradebook.
//!
//! A platform's export becomes an upload that holds only what changes. A plain sheet stays whole.

mod export;
mod platform;
mod target;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use super::class_list::{ClassList, Listed};
use super::matching::{MatchBy, match_students};
use super::names::Likeness;
use super::profile::{Profile, describe};
use super::round_points;
use crate::model::{PlayerId, Role};
use crate::store::Account;
use crate::text::{counted, quoted};
use export::Export;
use platform::{Platform, is_blank, number};
use target::Target;

/// What the instructor asks of `grades --into`.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub title: String,
    /// What the lab is out of.
    pub lab_points: f64,
    /// Add the column even though another has a similar title.
    pub adds_anyway: bool,
    /// `None` refuses a column whose maximum is not the lab's.
    pub scaling: Option<Scaling>,
    /// `None` refuses if a cell holds another number, which a person may have given for a reason.
    pub when_filled: Option<WhenFilled>,
    pub match_by: Option<MatchBy>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    ToTheColumn,
    /// To this maximum, for a file that does not say the column's.
    To(f64),
    AsTheyAre,
}

/// What happens to a cell that holds a grade. One that holds text, such as `EX`, always stays.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum WhenFilled {
    Keep,
    Raise,
    Replace,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    /// Each cell that differs, and everyone who did not match.
    pub report: Vec<String>,
    /// One line that sums it up.
    pub result: String,
    /// Or else it is an upload, with only the changes.
    pub is_whole_sheet: bool,
}

/// `roster` includes dropped students, so that their rows are known for theirs.
pub fn fill(
    list: &ClassList,
    request: &Request,
    roster: &[Account],
    grade_of: impl Fn(PlayerId) -> Option<f64>,
) -> Result<Filled, String> {
    let export = Export::new(list)?;
    let target = Target::choose(&export, request)?;
    let full_mark = target.full_mark(request.lab_points, request.scaling)?;
    let matches = match_students(&list.students, roster, request.match_by)?;
    let matched: HashSet<_> = matches.accounts.iter().flatten().map(|account| account.id).collect();
    if matched.is_empty() {
        return Err(format!(
            "none of its students is on the roster. Check that it is this class's export, and the \
             --data folder; --id-column, --name-column, --email-column and --match choose what is \
             compared. {}",
            matches.remarks.join(" ")
        ));
    }

    let mut filling = Filling::new(target, request, full_mark, matches.remarks);
    let mut unmatched = 0;
    for (student, account) in list.students.iter().zip(matches.accounts) {
        match account {
            Some(account) if account.is_dropped => {
                filling.report.push(format!("No grade: {}, has been dropped.", student.describe()));
            }
            Some(account) => {
                filling.report.extend(other_name(student, account));
                if let Some(total) = grade_of(account.id) {
                    filling.enter(student, total);
                }
            }
            None => {
                unmatched += 1;
                filling.report.push(format!(
                    "No match: row {}, {}, is not on the roster.",
                    student.row(),
                    quoted(&student.person.name)
                ));
            }
        }
    }
    let is_missing =
        |it: &&Account| it.role == Role::Student && !it.is_dropped && !matched.contains(&it.id);
    for student in roster.iter().filter(is_missing) {
        unmatched += 1;
        let grade = grade_of(student.id).map_or("absent".to_owned(), |it| format!("total {it}"));
        filling
            .report
            .push(format!("No match: {} is not in the export ({grade}).", describe(student)));
    }
    filling.finish(&export, unmatched)
}

/// The matcher found them believable, but only the instructor knows a new name from a relative's.
fn other_name(student: &Listed, account: &Account) -> Option<String> {
    let likeness = Profile::of(&student.person).likeness(&Profile::of(&account.person))?;
    (likeness != Likeness::Same)
        .then(|| format!("Taken as one person: {}, and {}.", student.describe(), describe(account)))
}

/// The column as it is being filled, with what happened to the grades.
struct Filling<'a> {
    target: Target<'a>,
    request: &'a Request,
    /// What each total is multiplied by.
    factor: f64,
    report: Vec<String>,
    /// The cells that stay, though the lab gives something else.
    kept: Vec<String>,
    /// How many of those hold a number.
    other_numbers: usize,
    written: usize,
    same: usize,
}

impl<'a> Filling<'a> {
    fn new(
        target: Target<'a>,
        request: &'a Request,
        full_mark: f64,
        mut report: Vec<String>,
    ) -> Self {
        let lab = request.lab_points;
        let mut factor = 1.0;
        if full_mark != lab {
            factor = full_mark / lab;
            report.push(format!("Scaled from the lab's {lab} points to the column's {full_mark}."));
        }
        let kept = Vec::new();
        Self { target, request, factor, report, kept, other_numbers: 0, written: 0, same: 0 }
    }

    fn enter(&mut self, student: &Listed, total: f64) {
        let grade = round_points(total * self.factor);
        let new = self.target.mark.write(grade);
        for &row in &student.rows {
            let old = self.target.cell(row);
            let is_replaced = match (number(old), self.request.when_filled) {
                (None, _) => is_blank(old),
                (Some(old), _) if old == grade => {
                    self.same += 1;
                    continue;
                }
                (Some(_), None | Some(WhenFilled::Keep)) => false,
                (Some(old), Some(WhenFilled::Raise)) => grade > old,
                (Some(_), Some(WhenFilled::Replace)) => true,
            };
            let cell = format!("row {row}, {}, had {}", student.person.name, quoted(old));
            if !is_replaced {
                self.other_numbers += usize::from(number(old).is_some());
                self.kept.push(format!("Kept: {cell}, and the lab gives {new}."));
                continue;
            }
            if !is_blank(old) {
                self.report.push(format!("Changed: {cell}, and now has {new}."));
            }
            self.written += 1;
            self.target.cells.insert(row, new.clone());
        }
    }

    fn finish(self, export: &Export, unmatched: usize) -> Result<Filled, String> {
        let Self { target, mut report, kept, same, other_numbers, .. } = self;
        let label = &target.label;
        if other_numbers > 0 && self.request.when_filled.is_none() {
            return Err(format!(
                "{label} holds another number in {}:\n  {}\nSay what happens to those: --filled \
                 keep (they stay), --filled raise (the higher counts) or --filled replace (the \
                 lab's counts). Text such as EX always stays.",
                counted(other_numbers, "row"),
                kept.join("\n  ")
            ));
        }
        let done = if target.is_new { "Added" } else { "Filled" };
        let mut result =
            format!("{done} the column {label} with {}.", counted(self.written, "grade"));
        for (what, count) in [
            ("Already there", same),
            ("Kept as they were", kept.len()),
            ("Without a match", unmatched),
        ] {
            if count > 0 {
                result += &format!(" {what}: {count}.");
            }
        }
        report.extend(kept);
        let bytes = export.list.saved.encode(&target.write()).map_err(|error| error.to_string())?;
        Ok(Filled { bytes, report, result, is_whole_sheet: export.platform == Platform::Plain })
    }
}
