//! Reading sessions back whole, with their lines.

use super::db::Db;
use super::error::{Error, Result, Unreadable};
use super::journal::JournalReader;
use super::search::Filter;
use super::session_row::SessionRow;
use crate::model::SessionId;
use crate::session::Recording;

/// How many sessions a bulk read takes from one snapshot. A long one would make the WAL grow.
pub const PAGE: u32 = 256;

impl Db {
    pub fn recording(&self, id: SessionId) -> Result<Option<(SessionRow, Recording)>> {
        self.snapshot(|| {
            let Some(row) = self.session(id)? else { return Ok(None) };
            let recording = self.record(&row, &JournalReader::of_session(self, id)?)?;
            Ok(Some((row, recording)))
        })
    }

    /// Visits the sessions found, oldest first. One whose lines cannot be read is visited with the
    /// error. Those whose very row cannot be read are not visited, but returned.
    pub fn each_recording(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(SessionRow, Result<Recording>),
    ) -> Result<Vec<Unreadable>> {
        let mut page = Filter { limit: Some(PAGE), newest_first: false, ..filter.clone() };
        let mut journal = JournalReader::default();
        let mut unreadable = Vec::new();
        loop {
            let is_full = self.snapshot(|| {
                journal.catch_up(self)?;
                let found = self.search(&page)?;
                let is_full = found.rows.len() == PAGE as usize;
                unreadable.extend(found.unreadable);
                for row in found.rows {
                    page.after = Some(row.id);
                    let recording = self.record(&row, &journal);
                    visit(row, recording);
                }
                Ok(is_full)
            })?;
            if !is_full {
                return Ok(unreadable);
            }
        }
    }

    /// How many entries each of these sessions has.
    pub fn lengths(&self, sessions: impl Iterator<Item = SessionId>) -> Result<Vec<u32>> {
        self.snapshot(|| {
            let journal = JournalReader::of_all(self)?;
            sessions.map(|session| journal.length(self, session)).collect()
        })
    }

    fn record(&self, row: &SessionRow, journal: &JournalReader) -> Result<Recording> {
        let entries = journal.entries(self, row.id)?.map_err(|cause| {
            Error::Unreadable(Unreadable { id: row.id, owner: Some(row.owner), cause })
        })?;
        Ok(Recording {
            id: row.id,
            player: row.player.clone(),
            setup: row.setup,
            started: row.started,
            start_digest: row.digest,
            entries,
            outcome: row.standing.outcome,
        })
    }
}
