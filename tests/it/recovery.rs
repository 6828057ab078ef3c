//! A database that is lost, damaged or put back.

use std::fs;
use std::io::Read;

use crate::support::*;

const DATABASE: &str = "wumpd-data/wumpd.db";
const SERVE: &str = "--port 0 --no-web";

/// Like `Place::fail`, but does not wait for ever on a server that starts after all.
fn refusal(place: &Place, command: &str) -> String {
    let mut child = place.command(WUMPD).args(words(command)).spawn().unwrap();
    if command.ends_with(SERVE) && child.stdout.as_mut().unwrap().read_exact(&mut [0]).is_ok() {
        child.kill().unwrap();
    }
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{command}");
    String::from_utf8(output.stderr).unwrap()
}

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
        assert_has(refusal(&place, SERVE), "wumpd restore");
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
    for command in ["verify", "prune --before 2001-01-01", SERVE] {
        let error = refusal(&place, command);
        assert_has(&error, "wumpd.db-wal");
        assert_has(&error, "wumpd restore");
    }
    place.run(&["restore", "backup.db"]);
    assert_has(place.run(&["verify"]), "with 1 line:");
}

#[test]
fn so_is_a_plain_copy_from_before_or_after_the_wal() {
    for is_older in [true, false] {
        let place = Place::new();
        let play = || {
            let server = place.serve(&[]);
            server.bot().all(&[CAVE, "m 12"]);
            server
        };
        play().stop();
        let older = fs::read(place.path(DATABASE)).unwrap();
        play().kill();
        let wal = fs::read(place.path("wumpd-data/wumpd.db-wal")).unwrap();
        play().stop();
        let copy = if is_older { older } else { fs::read(place.path(DATABASE)).unwrap() };
        place.write(DATABASE, &copy);
        place.write("wumpd-data/wumpd.db-wal", wal);
        for command in ["verify", "sessions", "backup b.db", "roster add Ada", SERVE] {
            assert_has(refusal(&place, command), "wumpd.db-wal, which belongs to");
        }
        assert!(fs::read(place.path(DATABASE)).unwrap() == copy);
    }
}

#[cfg(unix)]
#[test]
fn nothing_makes_an_empty_database_in_the_place_of_one_that_has_gone() {
    for (data, loss, sign) in [
        ("wumpd-data", "mv wumpd-data/wumpd.db moved.db", "wumpd-data/wumpd.db.lock"),
        ("wumpd-data", ": > wumpd-data/wumpd.db", "wumpd-data/wumpd.db.lock"),
        ("copy.db", "rm copy.db", "copy.db.lock"),
        ("linked", "rm copy.db", "linked/wumpd.db"),
    ] {
        let place = Place::new();
        let shell = |script| place.command("sh").args(["-c", script]).status().unwrap().success();
        place.enrol(&["Ada Quill"]);
        place.run(&["backup", "copy.db"]);
        assert!(shell("mkdir linked && ln -s ../copy.db linked/wumpd.db"));
        place.enrol(&["Wei Marsh", "--data", data]);
        place.write("list.csv", "id,name\n1,Petra Vance\n");
        assert!(shell(loss));

        for command in [SERVE, "roster add Petra", "roster import list.csv", "sessions"] {
            let error = refusal(&place, &format!("--data {data} {command}"));
            assert_has(&error, "is now missing or empty");
            assert!(error.trim().ends_with(sign), "{error}");
        }
        fs::remove_file(place.path(sign)).unwrap();
        assert_has(place.serve(&["--data", data]).bot().text("walk"), "Session 1:");
    }
}

