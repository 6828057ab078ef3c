//! Runs and entries as bytes, in `postcard`'s encoding. `docs/storage.md` has the layout.

use serde::{Deserialize, Serialize};

use crate::game::digest::Digest;
use crate::model::SessionId;
use crate::session::{Action, Entry};
use crate::store::error::{Error, Result};

/// Consecutive entries of one session.
#[derive(Clone, Debug)]
pub struct Run {
    /// The number of the first entry, counted from 1.
    pub first: u32,
    pub count: u32,
    pub entries: Vec<u8>,
}

/// A run as it stands in a row of the journal.
#[derive(Serialize, Deserialize)]
pub struct StoredRun<'a> {
    pub session: SessionId,
    pub first: u32,
    pub count: u32,
    pub entries: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct StoredEntry<'a> {
    elapsed_ms: u64,
    digest: [u8; 4],
    is_stop: bool,
    /// The line, or the outcome of a stop.
    text: &'a str,
}

/// The runs of one commit, encoded as they are added.
#[derive(Default)]
pub struct JournalRow {
    bytes: Vec<u8>,
    /// The entries of the run that is being added. Kept, so that a move needs no allocation.
    scratch: Vec<u8>,
}

fn damaged(cause: postcard::Error) -> Error {
    Error::BadJournalRow(cause.to_string())
}

fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) -> Result<()> {
    postcard::to_io(value, bytes).map(drop).map_err(damaged)
}

/// Decodes a row of the journal.
pub fn each_run(mut bytes: &[u8], mut visit: impl FnMut(StoredRun) -> Result<()>) -> Result<()> {
    while !bytes.is_empty() {
        let (run, rest) = postcard::take_from_bytes(bytes).map_err(damaged)?;
        visit(run)?;
        bytes = rest;
    }
    Ok(())
}

impl JournalRow {
    /// Adds a run: a session's entries, numbered from `first`.
    pub fn add<'a>(
        &mut self,
        session: SessionId,
        first: u32,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<()> {
        let mut count = 0;
        self.scratch.clear();
        for entry in entries {
            let (is_stop, text) = match &entry.action {
                Action::Line(line) => (false, line.as_str()),
                Action::Stop(outcome) => (true, outcome.into()),
            };
            let digest = entry.digest.0.to_le_bytes();
            let stored = StoredEntry { elapsed_ms: entry.elapsed_ms, digest, is_stop, text };
            encode(&stored, &mut self.scratch)?;
            count += 1;
        }
        encode(&StoredRun { session, first, count, entries: &self.scratch }, &mut self.bytes)
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn without(&self, sessions: &[SessionId]) -> Result<Self> {
        let mut kept = Self::default();
        each_run(&self.bytes, |run| {
            if sessions.contains(&run.session) { Ok(()) } else { encode(&run, &mut kept.bytes) }
        })?;
        Ok(kept)
    }
}

impl Run {
    /// The number of the last entry.
    pub fn last(&self) -> u32 {
        self.first.saturating_add(self.count).saturating_sub(1)
    }

    /// An error says which line makes no sense.
    pub fn decode(&self) -> Result<Vec<Entry>, String> {
        let mut entries = Vec::new();
        let mut bytes = &self.entries[..];
        for number in self.first..=self.last() {
            let damaged = || format!("its line {number} is damaged");
            let (stored, rest): (StoredEntry, _) =
                postcard::take_from_bytes(bytes).map_err(|_| damaged())?;
            let action = if stored.is_stop {
                Action::Stop(stored.text.parse().map_err(|_| damaged())?)
            } else {
                Action::Line(stored.text.to_owned())
            };
            let digest = Digest(u32::from_le_bytes(stored.digest));
            entries.push(Entry { elapsed_ms: stored.elapsed_ms, action, digest });
            bytes = rest;
        }
        if bytes.is_empty() {
            Ok(entries)
        } else {
            Err(format!("what follows its line {} is damaged", self.last()))
        }
    }
}
