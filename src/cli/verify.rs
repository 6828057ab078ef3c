//! `wumpd verify`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::support::console::{note, print};
use super::support::source;
use crate::model::SessionId;
use crate::replay::rebuild;
use crate::session::Recording;
use crate::store::{Filter, Folder};
use crate::text::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Sessions' ids, exported files or JSON logs [default: every stored session]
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
    faults: usize,
}

impl Totals {
    /// Returns what differs, if anything.
    fn check(&mut self, recording: &Recording) -> Option<String> {
        self.sessions += 1;
        self.lines += recording.entries.len();
        rebuild(recording).err().map(|mismatch| mismatch.to_string())
    }

    fn report(&mut self, fault: String) {
        self.faults += 1;
        note(fault);
    }
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let mut totals = Totals::default();
    if args.sources.is_empty() {
        let db = folder.open()?;
        // It draws only on a terminal.
        let progress = ProgressBar::new(db.session_count()?.unsigned_abs());
        db.each_recording(&Filter::default(), |_, recording| {
            if let Some(fault) =
                recording.map_or_else(|error| Some(error.to_string()), |it| totals.check(&it))
            {
                progress.suspend(|| totals.report(fault));
            }
            progress.inc(1);
        })?;
        progress.finish_and_clear();
    }
    for path in &args.sources {
        let imported = match source::load(path, args.session, folder) {
            Err(error) if args.sources.len() > 1 => {
                totals.report(format!("{error:#}"));
                continue;
            }
            loaded => loaded?,
        };
        let mismatches: Vec<_> =
            imported.recordings.iter().filter_map(|it| totals.check(it)).collect();
        mismatches.into_iter().chain(imported.faults).for_each(|fault| totals.report(fault));
    }
    let checked =
        format!("{} with {}", counted(totals.sessions, "session"), counted(totals.lines, "line"));
    ensure!(totals.faults == 0, "found {} in {checked}", counted(totals.faults, "fault"));
    print(format!("Verified {checked}: all replay as recorded.\n"))
}
