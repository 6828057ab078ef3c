//! `wumpd submissions import`
//!
//! It goes through the class three times. A rehearsal finds all that stands in the way, and changes
//! nothing. Then every submission is stored as waiting, so that `grades` refuses from then on until
//! the last step, the checks, is done.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;

use super::checking::{check_all, note_troubles};
use super::files::Files;
use super::{Homework, Which};
use crate::check::{self, BadSubmission, Submission};
use crate::cli::support::console::{note, print};
use crate::exercise::SubmissionStatus;
use crate::lab::downloads::{Delivery, Download, Hints, Work};
use crate::lab::note_served;
use crate::lab::roster::{self, describe};
use crate::lab::submissions::{Receipt, hand_in};
use crate::model::{Identity, Refusal, Role};
use crate::store::{Account, Db, Folder, NewSubmission, SubmissionRow};
use crate::text::{counted, listed};

const MOST_ABSENT_NAMED: usize = 20;
/// Fewer programs than this may all be wrong by chance.
const FEWEST_TO_JUDGE_BY: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// The zip that your platform gave you, or a folder
    #[arg(value_name = "ZIP|FOLDER")]
    download: PathBuf,
    #[command(flatten)]
    which: Which,
    /// What happens to work that came after its deadline
    #[arg(long, value_name = "HOW", ignore_case = true)]
    late: Option<Late>,
    /// Say whose some files are, like 'Ada Quill_88=7001001', or that they are 'nobody'; may be repeated
    #[arg(long, value_name = "LABEL=ID", value_parser = label_and_student)]
    who: Vec<(String, String)>,
    /// Take a name to be a student's although a middle name or Canvas's id differs
    #[arg(long = "match", value_name = "BY", value_parser = ["name"], ignore_case = true)]
    match_by: Option<String>,
    /// Take back what the same command stored without this flag
    #[arg(long)]
    undo: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Late {
    Accept,
    Skip,
}

fn label_and_student(text: &str) -> Result<(String, String)> {
    let (label, who) = text.rsplit_once('=').context("write it like 'Ada Quill_88=7001001'")?;
    Ok((label.trim().to_owned(), who.trim().to_owned()))
}

pub fn run(args: &Args, folder: &Folder) -> Result<()> {
    let mut db = folder.open()?;
    let homework = args.which.load(&db)?;
    let nothing = || format!("nothing was imported from {}", args.download.display());
    let files = Files::open(&args.download)?;
    let roster = db.roster_with_dropped()?;
    let download = Download::sort(&files.paths, &roster, &args.hints(&db)?);
    let download = download.map_err(anyhow::Error::msg).with_context(nothing)?;
    let mut earlier = homework.submissions(&db)?;
    earlier.retain(|row| row.is_imported);
    let remarks = download.remarks;
    let mut import = Import { db: &db, homework: &homework, files, earlier, remarks };
    if args.undo {
        let count = import.undo(&download.work)?;
        return print(format!("Took back {}.\n", counted(count, "submission")));
    }
    let chosen = import.rehearse(&download.work, args.late).with_context(nothing)?;
    let sandbox = args.which.sandbox(folder)?;
    import.remarks.iter().for_each(note);
    note_absent(&roster, &download.work);

    // So next week's copy of the lab file is noticed, even if no server ever has either.
    if db.served_as(&homework.timetable.lab.id)?.is_none() {
        note_served(&db, &homework.timetable.lab)?;
    }
    let receipts = chosen.iter().map(|(work, delivery)| import.store(work, delivery));
    let receipts: Vec<_> = receipts.collect::<Result<_>>().context("the import is incomplete")?;
    let ids: HashSet<_> = receipts.iter().map(|receipt| receipt.id).collect();

    let mut waiting = homework.submissions(&db)?;
    waiting.retain(|row| row.is_imported || ids.contains(&row.id));
    waiting.retain(|row| row.status == SubmissionStatus::Waiting);
    let checked = check_all(&mut db, &homework, &sandbox, &waiting);
    let mut rows = homework.submissions(&db)?;
    rows.retain(|row| ids.contains(&row.id));
    note_troubles(&db, rows.iter())?;
    checked?;
    rows.retain(|row| row.status == SubmissionStatus::Marked);
    ensure!(
        rows.len() < FEWEST_TO_JUDGE_BY || rows.iter().any(|row| row.share != Some(0.0)),
        "the work is stored, but every program that ran earns 0. If this is the wrong download or \
         the wrong exercise, run the same command with --undo"
    );
    print(format!(
        "Imported the work of {}: {} new, and {} already there. Checked {}.\n",
        counted(receipts.len(), "student"),
        receipts.iter().filter(|it| !it.is_repeat).count(),
        receipts.iter().filter(|it| it.is_repeat).count(),
        counted(waiting.len(), "submission")
    ))
}

