//! The database is taken from under a running store.

use std::fs;
use std::path::Path;

use super::{entries_of, entry, new_session, scratch_folder};
use crate::model::SessionId;
use crate::store::{Error, Folder, Result, Store};

const SESSION: SessionId = SessionId(1);

async fn play(store: &Store, number: u32) -> Result<()> {
    store.append(SESSION, number, [&entry(SESSION, number)], None)?.committed().await
}

/// A store in which one line has been played.
async fn started(folder: &Folder) -> Store {
    let store = Store::open(folder).unwrap();
    store.write(|db| db.add_session(&new_session())).await.unwrap();
    play(&store, 1).await.unwrap();
    store
}

async fn assert_refuses(store: Store, expected: &str) {
    let refusal = play(&store, 9).await.unwrap_err().to_string();
    assert!(refusal.contains(expected), "{refusal}");
    assert_eq!(store.failed().await, refusal);
    assert!(matches!(store.close().await, Err(Error::Failed(_))));
}

fn lines_in(path: &Path) -> usize {
    let db = Folder::at(path).read().unwrap();
    db.check_integrity().unwrap();
    entries_of(&db, SESSION).len()
}

#[tokio::test]
async fn a_backup_copied_over_the_database_is_noticed_and_stays_sound() {
    for lines_since in [0, 1] {
        let (scratch, folder) = scratch_folder();
        let store = started(&folder).await;
        folder.open().unwrap().checkpoint().unwrap();
        let backup = folder.back_up(&scratch.path().join("backup.db")).unwrap();
        for number in 2..2 + lines_since {
            play(&store, number).await.unwrap();
        }
        fs::copy(&backup, folder.database()).unwrap();
        assert_refuses(store, "wumpd.db was overwritten").await;
        assert!(matches!(Store::open(&folder), Err(Error::StaleWal(_))));
        assert!(fs::read(folder.database()).unwrap() == fs::read(&backup).unwrap());
        folder.restore(&Folder::at(&backup)).unwrap();
        assert_eq!(lines_in(scratch.path()), 1);
    }
}

#[tokio::test]
async fn so_is_a_plain_copy_of_the_file_from_this_very_run() {
    let (_scratch, folder) = scratch_folder();
    let store = started(&folder).await;
    let db = folder.open().unwrap();
    db.sqlite.execute_batch("PRAGMA wal_checkpoint(FULL)").unwrap();
    let earlier = fs::read(folder.database()).unwrap();
    // The file's time must differ from that of the checkpoint below, however coarse the clock.
    let put_back = || {
        fs::write(folder.database(), &earlier)?;
        let file = fs::File::options().write(true).open(folder.database())?;
        file.set_modified(std::time::UNIX_EPOCH)
    };
    let new = new_session();
    store.write(move |db| (0..99).try_for_each(|_| db.add_session(&new).map(drop))).await.unwrap();
    db.sqlite.execute_batch("PRAGMA wal_checkpoint(FULL)").unwrap();
    play(&store, 2).await.unwrap();
    put_back().unwrap();
    assert_refuses(store, "overwritten").await;
    assert!(matches!(folder.read(), Err(Error::StaleWal(_))));
}

#[cfg(unix)]
#[tokio::test]
async fn a_moved_database_is_noticed_and_keeps_every_answered_line() {
    let (scratch, folder) = scratch_folder();
    let store = started(&folder).await;
    let backup = folder.back_up(&scratch.path().join("backup.db")).unwrap();
    play(&store, 2).await.unwrap();
    fs::rename(folder.database(), scratch.path().join("moved.db")).unwrap();
    fs::rename(backup, folder.database()).unwrap();
    assert_refuses(store, "wumpd.db was deleted, moved or replaced").await;
    assert_eq!(lines_in(&scratch.path().join("moved.db")), 2);
    assert!(matches!(Store::open(&folder), Err(Error::StaleWal(_))));
}

/// Between disks, `mv` copies and deletes, so the last lines are in the WAL alone.
#[cfg(unix)]
#[tokio::test]
async fn a_database_that_is_taken_to_another_disk_and_put_back_keeps_every_answered_line() {
    let (scratch, folder) = scratch_folder();
    let store = started(&folder).await;
    fs::copy(folder.database(), scratch.path().join("moved.db")).unwrap();
    fs::remove_file(folder.database()).unwrap();
    assert_refuses(store, "wumpd.db was deleted, moved or replaced").await;
    assert!(matches!(Store::open(&folder), Err(Error::Gone { .. })));
    fs::rename(scratch.path().join("moved.db"), folder.database()).unwrap();
    assert_eq!(lines_in(scratch.path()), 1);
}

#[cfg(unix)]
#[tokio::test]
async fn deleting_all_the_files_beside_the_database_loses_no_line() {
    let (scratch, folder) = scratch_folder();
    let store = started(&folder).await;
    for suffix in ["-wal", "-shm", ".lock"] {
        fs::remove_file(folder.beside_database(suffix)).unwrap();
    }
    assert_refuses(store, "was deleted").await;
    assert_eq!(lines_in(scratch.path()), 1);
}

#[cfg(unix)]
#[tokio::test]
async fn a_deleted_wal_index_or_lock_is_noticed_though_nobody_plays_and_no_line_is_lost() {
    for suffix in ["-wal", "-shm", ".lock"] {
        let (scratch, folder) = scratch_folder();
        let store = started(&folder).await;
        fs::remove_file(folder.beside_database(suffix)).unwrap();
        tokio::time::timeout(std::time::Duration::from_secs(60), store.failed()).await.unwrap();
        assert_refuses(store, &format!("wumpd.db{suffix} was deleted")).await;
        assert_eq!(lines_in(scratch.path()), 1);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_second_server_past_a_deleted_lock_is_not_taken_for_a_backup() {
    let (_scratch, folder) = scratch_folder();
    let store = started(&folder).await;
    fs::remove_file(folder.beside_database(".lock")).unwrap();
    let second = Store::open(&folder).unwrap();
    assert_refuses(store, "wumpd.db.lock was deleted").await;
    play(&second, 2).await.unwrap();
}

#[cfg(unix)]
#[tokio::test]
async fn a_database_that_is_a_link_to_another_disk_is_no_loss() {
    let (elsewhere, real) = scratch_folder();
    real.create().unwrap();
    let (scratch, folder) = scratch_folder();
    std::os::unix::fs::symlink(real.database(), folder.database()).unwrap();
    let store = started(&Folder::at(scratch.path())).await;
    assert!(matches!(Store::open(&real), Err(Error::InUse(_))));
    store.close().await.unwrap();
    assert_eq!(lines_in(elsewhere.path()), 1);
}

#[tokio::test]
async fn what_other_commands_do_to_the_file_is_no_loss() {
    let (_scratch, folder) = scratch_folder();
    let store = started(&folder).await;
    let db = folder.open().unwrap();
    for (sql, number) in ["VACUUM", "PRAGMA incremental_vacuum", "ANALYZE"].iter().zip(2..) {
        db.sqlite.execute_batch(&format!("{sql}; PRAGMA wal_checkpoint(TRUNCATE)")).unwrap();
        play(&store, number).await.unwrap();
    }
    store.close().await.unwrap();
}
