//! `wumpd grades`

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};

use super::support::console::{note, print};
use super::support::inputs::{self, ListArgs};
use crate::lab::gradebook;
use crate::lab::grades::Grades;
use crate::store::Folder;
use crate::text::counted;

#[derive(clap::Args)]
pub struct Args {
    /// The lab file
    #[arg(long, value_name = "FILE")]
    lab: PathBuf,
    /// Print this gradebook export instead, with one column filled with the totals
    #[arg(long, value_name = "EXPORT", requires = "column")]
    into: Option<PathBuf>,
    /// The title of that column; it is added if the export lacks it
    #[arg(long, value_name = "TITLE", requires = "into")]
    column: Option<String>,
    #[command(flatten)]
    list: ListArgs,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let lab = inputs::lab(&args.lab)?;
    let grades = Grades::work_out(&folder.open()?, &lab)?;
    match args.into.zip(args.column) {
        None => print(grades.to_csv(&lab))?,
        Some((path, title)) => {
            let export = inputs::class_list(&path, args.list)?;
            let filled = gradebook::fill(&export, &title, &grades.students, |id| grades.total(id));
            let filled = filled.map_err(|why| anyhow!("{}: {why}", path.display()))?;
            print(filled.bytes)?;
            filled.report.iter().for_each(note);
        }
    }
    grades.strays.iter().for_each(|stray| note(format!("Not counted: {stray}.")));
    grades.faults.iter().for_each(|fault| note(format!("Not counted: {fault}.")));
    ensure!(
        grades.faults.is_empty(),
        "{} did not replay as recorded",
        counted(grades.faults.len(), "attempt")
    );
    Ok(())
}
