//! A database that is lost, damaged or put back.

use std::fs;
use std::io::Read;

use crate::support::*;

const DATABASE: &str = "wumpd-data/wumpd.db";

/// Leaves `backup.db` with one line, and a killed server's folder with three.
fn crash_after_a_backup() -> Place {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut bot = server.bot();
    bot.all(&[CAVE, "m 12"]);
    place.run(&["backup", "backup.db"]);
    bot.all(&["u", "m 12"]);
    server.kill();
    place
}

#[cfg(unix)]
#[test]
fn a_server_whose_database_is_taken_away_answers_no_line_and_exits() {
    for (command, expected) in [
        ("rm -r wumpd-data", "was deleted, moved or replaced"),
        ("mv backup.db wumpd-data/wumpd.db", "was deleted, moved or replaced"),
        ("cp backup.db wumpd-data/wumpd.db", "was overwritten"),
    ] {
        let place = Place::new();
        let mut server = place.serve(&[]);
        let mut bot = server.bot();
        bot.all(&[CAVE, "m 12"]);
        place.run(&["backup", "backup.db"]);
        bot.ok("u");
        assert!(place.command("sh").args(["-c", command]).status().unwrap().success());

        // The server may have noticed, and gone, already.
        let _ = std::io::Write::write_all(&mut bot.client.stream, b"m 12\n");
        assert!(!bot.reply().is_ok_and(|reply| reply["ok"] == true), "{command}");
        drop(bot);
        let mut stderr = String::new();
        server.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert_has(stderr, &format!("wumpd.db {expected}"));
        assert_eq!(server.child.wait().unwrap().code(), Some(1));
        if command.contains("backup") {
            assert_has(place.run(&["verify"]), "1 session with 1 line:");
        }
    }
}

#[test]
fn restore_sets_the_old_files_aside_together() {
    let place = crash_after_a_backup();
    assert_has(place.run(&["restore", "backup.db"]), "wumpd.db.replaced");
    assert_has(place.run(&["verify"]), "with 1 line:");
    assert_has(place.run(&["verify", "--data", "wumpd-data/wumpd.db.replaced"]), "with 3 lines");

    let server = place.serve(&[]);
    assert_has(server.bot().text("walk"), "Session 2:");
    assert_has(place.fail(&["restore", "backup.db"]), "stop it");
    server.stop();
    assert_has(place.run(&["restore", "backup.db"]), "wumpd.db.replaced.2");
    place.run(&["restore", "backup.db", "--data", "new"]);
    assert_has(place.run(&["verify", "--data", "new"]), "with 1 line:");
}

#[test]
fn restore_changes_nothing_unless_the_backup_is_sound() {
    let place = crash_after_a_backup();
    let backup = fs::read(place.path("backup.db")).unwrap();
    place.write("half.db", &backup[..backup.len() / 2]);
    place.write("notes.txt", "a shopping list, long enough to be taken for a header");
    place.write("empty.db", "");
    for (backup, expected) in [
        ("half.db", "half.db is damaged"),
        ("notes.txt", "not a wumpd database"),
        ("empty.db", "missing or empty"),
        ("absent.db", "cannot read absent.db"),
        ("wumpd-data", "the database itself"),
    ] {
        assert_has(place.fail(&["restore", backup]), expected);
    }
    assert_has(place.run(&["verify"]), "with 3 lines");
}

#[test]
fn a_backup_copied_beside_an_old_wal_is_refused_before_it_is_damaged() {
    let place = crash_after_a_backup();
    fs::copy(place.path("backup.db"), place.path(DATABASE)).unwrap();
    for command in ["verify", "prune --before 2001-01-01", "--port 0 --no-web"] {
        let error = place.fail(&words(command));
        assert_has(&error, "wumpd.db-wal");
        assert_has(&error, "wumpd restore");
    }
    place.run(&["restore", "backup.db"]);
    assert_has(place.run(&["verify"]), "with 1 line:");
}

#[test]
fn so_is_a_plain_copy_that_the_old_wal_does_not_fit() {
    let place = Place::new();
    let play = |lines: &[&str]| {
        let server = place.serve(&[]);
        server.bot().all(lines);
        server
    };
    play(&["walk"]).stop();
    let copy = fs::read(place.path(DATABASE)).unwrap();
    // The WAL will have this session's row, and the copy an index of players' sessions without it.
    play(&["/name ada", "walk"]).stop();
    play(&["walk"]).kill();
    place.write(DATABASE, &copy);
    for command in ["roster add Ada", "--port 0 --no-web"] {
        assert_has(place.fail(&words(command)), "wumpd restore");
    }
    assert!(fs::read(place.path(DATABASE)).unwrap() == copy);
}

#[test]
fn a_session_that_does_not_replay_is_called_damaged() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut bot = server.bot();
    bot.all(&[CAVE, "m 12", "/lobby"]);
    place.database().execute("UPDATE sessions SET seed = 2", []).unwrap();
    assert_has(bot.ask("/resume 1")["text"].as_str().unwrap(), "Session 1 is damaged");
}

#[test]
fn a_malformed_database_names_its_file_and_the_remedy() {
    let place = crash_after_a_backup();
    place.serve(&[]).stop();
    let bytes = fs::read(place.path(DATABASE)).unwrap();
    place.write(DATABASE, &bytes[..bytes.len() / 2]);
    for command in ["verify", "sessions", "replay 1", "backup b.db", "--port 0 --no-web"] {
        let error = place.fail(&words(command));
        assert_has(&error, "wumpd.db is damaged");
        assert_has(&error, "wumpd restore");
    }
}

#[test]
fn a_damaged_index_fails_verify_and_grades() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    server.bot_with_code(&place.enrol(&["Ada Quill"])).all(&["/start walk", "5 5 walking", "x"]);
    server.stop();
    place.run(&["grades", "--lab", "lab.toml"]);
    // An index loses its rows when it is built for a condition that none meets.
    let damage = "DROP INDEX sessions_of_labs;
        CREATE INDEX sessions_of_labs ON sessions (lab) WHERE lab = 'none';
        PRAGMA writable_schema = ON;
        UPDATE sqlite_schema SET sql = replace(sql, '= ''none''', 'IS NOT NULL')";
    place.database().execute_batch(damage).unwrap();
    for command in ["verify", "grades --lab lab.toml", "backup b.db"] {
        assert_has(place.fail(&words(command)), "wumpd.db is damaged");
    }
    assert_eq!(place.feed(&["grades", "--lab", "lab.toml"], "").stdout, b"");
}
