//! A copy of a database, which is either whole or not there.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;
use tempfile::NamedTempFile;

use super::db::Db;
use super::error::{Error, Result, file_error};

/// What follows the final name while a copy is being made.
pub const PARTIAL: &str = ".partial-";

/// A copy under a temporary name, which only its owner can read.
///
/// It gets its final name in one step, once all of it is on the disk. So neither Ctrl-C nor a power
/// cut can leave half a file that passes for a backup. If it is dropped before that, it is deleted.
pub struct DatabaseCopy {
    file: NamedTempFile,
    target: PathBuf,
}

impl DatabaseCopy {
    /// Copies one moment of `source`. `target` must be absolute, or it could pass for a `file:` URI.
    pub fn new(source: &Db, target: &Path) -> Result<Self> {
        let mut prefix = target.file_name().unwrap_or_default().to_owned();
        prefix.push(PARTIAL);
        let folder = target.parent().unwrap_or(target);
        for earlier in fs::read_dir(folder).map_err(file_error(folder))?.flatten() {
            // A try that was killed has left it behind.
            if earlier.file_name().as_encoded_bytes().starts_with(prefix.as_encoded_bytes()) {
                let _ = fs::remove_file(earlier.path());
            }
        }
        let file = NamedTempFile::with_prefix_in(prefix, folder).map_err(file_error(folder))?;
        let name = file.path().as_os_str().as_encoded_bytes();
        match source.execute("VACUUM INTO CAST(? AS TEXT)", [name]) {
            Ok(_) => Ok(Self { file, target: target.to_owned() }),
            Err(error) if error.has_code(ErrorCode::DiskFull) => {
                Err(Error::NotWritable { path: folder.to_owned(), cause: error.to_string() })
            }
            Err(error) => Err(error),
        }
    }

    pub fn connect(&self) -> Result<Db> {
        Db::connect(self.file.path())
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Gives the copy its final name, unless a file has it.
    pub fn finish(self) -> Result<()> {
        let Self { file, target } = self;
        file.as_file().sync_all().map_err(file_error(&target))?;
        if target.exists() {
            return Err(Error::Exists(target));
        }
        file.persist(&target).map_err(|failure| file_error(&target)(failure.error))?;
        // A name is on the disk once its folder is. Not every system can sync a folder.
        let _ = File::open(target.parent().unwrap_or(&target)).and_then(|it| it.sync_all());
        Ok(())
    }
}
