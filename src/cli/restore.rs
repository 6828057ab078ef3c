//! `wumpd restore`

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::support::console::print;
use crate::store::Folder;

#[derive(clap::Args)]
pub struct Args {
    /// The file or folder that `wumpd backup` made; it is left as it is
    backup: PathBuf,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let backup = args.backup.display();
    args.backup.metadata().with_context(|| format!("cannot read {backup}"))?;
    let old_files = folder.restore(&Folder::at(&args.backup))?;
    print(format!("Restored {backup} into {}\n", folder.path().display()))?;
    match old_files {
        Some(aside) => print(format!("The files that were there are in {}\n", aside.display())),
        None => Ok(()),
    }
}
