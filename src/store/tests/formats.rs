use std::collections::BTreeMap;
use std::fs;

use tempfile::TempDir;

use super::scratch_folder;
use crate::session::Recording;
use crate::store::connect::{OpenMode, connect};
use crate::store::migrations::FORMAT;
use crate::store::{Db, Error, Filter, Folder};

/// A folder as the first release leaves it.
fn format_1() -> (TempDir, Folder) {
    let (scratch, folder) = scratch_folder();
    let frozen = include_bytes!("../../../tests/data/format-1/wumpd.db");
    fs::write(scratch.path().join("wumpd.db"), frozen).unwrap();
    raw(&folder, "").sqlite.pragma_update(None, "journal_mode", "WAL").unwrap();
    (scratch, folder)
}

fn raw(folder: &Folder, suffix: &str) -> Db {
    connect(&folder.beside_database(suffix), OpenMode::ReadWrite).unwrap()
}

fn format_of(db: &Db) -> u32 {
    db.value("PRAGMA user_version", []).unwrap()
}

fn files(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let files = folder.path().read_dir().unwrap().map(Result::unwrap);
    files.map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap())).collect()
}

fn recordings(db: &Db) -> Vec<Recording> {
    let mut all = Vec::new();
    let unreadable = db.each_recording(&Filter::default(), |_, it| all.push(it.unwrap()));
    assert_eq!(unreadable.unwrap(), []);
    all
}

#[test]
fn reading_or_backing_up_an_old_folder_leaves_it_as_it_is() {
    let (_scratch, folder) = format_1();
    let before = files(&folder);
    let db = folder.read().unwrap();
    assert_eq!((recordings(&db).len(), db.roster().unwrap().len()), (9, 2));
    assert!(db.execute("DELETE FROM sessions", []).is_err());
    let (elsewhere, copy) = scratch_folder();
    folder.back_up(elsewhere.path()).unwrap();
    assert_eq!(format_of(&raw(&copy, "")), 1);
    assert!(files(&folder) == before);
}

#[test]
fn an_upgrade_keeps_everything_and_makes_a_copy_first() {
    let (_scratch, folder) = format_1();
    fs::write(folder.beside_database(".format-1"), "an earlier copy").unwrap();
    let db = folder.open().unwrap();
    assert_eq!(format_of(&db), FORMAT);

    let copy = folder.beside_database(".format-1.2");
    assert_eq!(format_of(&raw(&folder, ".format-1.2")), 1);
    assert_eq!(recordings(&db).len(), 9);
    assert_eq!(recordings(&db), recordings(&Folder::at(&copy).read().unwrap()));
    assert_eq!(fs::read(folder.beside_database(".format-1")).unwrap(), b"an earlier copy");

    folder.open().unwrap();
    assert!(!folder.beside_database(".format-1.3").exists());

    let names = |db: &Db| -> Vec<String> {
        db.rows("SELECT name FROM sqlite_schema ORDER BY name", [], |row| row.get(0)).unwrap()
    };
    let (_new_scratch, new) = scratch_folder();
    assert_eq!(names(&db), names(&new.create().unwrap()));
}

#[test]
fn an_upgrade_that_fails_changes_nothing() {
    let (_scratch, folder) = format_1();
    raw(&folder, "").execute("CREATE TABLE sessions_of_exercises (clash)", []).unwrap();
    drop(folder.lock().unwrap());
    let before = files(&folder);
    assert!(folder.open().is_err());
    assert!(files(&folder) == before);
}

#[test]
fn a_folder_is_not_upgraded_under_a_server_of_the_old_release() {
    let (_scratch, folder) = format_1();
    let old_server = folder.lock().unwrap();
    assert!(matches!(folder.open(), Err(Error::InUseByOlder(_))));
    assert!(matches!(folder.create(), Err(Error::InUseByOlder(_))));
    assert_eq!(format_of(&raw(&folder, "")), 1);
    assert_eq!(recordings(&folder.read().unwrap()).len(), 9);
    drop(old_server);
}

#[test]
fn a_newer_or_foreign_database_is_refused_and_left_untouched() {
    let (_scratch, folder) = scratch_folder();
    folder.create().unwrap().sqlite.pragma_update(None, "user_version", 99).unwrap();
    let before = files(&folder);
    for open in [Folder::create, Folder::open, Folder::read] {
        assert!(matches!(open(&folder), Err(Error::Newer { found: 99, .. })));
    }
    assert!(files(&folder) == before);

    let text = "a shopping list, long enough to be taken for a header";
    fs::write(folder.beside_database(""), text).unwrap();
    assert!(matches!(folder.create(), Err(Error::Foreign(_))));
}

/// Permissions do not bind root, so a dead link stands where SQLite would make its shared file.
#[cfg(unix)]
#[test]
fn a_database_is_read_whole_where_no_file_can_be_made() {
    let (_scratch, running) = scratch_folder();
    let db = running.create().unwrap();
    db.add_session(&super::new_session()).unwrap();
    db.checkpoint().unwrap();
    db.add_session(&super::new_session()).unwrap();
    for (suffixes, expected) in [(&[""][..], 1), (&["", "-wal"], 2)] {
        let (_scratch, folder) = scratch_folder();
        for suffix in suffixes {
            fs::copy(running.beside_database(suffix), folder.beside_database(suffix)).unwrap();
        }
        std::os::unix::fs::symlink("no/where", folder.beside_database("-shm")).unwrap();
        assert_eq!(recordings(&folder.read().unwrap()).len(), expected);
    }
}
