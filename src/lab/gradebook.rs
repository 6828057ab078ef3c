//! Fills one column of the instructor's own export, and leaves every other byte as it was.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::class_list::ClassList;
use super::matching::{accounts_of, describe};
use super::sheet::{self, NO_SEPARATOR, Row, defused, tidy, written};
use crate::model::PlayerId;
use crate::store::Account;
use crate::text::{counted, listed, quoted};

pub struct Filled {
    pub bytes: Vec<u8>,
    /// What was done, and who did not match.
    pub report: Vec<String>,
}

pub fn fill(
    export: &ClassList,
    title: &str,
    students: &[Account],
    grade_of: impl Fn(PlayerId) -> Option<f64>,
) -> Result<Filled, String> {
    let ClassList { text, layout, .. } = export;
    let header = layout.header.as_ref().ok_or("it has no header row; add one, like: name,id")?;
    let existing = find_column(header, title)?;
    if let Some(column) = existing.filter(|column| layout.is_identity(*column)) {
        let title = quoted(header.text(column));
        return Err(format!("the column {title} says who the students are; choose another"));
    }
    let column = existing.unwrap_or(header.cells.len());
    let (grades, unmatched) = grades_by_row(export, students, grade_of)?;

    let rows: Vec<Row> = sheet::rows(text, layout.separator).collect();
    let has_decimal_commas = rows.iter().flat_map(Row::filled).any(is_decimal_with_comma);
    let quotes_all = header.cells.iter().all(|cell| text[cell.span.clone()].starts_with('"'));
    // A list of one column has no separator yet, and a tab cannot clash with `Quill, Ada`.
    let separator = match layout.separator {
        NO_SEPARATOR if text.contains(',') => b'\t',
        NO_SEPARATOR => b',',
        separator => separator,
    };

    let (mut filled, mut copied_to) = (String::new(), 0);
    for row in rows.iter().filter(|row| row.number >= header.number) {
        let value = match grades.get(&row.number) {
            Some(grade) if has_decimal_commas => grade.to_string().replace('.', ","),
            Some(grade) => grade.to_string(),
            None if existing.is_some() => continue,
            None if row.number == header.number => defused(&tidy(title)),
            None => String::new(),
        };
        let Some(last) = row.cells.last() else { continue };
        let span = row.cells.get(column).map_or(last.span.end..last.span.end, |it| it.span.clone());
        filled += &text[copied_to..span.start];
        filled.extend((row.cells.len()..=column).map(|_| char::from(separator)));
        filled += &written(&value, separator, quotes_all);
        if existing.is_none() && row.cells.len() > column {
            // A row that is longer than the header keeps its surplus, to the right.
            filled.push(char::from(separator));
            filled += &text[span.clone()];
        }
        copied_to = span.end;
    }
    filled += &text[copied_to..];

    let done = match existing {
        Some(column) => format!("Filled the column {}", quoted(header.text(column))),
        None => format!("Added the column {}", quoted(title)),
    };
    let report = std::iter::once(format!("{done} with {}.", counted(grades.len(), "grade")));
    let bytes = export.saved.encode(&filled).map_err(|error| error.to_string())?;
    Ok(Filled { bytes, report: report.chain(unmatched).collect() })
}

/// Also returns a line for everyone who is only in the export or only on the roster.
fn grades_by_row(
    export: &ClassList,
    students: &[Account],
    grade_of: impl Fn(PlayerId) -> Option<f64>,
) -> Result<(HashMap<usize, f64>, Vec<String>), String> {
    let (mut grades, mut unmatched, mut seen) = (HashMap::new(), Vec::new(), HashSet::new());
    for (listed, account) in export.students.iter().zip(accounts_of(&export.students, students)?) {
        match account {
            Some(account) => {
                seen.insert(account.id);
                grades.extend(grade_of(account.id).map(|grade| (listed.row, grade)));
            }
            None => unmatched.push(format!(
                "No match: row {}, {}, is not on the roster.",
                listed.row,
                quoted(&listed.person.name)
            )),
        }
    }
    for student in students.iter().filter(|student| !seen.contains(&student.id)) {
        let grade = grade_of(student.id).map_or("absent".to_owned(), |it| format!("total {it}"));
        unmatched.push(format!("No match: {} is not in the export ({grade}).", describe(student)));
    }
    Ok((grades, unmatched))
}

/// Platforms decorate a title: `Lab 1 (88101)`, `Lab 1 [Total Pts: 10] |3843202` and
/// `Assignment: Lab 1 (Real)` all answer to `Lab 1`.
fn find_column(header: &Row, title: &str) -> Result<Option<usize>, String> {
    // This also makes the wide brackets of East Asian titles plain ones.
    let folded = |title: &str| title.to_lowercase().nfkc().collect::<String>();
    let wanted = folded(&tidy(title));
    if wanted.is_empty() {
        return Err("the column's title is empty".to_owned());
    }
    let is_decorated = |found: &str| {
        let unprefixed = found.split_once(": ").map_or(found, |(_, rest)| rest);
        [found, unprefixed]
            .iter()
            .filter_map(|it| it.strip_prefix(&wanted))
            .any(|rest| rest.trim_start().starts_with(['(', '[', '|']))
    };
    let matching = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..header.cells.len()).filter(|it| test(&folded(header.text(*it)))).collect()
    };
    let exact = matching(&|found| sheet::unguarded(found) == wanted);
    match &if exact.is_empty() { matching(&is_decorated) } else { exact }[..] {
        [] => Ok(None),
        [only] => Ok(Some(*only)),
        several => Err(format!(
            "{} could be {}; give the whole title",
            quoted(title),
            listed(
                several.iter().map(|it| format!("column {} ({})", it + 1, header.text(*it))),
                "or"
            )
        )),
    }
}

fn is_decimal_with_comma(cell: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    cell.split_once(',')
        .is_some_and(|(whole, part)| is_digits(whole) && is_digits(part) && part.len() != 3)
}
