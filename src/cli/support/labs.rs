//! Loads lab files, and describes their timetables.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};

use crate::lab::{Lab, LabFiles, read_lab};
use crate::server::Server;
use crate::server::queries::timetable;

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

/// The timetable and its warnings, as whole lines. Without a lab, it is empty.
pub fn served_by(server: &Server) -> String {
    timetable::without_names(server).to_string()
}
