//! `wumpd lab`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Error, Result, anyhow, bail};
use jiff::Timestamp;

use super::support::console::{note, print};
use crate::check::Bubblewrap;
use crate::lab::timetable::Timetable;
use crate::lab::{Course, Facts, LabFiles, labs_beside, new_lab_file};
use crate::model::Schedule;
use crate::protocol::timetable_records::FullTimetable;
use crate::store::{self, Folder};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a commented lab.toml that works as it is
    Init,
    /// Print the timetable that a server would keep, and warn of likely mistakes
    Check {
        /// Lab files, or folders of them
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
}

pub fn run(command: Command, folder: &Folder) -> Result<()> {
    match command {
        Command::Init => print(new_lab_file(rand::random())),
        Command::Check { files } => check(files, folder),
    }
}

fn check(files: Vec<PathBuf>, folder: &Folder) -> Result<()> {
    let beside = files.iter().filter(|path| path.is_file()).flat_map(|file| labs_beside(file));
    let neighbours = beside.map(|(_, lab)| Arc::new(lab)).collect();
    let files = LabFiles::open(files).map_err(Error::msg)?;
    let labs = files.labs();
    let now = Timestamp::now();
    let (course, facts) = match folder.read() {
        Ok(db) => {
            if let Some(doubts) = files.doubts(&db, now)? {
                bail!(doubts);
            }
            (Course::load(&db, labs)?.0, Facts::read(&db)?.with_neighbours(neighbours))
        }
        Err(store::Error::Missing(path)) => {
            note(format!(
                "{} has no data, so no class list or attempt was checked.",
                path.display()
            ));
            let timetables = labs.into_iter().map(|lab| Timetable::new(lab, Schedule::default()));
            (Course { timetables: timetables.collect() }, Facts::default())
        }
        Err(error) => return Err(error.into()),
    };
    print(FullTimetable::without_names(&course, facts.warnings(&course, now), now).to_string())?;
    if course.has_programs() {
        let hidden = [&[folder.path().to_owned()], files.paths()].concat();
        Bubblewrap::new(&hidden).map_err(|why| anyhow!("programs cannot be checked. {why}"))?;
    }
    Ok(())
}
