//! `wumpd submissions`

mod checking;
mod export;
mod files;
mod import;
mod recheck;

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::support::labs;
use crate::check::Bubblewrap;
use crate::lab::marks::{AttemptResult, Marks};
use crate::lab::timetable::Timetable;
use crate::lab::{Exercise, Lab};
use crate::store::{Db, Folder, SubmissionRow};
use crate::text::{listed, quoted};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Mark a download from Canvas, Moodle, Blackboard or Brightspace, or a folder for each student
    Import(import::Args),
    /// Write a zip of each student's report, named so that their platform takes it back
    Export(export::Args),
    /// Mark every submission again, as after a change of rubric, and list whose mark moved
    Recheck(Which),
}

#[derive(clap::Args)]
pub struct Which {
    /// The lab file
    #[arg(long, value_name = "FILE")]
    lab: PathBuf,
    /// The exercise in it, of the kind `program`
    #[arg(long, value_name = "NAME")]
    exercise: String,
}

pub fn run(command: Command, folder: &Folder) -> Result<()> {
    match command {
        Command::Import(args) => import::run(&args, folder),
        Command::Export(args) => export::run(&args, folder),
        Command::Recheck(which) => recheck::run(&which, folder),
    }
}

/// An exercise for which programs are handed in.
struct Homework {
    timetable: Timetable,
    /// The exercise's place in its lab.
    index: usize,
}

impl Which {
    fn load(&self, db: &Db) -> Result<Homework> {
        let lab = labs::one(&self.lab)?;
        let is_it = |it: &Exercise| it.is_program() && it.is_called(&self.exercise);
        let index = lab.exercises.iter().position(is_it).with_context(|| self.not_in(&lab))?;
        labs::check_id(db, &self.lab, &lab)?;
        Ok(Homework { timetable: Timetable::load(db, &lab)?, index })
    }

    fn not_in(&self, lab: &Lab) -> String {
        let programs = lab.exercises.iter().filter(|it| it.is_program()).map(|it| &it.name);
        let programs = listed(programs, "and");
        format!(
            "{} has no exercise {} with kind = \"program\"; it has {}",
            self.lab.display(),
            quoted(&self.exercise),
            if programs.is_empty() { "none of that kind" } else { &programs }
        )
    }

    fn sandbox(&self, folder: &Folder) -> Result<Bubblewrap> {
        Bubblewrap::new(&[folder.path().to_owned(), self.lab.clone()])
            .map_err(|why| anyhow!("nothing was changed. {why}"))
    }
}

impl Homework {
    fn exercise(&self) -> &Exercise {
        &self.timetable.lab.exercises[self.index]
    }

    /// Oldest first.
    fn submissions(&self, db: &Db) -> Result<Vec<SubmissionRow>> {
        let lab = &self.timetable.lab;
        let mut rows = db.submissions_in(&lab.filter().labs)?;
        rows.retain(|row| lab.index_of(&row.attempt) == Some(self.index));
        Ok(rows)
    }

    fn marks(&self, rows: &[SubmissionRow]) -> Marks {
        Marks::new(&self.timetable, rows.iter().map(AttemptResult::from))
    }
}
