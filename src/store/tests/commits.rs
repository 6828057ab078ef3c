use std::sync::mpsc;
use std::time::Duration;

use super::{entries_of, entry, new_session, scratch_folder};
use crate::model::{GuestId, Hand, LoginCode, Owner, Role, SessionId};
use crate::store::writer::LONG_WAL_BYTES;
use crate::store::{Db, Error, NewSession, Result, Store, Trouble};

const PATIENCE: Duration = Duration::from_secs(60);

/// Holds the writer up until all of `jobs` are queued.
async fn in_one_commit<T>(store: &Store, jobs: impl Future<Output = T>) -> T {
    let (start, started) = tokio::sync::oneshot::channel();
    let (release, released) = mpsc::channel();
    let hold = store.write(move |_| Ok((start.send(()), released.recv_timeout(PATIENCE))));
    let queue = async {
        started.await.unwrap();
        tokio::join!(biased; jobs, async { release.send(()).unwrap() }).0
    };
    tokio::join!(hold, queue).1
}

async fn add_session(store: &Store) -> SessionId {
    store.write(|db| db.add_session(&new_session())).await.unwrap()
}

async fn play(store: &Store, id: SessionId, number: u32) -> Result<()> {
    store.append(id, number, [&entry(id, number)], None)?.committed().await
}

async fn length(store: &Store, id: SessionId) -> usize {
    store.load(move |db| Ok(entries_of(db, id).len())).await.unwrap()
}

#[tokio::test]
async fn a_failed_change_is_undone_and_harms_nobody_else_in_its_commit() {
    let (_scratch, folder) = scratch_folder();
    let store = Store::open(&folder).unwrap();
    let id = add_session(&store).await;
    let broken = store.write(|db| {
        db.add_session(&new_session())?;
        db.execute("INSERT INTO nowhere VALUES (1)", [])
    });
    let (played, broken, _) = in_one_commit(&store, async {
        tokio::join!(play(&store, id, 1), broken, add_session(&store))
    })
    .await;
    assert!(played.is_ok() && matches!(broken, Err(Error::Sqlite(_))));
    assert_eq!(store.trouble(), None);
    assert_eq!(length(&store, id).await, 1);
    assert_eq!(store.look_up(|db| db.session_count()).await.unwrap(), 2);
}

#[tokio::test]
async fn an_error_that_ends_the_transaction_fails_all_of_its_commit() {
    let (_scratch, folder) = scratch_folder();
    let store = Store::open(&folder).unwrap();
    let id = add_session(&store).await;
    let fatal = store.write(|db| db.execute("INSERT OR ROLLBACK INTO removals VALUES (NULL)", []));
    let later = store.write(|db| db.add_session(&new_session()));
    let (played, fatal, later) =
        in_one_commit(&store, async { tokio::join!(play(&store, id, 1), fatal, later) }).await;
    assert!(played.is_err() && fatal.is_err() && later.is_err());
    assert_eq!(store.trouble(), Some(Trouble::CommitsFailing));
    assert_eq!(length(&store, id).await, 0);
    assert_eq!(store.look_up(|db| db.session_count()).await.unwrap(), 1);
    play(&store, id, 1).await.unwrap();
    assert_eq!(store.trouble(), None);
}

#[tokio::test]
async fn a_line_for_a_removed_session_fails_alone() {
    let (_scratch, folder) = scratch_folder();
    let store = Store::open(&folder).unwrap();
    let removed = add_session(&store).await;
    let kept = add_session(&store).await;
    play(&store, removed, 1).await.unwrap();
    let db = folder.open().unwrap();
    db.remove_sessions(&[removed]).unwrap();
    play(&store, kept, 1).await.unwrap();

    let (lost, played) = in_one_commit(&store, async {
        tokio::join!(play(&store, removed, 2), play(&store, kept, 2))
    })
    .await;
    assert!(matches!(lost, Err(Error::SessionGone)) && played.is_ok());
    assert_eq!(length(&store, kept).await, 2);
    assert_eq!(db.lengths([removed].into_iter()).unwrap(), [0]);
}

#[tokio::test]
async fn a_panic_in_the_writer_fails_the_store_for_good() {
    let (_scratch, folder) = scratch_folder();
    let store = Store::open(&folder).unwrap();
    let id = add_session(&store).await;
    play(&store, id, 1).await.unwrap();
    assert_eq!(futures::FutureExt::now_or_never(store.failed()), None);

    let panicking = store.write::<()>(|_| panic!("a bug"));
    let (played, panicked) =
        in_one_commit(&store, async { tokio::join!(play(&store, id, 2), panicking) }).await;
    assert!(played.is_err() && panicked.is_err());
    assert_eq!(store.failed().await, "the database's writer has panicked");
    assert!(play(&store, id, 2).await.is_err());
    assert!(matches!(store.close().await, Err(Error::Failed(_))));
    assert_eq!(entries_of(&folder.read().unwrap(), id).len(), 1);
}

