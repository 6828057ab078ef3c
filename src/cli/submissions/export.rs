//! `wumpd submissions export`

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::checking::note_troubles;
use super::{Homework, Which};
use crate::cli::support::console::note;
use crate::cli::support::output::{Staged, check_destination};
use crate::exercise::SubmissionStatus;
use crate::lab::marks::AttemptId;
use crate::model::{Owner, Role};
use crate::store::{Account, Db, Folder, SubmissionRow};
use crate::text::{counted, printable};

/// The zip's comment, by which the next export knows that it may replace this one.
const SIGNATURE: &str = "Reports from wumpd";
const REPORT: &str = "report.txt";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    which: Which,
    /// The zip to write; only an earlier export is replaced
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args, folder: &Folder) -> Result<()> {
    let db = folder.read()?;
    let homework = args.which.load(&db)?;
    check_destination(&args.output, folder, is_earlier_export).context("nothing was written")?;
    let rows = homework.submissions(&db)?;
    let roster = db.roster()?;
    let mut chosen = those_that_count(&homework, &roster, &rows);
    let is_waiting = |(_, row): &mut (_, &SubmissionRow)| row.status == SubmissionStatus::Waiting;
    let waiting: Vec<_> = chosen.extract_if(.., is_waiting).collect();
    for (student, row) in &waiting {
        note(format!("{}: submission {} is waiting.", student.person.name, row.id));
    }
    let exercise = &homework.exercise().name;
    let is_empty = chosen.is_empty() && waiting.is_empty();
    ensure!(!is_empty, "no student has handed in {exercise}, so nothing was written");

    // A platform knows a student by their newest import, whichever submission is their best.
    let prefixes: HashMap<_, _> =
        rows.iter().filter_map(|row| Some((row.player, row.platform_prefix.as_ref()?))).collect();
    let mut used = HashSet::new();
    let staged = Staged::write_with(&args.output, |file| {
        let mut zip = ZipWriter::new(file);
        zip.set_comment(SIGNATURE)?;
        for (student, row) in &chosen {
            // The members of a group share a prefix.
            let prefix = prefixes.get(&student.id).filter(|prefix| used.insert(**prefix));
            let prefix = prefix.map_or_else(|| plain_prefix(student), ToString::to_string);
            zip.start_file(prefix + REPORT, SimpleFileOptions::default())?;
            zip.write_all(report(&db, &homework, row)?.as_bytes())?;
        }
        Ok(zip.finish().map(drop)?)
    });
    staged?.put_in_place()?;
    note_troubles(&db, chosen.iter().map(|(_, row)| *row).filter(|row| row.share.is_none()))?;
    if !used.is_empty() && used.len() < chosen.len() {
        let plain = counted(chosen.len() - used.len(), "report");
        note(format!("Your platform cannot place {plain}, for work that did not come from it."));
    }
    note(format!("Wrote {} to {}.", counted(chosen.len(), "report"), args.output.display()));
    ensure!(
        waiting.is_empty(),
        "those who are waiting have no report in it. Let the import or the server finish, or run \
         `wumpd submissions recheck --lab {} --exercise {exercise}`",
        args.which.lab.display()
    );
    Ok(())
}

/// Each student's best submission, unless one that has no mark yet may be better.
fn those_that_count<'a>(
    homework: &Homework,
    roster: &'a [Account],
    rows: &'a [SubmissionRow],
) -> Vec<(&'a Account, &'a SubmissionRow)> {
    let marks = homework.marks(rows);
    let mut chosen = Vec::new();
    for student in roster.iter().filter(|it| it.role == Role::Student) {
        let (owner, index) = (Owner::Player(student.id), homework.index);
        let unmarked = marks.unmarked(owner, index).max_by_key(|it| !it.is_finished);
        let id = unmarked.or(marks.best(owner, index)).map(|it| it.id);
        let row = rows.iter().find(|row| Some(AttemptId::Submission(row.id)) == id);
        chosen.extend(row.map(|row| (student, row)));
    }
    chosen
}

fn report(db: &Db, homework: &Homework, row: &SubmissionRow) -> Result<String> {
    let missing = || format!("submission {} of {} has no report", row.id, row.name);
    let report = db.submission_report(row.id).with_context(missing)?.with_context(missing)?;
    let exercise = homework.exercise();
    let mark = match row.share {
        Some(share) => format!("{} of {} points", exercise.score(share), exercise.points),
        None => "no mark yet".to_owned(),
    };
    Ok(format!("{}, {}: {mark}\n\n{}", printable(&row.name), exercise.name, report.to_text()))
}

/// Like `Ada Quill (calm-otter-42) `. The handle keeps namesakes apart.
fn plain_prefix(student: &Account) -> String {
    let name = printable(&format!("{} ({}) ", student.person.name, student.handle));
    name.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_")
}

fn is_earlier_export(bytes: &[u8]) -> bool {
    ZipArchive::new(Cursor::new(bytes)).is_ok_and(|zip| {
        zip.comment() == SIGNATURE.as_bytes()
            && zip.file_names_raw().all(|name| name.ends_with(REPORT.as_bytes()))
    })
}
