use serde_json::Value;

use crate::support::*;

const LINES: [&str; 7] = ["m 12", "Héllo", "", "m", "3", "m 4", "x"];

/// Plays session 1, and returns the player's screen with the typed lines in place.
fn play(server: &Server) -> String {
    let mut bot = server.bot();
    let screen = LINES
        .iter()
        .fold(bot.text(CAVE), |screen, line| format!("{screen}{line}\n{}", bot.text(line)));
    screen.strip_suffix("lobby> ").unwrap().to_owned()
}

#[test]
fn the_store_an_export_and_either_log_all_replay_the_players_screen() {
    replay_from_everywhere("text");
    replay_from_everywhere("json");
}

fn replay_from_everywhere(log_format: &str) {
    let place = Place::new();
    let server = place.serve(&["--log-format", log_format]);
    let screen = play(&server);
    server.bot().ok("walk");
    assert_eq!(place.run(&["replay", "1"]), screen);
    assert_eq!(place.run(&["replay", "1", "--speed", "50"]), screen);
    let (export, cast) =
        (place.run(&["export", "1"]), place.run(&["export", "1", "--format", "cast"]));
    server.stop();

    let elsewhere = Place::new();
    elsewhere.write("one.jsonl", export);
    elsewhere.write("server.log", place.read("server.log"));
    assert_eq!(elsewhere.run(&["replay", "one.jsonl"]), screen);
    assert_eq!(elsewhere.run(&["replay", "server.log", "--session", "1"]), screen);
    assert_has(elsewhere.run(&["verify", "one.jsonl", "server.log"]), "3 sessions");
    assert_has(elsewhere.fail(&["replay", "server.log"]), "--session");
    assert!(!elsewhere.path("wumpd-data").exists());

    let records: Vec<Value> =
        cast.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let shown: String = records[1..].iter().map(|record| record[2].as_str().unwrap()).collect();
    assert_eq!((&records[0]["version"], shown), (&2.into(), screen.replace('\n', "\r\n")));
}

#[test]
fn a_gap_or_a_cut_in_a_log_is_reported_after_what_precedes_it() {
    for (format, seq) in [("json", "\"seq\":"), ("text", " seq=")] {
        let place = Place::new();
        let server = place.serve(&["--log-format", format]);
        let screen = play(&server);
        server.stop();
        let log = place.read("server.log");
        let without = |number: u8| {
            let kept = log.lines().filter(|it| !it.contains(&format!("{seq}{number}")));
            kept.collect::<Vec<_>>().join("\n")
        };
        for (damaged, expected) in [
            (without(3), "line 3 is missing"),
            (without(7), "should have 7 lines"),
            (log[..log.find(&format!("{seq}3")).unwrap()].to_owned(), "cut off"),
        ] {
            place.write("damaged.log", damaged);
            assert_has(place.fail(&["verify", "damaged.log"]), expected);
            assert_has(place.fail(&["replay", "damaged.log"]), expected);
            let shown = place.feed(&["replay", "damaged.log"], "").stdout;
            let shown = String::from_utf8(shown).unwrap();
            assert!(shown.contains("Héllo") && screen.starts_with(shown.trim_end_matches('\n')));
        }
    }
}

#[test]
fn verify_names_the_first_line_that_differs() {
    let place = Place::new();
    play(&place.serve(&[]));
    place.write("edited.jsonl", place.run(&["export", "1"]).replace("\"3\"", "\"11\""));
    assert_has(place.fail(&["verify", "edited.jsonl"]), "session 1 differs at line 5: '11'");
    place.database().execute("UPDATE sessions SET seed = 2", []).unwrap();
    assert_has(place.fail(&["verify"]), "the seed or options");
}

#[test]
fn explain_says_what_each_move_was_worth() {
    let place = Place::new();
    play(&place.serve(&[]));
    let explained = place.run(&["replay", "1", "--explain"]);
    let verdicts: Vec<_> =
        explained.lines().filter(|line| line.starts_with('[')).map(|line| &line[1..5]).collect();
    assert_eq!(verdicts, ["forc", "safe", "need"]);
}

