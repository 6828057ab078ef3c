//! Hands out new codes, which can be shown only once.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cli::support::console::{note, print};
use crate::cli::support::network;
use crate::cli::support::output::{DetailArgs, Staged, check_destination};
use crate::lab::roster::{self, Issued};
use crate::store::{Db, Folder};

#[derive(clap::Args)]
pub struct CodeArgs {
    /// Write the codes to this new file, whole or not at all, instead of stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write them to this new file, as an HTML page of slips to print
    #[arg(long, value_name = "FILE")]
    slips: Option<PathBuf>,
    /// The page's address, for the slips [default: this machine's, with port 8023]
    #[arg(long, value_name = "URL", requires = "slips", value_parser = network::page_url)]
    address: Option<String>,
    #[command(flatten)]
    details: DetailArgs,
}

impl CodeArgs {
    /// Runs `make_codes` in a transaction, which is undone if their files cannot be written.
    pub fn issue(
        &self,
        folder: &Folder,
        db: &Db,
        make_codes: impl FnOnce() -> Result<Vec<Issued>>,
    ) -> Result<()> {
        let (issued, files) = db.transaction(|| -> Result<_> {
            let issued = make_codes()?;
            let files = self.stage(&issued, folder).context("nothing was changed")?;
            Ok((issued, files))
        })?;
        let lost = "the codes were not written; `wumpd roster reset` makes new ones";
        files.into_iter().try_for_each(Staged::put_in_place).context(lost)?;
        if self.output.is_none() {
            print(self.csv(&issued)).context(lost)?;
        }
        match (&self.output, &issued[..]) {
            (None, []) if self.slips.is_none() => {}
            (_, []) => {
                note("There are no new codes. `wumpd roster reset --all` replaces everyone's.")
            }
            (Some(path), _) => note(format!("Keep {}: a code is shown only once.", path.display())),
            (None, _) => note("Keep this output: a code is shown only once."),
        }
        if self.slips.is_some() && !issued.is_empty() {
            note(format!("The slips send students to {}", self.address()));
        }
        Ok(())
    }

    fn address(&self) -> String {
        self.address.clone().unwrap_or_else(network::usual_page_url)
    }

    fn csv(&self, issued: &[Issued]) -> String {
        roster::codes_csv(issued, self.details.wanted())
    }

    fn stage(&self, issued: &[Issued], folder: &Folder) -> Result<Vec<Staged>> {
        let stage = |path: &Path, text: String| {
            // Not even earlier codes are replaced, since that file may be their only copy.
            check_destination(path, folder, |_| false)?;
            Staged::write(path, text.as_bytes())
        };
        let mut files = Vec::new();
        if let Some(path) = self.output.as_ref().filter(|it| !(issued.is_empty() && it.exists())) {
            files.push(stage(path, self.csv(issued))?);
        }
        if let Some(path) = self.slips.as_ref().filter(|_| !issued.is_empty()) {
            files.push(stage(path, roster::slips_html(issued, &self.address()))?);
        }
        if let [csv, slips] = &files[..] {
            ensure!(csv.path != slips.path, "--output and --slips name one file");
        }
        Ok(files)
    }
}
