//! `wumpd report`

use std::path::PathBuf;

use anyhow::{Error, Result, ensure};

use super::support::console::print;
use super::support::labs;
use crate::lab::report::ClassWork;
use crate::store::Folder;
use crate::text::listed;

#[derive(clap::Args)]
pub struct Args {
    /// The lab file
    #[arg(long, value_name = "FILE")]
    lab: PathBuf,
    /// Only the students of this section
    #[arg(long, value_name = "NAME")]
    section: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let lab = labs::one(&args.lab)?;
    let db = folder.read()?;
    labs::check_id(&db, &args.lab, &lab)?;
    let work = ClassWork::read(&db, &lab)?;
    let report =
        work.report(args.section.as_deref(), jiff::Timestamp::now()).map_err(Error::msg)?;
    print(if args.json { serde_json::to_string(&report)? + "\n" } else { report.to_string() })?;
    let unreadable = &report.unreadable;
    ensure!(unreadable.is_empty(), "session {} could not be read", listed(unreadable, "and"));
    Ok(())
}
