//! Erases people, so that no byte of them is left in the database's files.

use std::thread::sleep;
use std::time::Duration;

use super::{Db, Error, Folder, Result};
use crate::model::{PlayerId, SessionId};

const CHECKPOINT_WAIT: Duration = Duration::from_millis(25);
const CHECKPOINT_TRIES: u32 = 200;
/// A larger database may take longer to write afresh than a server's commits can wait.
const MAX_BYTES_TO_WIPE_WHILE_SERVING: u64 = 100 << 20;

impl Folder {
    /// Whether [`Db::wipe_unused_space`] could make a running server refuse its players' moves.
    pub fn would_wiping_stall_a_server(&self) -> Result<bool> {
        let size = self.beside_database("").metadata().map_or(0, |file| file.len());
        if size <= MAX_BYTES_TO_WIPE_WHILE_SERVING {
            return Ok(false);
        }
        match self.lock() {
            Ok(_) => Ok(false),
            Err(Error::InUse(_)) => Ok(true),
            Err(error) => Err(error),
        }
    }
}

impl Db {
    /// Deletes players with all their data, and returns how many sessions they had. Old copies
    /// stay in the files' unused space until [`Self::wipe_unused_space`].
    pub fn erase_accounts(&self, players: &[PlayerId]) -> Result<usize> {
        // Access ends first and the account goes last, so a run that is cut short can be repeated.
        let sessions = self.transaction(|| -> Result<Vec<SessionId>> {
            let mut sessions = Vec::new();
            for &player in players {
                self.set_dropped(player, true)?;
                let sql = "SELECT id FROM sessions WHERE player = ?";
                sessions.extend(self.rows(sql, [player], |row| row.get::<_, SessionId>(0))?);
            }
            Ok(sessions)
        })?;
        self.remove_sessions(&sessions)?;
        self.transaction(|| self.delete_rows_of(players))?;
        Ok(sessions.len())
    }

    fn delete_rows_of(&self, players: &[PlayerId]) -> Result<()> {
        // The schema is asked, so that a table added later cannot be forgotten here.
        let sql =
            "SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS c
                   WHERE tables.type = 'table' AND c.name = 'player'";
        let tables: Vec<String> = self.rows(sql, [], |row| row.get(0))?;
        for player in players {
            // They may have started a session before the server noticed that their code was gone.
            let sql =
                "DELETE FROM runs WHERE session IN (SELECT id FROM sessions WHERE player = ?)";
            self.execute(sql, [player])?;
            for table in &tables {
                self.execute(&format!("DELETE FROM \"{table}\" WHERE player = ?"), [player])?;
            }
            self.execute("DELETE FROM players WHERE id = ?", [player])?;
        }
        self.note_roster_change()
    }

    /// Writes the database afresh and empties the WAL. Returns `false` if a reader kept the old
    /// pages in use, in which case they go when the last connection closes.
    ///
    /// `secure_delete` is not enough: rows that were changed or moved earlier have left copies in
    /// pages that a deletion never touches.
    pub fn wipe_unused_space(&self) -> Result<bool> {
        self.execute("VACUUM", [])?;
        for _ in 0..CHECKPOINT_TRIES {
            if self.empty_wal(CHECKPOINT_WAIT)? {
                return Ok(true);
            }
            sleep(CHECKPOINT_WAIT);
        }
        Ok(false)
    }
}
