//! Backups, made while a server may be running.

use std::path::{Path, PathBuf};

use super::error::{Result, file_error};
use super::folder::{DATABASE_NAME, Folder};
use crate::private;

impl Folder {
    /// Copies the database, in the format that it has, to a new file or into a folder. Returns the
    /// file.
    pub fn back_up(&self, path: &Path) -> Result<PathBuf> {
        let db = self.read_any_format()?;
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder {
            private::create_folder(path).map_err(file_error(path))?;
        }
        let target = if is_folder { path.join(DATABASE_NAME) } else { path.to_owned() };
        // An absolute path cannot be taken for a `file:` URI.
        let target = std::path::absolute(&target).map_err(file_error(&target))?;
        db.copy_to(&target)?;
        Ok(target)
    }
}
