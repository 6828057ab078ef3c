//! `wumpd verify`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::support::console::{note, print};
use super::support::source;
use crate::model::SessionId;
use crate::replay::rebuild;
use crate::session::Recording;
use crate::store::{Filter, Folder, SessionRow};
use crate::text::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Sessions' ids, exported files or logs [default: the whole database]
    #[arg(value_name = "ID|FILE")]
    sources: Vec<PathBuf>,
    /// Check only this session of a file
    #[arg(long, value_name = "ID", requires = "sources")]
    session: Option<SessionId>,
}

#[derive(Default)]
struct Totals {
    sessions: usize,
    lines: usize,
    submissions: usize,
    faults: usize,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let mut totals = Totals::default();
    if args.sources.is_empty() {
        totals.check_database(folder)?;
    }
    for source in &args.sources {
        match totals.check_source(source, args.session, folder) {
            Err(error) if args.sources.len() > 1 => totals.report(format!("{error:#}")),
            checked => checked?,
        }
    }
    let checked =
        format!("{} with {}", counted(totals.sessions, "session"), counted(totals.lines, "line"));
    let (checked, verdict) = match totals.submissions {
        0 => (checked, "all replay as recorded"),
        count => {
            (format!("{checked}, and {}", counted(count, "submission")), "all are as recorded")
        }
    };
    ensure!(totals.faults == 0, "found {} in {checked}", counted(totals.faults, "fault"));
    print(format!("Verified {checked}: {verdict}.\n"))
}

impl Totals {
    fn check_database(&mut self, folder: &Folder) -> Result<()> {
        let db = folder.read()?;
        db.check_integrity().unwrap_or_else(|fault| self.report(fault));
        // It draws only on a terminal.
        let progress = ProgressBar::new(db.session_count()?.unsigned_abs());
        let unreadable = db.each_recording(&Filter::default(), |row, recording| {
            if let Err(fault) =
                recording.map_err(Into::into).and_then(|it| self.check(&it, Some(&row)))
            {
                progress.suspend(|| self.report(fault));
            }
            progress.inc(1);
        })?;
        progress.finish_and_clear();
        unreadable.into_iter().for_each(|fault| self.report(fault));
        for id in db.submission_ids()? {
            self.submissions += 1;
            match db.submission_fault(id) {
                Ok(None) => {}
                Ok(Some(fault)) => self.report(format!("submission {id}: {fault}")),
                Err(error) => self.report(format!("submission {id} cannot be read: {error}")),
            }
        }
        Ok(())
    }

    fn check_source(
        &mut self,
        source: &Path,
        only: Option<SessionId>,
        folder: &Folder,
    ) -> Result<()> {
        if let Some(id) = source::stored_id(source) {
            let (row, recording) = source::load_stored(id, folder)?;
            self.check(&recording, Some(&row)).unwrap_or_else(|fault| self.report(fault));
            return Ok(());
        }
        let faults = source::each_in_file(source, only, |recording| {
            self.check(&recording, None).unwrap_or_else(|fault| self.report(fault));
        })?;
        faults.into_iter().for_each(|fault| self.report(fault));
        Ok(())
    }

    /// Runs a session again. A stored one comes with its `row`, whose result is compared too.
    fn check(&mut self, recording: &Recording, row: Option<&SessionRow>) -> Result<()> {
        self.sessions += 1;
        self.lines += recording.entries.len();
        let session = rebuild(recording)?;
        match row {
            Some(row) => row.check_result(&session.standing()).map_err(anyhow::Error::msg),
            None => Ok(()),
        }
    }

    fn report(&mut self, fault: impl std::fmt::Display) {
        self.faults += 1;
        note(fault);
    }
}
