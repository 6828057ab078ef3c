use super::{entries_of, entry, new_session, scratch_folder};
use crate::model::SessionId;
use crate::store::{Error, Result, Store};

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
    let (played, broken, _) = tokio::join!(play(&store, id, 1), broken, add_session(&store));
    assert!(played.is_ok() && matches!(broken, Err(Error::Sqlite(_))));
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
    let (played, fatal, later) = tokio::join!(play(&store, id, 1), fatal, later);
    assert!(played.is_err() && fatal.is_err() && later.is_err());
    assert_eq!(length(&store, id).await, 0);
    assert_eq!(store.look_up(|db| db.session_count()).await.unwrap(), 1);
    play(&store, id, 1).await.unwrap();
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
    // The commit that learns of the removal is not the one with the line.
    play(&store, kept, 1).await.unwrap();

    let (lost, played) = tokio::join!(play(&store, removed, 2), play(&store, kept, 2));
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
    let (played, panicked) = tokio::join!(play(&store, id, 2), panicking);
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
    let (finish, finished) = std::sync::mpsc::channel();
    let load = store.load(move |_| Ok(finished.recv_timeout(std::time::Duration::from_secs(30))));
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
