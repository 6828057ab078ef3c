use jiff::Timestamp;

use super::{append, new_session, scratch_folder};
use crate::exercise::Attempt;
use crate::model::{GuestId, Owner, SessionId};
use crate::store::journal::compact_all;
use crate::store::{Db, Error, Filter, NewSession};

fn ids(db: &Db, filter: &Filter) -> Vec<i64> {
    db.sessions(filter).unwrap().iter().map(|row| row.id.0).collect()
}

#[test]
fn ids_never_repeat_and_any_seed_is_kept() {
    let (_scratch, folder) = scratch_folder();
    let db = folder.create().unwrap();
    let first = db.add_session(&new_session()).unwrap();
    db.remove_sessions(&[first]).unwrap();
    let second = db.add_session(&new_session()).unwrap();
    assert!(second > first);
    assert_eq!(db.session(second).unwrap().unwrap().setup.seed, u64::MAX);
}

#[test]
fn attempts_are_found_by_lab_and_exercise() {
    let (_scratch, folder) = scratch_folder();
    let db = folder.create().unwrap();
    for (lab, exercise) in [("a", "hunt"), ("a", "quiz"), ("b", "hunt"), ("a", "hunt")] {
        let attempt = Some(Attempt {
            lab: lab.into(),
            exercise: exercise.into(),
            game: new_session().setup.game,
        });
        db.add_session(&NewSession { attempt, ..new_session() }).unwrap();
    }
    db.add_session(&new_session()).unwrap();
    let hunts = Filter { exercise: Some("hunt".into()), newest_first: true, ..Filter::default() };
    assert_eq!(ids(&db, &hunts), [4, 3, 1]);
    assert_eq!(ids(&db, &Filter { labs: vec!["a".into()], ..hunts.clone() }), [4, 1]);
    let page = Filter { before: Some(SessionId(4)), limit: Some(1), exercise: None, ..hunts };
    assert_eq!(ids(&db, &Filter { labs: vec!["a".into()], ..page }), [2]);
}

#[test]
fn an_unreadable_session_is_named_and_hides_no_other() {
    for (damage, cause, is_row_readable) in [
        ("sessions SET options = '{\"x\":1}' WHERE id = 2", "its options", false),
        ("sessions SET game = 'chess' WHERE id = 2", "'chess'", false),
        ("sessions SET rules = 99 WHERE id = 2", "version 99", false),
        ("sessions SET outcome = 'drawn' WHERE id = 2", "'drawn'", false),
        ("sessions SET turns = 'many' WHERE id = 2", "'turns'", false),
        ("runs SET entries = x'ff' WHERE session = 2", "line 1 is damaged", true),
        ("runs SET entries = 7 WHERE session = 2", "lines are damaged", true),
        ("runs SET first = 2 WHERE session = 2", "line 1 is missing", true),
        ("runs SET count = 1 WHERE session = 2", "follows its line 1", true),
    ] {
        let (_scratch, folder) = scratch_folder();
        let db = folder.create().unwrap();
        for _ in 0..3 {
            append(&db, db.add_session(&new_session()).unwrap(), 1..=2);
        }
        compact_all(&db).unwrap();
        db.execute(&format!("UPDATE {damage}"), []).unwrap();

        let Err(Error::Unreadable(fault)) = db.recording(SessionId(2)) else { panic!("{damage}") };
        assert_eq!((fault.id, fault.owner), (SessionId(2), Some(Owner::Guest(GuestId(1)))));
        assert!(fault.cause.contains(cause), "{fault}");

        let mut visited = Vec::new();
        let visit = |row: crate::store::SessionRow, it: Result<_, _>| {
            visited.push((row.id.0, it.is_ok()));
        };
        let returned = db.each_recording(&Filter::default(), visit).unwrap();
        if is_row_readable {
            assert_eq!((visited, returned), (vec![(1, true), (2, false), (3, true)], vec![]));
        } else {
            assert_eq!((visited, returned), (vec![(1, true), (3, true)], vec![fault]));
            assert_eq!(ids(&db, &Filter { limit: Some(2), ..Filter::default() }), [1, 3]);
        }
    }
}

#[test]
fn prune_goes_by_the_last_line_played() {
    let (_scratch, folder) = scratch_folder();
    let db = folder.create().unwrap();
    let [old, compacted, recent, played_later, resumed_later] =
        [(); 5].map(|()| db.add_session(&new_session()).unwrap());
    let before = Timestamp::from_millisecond(5).unwrap();
    append(&db, old, 1..=4);
    append(&db, compacted, 1..=5);
    compact_all(&db).unwrap();
    append(&db, recent, 1..=5);

    let found = db.old_sessions(before, None).unwrap();
    assert_eq!(found.count(), 3);
    // As while the question waits for its answer.
    append(&db, played_later, 1..=1);
    db.touch(resumed_later, before).unwrap();
    assert_eq!(db.prune(&found).unwrap(), 1);
    assert_eq!(ids(&db, &Filter::default()), [2, 3, 4, 5]);
    assert_eq!(db.lengths([old, compacted, recent].into_iter()).unwrap(), [0, 5, 5]);
}

#[test]
fn prune_needs_little_room_however_much_it_removes() {
    let (_scratch, folder) = scratch_folder();
    let db = folder.create().unwrap();
    for _ in 0..4 {
        let id = db.add_session(&new_session()).unwrap();
        for run in 0..4 {
            append(&db, id, run * 1000 + 1..=run * 1000 + 1000);
            compact_all(&db).unwrap();
        }
    }
    drop(db);
    let size = |suffix| folder.beside_database(suffix).metadata().unwrap().len();
    assert!(size("") > 6 << 20);

    let db = folder.open().unwrap();
    let old = db.old_sessions(Timestamp::MAX, None).unwrap();
    let longest_wal = std::thread::scope(|scope| {
        let pruning = scope.spawn(move || (db.prune(&old).unwrap(), db));
        let mut longest_wal = 0;
        while !pruning.is_finished() {
            longest_wal = longest_wal.max(size("-wal"));
            std::thread::yield_now();
        }
        assert_eq!(pruning.join().unwrap().0, 4);
        longest_wal
    });
    assert!(longest_wal < 2 << 20, "{longest_wal}");
    assert!(size("") < 100 << 10);
}
