use std::net::TcpStream;

use serde_json::Value;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use crate::support::*;

fn get(server: &Server, path: &str, host: &str) -> String {
    let mut client = Client::connect(server.web_port);
    client.send(format!("GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"));
    client.rest()
}

/// `None` if the server refuses.
fn open(server: &Server, headers: &[(&'static str, &str)]) -> Option<WebSocket<TcpStream>> {
    let mut request =
        format!("ws://127.0.0.1:{}/ws", server.web_port).into_client_request().unwrap();
    for (name, value) in headers {
        request.headers_mut().insert(*name, value.parse().unwrap());
    }
    tungstenite::client(request, Client::connect(server.web_port).stream)
        .ok()
        .map(|(socket, _)| socket)
}

fn read(socket: &mut WebSocket<TcpStream>) -> String {
    socket.read().unwrap().into_text().unwrap().to_string()
}

fn ask(socket: &mut WebSocket<TcpStream>, line: &str) -> Value {
    socket.send(Message::text(line)).unwrap();
    serde_json::from_str(&read(socket)).unwrap()
}

fn player(server: &Server) -> WebSocket<TcpStream> {
    let mut socket = open(server, &[]).unwrap();
    assert!(read(&mut socket).ends_with("lobby> "));
    ask(&mut socket, "/json");
    socket
}

#[test]
fn every_asset_is_served_under_a_strict_policy() {
    let place = Place::new();
    let server = place.serve(&[]);
    for path in ["/", "/app.js", "/board", "/projector", "/replay/17", "/api/projector"] {
        let response = get(&server, path, "localhost");
        let policy = response.lines().find(|it| it.starts_with("content-security-policy")).unwrap();
        assert!(response.starts_with("HTTP/1.1 200"), "{path}");
        assert!(
            policy.contains("default-src 'none'")
                && !policy.contains("unsafe-")
                && !policy.contains('*')
        );
    }
    for path in ["/../Cargo.toml", "/wumpd-data/wumpd.db", "/replay/x"] {
        assert!(get(&server, path, "localhost").starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let place = Place::new();
    let server = place.serve(&["--web-host", "lab.example.edu"]);
    for host in ["other.example", "localhost.other.example", "other.example@localhost", ""] {
        assert!(get(&server, "/", host).starts_with("HTTP/1.1 403"), "{host}");
    }
    for host in ["LOCALHOST:1", "[::1]:8023", "Lab.Example.Edu"] {
        assert!(get(&server, "/", host).starts_with("HTTP/1.1 200"), "{host}");
    }
    let own = format!("http://127.0.0.1:{}", server.web_port);
    for origin in
        ["http://other.example", "null", "http://127.0.0.1:1", &format!("{own}.other.example")]
    {
        assert!(open(&server, &[("origin", origin)]).is_none(), "{origin}");
    }
    assert!(
        open(&server, &[("origin", "http://other.example"), ("host", "other.example")]).is_none()
    );
    assert!(open(&server, &[("origin", &own)]).is_some());
    assert!(open(&server, &[("origin", "https://lab.example.edu")]).is_some());
}

#[test]
fn a_browser_is_a_player_like_any_other() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (mut telnet, code) = server.named_bot("ada");
    telnet.all(&[CAVE, "m 12"]);
    let mut socket = player(&server);
    assert_eq!(ask(&mut socket, "/board")["code"], "forbidden");
    assert_eq!(ask(&mut socket, &"a".repeat(1025))["code"], "line_too_long");
    ask(&mut socket, &format!("/login {code}\r\n"));
    assert_eq!(ask(&mut socket, "/resume")["state"]["room"], 12);
    assert_eq!(ask(&mut socket, "")["state"]["move"], 2);
    ask(&mut socket, "/say a\x1b[6nb");
    assert_eq!(telnet.hear("chat")["message"], "ab");

    assert_eq!(ask(&mut socket, &"a".repeat(20_000))["type"], "goodbye");
    assert!(!socket.read().is_ok_and(|message| message.is_text()));
}

#[test]
fn a_socket_that_is_cut_is_logged_as_closed() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut socket = player(&server);
    socket.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
    assert!(!socket.read().is_ok_and(|message| message.is_text()));
    drop(socket);
    server.stop();
    assert_has(place.read("server.log"), "reason=\"closed\"");
}

#[test]
fn browsers_and_telnet_share_the_connection_limit() {
    let place = Place::new();
    let server = place.serve(&["--max-connections", "1"]);
    let telnet = server.client();
    let _socket = player(&server);
    assert_has(telnet.rest(), "makes room");
}

#[test]
fn slow_or_huge_headers_are_cut_off() {
    let place = Place::new();
    let server = place.serve(&[]);
    let [mut slow, mut huge] = [(); 2].map(|()| Client::connect(server.web_port));
    slow.send("GET / HTTP/1.1\r\n");
    huge.send(format!("GET / HTTP/1.1\r\nX: {}", "a".repeat(40_000)));
    assert_has(huge.until("\r\n"), "431");
    assert!(!slow.rest().contains("200"));
}

#[test]
fn the_projector_needs_no_login_and_shows_no_names_or_secrets() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let mut ada = server.bot_with_code(&place.enrol(&["Ada Quill"]));
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    let mut wei = server.bot_with_code(&place.enrol(&["Wei Tan"]));
    wei.ok("/start walk");
    staff.ok("/race class");
    ada.all(&["/start walk", "/join"]);
    staff.ok("/go");
    let seed = place.seed_of(&ada.hear("race_started"));
    // A student's own race does not push the class's off.
    server.bot().all(&["/race", "/go"]);
    let response = get(&server, "/api/projector", "localhost");
    let figures: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
    assert_eq!(figures["exercises"][1]["started"], 2);
    assert_eq!(figures["exercises"][1]["working"], 1);
    assert_eq!(figures["race"]["standings"][0]["player"], ada.handle);
    assert!(!response.contains("Quill") && !response.contains(&seed.to_string()));
}

#[test]
fn reading_over_http_shows_each_player_only_what_is_theirs() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let [ada, wei] = ["Ada Quill", "Wei Tan"].map(|name| place.enrol(&[name]));
    let staff = place.enrol(&["Staff", "--staff"]);
    let mut playing = server.bot_with_code(&ada);
    let stamp =
        playing.all(&["/start walk", "5 5 walking", "x", "/start walk"])["state"]["stamp"].clone();
    let read = |path: &str, code: &str| -> Value {
        let response = get(&server, path, &format!("localhost\r\nAuthorization: Bearer {code}"));
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    };

    assert_eq!(read("/api/replay/1/frame/2", &ada)["input"], "x");
    assert_eq!(read("/api/replay/2/frame/0", &ada)["code"], "wrong_state");
    assert_eq!(read("/api/replay/1/transcript/0", &wei)["code"], "not_found");
    assert_eq!(read("/api/board", &ada)["code"], "forbidden");
    assert_eq!(read("/api/lab", "7GQ4-M2XD-91KP")["code"], "login_failed");
    let of_ada = format!("/api/sessions?of={}", playing.handle);
    assert_eq!(read(&of_ada, &wei)["sessions"], Value::Array(vec![]));
    let found = read("/api/sessions?of=quill&exercise=Walk&outcome=unfinished", &staff);
    assert_eq!(found["sessions"].as_array().unwrap().len(), 1);
    assert_eq!(found["sessions"][0]["attempt"], 2);
    assert_eq!(playing.ok("/ping")["state"]["stamp"], stamp);
}

