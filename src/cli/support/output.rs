//! Results: the columns that they have, and files that they reach whole or not at all.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::lab::roster::Details;

#[derive(clap::Args)]
pub struct DetailArgs {
    /// Add the columns login and section to the CSV
    #[arg(long)]
    details: bool,
}

impl DetailArgs {
    pub fn wanted(&self) -> Details {
        Details(self.details)
    }
}

/// Bytes that are on disk beside their file, readable by their owner alone. Dropping this removes
/// them, and [`Self::put_in_place`] makes them the file.
pub struct Staged {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl Staged {
    pub fn write(path: &Path, bytes: &[u8]) -> Result<Self> {
        let cannot = || format!("cannot write {}", path.display());
        // Renaming would replace a link or a device, rather than write to it.
        let path =
            path.canonicalize().or_else(|_| std::path::absolute(path)).with_context(cannot)?;
        let is_folder_name = path.to_string_lossy().ends_with(std::path::is_separator);
        ensure!(
            path.is_file() || !(path.exists() || is_folder_name),
            "{}: it is not a file",
            cannot()
        );
        let folder = path.parent().with_context(cannot)?;
        ensure!(folder.is_dir(), "{}: its folder does not exist", cannot());
        let mut temporary = NamedTempFile::new_in(folder).with_context(cannot)?;
        temporary
            .write_all(bytes)
            .and_then(|()| temporary.as_file().sync_all())
            .with_context(cannot)?;
        Ok(Self { temporary, path })
    }

    pub fn put_in_place(self) -> Result<()> {
        let renamed = self.temporary.persist(&self.path).map_err(|failure| failure.error);
        renamed.map(drop).with_context(|| format!("cannot write {}", self.path.display()))
    }
}
