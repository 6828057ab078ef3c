//! Loads lab files, and describes their timetables.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, bail, ensure};
use jiff::Timestamp;

use super::console::note;
use crate::lab::{Course, Facts, Lab, LabFiles, check_attempts, labs_beside, read_lab};
use crate::server::Server;
use crate::server::queries::lab;
use crate::store::Db;

#[derive(clap::Args)]
#[group(id = "labs")]
pub struct Args {
    /// Run the lab in this file, or every lab in this folder; may be repeated. Edits apply at once
    #[arg(long, value_name = "FILE")]
    lab: Vec<PathBuf>,
}

impl Args {
    pub fn read(&self) -> Result<LabFiles> {
        LabFiles::open(self.lab.clone()).map_err(Error::msg)
    }
}

/// For a command that works on one lab at a time.
pub fn one(path: &Path) -> Result<Lab> {
    ensure!(!path.is_dir(), "{} is a folder; name the file of one lab", path.display());
    read_lab(path).map_err(Error::msg)
}

/// The labs beside `file`, which holds `lab`. It is an error if `was` makes one of them share its
/// attempts. A copy with the very same id is just another version of it.
fn neighbours(file: &Path, lab: &Lab) -> Result<Vec<Arc<Lab>>> {
    let mut neighbours = Vec::new();
    for (path, other) in labs_beside(file) {
        if let Some(id) = lab.former_ids.iter().find(|id| other.ids().any(|its| its == *id)) {
            ensure!(
                other.id == lab.id,
                "{} has '{id}' in `was`, but that id belongs to {} too, so the attempts would count \
                 for both. Take it out of `was` or, if that file is an old copy, move it away",
                file.display(),
                path.display()
            );
        }
        neighbours.push(Arc::new(other));
    }
    Ok(neighbours)
}

/// Refuses a lab whose id or exercises would bring in the wrong attempts, or leave out right ones.
pub fn check_id(db: &Db, file: &Path, lab: &Lab) -> Result<()> {
    let (course, _) = Course::load(db, vec![Arc::new(lab.clone())])?;
    let facts = Facts::read(db)?.with_neighbours(neighbours(file, lab)?);
    if let Some(doubt) = check_attempts(db, lab, Timestamp::now())? {
        bail!("{}: {doubt}", file.display());
    }
    for timetable in &course.timetables {
        for warning in facts.doubts_about_id(&course, timetable, Timestamp::now()) {
            note(format!("Warning: {}: {warning}", lab.id));
        }
    }
    Ok(())
}

/// The timetable and its warnings, as whole lines. Without a lab, it is empty.
pub fn served_by(server: &Server) -> String {
    lab::timetable_without_names(server).to_string()
}