#[test]
fn no_web_serves_no_page() {
    let place = Place::new();
    assert_eq!(place.serve(&["--no-web"]).web_port, 0);
}

#[test]
fn behind_a_proxy_players_keep_their_addresses_and_a_refusal_names_the_remedy() {
    let place = Place::new();
    let server =
        place.serve(&["--web-host", "https://example.edu/wumpd/", "--max-per-address", "1"]);
    let page = get(&server, "/api/projector", "example.edu");
    assert_has(&page, r#""url":"https://example.edu/wumpd/""#);
    assert_has(&page, " wss://example.edu");
    assert_has(get(&server, "/", "other.example"), "--web-host");
    assert_has(get(&server, "/", "localhost\r\nOrigin: https://other.example"), "--web-host");

    let [mut first, _second] = ["192.0.2.9, 192.0.2.1", "192.0.2.9, 192.0.2.2"]
        .map(|addresses| open(&server, &[("x-forwarded-for", addresses)]).unwrap());
    read(&mut first);
    assert_eq!(ask(&mut first, "/json")["ok"], true);
    // Nothing else is sent to a quiet player, so this waits for the server's timer.
    assert!(first.read().unwrap().is_ping());
    server.stop();
    let log = place.read("server.log");
    assert_eq!(log.matches("other.example").count(), 2);
    assert_has(log, "192.0.2.2");
}
