//! The ways of connecting to a database file, whatever it holds.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::db::Db;
use super::error::Result;

/// Subcommands write in short transactions, so a longer wait means that something is stuck.
const LOCK_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub enum OpenMode {
    ReadWrite,
    ReadOnly,
    /// Reads the file and its write-ahead log (WAL), and neither makes nor locks any file. It is
    /// sound only while nobody writes.
    Unlocked,
    /// The same, and ignores the WAL too.
    FileOnly,
}

pub fn connect(file: &Path, access: OpenMode) -> Result<Db> {
    let no_locks = if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" };
    let read_only = OpenFlags::SQLITE_OPEN_READ_ONLY;
    let (name, flags) = match access {
        OpenMode::ReadWrite => (file.to_owned(), OpenFlags::SQLITE_OPEN_READ_WRITE),
        OpenMode::ReadOnly => (file.to_owned(), read_only),
        OpenMode::Unlocked => (uri(file, no_locks), read_only | OpenFlags::SQLITE_OPEN_URI),
        OpenMode::FileOnly => (uri(file, "immutable=1"), read_only | OpenFlags::SQLITE_OPEN_URI),
    };
    let connection = Connection::open_with_flags(name, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(LOCK_WAIT)?;
    connection.set_prepared_statement_cache_capacity(64);
    connection.pragma_update(None, "foreign_keys", true)?;
    // A service may have no temporary folder, which SQLite wants for a large statement.
    connection.pragma_update(None, "temp_store", "MEMORY")?;
    if matches!(access, OpenMode::Unlocked) {
        // This keeps the WAL's index in memory, instead of in the file `-shm`.
        connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    }
    Ok(Db::new(connection, file))
}

fn uri(file: &Path, parameter: &str) -> PathBuf {
    let bytes = file.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02X}")).collect();
    format!("file:{escaped}?{parameter}").into()
}

/// Whether a database's header says that it has never had a WAL, as a fresh backup's does.
pub fn is_without_wal(file: &Path) -> std::io::Result<bool> {
    const WRITE_VERSION_OFFSET: usize = 18;
    let mut file = File::open(file)?;
    let mut header = Vec::new();
    let read = file.by_ref().take(20).read_to_end(&mut header);
    // On Unix, closing it would release the locks of this process's connections to the file.
    #[cfg(unix)]
    std::mem::forget(file);
    read.map(|_| header.get(WRITE_VERSION_OFFSET) == Some(&1))
}