impl Args {
    fn hints(&self, db: &Db) -> Result<Hints> {
        let student = |who: &str| {
            let account = roster::find(db, who, false)?;
            ensure!(account.role == Role::Student, "{} is no student", describe(&account));
            Ok(account)
        };
        let mut hints = Hints { who: Vec::new(), trusts_names: self.match_by.is_some() };
        for (label, who) in &self.who {
            let account = (!who.eq_ignore_ascii_case("nobody")).then(|| student(who)).transpose();
            hints.who.push((label.clone(), account.with_context(|| format!("--who {label}"))?));
        }
        Ok(hints)
    }
}

fn note_absent(roster: &[Account], work: &[Work]) {
    let present: HashSet<_> = work.iter().map(|it| it.student.id).collect();
    let is_absent =
        |it: &&Account| it.role == Role::Student && !it.is_dropped && !present.contains(&it.id);
    let absent: Vec<_> =
        roster.iter().filter(is_absent).map(|it| it.person.name.as_str()).collect();
    if !absent.is_empty() {
        let others = (absent.len() > MOST_ABSENT_NAMED).then_some("others");
        let names = listed(absent.iter().copied().take(MOST_ABSENT_NAMED).chain(others), "and");
        note(format!("There is nothing from {}: {names}.", counted(absent.len(), "student")));
    }
}

fn has_source(submission: &Submission) -> bool {
    submission.files().next().is_some()
}

struct Import<'a> {
    db: &'a Db,
    homework: &'a Homework,
    files: Files,
    /// What earlier imports stored for this exercise.
    earlier: Vec<SubmissionRow>,
    remarks: Vec<String>,
}

