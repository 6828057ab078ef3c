//! What needs the server's insides: a clock to set, a task to break, the command table.

use std::io;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::Value;
use strum::IntoEnumIterator;
use tokio::sync::mpsc;

use super::commands::table::{COMMANDS, Who};
use super::limits::Ration;
use super::*;
use crate::lab::schedule::minutes_after;
use crate::lab::{TEMPLATE, roster};
use crate::model::Role;
use crate::wire::Input;

struct MemoryLink {
    lines: mpsc::Receiver<String>,
    output: mpsc::Sender<String>,
}

impl Link for MemoryLink {
    const NAME: &str = "memory";

    async fn receive(&mut self) -> Input {
        let line = self.lines.recv().await;
        assert_ne!(line.as_deref(), Some("panic"));
        line.map_or(Input::End, Input::Line)
    }

    async fn send(&mut self, output: Output) -> io::Result<()> {
        for piece in output {
            let Outgoing::Text(text) = piece else { continue };
            self.output.send(text).await.map_err(io::Error::other)?;
        }
        Ok(())
    }

    async fn close(self) -> io::Result<()> {
        Ok(())
    }
}

struct Client {
    lines: mpsc::Sender<String>,
    output: mpsc::Receiver<String>,
}

impl Client {
    async fn hear(&mut self, kind: &str) -> Value {
        loop {
            let object: Value =
                serde_json::from_str(&self.output.recv().await.unwrap()).unwrap_or_default();
            if object["type"] == kind {
                return object;
            }
        }
    }

    async fn ask(&mut self, line: &str) -> Value {
        self.lines.send(line.to_owned()).await.unwrap();
        self.hear("reply").await
    }
}

/// A server whose clock stands at 09:00, with a `navigate` exercise from 10:00 to 10:50.
struct Fixture {
    server: Arc<Server>,
    time: Arc<Mutex<Timestamp>>,
    folder: Folder,
    _scratch: tempfile::TempDir,
}

impl Fixture {
    async fn new(limits: Limits) -> Self {
        let text = TEMPLATE.replace("# opens", "opens").replace("# closes", "closes");
        let time = Arc::new(Mutex::new("2030-09-14T09:00Z".parse().unwrap()));
        let scratch = tempfile::tempdir().unwrap();
        let (folder, lab) = (Folder::at(scratch.path()), Lab::parse(text.as_bytes()).ok());
        let server =
            Server::start(&folder, lab, limits, Clock::Manual(Arc::clone(&time))).await.unwrap();
        Self { server, time, folder, _scratch: scratch }
    }

    fn pass_minutes(&self, minutes: u32) {
        let mut time = self.time.lock();
        *time = minutes_after(*time, minutes);
    }

    async fn guest(&self) -> Client {
        let ((to_server, lines), (output, from_server)) = (mpsc::channel(8), mpsc::channel(8));
        serve(&self.server, MemoryLink { lines, output }, ([127, 0, 0, 1], 1).into());
        let mut client = Client { lines: to_server, output: from_server };
        client.ask("/json").await;
        client
    }

    async fn member(&self, name: &str, role: Role) -> Client {
        let (_, code) = roster::add(&self.folder.open().unwrap(), name, "", role).unwrap();
        let mut client = self.guest().await;
        client.ask(&format!("/login {code}")).await;
        client
    }
}

#[tokio::test]
async fn every_staff_command_is_refused_to_everyone_else() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut named = fixture.guest().await;
    named.ask("/name eve").await;
    let mut others = [fixture.guest().await, named, fixture.member("Ada", Role::Student).await];
    let mut staff = fixture.member("Staff", Role::Staff).await;
    let for_staff: Vec<_> =
        COMMANDS.iter().filter(|it| it.who == Who::Staff).map(|it| it.name).collect();
    for name in ["board", "announce", "mute", "kick", "open", "close", "extend", "race class"] {
        assert!(for_staff.contains(&name), "{name}");
    }
    for name in for_staff {
        for client in &mut others {
            for line in [format!("/{name}"), format!("{} ada 5", name.to_uppercase())] {
                assert_eq!(client.ask(&line).await["code"], "forbidden", "{line}");
            }
            assert!(!client.ask("/help").await["text"].to_string().contains(&format!("/{name} ")));
        }
        assert_ne!(staff.ask(&format!("/{name}")).await["code"], "forbidden");
    }
}

#[test]
fn the_protocol_names_every_command_and_code() {
    let protocol = include_str!("../../protocol.md");
    let commands =
        COMMANDS.iter().map(|it| format!("`/{} {}", it.name, it.arguments).trim_end().to_owned());
    let codes = Code::iter().map(|code| message::json(code).to_string().replace('"', "`"));
    for name in commands.chain(codes) {
        assert!(protocol.replace("\\|", "|").contains(&name), "{name}");
    }
}