#[tokio::test]
async fn a_long_load_delays_no_other_read() {
    let (_scratch, folder) = scratch_folder();
    let store = Store::open(&folder).unwrap();
    let (finish, finished) = mpsc::channel();
    let load = store.load(move |_| Ok(finished.recv_timeout(PATIENCE)));
    let others = async {
        store.look_up(|db| db.session_count()).await.unwrap();
        store.report(|db| db.session_count()).await.unwrap();
        finish.send(()).unwrap();
    };
    assert_eq!(tokio::join!(biased; load, others).0.unwrap(), Ok(()));
}

#[tokio::test]
async fn a_store_that_is_never_idle_still_compacts_its_journal() {
    const LINES: u32 = 5000;
    let (_scratch, folder) = scratch_folder();
    let store = Store::open(&folder).unwrap();
    let id = add_session(&store).await;
    for number in 1..=LINES {
        play(&store, id, number).await.unwrap();
    }
    // As a write, this count leaves no idle moment either.
    let rows = store.write(|db| db.value::<u32>("SELECT count(*) FROM journal", [])).await;
    assert!(rows.unwrap() < LINES * 3 / 4);
    let stored = store.load(move |db| Ok(entries_of(db, id))).await.unwrap();
    assert!(stored.into_iter().eq((1..=LINES).map(|number| entry(id, number))));
}

#[tokio::test]
async fn lines_that_wait_together_share_one_row_and_a_later_change_sees_them() {
    let (_scratch, folder) = scratch_folder();
    let store = Store::open(&folder).unwrap();
    let (first, second) = (add_session(&store).await, add_session(&store).await);
    let look = store.write(move |db| {
        let rows: u32 = db.value("SELECT count(*) FROM journal", [])?;
        Ok((rows, db.lengths([first, second].into_iter())?))
    });
    let jobs =
        async { tokio::join!(biased; play(&store, first, 1), play(&store, second, 1), look) };
    assert_eq!(in_one_commit(&store, jobs).await.2.unwrap(), (1, vec![1, 1]));
}

#[tokio::test]
async fn every_writer_waits_for_the_disk() {
    let (_scratch, folder) = scratch_folder();
    let settings = |db: &Db| -> Result<(u8, bool)> {
        Ok((db.value("PRAGMA synchronous", [])?, db.value("PRAGMA fullfsync", [])?))
    };
    let full = (2, true);
    assert_eq!(settings(&folder.create().unwrap()).unwrap(), full);
    assert_eq!(settings(&folder.open().unwrap()).unwrap(), full);
    assert_eq!(Store::open(&folder).unwrap().write(settings).await.unwrap(), full);
}

#[tokio::test]
async fn the_wal_stays_short_and_shrinks_again_after_a_long_read() {
    let (_scratch, folder) = scratch_folder();
    let store = Store::open(&folder).unwrap();
    store.write(|db| db.execute("CREATE TABLE filler (bytes)", [])).await.unwrap();
    let write = async |bytes: u64| {
        for _ in 0..bytes >> 19 {
            let sql = "REPLACE INTO filler (rowid, bytes) VALUES (1, randomblob(1 << 19))";
            store.write(|db| db.execute(sql, [])).await.unwrap();
        }
    };
    write(LONG_WAL_BYTES / 2).await;
    assert!(folder.wal_bytes() < LONG_WAL_BYTES / 4);

    let reader = folder.read().unwrap();
    reader.sqlite.execute_batch("BEGIN; SELECT count(*) FROM filler").unwrap();
    write(LONG_WAL_BYTES).await;
    assert!(folder.wal_bytes() > LONG_WAL_BYTES);
    drop(reader);
    write(LONG_WAL_BYTES / 4).await;
    assert!(folder.wal_bytes() < LONG_WAL_BYTES / 4);
}

#[tokio::test]
async fn nothing_can_be_stored_for_a_player_who_has_been_erased() {
    let (_scratch, folder) = scratch_folder();
    let store = Store::open(&folder).unwrap();
    let db = folder.open().unwrap();
    let ada = db.add_account("ada", Role::Student, &LoginCode::random()).unwrap().unwrap().id;
    let guests = add_session(&store).await;
    db.erase_accounts(&[ada]).unwrap();

    let session = NewSession { owner: Owner::Player(ada), ..new_session() };
    let hand = Hand { since: jiff::Timestamp::UNIX_EPOCH, question: "Why?".into() };
    let extension = "INSERT INTO extensions VALUES ('lab', 'walk', ?, 5, 0, 0)";
    for refused in [
        store.write(move |db| db.add_session(&session).map(drop)).await,
        store.write(move |db| db.adopt(GuestId(1), ada)).await,
        store.write(move |db| db.set_hand(ada, Some(&hand))).await,
        store.write(move |db| db.execute(extension, [ada]).map(drop)).await,
    ] {
        assert!(matches!(refused, Err(Error::PlayerGone)), "{refused:?}");
    }
    play(&store, guests, 1).await.unwrap();

    let unguarded = "SELECT t.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
        WHERE t.type = 'table' AND c.name = 'player'
          AND c.name NOT IN (SELECT \"from\" FROM pragma_foreign_key_list(t.name))";
    assert_eq!(db.rows(unguarded, [], |row| row.get::<_, String>(0)).unwrap(), [""; 0]);
}