impl Import<'_> {
    /// Chooses what to take from each student. It is an error if any of that could not be stored.
    fn rehearse<'w>(
        &mut self,
        class: &'w [Work],
        late: Option<Late>,
    ) -> Result<Vec<(&'w Work, &'w Delivery)>> {
        let (mut chosen, mut undecided, mut refused) = (Vec::new(), Vec::new(), Vec::new());
        let mut misplaced = Vec::new();
        for work in class {
            let (name, who) = (describe(&work.student), Identity::from(work.student.clone()));
            let mut allowed = Vec::new();
            for delivery in &work.deliveries {
                let why =
                    delivery.lateness(&self.homework.timetable, self.homework.exercise(), &who);
                match (why, late) {
                    (None, _) => allowed.push(delivery),
                    (Some(why), None) => undecided.push(format!("{name}: {why}")),
                    (Some(why), Some(Late::Accept)) => {
                        self.remarks.push(format!("Accepted late work of {name}: {why}."));
                        allowed.push(delivery);
                    }
                    (Some(why), Some(Late::Skip)) => {
                        let is_stored = self.try_out(work, delivery)?.is_ok_and(|it| it.is_repeat);
                        let but = " But the same files were stored earlier, and still count.";
                        let but = if is_stored { but } else { "" };
                        self.remarks.push(format!("Skipped late work of {name}: {why}.{but}"));
                    }
                }
            }
            let Some(delivery) = self.newest_program(&allowed)? else { continue };
            if let all @ 2.. = work.deliveries.len() {
                let date = &delivery.date;
                self.remarks
                    .push(format!("Of {all} attempts by {name}, took the one from {date}."));
            }
            for row in self.stored_from(work, delivery)? {
                // The members of a group share a label.
                if !class.iter().any(|it| it.label == work.label && it.student.id == row.player) {
                    misplaced.push(format!("'{}' is {name}, but was @{}", work.label, row.handle));
                }
            }
            match self.try_out(work, delivery)? {
                Ok(_) => chosen.push((work, delivery)),
                Err(refusal) => {
                    refused.push(format!("'{}' is {name}. {}", work.label, refusal.message))
                }
            }
        }
        let obstacles = [
            ("some work is late", undecided, "Give --late accept or --late skip."),
            (
                "an earlier import gave some of these files to someone else",
                misplaced,
                "If that was a mistake, run this command with --undo, and then again without.",
            ),
            (
                "some students cannot hand in more",
                refused,
                "Raise `attempts` in the lab file, give one student another with /retry, or leave \
                 their files out with --who 'LABEL=nobody'.",
            ),
        ];
        let obstacles = obstacles.iter().filter(|(_, lines, _)| !lines.is_empty());
        let obstacles: Vec<_> = obstacles
            .map(|(what, lines, way_out)| format!("{what}:\n  {}\n{way_out}", lines.join("\n  ")))
            .collect();
        ensure!(obstacles.is_empty(), "{}", obstacles.join("\nAlso, "));
        // Otherwise the download of an essay would give the whole class 0.
        for (_, delivery) in &chosen {
            if self.files.submission(delivery)?.is_ok_and(|it| has_source(&it)) {
                return Ok(chosen);
            }
        }
        ensure!(chosen.is_empty(), "it has no source code from anyone; is it the right download?");
        Ok(chosen)
    }

    /// A later attempt that is only a comment, a PDF or a forgotten header does not replace a
    /// program.
    fn newest_program<'w>(&mut self, all: &[&'w Delivery]) -> Result<Option<&'w Delivery>> {
        for is_wanted in [check::has_main, has_source] {
            for delivery in all.iter().filter(|_| all.len() > 1) {
                if self.files.submission(delivery)?.is_ok_and(|it| is_wanted(&it)) {
                    return Ok(Some(delivery));
                }
            }
        }
        Ok(all.first().copied())
    }

    /// What earlier imports made of these files, whomever they took them to be from.
    fn stored_from(&mut self, work: &Work, delivery: &Delivery) -> Result<Vec<SubmissionRow>> {
        let files = self.files.submission(delivery)?;
        let new = self.new_submission(work, &files);
        let has_same_sender = |row: &SubmissionRow| {
            row.player == work.student.id
                || (delivery.prefix.is_some() && row.platform_prefix == delivery.prefix)
        };
        let rows =
            self.earlier.iter().filter(|it| has_same_sender(it) && new.has_same_files_as(it));
        Ok(rows.cloned().collect())
    }

    /// Returns how many submissions it removed. The download can bring each of them back.
    fn undo(&mut self, class: &[Work]) -> Result<usize> {
        let mut ids = HashSet::new();
        for work in class {
            for delivery in &work.deliveries {
                ids.extend(self.stored_from(work, delivery)?.iter().map(|row| row.id));
            }
        }
        self.db.transaction(|| ids.iter().try_for_each(|id| self.db.delete_submission(*id)))?;
        Ok(ids.len())
    }

    /// What handing it in would give. Nothing is kept.
    fn try_out(&mut self, work: &Work, delivery: &Delivery) -> Result<Result<Receipt, Refusal>> {
        let files = self.files.submission(delivery)?;
        self.db.rehearse(|| self.hand_in(work, delivery, &files))
    }

    fn store(&mut self, work: &Work, delivery: &Delivery) -> Result<Receipt> {
        let files = self.files.submission(delivery)?;
        match self.db.transaction(|| self.hand_in(work, delivery, &files))? {
            Ok(receipt) => Ok(receipt),
            Err(refusal) => bail!("{}: {}", describe(&work.student), refusal.message),
        }
    }

    fn new_submission(
        &self,
        work: &Work,
        files: &Result<Submission, BadSubmission>,
    ) -> NewSubmission {
        let attempt = self.homework.timetable.lab.attempt_at(self.homework.exercise());
        let none = Submission::default();
        let kept = files.as_ref().unwrap_or(&none);
        let mut new = NewSubmission::new(work.student.id, attempt, Timestamp::now(), kept);
        new.is_imported = true;
        new
    }

    /// Files that cannot be taken are stored as no files, with a report that says why they earn 0.
    fn hand_in(
        &self,
        work: &Work,
        delivery: &Delivery,
        files: &Result<Submission, BadSubmission>,
    ) -> Result<Result<Receipt, Refusal>> {
        let (timetable, exercise) = (&self.homework.timetable, self.homework.exercise());
        let new = self.new_submission(work, files);
        let receipt = hand_in(self.db, timetable, exercise, &work.student.clone().into(), &new)?;
        if let Ok(Receipt { id, .. }) = receipt {
            if let Some(prefix) = &delivery.prefix {
                self.db.set_platform_prefix(id, prefix)?;
            }
            if let Err(problem) = files {
                let settings = exercise.settings().ok_or_else(|| anyhow!("there is no rubric"))?;
                let report = check::refusal("the submission", problem, &settings);
                self.db.set_report(id, SubmissionStatus::Waiting, &report)?;
            }
        }
        Ok(receipt)
    }
}
