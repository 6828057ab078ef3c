use std::collections::BTreeMap;
use std::fs;

use rusqlite::types::Value;
use tempfile::TempDir;

use super::scratch_folder;
use crate::model::{PlayerId, SessionId};
use crate::session::Recording;
use crate::store::migrations::FORMAT;
use crate::store::{Db, Error, Filter, Folder};

/// A folder as a release of that format leaves it.
fn released(format: u32) -> (TempDir, Folder) {
    let (scratch, folder) = scratch_folder();
    let frozen = format!("{}/tests/data/format-{format}/wumpd.db", env!("CARGO_MANIFEST_DIR"));
    let frozen = fs::read(frozen).unwrap();
    fs::write(scratch.path().join("wumpd.db"), frozen).unwrap();
    raw(&folder, "").sqlite.pragma_update(None, "journal_mode", "WAL").unwrap();
    (scratch, folder)
}

fn raw(folder: &Folder, suffix: &str) -> Db {
    let db = Db::connect(&folder.beside_database(suffix)).unwrap();
    db.set_checkpoint_on_close(true).unwrap();
    db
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
    let (_scratch, folder) = released(1);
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
    let (_scratch, folder) = released(1);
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
fn every_stored_value_of_each_released_format_survives_the_upgrade() {
    for format in [1, 2] {
        let ((_old_scratch, old), (_scratch, folder)) = (released(format), released(format));
        let (old, new) = (raw(&old, ""), folder.open().unwrap());
        let sql = "SELECT t.name, group_concat(c.name) FROM sqlite_schema AS t,
                   pragma_table_info(t.name) AS c WHERE t.type = 'table' GROUP BY t.name";
        let tables: Vec<(String, String)> =
            old.rows(sql, [], |row| Ok((row.get(0)?, row.get(1)?))).unwrap();
        assert!(tables.len() >= 8);
        for (table, columns) in tables {
            let values = |db: &Db| -> Vec<Vec<Value>> {
                let sql = format!("SELECT {columns} FROM {table} ORDER BY {columns}");
                let count = columns.split(',').count();
                db.rows(&sql, [], |row| (0..count).map(|it| row.get(it)).collect()).unwrap()
            };
            assert_eq!(values(&new), values(&old), "{table} of format {format}");
        }
        new.check_integrity().unwrap();
    }
}

#[test]
fn an_upgrade_clears_what_was_stored_for_an_erased_player_and_counts_the_rest() {
    let (_scratch, folder) = released(2);
    let old = raw(&folder, "");
    let count = |db: &Db, rows: &str| db.value::<u32>(&format!("SELECT count(*) FROM {rows}"), []);
    let orphans = "UPDATE sessions SET player = 77, guest = NULL WHERE id = 1;
        UPDATE sessions SET player = 1, outcome = 'won', ranked = 1, risks = 0 WHERE id = 2;
        INSERT INTO hands VALUES (77, 0, 'Why?');
        INSERT INTO extensions VALUES ('lab', 'walk', 77, 5, 0, 0);
        DELETE FROM totals;
        INSERT INTO totals VALUES (77, 1, 1, 1, 1)";
    old.sqlite.execute_batch(orphans).unwrap();
    assert_ne!(count(&old, "runs WHERE session = 1").unwrap(), 0);
    drop(old);
    for db in [folder.read().unwrap(), folder.open().unwrap()] {
        assert_eq!(recordings(&db).len(), 10);
        assert!(db.session(SessionId(1)).unwrap().is_none());
        let left = ["runs WHERE session = 1", "hands", "extensions", "totals"];
        assert_eq!(left.map(|rows| count(&db, rows).unwrap()), [0, 1, 1, 1]);
        assert_eq!(db.leaders().unwrap()[0].clean_wins, 1);
    }
}

#[test]
fn erasing_reaches_the_copies_and_names_those_that_it_cannot_clean() {
    for format in [1, 2] {
        let (scratch, folder) = released(format);
        let backup = Folder::at(&folder.back_up(&scratch.path().join("backup")).unwrap());
        folder.open().unwrap();
        folder.restore(&backup).unwrap();
        fs::remove_file(backup.database()).unwrap();
        let db = folder.open().unwrap();
        let (ada, sessions) = (PlayerId(1), recordings(&db).len());
        db.replace_code(ada, &crate::model::LoginCode::random()).unwrap();
        fs::write(folder.beside_database(".format-1.9"), "a damaged copy of Ada").unwrap();

        let erased = db.erase_accounts(&[ada]).unwrap();
        assert_eq!(folder.copies(), [folder.beside_database(".format-1.9")]);
        fs::remove_file(folder.beside_database(".format-1.9")).unwrap();
        assert_eq!(folder.all_copies().len(), 3);
        for (_, copy) in folder.all_copies() {
            let bytes = fs::read(copy.database()).unwrap();
            assert!(!String::from_utf8_lossy(&bytes).contains("Quill"), "{copy:?}");
            assert_eq!(recordings(&copy.read().unwrap()).len(), sessions - erased);
        }
        // Someone whom only the copies have is not erased, but is not passed over in silence.
        db.execute("UPDATE players SET code_hash = randomblob(32), handle = id, name = ''", [])
            .unwrap();
        assert_eq!(folder.copies().len(), 3);
    }
}

#[test]
fn an_upgrade_that_fails_changes_nothing() {
    let (_scratch, folder) = released(1);
    raw(&folder, "").execute("CREATE TABLE sessions_of_exercises (clash)", []).unwrap();
    drop(folder.lock().unwrap());
    let before = files(&folder);
    assert!(folder.open().is_err());
    assert!(files(&folder) == before);
}

#[test]
fn a_folder_is_not_upgraded_under_a_server_of_the_old_release() {
    let (_scratch, folder) = released(1);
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
