use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_signal_tells_every_player_and_the_port_is_free_at_once() {
    let place = Place::new();
    let mut port = "0".to_owned();
    for signal in ["TERM", "INT"] {
        let server = place.serve(&["--port", &port]);
        port = server.port.to_string();
        let (idle, mut playing) = (server.client(), server.client());
        playing.ask(CAVE, "directions): ");
        let farewells = std::thread::spawn(|| [idle.rest(), playing.rest()]);
        assert!(server.signal(signal).success());
        farewells.join().unwrap().iter().for_each(|it| assert_has(it, "shutting down"));
    }
}

#[test]
fn a_port_or_a_folder_in_use_names_the_flag_to_change() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (port, web_port) = (server.port.to_string(), server.web_port.to_string());
    assert_has(place.fail(&["--port", &port, "--no-web"]), "--port");
    assert_has(place.fail(&["serve", "--port", "0", "--web-port", &web_port]), "--web-port");
    assert_has(place.fail(&["--port", "0", "--no-web"]), "in use by another wumpd");
}

#[test]
fn the_log_has_an_event_for_each_line_and_each_change() {
    let place = Place::new();
    let server = place.serve(&["--log-format", "json"]);
    server.client().pipe(format!("{CAVE}\nm 12\n\"nonsense\"\n/who\nx\n"));
    server.stop();
    let events: Vec<Value> =
        place.read("server.log").lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let messages: Vec<_> = events.iter().map(|event| event["message"].as_str().unwrap()).collect();
    assert_eq!(
        messages,
        [
            "connected",
            "session started",
            "line",
            "line",
            "line",
            "session ended",
            "disconnected",
            "stopping"
        ]
    );
    assert_eq!(events[1]["seed"], 1);
    let fields = ["level", "session", "player", "game", "seq", "input", "outcome"];
    assert_eq!(
        Value::from(fields.map(|field| events[3][field].clone())),
        json!(["INFO", 1, "guest-1", "wumpus", 2, "\"nonsense\"", "refused"])
    );
}

#[test]
fn the_log_is_plain_text_on_stderr_and_obeys_rust_log() {
    use std::io::Read;
    let place = Place::new();
    for (filter, is_logged) in [("info", true), ("warn", false), ("warning", false), ("loud", true)]
    {
        let mut server = Server::start(place.command(WUMPD).env("RUST_LOG", filter));
        let (mut stderr, mut log) = (server.child.stderr.take().unwrap(), String::new());
        server.client().pipe("walk step\nup\n");
        server.stop();
        stderr.read_to_string(&mut log).unwrap();
        assert_eq!(log.contains("seq=1 input=\"up\" outcome=\"ok\""), is_logged, "{log}");
        assert_eq!(log.contains("names no level"), filter == "loud", "{log}");
        assert!(!log.contains('\x1b'));
    }
}

#[test]
fn a_blocked_or_closed_stderr_does_not_stop_play() {
    use std::io::{BufRead, BufReader};
    let script = format!("{CAVE}\n{}", "zzz\n".repeat(10_000));
    for is_closed in [true, false] {
        let place = Place::new();
        let mut server =
            Server::start(place.command(WUMPD).args(["--max-rate", "0"]).stderr(Stdio::piped()));
        let stderr = server.child.stderr.take().filter(|_| !is_closed);
        // Twice, to overfill the log's queue.
        for _ in 0..2 {
            assert_eq!(
                server.client().pipe(script.as_str()).matches("not a command").count(),
                10_000
            );
        }
        if let Some(stderr) = stderr {
            assert!(
                BufReader::new(stderr).lines().any(|line| line.unwrap().contains("dropped lines"))
            );
        }
        server.stop();
    }
}
