use jiff::Timestamp;

use super::*;
use crate::game::digest::Digest;
use crate::session::tests::start;
use crate::session::{Action, Entry, SessionId};

fn new_session() -> NewSession {
    let session = start(&format!("wumpus seed={}", u64::MAX));
    NewSession {
        owner: Owner::Guest(1),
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

/// 100 sessions fill the journal every 25 rounds or so.
#[tokio::test]
async fn no_line_is_lost_or_doubled_at_any_stage_of_sorting() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = Folder::at(scratch.path());
    let store = Store::open(&folder).unwrap();
    let db = folder.open().unwrap();
    let sessions: Vec<_> = (0..100).map(|_| db.add_session(&new_session()).unwrap()).collect();
    for round in 1..=80 {
        let entries: Vec<_> = sessions.iter().map(|id| (*id, entry(*id, round))).collect();
        let appends = entries.iter().map(|(id, entry)| store.append(*id, round, [entry], None));
        futures::future::try_join_all(appends).await.unwrap();
        let filed: i64 = db.value("SELECT count(*) FROM runs", []).unwrap();
        if (1..99).contains(&filed) {
            // A subcommand empties the journal while the server is partway through it.
            db.remove_sessions(&[99]).unwrap();
        }
        for id in [1, 50, 100] {
            assert!(entries_of(&db, id).into_iter().eq((1..=round).map(|n| entry(id, n))));
        }
    }
    store.close().await.unwrap();
    assert_eq!(db.value::<i64>("SELECT count(*) FROM journal", []).unwrap(), 0);
    assert_eq!(db.lengths([1, 99, 100].into_iter()).unwrap(), [80, 0, 80]);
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
    folder.create().unwrap().0.pragma_update(None, "user_version", 2).unwrap();
    let before = std::fs::read(&file).unwrap();
    assert!(matches!(folder.create(), Err(Error::Newer { found: 2, .. })));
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
    let (appended, broken) = tokio::join!(
        store.append(id, 1, [&line], None),
        store.write(|db| db.execute("INSERT INTO nowhere VALUES (1)", []))
    );
    assert!(appended.is_err() && broken.is_err());
    assert_eq!(store.look_up(move |db| Ok(entries_of(db, id))).await.unwrap(), []);
}
