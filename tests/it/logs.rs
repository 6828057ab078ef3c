//! Logs as they are found: old, coloured, behind prefixes and with many sessions.

use serde_json::Value;

use crate::support::*;

/// The lines typed in a session, according to `wumpd export`.
fn typed(place: &Place, log: &str, session: &str) -> Vec<String> {
    let export = place.run(&["export", log, "--session", session]);
    let records = export.lines().skip(1).map(|it| serde_json::from_str::<Value>(it).unwrap());
    records.map(|record| record["input"].as_str().unwrap().to_owned()).collect()
}

/// The first release wrote these files, one of them to a terminal. They are never made again.
#[test]
fn the_text_logs_of_the_first_release_replay() {
    let place = Place::new();
    for name in ["plain.log", "coloured.log"] {
        let log = repository_file(&format!("tests/data/text-log-1/{name}"));
        let is_coloured = std::fs::read(&log).unwrap().contains(&0x1b);
        assert_eq!(is_coloured, name == "coloured.log");
        assert_has(place.run(&["verify", &log]), "Verified 3 sessions with 9 lines");
        let awkward = r#"x" seq=9 input="\ it's"#;
        assert_eq!(
            typed(&place, &log, "1"),
            ["m 12", "e\u{301} héllo", awkward, "", "u", "s 1 14"]
        );
        assert_has(place.run(&["replay", &log, "--session", "1"]), "Session 1 ended: won");
    }
}

#[test]
fn a_log_of_several_sessions_is_listed_even_from_a_pipe() {
    for format in ["text", "json"] {
        let place = Place::new();
        let server = place.serve(&["--log-format", format]);
        server.named_bot("ada").0.all(&[CAVE, "m 12", "x", "walk step", "up"]);
        server.stop();
        let source = if cfg!(unix) { "/dev/stdin" } else { "server.log" };
        let listed = place.feed(&["replay", source], place.read("server.log"));
        let table = String::from_utf8(listed.stdout).unwrap();
        let without_time = |row| [&words(row)[..1], &words(row)[3..]].concat().join(" ");
        let rows: Vec<_> = table.lines().skip(1).map(without_time).collect();
        assert_eq!(rows, ["1 ada wumpus quit 2", "2 ada walk unfinished 1"]);
        assert_has(
            String::from_utf8(listed.stderr).unwrap(),
            "2 sessions; choose one with --session",
        );

        assert_has(place.fail(&["export", "server.log"]), &table);
        assert_eq!(place.feed(&["export", "server.log"], "").stdout, b"");
        assert_has(place.fail(&["replay", "server.log", "--session", "3"]), "holds no session 3");
    }
}

#[test]
fn a_wrapped_log_is_named_with_the_way_to_unwrap_it() {
    let place = Place::new();
    let server = place.serve(&[]);
    server.bot().ok("walk");
    server.stop();
    let export = |format| place.run(&["export", "1", "--format", format]).into_bytes();
    // The first bytes are those that each tool writes. No file's name gives its kind away.
    for (bytes, expected) in [
        (b"\x1f\x8b\x08\x08".to_vec(), "with `gunzip`"),
        (b"\xfd7zXZ\0\0\x04".to_vec(), "with `unxz`"),
        (b"\x28\xb5\x2f\xfd\x24".to_vec(), "with `unzstd`"),
        (b"BZh91AY&SY".to_vec(), "with `bunzip2`"),
        (b"PK\x03\x04\x14\0".to_vec(), "with `unzip`"),
        (b"7z\xbc\xaf\x27\x1c\0\x04".to_vec(), "with `7z x`"),
        (b"LPKSHHRH\0".to_vec(), "journalctl --file"),
        (std::fs::read(place.path("wumpd-data/wumpd.db")).unwrap(), "--data lab.log"),
        (export("html"), "a web page"),
        (export("cast"), "asciinema play"),
    ] {
        place.write("lab.log", bytes);
        for command in ["replay", "verify", "export"] {
            assert_has(place.fail(&[command, "lab.log"]), expected);
            assert_has(place.fail(&[command, "lab.log", "--session", "1"]), expected);
        }
    }
}

#[test]
fn a_log_at_the_debug_level_replays() {
    for format in ["text", "json"] {
        let place = Place::new();
        let mut command = place.command(WUMPD);
        command.env("RUST_LOG", "debug").args(["--log-file", "log", "--log-format", format]);
        let server = Server::start(&mut command);
        server.bot().all(&[CAVE, "m 12", "x"]);
        server.stop();
        assert_eq!(place.run(&["replay", "log"]), place.run(&["replay", "1"]));
    }
}

#[test]
fn a_session_that_spans_a_rotation_replays_from_both_files_joined() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut bot = server.bot();
    bot.all(&[CAVE, "m 12"]);
    std::fs::rename(place.path("server.log"), place.path("server.log.1")).unwrap();
    bot.all(&["u", "s 1 14"]);
    server.stop();
    assert_has(place.read("server.log"), "stopping");
    place.write("joined.log", place.read("server.log.1") + &place.read("server.log"));
    assert_eq!(typed(&place, "joined.log", "1"), ["m 12", "u", "s 1 14"]);
}
