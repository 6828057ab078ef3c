use std::io::Write;
use std::sync::mpsc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::support::*;

/// Plays until the server dies, and returns the lines that were answered.
fn play_until_killed(mut bot: Bot, at_once: usize, answered: &mpsc::Sender<()>) -> Vec<String> {
    let mut acknowledged = Vec::new();
    for round in 0..20_000 {
        let lines: Vec<_> = (0..at_once)
            .map(|n| ["m 12".into(), format!("? {round} {n}"), "u".into()][(round + n) % 3].clone())
            .collect();
        let _ = bot.client.stream.write_all((lines.join("\n") + "\n").as_bytes());
        for line in lines {
            if bot.reply().is_err() {
                return acknowledged;
            }
            acknowledged.push(line);
            let _ = answered.send(());
        }
    }
    panic!("the server was never killed");
}

#[test]
fn every_answered_line_survives_a_kill() {
    let place = Place::new();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut answered_lines = 0;
    for _ in 0..5 {
        let server = place.serve(&["--max-rate", "0"]);
        let (answered, answers) = mpsc::channel();
        let players: Vec<_> = (0..30)
            .map(|n| {
                let (mut bot, answered) = (server.bot(), answered.clone());
                let session = bot.ok(CAVE)["state"]["session"].to_string();
                (
                    session,
                    std::thread::spawn(move || play_until_killed(bot, 1 + n % 3 * 8, &answered)),
                )
            })
            .collect();
        // Each restart sorts what the last kill left, so an early kill falls amid that.
        assert!(answers.iter().nth(rng.random_range(1..10_000)).is_some());
        server.kill();
        for (session, player) in players {
            let acknowledged = player.join().unwrap();
            answered_lines += acknowledged.len();
            let export = place.run(&["export", &session]);
            let records =
                export.lines().skip(1).map(|it| serde_json::from_str::<Value>(it).unwrap());
            let stored = records.map(|record| record["input"].as_str().unwrap().to_owned());
            assert!(stored.take(acknowledged.len()).eq(acknowledged), "session {session}");
        }
    }
    assert!(answered_lines > 1000);
    assert_has(place.run(&["verify"]), "150 sessions");
}

#[test]
fn a_failing_store_refuses_lines_and_rewinds_the_dice() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (mut bot, mut watcher) = (server.bot(), server.bot());
    bot.all(&["walk step seed=1 dice=c", "up"]);
    watcher.ok("/watch guest-1");

    let fail = "CREATE TRIGGER full BEFORE INSERT ON journal BEGIN SELECT raise(FAIL, 'disk \
     is full'); END";
    place.database().execute_batch(fail).unwrap();
    bot.client.send("step\nstep\nx\n");
    for _ in 0..3 {
        let reply = bot.reply().unwrap();
        assert_eq!((&reply["code"], &reply["state"]["move"]), (&"store_failed".into(), &2.into()));
    }
    assert_eq!(watcher.heard(), "");

    place.database().execute_batch("DROP TRIGGER full").unwrap();
    // The first draw of this seed is Left.
    assert_eq!(bot.text("step"), "Left (-1,1)\nwalk> ");
    assert_has(watcher.heard(), "Left (-1,1)");
    drop((bot, watcher));
    server.stop();
    assert_has(place.read("server.log"), "disk is full");
    assert_eq!(place.read("server.log").matches("input=").count(), 2);
    assert_has(place.run(&["verify"]), "1 session with 2 lines");
}

#[test]
fn a_real_write_failure_loses_nothing_that_was_answered() {
    let place = Place::new();
    let mut command = place.command("sh");
    command
        .args(["-c", "ulimit -f 400; exec \"$0\" \"$@\"", WUMPD, "--max-rate", "0"])
        .env("RUST_LOG", "off");
    let server = Server::start(&mut command);
    let mut bot = server.bot();
    bot.ok(CAVE);
    let stored = (0..5000)
        .take_while(|_| bot.ask("?".repeat(900).as_str())["code"] != "store_failed")
        .count();
    assert!((1..5000).contains(&stored), "{stored}");
    server.kill();
    assert_has(place.run(&["verify"]), &format!("with {stored} lines"));
}

