mod commits;
mod formats;
mod journal;
mod losses;
mod sessions;

use jiff::Timestamp;
use tempfile::TempDir;

use super::journal::{JournalWriter, Run};
use super::{Db, Folder, NewSession};
use crate::game::digest::Digest;
use crate::model::{GuestId, Owner, SessionId};
use crate::session::tests::start;
use crate::session::{Action, Entry};

pub fn new_session() -> NewSession {
    let session = start(&format!("wumpus seed={}", u64::MAX));
    NewSession {
        owner: Owner::Guest(GuestId(1)),
        setup: *session.setup(),
        digest: session.digest(),
        started: Timestamp::UNIX_EPOCH,
        attempt: None,
        race: None,
        standing: session.standing(),
    }
}

pub fn scratch_folder() -> (TempDir, Folder) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = Folder::at(scratch.path());
    (scratch, folder)
}

/// A line of 400 bytes, typed `number` milliseconds after the start.
pub fn entry(session: SessionId, number: u32) -> Entry {
    let action = Action::Line(format!("{session}/{number} {}", "é".repeat(200)));
    Entry { elapsed_ms: number.into(), action, digest: Digest(number) }
}

pub fn entries_of(db: &Db, session: SessionId) -> Vec<Entry> {
    db.recording(session).unwrap().unwrap().1.entries
}

/// Stores lines as a server does, and leaves them in the journal.
pub fn append(db: &Db, session: SessionId, numbers: std::ops::RangeInclusive<u32>) {
    let entries: Vec<_> = numbers.clone().map(|number| entry(session, number)).collect();
    let run = Run::encode(session, *numbers.start(), &entries).unwrap();
    JournalWriter::open(db).unwrap().append(db, &[run]).unwrap();
}
