//! `wumpd backup`

use std::path::PathBuf;

use anyhow::Result;

use super::support::console::print;
use crate::store::Folder;

#[derive(clap::Args)]
pub struct Args {
    /// A new file, or a folder to put wumpd.db in
    path: PathBuf,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let copy = folder.back_up(&args.path)?;
    print(format!(
        "Copied to {0}\nTo read it, or to serve from it, add: --data {0}\n\
         To put it back: wumpd restore {0}\n",
        copy.display()
    ))
}