/// These files were written by the first release. They must never be made again.
#[test]
fn a_database_an_export_and_a_log_of_format_1_open_for_good() {
    let place = Place::new();
    let frozen = |name: &str| repository_file(&format!("tests/data/format-1/{name}"));
    std::fs::create_dir(place.path("wumpd-data")).unwrap();
    std::fs::copy(frozen("wumpd.db"), place.path("wumpd-data/wumpd.db")).unwrap();
    let totals = place.run(&["verify"]);
    assert_has(&totals, "Verified 9 sessions");
    assert_eq!(place.run(&["verify", &frozen("exports.jsonl")]), totals);
    assert_eq!(place.run(&["verify", &frozen("server.log")]), totals);
    let grades = std::fs::read_to_string(frozen("grades.csv")).unwrap();
    assert_eq!(place.run(&["grades", "--lab", &frozen("lab.toml")]), grades);

    let bytes = |path| std::fs::read(path).unwrap();
    assert!(bytes(place.path("wumpd-data/wumpd.db")) == bytes(frozen("wumpd.db").into()));

    let server = place.serve(&["--lab", &frozen("lab.toml")]);
    assert_eq!(place.run(&["verify"]), totals);
    assert_eq!(place.run(&["verify", "--data", "wumpd-data/wumpd.db.format-1"]), totals);
    assert_eq!(place.run(&["grades", "--lab", &frozen("lab.toml")]), grades);
    let mut ada = server.bot_with_code(std::fs::read_to_string(frozen("code.txt")).unwrap().trim());
    assert_eq!(ada.all(&["/resume 1", "u"])["state"]["room"], 13);
    assert_has(ada.text("/top"), "Nobody is ranked yet");
    let removal = place.feed(&["roster", "remove", "--all", "--yes"], "");
    assert_eq!(String::from_utf8_lossy(&removal.stderr), "");
    assert!(!place.read("wumpd-data/wumpd.db.format-1").contains("Quill"));
}

/// Like format 1's, these files must never be made again.
#[test]
fn a_database_an_export_and_both_logs_of_format_2_open_for_good() {
    let place = Place::new();
    let frozen = |name: &str| repository_file(&format!("tests/data/format-2/{name}"));
    std::fs::create_dir(place.path("wumpd-data")).unwrap();
    std::fs::copy(frozen("wumpd.db"), place.path("wumpd-data/wumpd.db")).unwrap();
    let totals = place.run(&["verify"]);
    assert_has(&totals, "Verified 11 sessions with 45 lines");
    assert_eq!(place.run(&["verify", &frozen("exports.jsonl")]), totals);
    assert_has(place.run(&["verify", &frozen("server.log")]), "8 sessions with 35 lines");
    assert_has(place.run(&["verify", &frozen("text.log")]), "3 sessions with 10 lines");
    let grades = std::fs::read_to_string(frozen("grades.csv")).unwrap();
    assert_eq!(place.run(&["grades", "--lab", &frozen("lab.toml")]), grades);

    let server = place.serve(&["--lab", &frozen("lab.toml")]);
    let mut ada = server.bot_with_code(std::fs::read_to_string(frozen("code.txt")).unwrap().trim());
    assert_eq!(ada.all(&["/resume 1", "u"])["state"]["room"], 13);
    assert_has(ada.text("/start walk"), "attempt 2 of 3");
}

