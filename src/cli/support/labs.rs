//! Loads lab files, and describes their timetables.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, ensure};
use jiff::Timestamp;

use super::console::note;
use crate::lab::timetable::Timetable;
use crate::lab::{Facts, Lab, LabFiles, read_lab};
use crate::server::Server;
use crate::server::queries::timetable;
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

/// A copy of last week's file that kept its id would get last week's scores.
pub fn warn_of_reused_id(db: &Db, lab: &Lab) -> Result<()> {
    let timetable = Timetable::new(Arc::new(lab.clone()), db.schedule(&lab.id)?);
    if let Some(warning) = Facts::read(db)?.reused_id(&timetable, Timestamp::now()) {
        note(format!("Warning: {}: {warning}", lab.id));
    }
    Ok(())
}

/// The timetable and its warnings, as whole lines. Without a lab, it is empty.
pub fn served_by(server: &Server) -> String {
    timetable::without_names(server).to_string()
}