#[test]
fn a_service_does_not_start_in_an_empty_folder() {
    let place = Place::new();
    let data = place.path("state");
    fs::create_dir(&data).unwrap();
    let service = || {
        let mut command = place.command(WUMPD);
        command.env("STATE_DIRECTORY", &data).arg("--data").arg(&data);
        command
    };
    // A server that went on would fail too, at the lab file, but with other words.
    let refused = service().args(words("--port 0 --lab absent.toml")).output().unwrap();
    assert_eq!(refused.status.code(), Some(1));
    assert_has(String::from_utf8_lossy(&refused.stderr), "roster add NAME --staff");
    place.enrol(&["Petra Vance", "--staff", "--data", "state"]);
    Server::start(&mut service()).stop();
}

/// A limit on the size of files kills the command in the middle of its copy.
#[cfg(unix)]
#[test]
fn a_copy_that_is_interrupted_never_has_its_final_name() {
    use std::os::unix::process::ExitStatusExt;
    for (command, folder, name) in [
        ("backup copy.db", ".", "copy.db"),
        ("roster add Petra", "wumpd-data", "wumpd.db.format-2"),
        ("restore wumpd-data --data new", "new", "wumpd.db"),
    ] {
        let place = Place::new();
        fs::create_dir(place.path("wumpd-data")).unwrap();
        place.write(DATABASE, fs::read(repository_file("tests/data/format-2/wumpd.db")).unwrap());
        place.database().execute("CREATE TABLE filler AS SELECT zeroblob(1 << 20)", []).unwrap();
        let copies = || -> Vec<_> {
            let names = fs::read_dir(place.path(folder)).unwrap().map(|it| it.unwrap().file_name());
            let names = names.map(|it| it.into_string().unwrap());
            names.filter(|it| it.starts_with(name) && !it.ends_with(".lock")).collect()
        };

        let script = format!("ulimit -c 0; ulimit -f 200; exec \"$0\" {command}");
        let killed = place.command("sh").args(["-c", &script, WUMPD]).status().unwrap();
        assert!(killed.signal().is_some(), "{command}: {killed}");
        assert!(!copies().is_empty() && copies().iter().all(|it| it.contains(".partial-")));

        place.run(&words(command));
        assert_eq!(copies(), [name]);
        assert_has(place.run(&["verify", "--data", &format!("{folder}/{name}")]), "11 sessions");
    }
}

#[test]
fn no_session_id_is_given_out_again_after_a_restore() {
    for (loss, next) in [(None, 3), (Some(""), 1_000_002), (Some("a shopping list"), 1_000_002)] {
        let place = crash_after_a_backup();
        let server = place.serve(&[]);
        assert_has(server.bot().text("walk"), "Session 2:");
        server.stop();
        if let Some(text) = loss {
            place.write(DATABASE, text);
        }
        place.run(&["restore", "backup.db"]);
        assert_has(place.serve(&[]).bot().text("walk"), &format!("Session {next}:"));
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs root"]
fn what_root_makes_in_a_services_folder_belongs_to_the_service() {
    use std::os::unix::fs::{MetadataExt, chown};
    const SERVICE: u32 = 54_321;
    let place = Place::new();
    let old = repository_file("tests/data/format-2/wumpd.db");
    place.write("backup.db", fs::read(old).unwrap());
    for (folder, commands, files) in
        [("new", &["roster add Ada"][..], 2), ("old", &["restore backup.db", "roster add Al"], 3)]
    {
        fs::create_dir(place.path(folder)).unwrap();
        chown(place.path(folder), Some(SERVICE), Some(SERVICE)).unwrap();
        for command in commands {
            place.run(&words(&format!("--data {folder} {command}")));
        }
        let entries = fs::read_dir(place.path(folder)).unwrap();
        let owners: Vec<_> = entries.map(|it| it.unwrap().metadata().unwrap().uid()).collect();
        assert_eq!(owners, vec![SERVICE; files]);
    }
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
    for command in ["verify", "sessions", "replay 1", "backup b.db", SERVE] {
        let error = refusal(&place, command);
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
        assert_has(refusal(&place, command), "wumpd.db is damaged");
    }
    assert_eq!(place.feed(&["grades", "--lab", "lab.toml"], "").stdout, b"");
}