#[test]
fn unknown_ids_and_unreadable_files_get_one_line() {
    let place = Place::new();
    play(&place.serve(&[]));
    place.write("notes.txt", "not a session\n");
    for (source, expected) in [
        ("99", "no session 99"),
        ("absent", "cannot read"),
        (".", "cannot read"),
        ("notes.txt", "holds no session"),
    ] {
        for command in ["replay", "verify", "export"] {
            let error = place.fail(&[command, source]);
            assert!(
                error.contains(expected) && error.lines().count() == 1,
                "{command} {source}: {error}"
            );
        }
    }
}

#[test]
fn an_argument_of_the_wrong_kind_is_named() {
    let place = Place::new();
    play(&place.serve(&[]));
    assert_has(place.fail(&["replay", "wumpd-data/wumpd.db"]), "is a database");
    assert_has(place.fail(&["replay", "1", "--session", "2"]), "--session chooses");
}

#[test]
fn sessions_can_be_filtered() {
    let place = Place::new();
    let server = place.serve(&[]);
    play(&server);
    server.named_bot("ada").0.all(&[CAVE, "s 1 14", "navigate"]);
    let ids = |filter: &str| -> Vec<i64> {
        let json = place.run(&words(&format!("sessions --json {filter}")));
        json.lines()
            .map(|it| serde_json::from_str::<Value>(it).unwrap()["id"].as_i64().unwrap())
            .collect()
    };
    assert_eq!(ids("--player ADA"), [2, 3]);
    assert_eq!(ids("--player guest-1"), [1]);
    assert_eq!(ids("--game wumpus --outcome won --since 2001-01-01"), [2]);
    assert_eq!(ids("--outcome unfinished"), [3]);
    assert!(ids("--since 2999-01-01").is_empty());
}

#[test]
fn a_player_steps_through_a_finished_session_and_returns_to_their_game() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut bot = server.bot();
    bot.all(&[CAVE, "m 12", "x", "walk step", "up"]);
    bot.refused("/replay 2", "wrong_state");
    assert_eq!(event(&bot.ok("/replay"), "frame")["hidden"]["wumpus"], 14);
    assert_eq!(event(&bot.all(&["end", "b"]), "frame")["view"]["room"], 12);
    bot.refused("3", "bad_argument");
    assert_eq!(bot.ok("q")["state"]["y"], 1);
}

#[test]
fn verify_compares_the_stored_result() {
    for (change, expected) in [
        ("risks = 0", "stored with 0 needless risks, and replays with 1 needless risk"),
        ("share = 1", "stored with a score of 100%, and replays with no score"),
        ("turns = 1", "stored with 1 turn,"),
        ("ranked = 1", "stored with a rank"),
    ] {
        let place = Place::new();
        play(&place.serve(&[]));
        place.run(&["verify"]);
        place.database().execute(&format!("UPDATE sessions SET {change}"), []).unwrap();
        assert_has(place.fail(&["verify"]), expected);
        assert_has(place.fail(&["verify", "1"]), expected);
    }
}

#[test]
fn one_unreadable_session_is_named_and_stops_nothing() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut bot = server.bot();
    bot.all(&["walk", CAVE, "x", "walk"]);
    place.database().execute("UPDATE sessions SET options = '{' WHERE id = 2", []).unwrap();

    let verified = place.fail(&["verify"]);
    assert_has(&verified, "session 2 cannot be read: its options");
    assert_has(&verified, "1 fault in 2 sessions");
    assert_has(place.fail(&["sessions"]), "session 2 cannot be read");
    assert_eq!(place.feed(&["sessions", "--json"], "").stdout.split(|it| *it == b'{').count(), 3);
    assert_has(place.fail(&["replay", "2"]), "session 2 cannot be read");
    assert_has(bot.ok("/sessions")["text"].as_str().unwrap(), "walk");
}

#[test]
fn an_exported_page_names_the_lab_of_a_stored_attempt() {
    let place = Place::new();
    let code = place.enrol(&["Ada Lovelace"]);
    let server = place.serve_lab(&[]);
    server.bot_with_code(&code).ok("/start walk");
    let sql = "SELECT lab FROM sessions";
    let lab: String = place.database().query_row(sql, [], |row| row.get(0)).unwrap();
    assert_has(place.run(&["export", "1", "--format", "html"]), &lab);
}
