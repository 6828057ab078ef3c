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
use crate::store::{Account, Db, Folder, NewSubmission};
use crate::text::{counted, listed};

const MOST_ABSENT_NAMED: usize = 20;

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
    let mut import = Import { db: &db, homework: &homework, files, remarks: download.remarks };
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
    note_troubles(&db, homework.submissions(&db)?.iter().filter(|row| ids.contains(&row.id)))?;
    checked?;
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

struct Import<'a> {
    db: &'a Db,
    homework: &'a Homework,
    files: Files,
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
            if self.has_program(delivery)? {
                return Ok(chosen);
            }
        }
        ensure!(chosen.is_empty(), "it has no source code from anyone; is it the right download?");
        Ok(chosen)
    }

    /// A later attempt that is only a comment or a PDF does not replace a program.
    fn newest_program<'w>(&mut self, all: &[&'w Delivery]) -> Result<Option<&'w Delivery>> {
        for delivery in all.iter().filter(|_| all.len() > 1) {
            if self.has_program(delivery)? {
                return Ok(Some(delivery));
            }
        }
        Ok(all.first().copied())
    }

    fn has_program(&mut self, delivery: &Delivery) -> Result<bool> {
        Ok(self.files.submission(delivery)?.is_ok_and(|it| it != Submission::default()))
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

    /// Files that cannot be taken are stored as no files, with a report that says why they earn 0.
    fn hand_in(
        &self,
        work: &Work,
        delivery: &Delivery,
        files: &Result<Submission, BadSubmission>,
    ) -> Result<Result<Receipt, Refusal>> {
        let (timetable, exercise) = (&self.homework.timetable, self.homework.exercise());
        let (attempt, none) = (timetable.lab.attempt_at(exercise), Submission::default());
        let kept = files.as_ref().unwrap_or(&none);
        let mut new = NewSubmission::new(work.student.id, attempt, Timestamp::now(), kept);
        new.is_imported = true;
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
