use super::{entries_of, entry, new_session, scratch_folder};
use crate::game::digest::Digest;
use crate::model::SessionId;
use crate::session::{Action, Entry};
use crate::store::Db;
use crate::store::journal::{JournalWriter, Run, compact_all};

fn journal_rows(db: &Db) -> i64 {
    db.value("SELECT count(*) FROM journal", []).unwrap()
}

fn has_lines(db: &Db, id: SessionId, count: u32) -> bool {
    entries_of(db, id).into_iter().eq((1..=count).map(|number| entry(id, number)))
}

/// Appends one line at a time, in turn for 100 sessions, until the journal has been compacted once.
/// `meddle` is called when the query `when` first holds.
fn compact_with(when: &str, meddle: impl Fn(&mut JournalWriter, &Db)) {
    let (_scratch, folder) = scratch_folder();
    let db = folder.create().unwrap();
    db.sqlite.pragma_update(None, "synchronous", "OFF").unwrap();
    let ids: Vec<_> = (0..100).map(|_| db.add_session(&new_session()).unwrap()).collect();
    let mut journal = JournalWriter::open(&db).unwrap();
    let mut has_meddled = false;
    for round in 1..=30 {
        for &id in &ids {
            journal.append(&db, &[Run::encode(id, round, [&entry(id, round)]).unwrap()]).unwrap();
            journal.compact_a_little(&db).unwrap();
            if !has_meddled && db.value(when, []).unwrap() {
                meddle(&mut journal, &db);
                has_meddled = true;
            }
            if has_meddled && id.0 % 20 == 1 {
                assert!(has_lines(&db, id, round));
            }
        }
    }
    assert!(has_meddled && journal_rows(&db) < 1000);
    compact_all(&db).unwrap();
    assert_eq!(journal_rows(&db), 0);
    assert!(ids[..98].iter().all(|id| has_lines(&db, *id, 30)));
}

#[test]
fn no_line_is_lost_or_doubled_whatever_interrupts_compaction() {
    let while_writing = "SELECT count(*) BETWEEN 1 AND 98 FROM runs";
    let afterwards = "SELECT count(*) = 100 FROM runs";
    for when in [while_writing, afterwards] {
        compact_with(when, |_, db| db.remove_sessions(&[SessionId(99)]).unwrap());
        compact_with(when, |killed, db| *killed = JournalWriter::open(db).unwrap());
    }
}

#[test]
fn compaction_keeps_up_with_a_stream_of_very_short_runs() {
    let (_scratch, folder) = scratch_folder();
    let db = folder.create().unwrap();
    db.sqlite.pragma_update(None, "synchronous", "OFF").unwrap();
    let sql = "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n LIMIT 300000)
               INSERT INTO sessions (id, game, seed, options, rules, digest, started_ms, touched_ms)
               SELECT id, '', 0, '', 0, 0, 0, 0 FROM n";
    db.execute(sql, []).unwrap();
    let mut journal = JournalWriter::open(&db).unwrap();
    let line = Entry { elapsed_ms: 0, action: Action::Line(String::new()), digest: Digest(0) };
    for commit in 0..600_i64 {
        let run = |n: i64| Run::encode(SessionId(commit * 500 + n), 1, [&line]).unwrap();
        journal.append(&db, &Vec::from_iter((1..=500).map(run))).unwrap();
        journal.compact_a_little(&db).unwrap();
        assert!(journal_rows(&db) < 400);
    }
}
