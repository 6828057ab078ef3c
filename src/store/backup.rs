//! Making a backup, while a server may be running, and putting one back.

use std::fs;
use std::path::{Path, PathBuf};

use super::connect::{OpenMode, connect};
use super::error::{Error, Result, file_error};
use super::folder::{DATABASE_NAME, Folder, REPLACED};
use crate::private;

/// The database and the files that SQLite would apply to anything of its name.
const SUFFIXES: [&str; 4] = ["", "-wal", "-shm", "-journal"];

impl Folder {
    /// Copies the database, in the format that it has, to a new file or into a folder. Returns the
    /// file. A damaged database is refused, since its copy could not be restored.
    pub fn back_up(&self, path: &Path) -> Result<PathBuf> {
        let db = self.read_any_format()?;
        db.check_integrity()?;
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder {
            private::create_folder(path).map_err(file_error(path))?;
        }
        let target = if is_folder { path.join(DATABASE_NAME) } else { path.to_owned() };
        // An absolute path cannot be taken for a `file:` URI.
        let target = std::path::absolute(&target).map_err(file_error(&target))?;
        if target.exists() {
            return Err(Error::Exists(target));
        }
        db.copy_to(&target)?;
        // With the same number, the running server could not tell this copy from its own file.
        let copy = connect(&target, OpenMode::ReadWrite)?;
        if copy.sqlite.table_exists(None, "last_commit")? {
            copy.execute("UPDATE last_commit SET number = 0", [])?;
        }
        Ok(target)
    }

    /// Puts a copy of `backup` in the database's place. Nothing is changed unless the backup is
    /// sound and no server is running. Returns the folder that any old files went to.
    pub fn restore(&self, backup: &Self) -> Result<Option<PathBuf>> {
        let not_a_backup = |what| Error::NotABackup { path: backup.database().to_owned(), what };
        if same_file::is_same_file(backup.database(), self.database()).unwrap_or(false) {
            return Err(not_a_backup("the database itself"));
        }
        let source = match backup.read_any_format() {
            Err(Error::Missing(_)) => return Err(not_a_backup("missing or empty")),
            source => source?,
        };
        source.check_integrity()?;
        private::create_folder(self.path()).map_err(file_error(self.path()))?;
        let _lock = match self.lock() {
            Err(Error::InUse(path)) => return Err(Error::RestoreUnderServer(path)),
            locked => locked?,
        };
        let copy = self.unused_name(".restoring");
        source.copy_to(&copy)?;
        let old_files = self.set_files_aside()?;
        fs::rename(&copy, self.database()).map_err(file_error(self.database()))?;
        Ok(old_files)
    }

    /// They keep their names and stay together, so that `--data` can still read them.
    fn set_files_aside(&self) -> Result<Option<PathBuf>> {
        let mut files = SUFFIXES.map(|suffix| self.beside_database(suffix)).to_vec();
        files.retain(|file| file.exists());
        if files.is_empty() {
            return Ok(None);
        }
        let aside = self.unused_name(REPLACED);
        private::create_folder(&aside).map_err(file_error(&aside))?;
        for file in files {
            let moved = aside.join(file.file_name().unwrap_or_default());
            fs::rename(&file, moved).map_err(file_error(&file))?;
        }
        Ok(Some(aside))
    }
}