#[tokio::test]
async fn an_attempt_keeps_its_score_at_closing_time_and_an_extension_resumes_it() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    let mut idle = fixture.member("Wei", Role::Student).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    assert_eq!(ada.ask("/start navigate").await["code"], "closed");

    fixture.pass_minutes(60);
    idle.ask("/start navigate").await;
    ada.ask("/start navigate").await;
    fixture.pass_minutes(49);
    for _ in 0..5 {
        assert_eq!(ada.ask("illegal").await["ok"], true);
    }
    let score = ada.ask("/lab").await["events"][0]["total"].clone();
    assert!(score.as_f64() > Some(0.0));

    // The line comes before any timer has noticed.
    fixture.pass_minutes(1);
    assert_eq!(ada.ask("illegal").await["code"], "closed");
    assert_eq!(idle.hear("exercise_closed").await["state"]["mode"], "lobby");
    assert_eq!(ada.ask("/resume 2").await["code"], "closed");
    assert_eq!(ada.ask("/lab").await["events"][0]["total"], score);

    fixture.pass_minutes(30);
    staff.ask("/extend ada 10").await;
    assert_eq!(idle.ask("/start navigate").await["code"], "closed");
    fixture.pass_minutes(9);
    assert_eq!(ada.ask("/start navigate").await["state"]["move"], 6);
    fixture.pass_minutes(1);
    ada.hear("exercise_closed").await;
}

#[tokio::test]
async fn a_race_ends_at_its_time_limit_or_if_nobody_starts_it() {
    let fixture = Fixture::new(Limits::default()).await;
    let (mut racer, mut dawdler) = (fixture.guest().await, fixture.guest().await);
    dawdler.ask("/race").await;
    racer.ask("/race 2").await;
    racer.ask("/go").await;
    fixture.pass_minutes(1);
    assert_eq!(racer.ask("p").await["ok"], true);
    fixture.pass_minutes(1);
    assert_eq!(racer.hear("session_stopped").await["events"][1]["outcome"], "limit");
    assert_eq!(racer.hear("race_over").await["standings"][0]["outcome"], "limit");
    let (_, recording) = fixture.folder.open().unwrap().recording(SessionId(1)).unwrap().unwrap();
    assert_eq!(
        crate::replay::rebuild(&recording).unwrap().outcome(),
        Some(crate::game::Outcome::Limit)
    );
    fixture.pass_minutes(28);
    dawdler.hear("race_cancelled").await;
}

#[tokio::test]
async fn of_two_guests_the_one_idle_longer_makes_room() {
    let fixture = Fixture::new(Limits { connections: Some(2), ..Limits::default() }).await;
    let (mut older, mut idler) = (fixture.guest().await, fixture.guest().await);
    fixture.pass_minutes(1);
    older.ask("").await;
    let _newcomer = fixture.guest().await;
    assert_eq!(idler.hear("goodbye").await["reason"], "evicted");
}

#[tokio::test]
async fn an_address_that_has_used_up_its_rations_refuses_no_student() {
    let fixture = Fixture::new(Limits { lines_per_second: Some(200), ..Limits::default() }).await;
    tokio::time::pause();
    for ration in [Ration::Session, Ration::Name, Ration::Chat, Ration::Nudge] {
        while fixture.server.hub.take_shared([127, 0, 0, 1].into(), ration) {}
    }
    assert_eq!(fixture.guest().await.ask("/say hi").await["code"], "rate_limited");
    let mut ada = fixture.member("Ada", Role::Student).await;
    for line in ["/start walk", "/say hi", "/hand", "/name ada"] {
        assert_eq!(ada.ask(line).await["ok"], true, "{line}");
    }
    assert_eq!(fixture.guest().await.ask("walk").await["ok"], true);
}

#[tokio::test]
async fn a_panic_in_one_task_harms_nobody_else() {
    let fixture = Fixture::new(Limits::default()).await;
    let (mut doomed, mut other) = (fixture.guest().await, fixture.guest().await);
    doomed.ask("wumpus").await;
    other.ask("/watch guest-1").await;
    doomed.lines.send("panic".to_owned()).await.unwrap();
    other.hear("watch_ended").await;
    assert_eq!(other.ask("/who").await["events"][0]["total"], 1);
    assert_eq!(fixture.server.hub.holder_of(SessionId(1)), None);
}

#[tokio::test(start_paused = true)]
async fn a_reader_that_stalls_is_dropped() {
    let fixture = Fixture::new(Limits::default()).await;
    let stalled = fixture.guest().await;
    while stalled.lines.send("/help".to_owned()).await.is_ok() {}
    assert!(fixture.server.hub.seats().is_empty());
}

#[tokio::test]
async fn accepted_sockets_have_keepalive_on_and_nagle_off() {
    let fixture = Fixture::new(Limits::default()).await;
    let listener = listener::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let _client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let (stream, _) = listener::accept(&listener, &fixture.server).await.unwrap();
    assert!(stream.nodelay().unwrap() && socket2::SockRef::from(&stream).keepalive().unwrap());
}
