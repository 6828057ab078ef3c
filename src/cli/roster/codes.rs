//! Hands out new codes, which can be shown only once.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::cli::support::console::{note, print};
use crate::cli::support::output::Staged;
use crate::lab::roster::{self, Issued};
use crate::store::Db;

#[derive(clap::Args)]
pub struct CodeArgs {
    /// Write the codes to this new file, whole or not at all, instead of stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl CodeArgs {
    /// Runs `make_codes` in a transaction, which is undone if their file cannot be written.
    pub fn issue(&self, db: &Db, make_codes: impl FnOnce() -> Result<Vec<Issued>>) -> Result<()> {
        let (issued, files) = db.transaction(|| -> Result<_> {
            let issued = make_codes()?;
            let files = self.stage(&issued).context("nothing was changed")?;
            Ok((issued, files))
        })?;
        let lost = "the codes were not written; `wumpd roster reset` makes new ones";
        files.into_iter().try_for_each(Staged::put_in_place).context(lost)?;
        match &self.output {
            Some(path) if issued.is_empty() => {
                note(format!("There are no new codes for {}.", path.display()))
            }
            Some(path) => note(format!("Keep {}: a code is shown only once.", path.display())),
            None => {
                print(roster::codes_csv(&issued)).context(lost)?;
                if !issued.is_empty() {
                    note("Keep this output: a code is shown only once.");
                }
            }
        }
        Ok(())
    }

    fn stage(&self, issued: &[Issued]) -> Result<Vec<Staged>> {
        let mut files = Vec::new();
        if let Some(path) = &self.output {
            // It may hold the only copy of earlier codes.
            let is_taken = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
            ensure!(
                !is_taken || issued.is_empty(),
                "{} exists, and codes replace no file; give another name",
                path.display()
            );
            if !is_taken {
                files.push(Staged::write(path, roster::codes_csv(issued).as_bytes())?);
            }
        }
        Ok(files)
    }
}
