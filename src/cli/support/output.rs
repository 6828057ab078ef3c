//! Results: the columns that they have, and files that they reach whole or not at all.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::inputs;
use crate::lab::roster::Details;
use crate::store::Folder;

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

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}

/// Refuses to write a result where it would destroy anything. `is_earlier_result` judges the bytes
/// of a file that is there already.
pub fn check_destination(
    path: &Path,
    folder: &Folder,
    is_earlier_result: impl FnOnce(&[u8]) -> bool,
) -> Result<()> {
    let file = resolved(path)?;
    // Some of the database's files are empty, and some are not there yet.
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_database = [".db", "-wal", "-shm", "-journal"].iter().any(|it| name.contains(it))
        && file.parent().is_some_and(|parent| is_same_file(parent, folder.path()));
    ensure!(
        !is_database,
        "{} is named like a file of the database; choose another",
        path.display()
    );
    let is_free = || inputs::read(&file).is_ok_and(|it| it.is_empty() || is_earlier_result(&it));
    ensure!(
        !file.exists() || is_free(),
        "{} exists, and may hold what cannot be made again; give another name, or delete it first",
        path.display()
    );
    Ok(())
}

/// The file that a path leads to. Renaming would replace a link or a device, not write to it.
fn resolved(path: &Path) -> Result<PathBuf> {
    let cannot = || format!("cannot write {}", path.display());
    let file = path.canonicalize().or_else(|_| std::path::absolute(path)).with_context(cannot)?;
    let is_folder_name = file.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(file.is_file() || !(file.exists() || is_folder_name), "{}: it is not a file", cannot());
    let folder = file.parent().and_then(|it| it.canonicalize().ok()).filter(|it| it.is_dir());
    let folder = folder.with_context(|| format!("{}: its folder does not exist", cannot()))?;
    Ok(folder.join(file.file_name().with_context(cannot)?))
}

/// Bytes that are on disk beside their file, readable by their owner alone. Dropping this removes
/// them, and [`Self::put_in_place`] makes them the file.
pub struct Staged {
    temporary: NamedTempFile,
    pub path: PathBuf,
}

impl Staged {
    pub fn write(path: &Path, bytes: &[u8]) -> Result<Self> {
        Self::write_with(path, |file| Ok(file.write_all(bytes)?))
    }

    /// For a result that is too large to be made in memory first.
    pub fn write_with(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<Self> {
        let cannot = || format!("cannot write {}", path.display());
        let path = resolved(path)?;
        let folder = path.parent().with_context(cannot)?;
        let mut temporary = NamedTempFile::new_in(folder).with_context(cannot)?;
        write(temporary.as_file_mut()).with_context(cannot)?;
        temporary.as_file().sync_all().with_context(cannot)?;
        Ok(Self { temporary, path })
    }

    pub fn put_in_place(self) -> Result<()> {
        let renamed = self.temporary.persist(&self.path).map_err(|failure| failure.error);
        renamed.map(drop).with_context(|| format!("cannot write {}", self.path.display()))
    }
}
