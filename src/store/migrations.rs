//! Brings a database from any released format to the current one.

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use super::db::Db;
use super::error::{Error, Result};

/// The script that leads to each format from the one before. A new database runs them all, so it
/// cannot differ from an upgraded one. What a released script does never changes.
const SCRIPTS: [&str; 3] = [
    include_str!("migrations/format-1.sql"),
    include_str!("migrations/format-2.sql"),
    include_str!("migrations/format-3.sql"),
];

pub const FORMAT: u32 = SCRIPTS.len() as u32;

/// Runs every script that the database lacks, or none.
pub fn upgrade(db: &Db) -> Result<()> {
    db.transaction(|| {
        let found: u32 = db.value("PRAGMA user_version", [])?;
        for script in SCRIPTS.iter().skip(found as usize) {
            db.sqlite.execute_batch(script).map_err(|error| db.explain(error))?;
        }
        Ok(db.sqlite.pragma_update(None, "user_version", FORMAT)?)
    })
}

/// Lets a command read an old database without changing it, and with no queries for old formats.
pub fn upgraded_copy(old: &Db) -> Result<Db> {
    // A database without a name moves to a temporary file when it outgrows its cache.
    let mut copy = Connection::open("")?;
    let all_pages = -1;
    let copied = Backup::new(&old.sqlite, &mut copy)?.step(all_pages);
    if copied.map_err(|error| old.explain(error))? != StepResult::Done {
        return Err(Error::Failed("the database is locked; try again".to_owned()));
    }
    let copy = Db::new(copy, old.file())?;
    upgrade(&copy)?;
    Ok(copy)
}
