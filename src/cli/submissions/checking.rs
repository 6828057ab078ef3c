//! Checks stored submissions on every core, for an import or a recheck.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::Homework;
use crate::check::{Bubblewrap, Conclusion, Settings};
use crate::cli::support::console::note;
use crate::cli::support::signals::on_stop_requested;
use crate::exercise::SubmissionStatus;
use crate::lab::submissions::check_files;
use crate::store::{Db, SubmissionRow};
use crate::text::{counted, shortened};

/// Where no bar can be drawn, as in a log, progress is a line after so many submissions.
const LINE_EVERY: u64 = 10;

/// Each result is stored as it comes, so an interruption loses only the checks under way. It is an
/// error if any submission is left unchecked.
pub fn check_all(
    db: &mut Db,
    homework: &Homework,
    sandbox: &Bubblewrap,
    rows: &[SubmissionRow],
) -> Result<()> {
    let style = ProgressStyle::with_template("Checked {pos} of {len} {wide_bar} {eta} left")?;
    let workers = Workers {
        db: Mutex::new(db),
        rows: Mutex::new(rows.iter()),
        settings: homework.exercise().settings().context("the exercise has no rubric")?,
        sandbox,
        interrupted: Arc::default(),
        progress: ProgressBar::new(rows.len() as u64).with_style(style),
    };
    let interrupted = Arc::clone(&workers.interrupted);
    on_stop_requested(move || interrupted.store(true, Ordering::Relaxed))?;
    workers.progress.tick();
    let faults = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(|| workers.work())).collect();
        let ended = threads.into_iter().map(|thread| thread.join());
        ended.map(|faults| faults.map_err(|_| anyhow!("a check crashed"))).sum::<Result<usize>>()
    });
    // Finishing moves the bar to its end, so it is read first.
    let done = workers.progress.position();
    workers.progress.finish_and_clear();
    let faults = faults?;
    ensure!(
        done == rows.len() as u64,
        "interrupted after {done} of {}; run the same command again to finish",
        counted(rows.len(), "submission")
    );
    ensure!(
        faults == 0,
        "{} could not be checked, and no mark was given or changed there; mend the cause, and run \
         the same command again",
        counted(faults, "submission")
    );
    Ok(())
}

/// What the threads share. Each has one submission's files in memory at a time.
struct Workers<'a> {
    db: Mutex<&'a mut Db>,
    rows: Mutex<std::slice::Iter<'a, SubmissionRow>>,
    settings: Settings,
    sandbox: &'a Bubblewrap,
    interrupted: Arc<AtomicBool>,
    progress: ProgressBar,
}

impl Workers<'_> {
    /// Returns how many submissions a fault of ours kept from being checked.
    fn work(&self) -> usize {
        let next = || self.rows.lock().unwrap_or_else(PoisonError::into_inner).next();
        let mut faults = 0;
        while let Some(row) = next() {
            let result = self.check(row);
            if self.interrupted.load(Ordering::Relaxed) {
                break;
            }
            if let Err(fault) = result {
                faults += 1;
                let fault = shortened(&format!("{fault:#}"), 300);
                self.progress
                    .suspend(|| note(format!("{}: submission {}: {fault}", row.name, row.id)));
            }
            self.progress.inc(1);
            let (done, all) = (self.progress.position(), self.progress.length());
            if self.progress.is_hidden() && done.is_multiple_of(LINE_EVERY) {
                note(format!("Checked {done} of {}.", all.unwrap_or(done)));
            }
        }
        faults
    }

    fn check(&self, row: &SubmissionRow) -> Result<()> {
        let db = || self.db.lock().unwrap_or_else(PoisonError::into_inner);
        let files = db().submitted_files(row.id)?;
        // Files that were refused are not kept, and only the first report can say why.
        if files.is_empty() && row.status == SubmissionStatus::DidNotBuild {
            return Ok(());
        }
        let report = check_files(files, &self.settings, Ok(self.sandbox), &self.interrupted);
        let Some(report) = report else { return Ok(()) };
        ensure!(report.conclusion != Conclusion::OurFault, "{}", report.error.unwrap_or_default());
        let db = db();
        db.transaction(|| {
            // A server may have checked it meanwhile, by an older rubric, or its student be erased.
            if let Some(row) = db.submission(row.id)? {
                db.set_report(row.id, row.status, &report)?;
            }
            Ok(())
        })
    }
}

/// Names those of `rows` that were checked, and have earned nothing or have no mark.
pub fn note_troubles<'a>(db: &Db, rows: impl Iterator<Item = &'a SubmissionRow>) -> Result<()> {
    for row in rows {
        let what = match row.status {
            SubmissionStatus::DidNotBuild => "earns 0",
            SubmissionStatus::Marked if row.share == Some(0.0) => "ran, and earns 0",
            SubmissionStatus::NeedsAPerson => "has no mark, and needs a person's look",
            _ => continue,
        };
        let why = db.submission_report(row.id)?.and_then(|it| it.error).unwrap_or_default();
        let why = shortened(why.lines().next().unwrap_or_default(), 200);
        note(format!("{}: submission {} {what}. {why}", row.name, row.id).trim_end());
    }
    Ok(())
}
