//! Fills one column of the instructor's own export, and leaves every other byte as it was.

mod export;
mod numbers;
mod platform;
mod request;
mod rewrite;
mod target;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use super::class_list::{ClassList, Listed};
use super::matching::match_students;
use super::names::Likeness;
use super::profile::{Profile, describe};
use super::round_points;
use crate::model::{PlayerId, Role};
use crate::store::Account;
use crate::text::{counted, quoted};
use export::Export;
use numbers::{is_blank, number};
pub use request::{Request, Scaling, WhenFilled};
use target::Target;

pub struct Filled {
    pub bytes: Vec<u8>,
    /// Each cell that differs, and everyone who did not match.
    pub report: Vec<String>,
    /// One line that sums it up.
    pub result: String,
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

    let mut filling =
        Filling { export: &export, target, report: matches.remarks, kept: 0, same: 0, written: 0 };
    let mut unmatched = 0;
    for (student, account) in list.students.iter().zip(matches.accounts) {
        match account {
            Some(account) if account.is_dropped => {
                filling.report.push(format!("No grade: {}, has been dropped.", student.describe()));
            }
            Some(account) => {
                filling.report.extend(other_name(student, account));
                if let Some(total) = grade_of(account.id) {
                    filling.enter(student, total, request.when_filled);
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
    filling.finish(unmatched)
}

/// The matcher found them believable, but only the instructor knows a new name from a relative's.
fn other_name(student: &Listed, account: &Account) -> Option<String> {
    let likeness = Profile::of(&student.person).likeness(&Profile::of(&account.person))?;
    (likeness != Likeness::Same)
        .then(|| format!("Taken as one person: {}, and {}.", student.describe(), describe(account)))
}

/// The column as it is being filled, with a count of what happened to the grades.
struct Filling<'a> {
    export: &'a Export<'a>,
    target: Target,
    report: Vec<String>,
    written: usize,
    same: usize,
    kept: usize,
}

impl Filling<'_> {
    fn enter(&mut self, student: &Listed, total: f64, when_filled: WhenFilled) {
        let Target { edit, mark, factor, .. } = &mut self.target;
        let grade = round_points(total * *factor);
        let new = mark.write(grade);
        for &row in &student.rows {
            let old = if edit.is_new { "" } else { self.export.cell(row, edit.column) };
            let is_replaced = match (number(old), when_filled) {
                (None, _) => is_blank(old),
                (Some(old), _) if old == grade => {
                    self.same += 1;
                    continue;
                }
                (Some(_), WhenFilled::Keep) => false,
                (Some(old), WhenFilled::Raise) => grade > old,
                (Some(_), WhenFilled::Replace) => true,
            };
            let cell = format!("row {row}, {}, had {}", student.person.name, quoted(old));
            if !is_replaced {
                self.kept += 1;
                self.report.push(format!("Kept: {cell}, and the lab gives {new}."));
                continue;
            }
            if !is_blank(old) {
                self.report.push(format!("Changed: {cell}, and now has {new}."));
            }
            self.written += 1;
            edit.cells.insert(row, new.clone());
        }
    }

    fn finish(self, unmatched: usize) -> Result<Filled, String> {
        let Self { export, target, mut report, written, same, kept } = self;
        let text = rewrite::rewrite(export, &target.edit);
        let bytes = export.list.saved.encode(&text).map_err(|error| error.to_string())?;
        report.extend(target.remarks);
        let done = if target.edit.is_new { "Added" } else { "Filled" };
        let mut result =
            format!("{done} the column {} with {}.", target.label, counted(written, "grade"));
        for (what, count) in
            [("Already there", same), ("Kept as they were", kept), ("Without a match", unmatched)]
        {
            if count > 0 {
                result += &format!(" {what}: {count}.");
            }
        }
        Ok(Filled { bytes, report, result })
    }
}
