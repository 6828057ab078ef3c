//! A server in this process, with a clock that the test sets and connections made of channels.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use crate::lab::{LabFiles, roster, test_lab_file};
use crate::model::{LoginCode, Now, Role};
use crate::server::listener::Peer;
use crate::server::{self, Clock, Link, Server};
use crate::store::Folder;
use crate::wire::Input;
use crate::world::Limits;

/// Only a test that fails waits this long.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(20);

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

    async fn send(&mut self, messages: Vec<String>) -> io::Result<()> {
        for text in messages {
            self.output.send(text).await.map_err(io::Error::other)?;
        }
        Ok(())
    }

    async fn close(self) -> io::Result<()> {
        Ok(())
    }
}

/// A connection in JSON mode.
pub struct Client {
    pub lines: mpsc::Sender<String>,
    output: mpsc::Receiver<String>,
}

impl Client {
    /// The next message of this type. Those before it are dropped.
    pub async fn hear(&mut self, kind: &str) -> Value {
        loop {
            let text = tokio::time::timeout(PATIENCE, self.output.recv()).await;
            let text = text.unwrap_or_else(|_| panic!("no {kind} came")).unwrap();
            let object: Value = serde_json::from_str(&text).unwrap_or_default();
            if object["type"] == kind {
                return object;
            }
        }
    }

    pub async fn send(&self, line: &str) {
        self.lines.send(line.to_owned()).await.unwrap();
    }

    pub async fn ask(&mut self, line: &str) -> Value {
        self.send(line).await;
        self.hear("reply").await
    }

    pub async fn ok(&mut self, line: &str) -> Value {
        let reply = self.ask(line).await;
        assert_eq!(reply["ok"], true, "{line}: {reply}");
        reply
    }

    pub async fn text(&mut self, line: &str) -> String {
        self.ok(line).await["text"].as_str().unwrap().to_owned()
    }

    /// The first event of the reply.
    pub async fn event(&mut self, line: &str) -> Value {
        self.ok(line).await["events"][0].clone()
    }

    /// Returns the refusal's words.
    pub async fn refused(&mut self, line: &str, code: &str) -> String {
        let reply = self.ask(line).await;
        assert_eq!(reply["code"], code, "{line}: {reply}");
        reply["text"].as_str().unwrap().to_owned()
    }

    /// Starts or resumes a walk quiz, and answers so many questions rightly, then so many wrongly.
    pub async fn answer_walks(&mut self, exercise: &str, right: usize, wrong: usize) {
        let mut reply = self.ok(&format!("/start {exercise}")).await;
        for number in 0..right + wrong {
            let steps = reply["state"]["question"]["steps"].as_array().unwrap();
            let count = |name: &str| steps.iter().filter(|step| *step == name).count() as i64;
            let x = count("right") - count("left");
            let y = count("up") - count("down");
            let answer = match (x.abs().max(y.abs()), number < right) {
                (0, true) | (1.., false) => "0 0 origin".to_owned(),
                (5, true) => format!("{x} {y} boundary"),
                (_, true) => format!("{x} {y} walking"),
                (_, false) => "1 1 walking".to_owned(),
            };
            reply = self.ok(&answer).await;
        }
    }
}

fn write_lab(folder: &Path, name: &str, text: &str) {
    std::fs::write(folder.join(format!("{name}.toml")), text).unwrap();
}

async fn serve(data: &Folder, labs: &Path, limits: Limits, now: &Arc<Mutex<Now>>) -> Arc<Server> {
    let labs = LabFiles::open(vec![labs.to_owned()]).unwrap();
    Server::start(data, labs, limits, Clock::Manual(Arc::clone(now))).await.unwrap()
}

/// A server whose clock stands at 09:00, with a `navigate` exercise from 10:00 to 10:50.
pub struct Fixture {
    pub server: Arc<Server>,
    pub folder: Folder,
    now: Arc<Mutex<Now>>,
    scratch: tempfile::TempDir,
}

impl Fixture {
    pub async fn new(limits: Limits) -> Self {
        let text = test_lab_file().replace("# opens", "opens").replace("# closes", "closes");
        Self::start(limits, &[("lab", &text)]).await
    }

    /// A server for a folder with these lab files, by name and text.
    pub async fn with_labs(labs: &[(&str, &str)]) -> Self {
        Self::start(Limits::default(), labs).await
    }

