//! Brings a database from any released format to the current one.

use super::{Db, Result};

/// The scripts that lead to format 1, then those that lead on to format 2, and so on. A new
/// database runs them all, so it cannot differ from an upgraded one. Released ones never change.
const STEPS: &[&[&str]] =
    &[&[include_str!("format-1.sql")], &[include_str!("format-2-players.sql")]];

pub const FORMAT: i32 = STEPS.len() as i32;

pub fn upgrade(db: &Db) -> Result<()> {
    db.transaction(|| {
        let found: u32 = db.value("PRAGMA user_version", [])?;
        for script in STEPS.iter().skip(found as usize).copied().flatten() {
            db.0.execute_batch(script)?;
        }
        Ok(db.0.pragma_update(None, "user_version", FORMAT)?)
    })
}
