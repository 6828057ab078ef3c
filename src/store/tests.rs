use jiff::Timestamp;

use super::writer::Writer;
use super::*;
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

fn entry(session: SessionId, number: u32) -> Entry {
    let action = Action::Line(format!("{session}/{number} {}", "é".repeat(200)));
    Entry { elapsed_ms: number.into(), action, digest: Digest(number) }
}

fn entries_of(db: &Db, session: SessionId) -> Vec<Entry> {
    db.recording(session).unwrap().unwrap().1.entries
}

/// Commits one line at a time, in turn for 100 sessions, until the journal has been sorted once.
/// `meddle` is called when the query `when` first holds.
fn sort_with(when: &str, meddle: impl Fn(Writer, &Folder) -> Writer) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = Folder::at(scratch.path());
    let mut writer = Writer::open(&folder).unwrap();
    let db = folder.open().unwrap();
    db.transaction(|| (0..100).try_for_each(|_| db.add_session(&new_session()).map(drop))).unwrap();
    let mut has_meddled = false;
    for (round, id) in (1..=30).flat_map(|round| (1..=100).map(move |id| (round, SessionId(id)))) {
        let mut row = journal::Row::default();
        row.add(id, round, [&entry(id, round)]).unwrap();
        writer.commit(&row.bytes, Vec::new()).unwrap();
        writer.keep_up(row.bytes.len()).unwrap();
        if !has_meddled && db.value(when, []).unwrap() {
            (writer, has_meddled) = (meddle(writer, &folder), true);
        }
        if has_meddled && id.0 % 20 == 1 {
            assert!(entries_of(&db, id).into_iter().eq((1..=round).map(|n| entry(id, n))));
        }
    }
    assert!(has_meddled && db.value::<i64>("SELECT count(*) FROM journal", []).unwrap() < 1000);
    writer.close().unwrap();
    assert_eq!(db.value::<i64>("SELECT count(*) FROM journal", []).unwrap(), 0);
    assert!(
        (1..99)
            .map(SessionId)
            .all(|id| entries_of(&db, id).into_iter().eq((1..=30).map(|n| entry(id, n))))
    );
}

#[test]
fn no_line_is_lost_or_doubled_whatever_interrupts_sorting() {
    let while_filing = "SELECT count(*) BETWEEN 1 AND 98 FROM runs";
    let while_deleting = "SELECT count(*) < 2000 AND EXISTS (SELECT * FROM runs) FROM journal";
    for when in [while_filing, while_deleting] {
        sort_with(when, |writer, folder| {
            folder.open().unwrap().remove_sessions(&[SessionId(99)]).unwrap();
            writer
        });
        sort_with(when, |killed, folder| {
            drop(killed);
            Writer::open(folder).unwrap()
        });
    }
}

#[test]
fn sorting_keeps_up_with_a_stream_of_one_line_sessions() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = Folder::at(scratch.path());
    let (mut writer, db) = (Writer::open(&folder).unwrap(), folder.open().unwrap());
    let line = Entry { elapsed_ms: 0, action: Action::Line(String::new()), digest: Digest(0) };
    for commit in 0..600 {
        let mut row = journal::Row::default();
        (0..500).for_each(|n| row.add(SessionId(commit * 500 + n), 1, [&line]).unwrap());
        writer.commit(&row.bytes, Vec::new()).unwrap();
        writer.keep_up(row.bytes.len()).unwrap();
        assert!(db.value::<i64>("SELECT count(*) FROM journal", []).unwrap() < 400);
    }
}

#[test]
fn ids_never_repeat_and_any_seed_is_kept() {
    let scratch = tempfile::tempdir().unwrap();
    let db = Folder::at(scratch.path()).create().unwrap();
    let first = db.add_session(&new_session()).unwrap();
    db.remove_sessions(&[first]).unwrap();
    let second = db.add_session(&new_session()).unwrap();
    assert!(second > first);
    assert_eq!(db.session(second).unwrap().unwrap().setup.seed, u64::MAX);
}

#[test]
fn a_newer_or_foreign_database_is_refused_and_left_untouched() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, file) = (Folder::at(scratch.path()), scratch.path().join("wumpd.db"));
    folder.create().unwrap().0.pragma_update(None, "user_version", 99).unwrap();
    let before = std::fs::read(&file).unwrap();
    assert!(matches!(folder.create(), Err(Error::Newer { found: 99, .. })));
    assert_eq!(std::fs::read(&file).unwrap(), before);

    std::fs::write(&file, "a shopping list, long enough to be taken for a header").unwrap();
    assert!(matches!(folder.create(), Err(Error::Foreign(_))));
}

#[tokio::test]
async fn a_failed_commit_keeps_none_of_its_changes() {
    let scratch = tempfile::tempdir().unwrap();
    let store = Store::open(&Folder::at(scratch.path())).unwrap();
    let id = store.write(|db| db.add_session(&new_session())).await.unwrap();
    let line = entry(id, 1);
    let ticket = store.append(id, 1, [&line], None).unwrap();
    let broken = store.write(|db| db.execute("INSERT INTO nowhere VALUES (1)", [])).await;
    assert!(ticket.committed().await.is_err() && broken.is_err());
    assert_eq!(store.look_up(move |db| Ok(entries_of(db, id))).await.unwrap(), []);
}

#[tokio::test]
async fn a_store_that_is_never_quiet_still_sorts_its_journal() {
    const LINES: u32 = 5000;
    let scratch = tempfile::tempdir().unwrap();
    let store = Store::open(&Folder::at(scratch.path())).unwrap();
    let id = store.write(|db| db.add_session(&new_session())).await.unwrap();
    for number in 1..=LINES {
        store.append(id, number, [&entry(id, number)], None).unwrap().committed().await.unwrap();
    }
    // As a write, this count leaves no quiet moment either.
    let unsorted = store.write(|db| db.value::<u32>("SELECT count(*) FROM journal", [])).await;
    assert!(unsorted.unwrap() < LINES * 3 / 4);
    let stored = store.look_up(move |db| Ok(entries_of(db, id))).await.unwrap();
    assert!(stored.into_iter().eq((1..=LINES).map(|number| entry(id, number))));
}
