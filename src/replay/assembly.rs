//! Puts sessions together from the *facts* of a file, in which they may be interleaved. An export
//! and a log give the same facts, so one reader serves both.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::timeline::frames;
use crate::game::Outcome;
use crate::game::digest::Digest;
use crate::game::setup::Setup;
use crate::model::SessionId;
use crate::session::{Action, Entry, Recording, elapsed_ms};
use crate::text::printable;

/// What one line of a file says about a session.
pub enum Fact {
    /// An error says why this one session cannot be used. `entries` is how many will follow.
    Start {
        recording: Result<Recording, String>,
        entries: Option<usize>,
    },
    Entry {
        seq: usize,
        at: Time,
        action: Action,
        digest: String,
    },
    End {
        entries: usize,
        outcome: Outcome,
    },
}

pub enum Time {
    ElapsedMs(u64),
    Clock(Timestamp),
}

pub fn blank_recording(
    id: SessionId,
    player: &str,
    setup: Setup,
    started: Timestamp,
    digest: &str,
) -> Result<Recording, String> {
    setup.check().map_err(|why| format!("session {id} cannot be read: {why}"))?;
    let player = printable(player);
    let start_digest = parse_digest(digest)?;
    Ok(Recording { id, player, setup, started, start_digest, entries: Vec::new(), outcome: None })
}

fn parse_digest(hex: &str) -> Result<Digest, String> {
    hex.parse().map_err(|_| "its digest is not eight hexadecimal digits".to_owned())
}

/// A session as far as the file has told it.
pub struct Partial {
    /// Without its entries, if the assembly does not keep them.
    pub recording: Recording,
    /// How many entries were read before any gap.
    pub length: usize,
    /// How many entries the file says that there are.
    pub promised: Option<usize>,
    /// The rest of its entries is passed over, and that has been reported.
    is_broken: bool,
}

/// What is known of an id. Each kind of fault is reported once for it.
enum Slot {
    Open(Partial),
    /// Its start has not been seen.
    Headless,
    /// It has ended, and was handed out.
    Closed,
    Ignored,
}

/// The sessions of one file that are being read. The importer feeds it, and takes them out.
pub struct Assembly {
    slots: BTreeMap<SessionId, Slot>,
    /// A listing has no use for the entries.
    pub keeps_entries: bool,
    /// How many sessions have started.
    pub started: usize,
    /// The highest id that [`Self::take_oldest`] has made it forget.
    forgotten: Option<SessionId>,
}

impl Assembly {
    pub fn new() -> Self {
        Self { slots: BTreeMap::new(), keeps_entries: true, started: 0, forgotten: None }
    }

    pub fn learn(&mut self, id: SessionId, fact: Fact) -> Result<(), String> {
        match (fact, self.slots.get_mut(&id)) {
            (Fact::Start { recording, entries }, None | Some(Slot::Headless)) => {
                self.slots.insert(id, Slot::Ignored);
                let partial = Partial {
                    recording: recording?,
                    length: 0,
                    promised: entries,
                    is_broken: false,
                };
                self.slots.insert(id, Slot::Open(partial));
                self.started += 1;
                Ok(())
            }
            (Fact::Start { .. }, Some(slot)) => {
                match slot {
                    Slot::Open(partial) => partial.is_broken = true,
                    Slot::Headless | Slot::Closed | Slot::Ignored => *slot = Slot::Ignored,
                }
                Err(format!("session {id} starts a second time; only the first is read"))
            }
            (_, None) if Some(id) <= self.forgotten => Ok(()),
            (_, None) => {
                self.slots.insert(id, Slot::Headless);
                Err(format!("the start of session {id} is missing"))
            }
            (_, Some(Slot::Headless | Slot::Ignored)) => Ok(()),
            (_, Some(slot @ Slot::Closed)) => {
                *slot = Slot::Ignored;
                Err(format!("session {id} has lines added after its end"))
            }
            (_, Some(Slot::Open(partial))) if partial.is_broken => Ok(()),
            (Fact::End { entries, outcome }, Some(Slot::Open(partial))) => {
                partial.promised = Some(entries);
                partial.recording.outcome = Some(outcome);
                Ok(())
            }
            (Fact::Entry { seq, at, action, digest }, Some(Slot::Open(partial))) => {
                let entry = partial.next_entry(seq, at, action, &digest);
                partial.is_broken = entry.is_err();
                let entry = entry?;
                partial.length += 1;
                if self.keeps_entries {
                    partial.recording.entries.push(entry);
                }
                Ok(())
            }
        }
    }

    /// Hands out a session that has ended, to free its memory.
    pub fn close(&mut self, id: SessionId) -> Option<Partial> {
        let slot = self.slots.get_mut(&id)?;
        match std::mem::replace(slot, Slot::Closed) {
            Slot::Open(partial) => Some(partial),
            other @ (Slot::Headless | Slot::Closed | Slot::Ignored) => {
                *slot = other;
                None
            }
        }
    }

    /// Forgets the lowest ids until `most` are left, or it finds a session to hand out.
    pub fn take_oldest(&mut self, most: usize) -> Option<Partial> {
        while self.slots.len() > most {
            let (id, slot) = self.slots.pop_first()?;
            self.forgotten = self.forgotten.max(Some(id));
            if let Slot::Open(partial) = slot {
                return Some(partial);
            }
        }
        None
    }
}

impl Partial {
    fn next_entry(
        &self,
        seq: usize,
        at: Time,
        action: Action,
        digest: &str,
    ) -> Result<Entry, String> {
        let expected = self.length + 1;
        if seq != expected {
            return Err(format!(
                "session {} has a gap: its line {expected} is missing here, where line {seq} \
                 stands",
                self.recording.id
            ));
        }
        let elapsed_ms = match at {
            Time::ElapsedMs(elapsed_ms) => elapsed_ms,
            Time::Clock(time) => elapsed_ms(self.recording.started, time),
        };
        let action = match action {
            Action::Line(line) => Action::Line(printable(&line)),
            stop @ Action::Stop(_) => stop,
        };
        Ok(Entry { elapsed_ms, action, digest: parse_digest(digest)? })
    }

    /// The fault, if the file promised another number of entries than it has.
    pub fn wrong_length(&self) -> Option<String> {
        let promised = self.promised?;
        if promised == self.length || self.is_broken {
            return None;
        }
        let problem = if self.length < promised { "is cut off" } else { "has lines added" };
        Some(format!(
            "session {} {problem}: it should have {promised} lines, and has {}",
            self.recording.id, self.length
        ))
    }

    /// Whether the file has said how the session ends.
    fn is_whole(&self) -> bool {
        self.promised == Some(self.length)
    }

    pub fn into_recording(mut self) -> Recording {
        if !self.is_whole() {
            // The file does not say how what it holds ends, so there is nothing to check.
            let last_frame = frames(&self.recording).last();
            self.recording.outcome = last_frame.and_then(|frame| frame.session.outcome());
        }
        self.recording
    }
}