/// Like format 1's, these files must never be made again.
#[test]
fn a_database_with_submissions_an_export_and_a_log_of_format_3_open_for_good() {
    let place = Place::new();
    let frozen = |name: &str| repository_file(&format!("tests/data/format-3/{name}"));
    std::fs::create_dir(place.path("wumpd-data")).unwrap();
    std::fs::copy(frozen("wumpd.db"), place.path("wumpd-data/wumpd.db")).unwrap();
    assert_has(place.run(&["verify"]), "7 sessions with 14 lines, and 2 submissions");
    for file in ["exports.jsonl", "server.log"] {
        assert_has(place.run(&["verify", &frozen(file)]), "7 sessions with 14 lines");
    }
    let grades = std::fs::read_to_string(frozen("grades.csv")).unwrap();
    assert_eq!(place.run(&["grades", "--lab", &frozen("lab.toml")]), grades);

    let server = place.serve(&["--lab", &frozen("lab.toml")]);
    let mut ada = server.bot_with_code(std::fs::read_to_string(frozen("code.txt")).unwrap().trim());
    assert_eq!(ada.all(&["/resume 1", "u"])["state"]["room"], 13);
    assert_has(ada.text("/submission"), "Mark: 100 of 100");
    assert_has(ada.text("/start walk"), "attempt 2 of 3");
}

#[test]
fn a_backup_of_a_running_server_can_be_served() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (mut ada, code) = server.named_bot("ada");
    ada.all(&[CAVE, "m 12"]);
    for target in ["copy.db", "folder/"] {
        place.run(&["backup", target]);
        assert_has(place.fail(&["backup", target]), "exists");
        let restored = place.serve(&["--data", target]);
        assert_eq!(restored.bot_with_code(&code).ok("/resume")["state"]["room"], 12);
    }
}

#[test]
fn prune_needs_yes_without_a_terminal_and_keeps_attempts_unless_told_their_lab() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let mut ada = server.bot_with_code(&place.enrol(&["Ada Quill"]));
    ada.all(&["walk", "/start walk", "5 5 walking", "x", "walk"]);
    let count = || place.run(&["sessions", "--json"]).lines().count();
    let prune = ["prune", "--before", "2999-01-01"];

    assert_has(place.fail(&prune), "To remove 2 sessions");
    assert_has(place.run(&["prune", "--before", "2001-01-01"]), "Removed 0");
    assert!(!place.feed(&prune, "y\n").status.success());
    assert_eq!(count(), 3);
    place.run(&[&prune[..], &["--yes"]].concat());
    assert_eq!(count(), 1);
    place.run(&[&prune[..], &["--yes", "--lab", "LAB-1"]].concat());
    assert_eq!(count(), 0);
    assert_has(ada.text("walk"), "Session 4:");
}

#[test]
fn prune_spares_a_session_in_play_and_a_removed_one_takes_no_more_lines() {
    let place = Place::new();
    let server = place.serve(&[]);
    let [mut playing, mut idle] = [server.bot(), server.bot()];
    playing.ok(CAVE);
    idle.ok(CAVE);
    // Both started in 2001, and the line after a resume is timed from then.
    let long_ago = "UPDATE sessions SET started_ms = 1e12, touched_ms = 1e12";
    place.database().execute(long_ago, []).unwrap();
    playing.all(&["/lobby", "/resume 1", "m 12"]);
    place.database().execute(long_ago, []).unwrap();

    assert_has(place.run(&["prune", "--before", "2002-01-01", "--yes"]), "Removed 1 session.");
    assert_eq!(idle.ask("m 12")["ok"], false);
    playing.ok("u");
    assert_has(place.run(&["verify"]), "1 session with 2 lines");
}

#[test]
fn a_student_who_is_erased_while_connected_can_store_nothing() {
    let place = Place::new();
    let server = place.serve_lab(&[("free_play = false", "free_play = true")]);
    let mut ada = server.bot_with_code(&place.enrol(&["Ada Quill"]));
    // This is `roster remove` in the second before the server notices it.
    place.database().execute("DELETE FROM players", []).unwrap();
    for line in [CAVE, "/start walk"] {
        let _ = ada.client.stream.write_all(format!("{line}\n").as_bytes());
        assert!(!ada.reply().is_ok_and(|reply| reply["ok"] == true), "{line}");
    }
    assert_has(place.run(&["verify"]), "Verified 0 sessions");
}