    async fn start(limits: Limits, labs: &[(&str, &str)]) -> Self {
        // A real clock is finer than the store's milliseconds.
        let time = "2030-09-14T09:00:00.000001Z".parse().unwrap();
        let now = Arc::new(Mutex::new(Now { time, ..Now::read() }));
        let scratch = tempfile::tempdir().unwrap();
        labs.iter().for_each(|(name, text)| write_lab(scratch.path(), name, text));
        let folder = Folder::at(&scratch.path().join("data"));
        let server = serve(&folder, scratch.path(), limits, &now).await;
        Self { server, folder, now, scratch }
    }

    pub fn write_lab(&self, name: &str, text: &str) {
        write_lab(self.scratch.path(), name, text);
    }

    /// Stands for a kill. The store is closed under the players' feet, and a new server knows only
    /// what was committed. `meanwhile` runs while no server does.
    pub async fn restart(&mut self, meanwhile: impl FnOnce(&Self)) {
        self.server.stopping.cancel();
        self.server.store.close().await.unwrap();
        meanwhile(self);
        self.server = serve(&self.folder, self.scratch.path(), self.server.limits, &self.now).await;
    }

    /// Moves the clock on to a time in September, like `14T10:00`, and lets the world notice.
    pub fn pass_until(&self, time: &str) {
        let time = format!("2030-09-{time}Z").parse().unwrap();
        let now = *self.now.lock().unwrap();
        self.pass_minutes(now.seconds_until(time) / 60);
        self.tick();
    }

    /// Moves the clock on. Nothing notices until the next line or tick.
    pub fn pass_minutes(&self, minutes: u64) {
        let mut now = self.now.lock().unwrap();
        *now = now.after_seconds(60 * minutes);
    }

    pub fn set_clock_back(&self, minutes: i64) {
        self.now.lock().unwrap().time -= jiff::SignedDuration::from_mins(minutes);
    }

    pub fn tick(&self) {
        self.server.world.with(|world, now| world.tick(now));
    }

    pub async fn guest(&self) -> Client {
        self.guest_from(Peer { address: ([127, 0, 0, 1], 1).into(), is_private: true }).await
    }

    pub async fn guest_from(&self, peer: Peer) -> Client {
        let (to_server, lines) = mpsc::channel(8);
        let (output, from_server) = mpsc::channel(8);
        server::serve(&self.server, MemoryLink { lines, output }, peer);
        let mut client = Client { lines: to_server, output: from_server };
        client.ask("/json").await;
        client
    }

    pub fn enrol(&self, name: &str, role: Role) -> LoginCode {
        roster::add(&self.folder.open().unwrap(), name, "", role).unwrap().1
    }

    pub fn enrol_in(&self, name: &str, sections: &[&str], time_factor: f64) -> LoginCode {
        self.enrol_as(Role::Student, name, sections, time_factor)
    }

    pub fn enrol_as(
        &self,
        role: Role,
        name: &str,
        sections: &[&str],
        time_factor: f64,
    ) -> LoginCode {
        let db = self.folder.open().unwrap();
        let (mut account, code) = roster::add(&db, name, "", role).unwrap();
        let sections: Vec<_> = sections.iter().map(ToString::to_string).collect();
        roster::move_to(&db, &mut account, &sections).unwrap();
        db.set_time_factor(account.id, time_factor).unwrap();
        code
    }

    pub async fn with_code(&self, code: LoginCode) -> Client {
        let mut client = self.guest().await;
        client.ok(&format!("/login {code}")).await;
        client
    }

    pub async fn member(&self, name: &str, role: Role) -> Client {
        self.with_code(self.enrol(name, role)).await
    }

    /// Holds up every commit until the result is dropped.
    pub async fn block_commits(&self) -> oneshot::Sender<()> {
        let (has_begun, begun) = oneshot::channel();
        let (release, released) = oneshot::channel::<()>();
        let server = Arc::clone(&self.server);
        tokio::spawn(async move {
            let block = move |_: &_| Ok((has_begun.send(()), released.blocking_recv()));
            server.store.write(block).await
        });
        begun.await.unwrap();
        release
    }

    /// Lets the players' tasks run until `has_happened`.
    pub async fn until(&self, has_happened: impl Fn(&mut crate::world::World) -> bool) {
        let started = std::time::Instant::now();
        while !self.server.world.with(|world, _| has_happened(world)) {
            assert!(started.elapsed() < PATIENCE, "it never happened");
            tokio::task::yield_now().await;
        }
    }
}
