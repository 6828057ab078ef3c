//! A server in this process, with a clock that the test sets and connections made of channels.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use crate::lab::{Lab, TEMPLATE, roster};
use crate::model::{LoginCode, Now, Role};
use crate::protocol::Outgoing;
use crate::server::{self, Clock, Link, Server};
use crate::store::Folder;
use crate::wire::Input;
use crate::world::Limits;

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

    async fn send(&mut self, output: Vec<Outgoing>) -> io::Result<()> {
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

/// A connection in JSON mode.
pub struct Client {
    pub lines: mpsc::Sender<String>,
    output: mpsc::Receiver<String>,
}

impl Client {
    /// The next message of this type. Those before it are dropped.
    pub async fn hear(&mut self, kind: &str) -> Value {
        loop {
            let text = self.output.recv().await.unwrap();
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
}

/// A server whose clock stands at 09:00, with a `navigate` exercise from 10:00 to 10:50.
pub struct Fixture {
    pub server: Arc<Server>,
    pub folder: Folder,
    now: Arc<Mutex<Now>>,
    _scratch: tempfile::TempDir,
}

impl Fixture {
    pub async fn new(limits: Limits) -> Self {
        let text = TEMPLATE.replace("# opens", "opens").replace("# closes", "closes");
        let time = "2030-09-14T09:00Z".parse().unwrap();
        let now = Arc::new(Mutex::new(Now { time, ..Now::read() }));
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::at(scratch.path());
        let lab = Lab::parse(text.as_bytes()).unwrap();
        let clock = Clock::Manual(Arc::clone(&now));
        let server = server::start(&folder, Some(lab), limits, clock).await.unwrap();
        Self { server, folder, now, _scratch: scratch }
    }

    /// Moves the clock on. Nothing notices until the next line or tick.
    pub fn pass_minutes(&self, minutes: u64) {
        let mut now = self.now.lock();
        *now = now.after_seconds(60 * minutes);
    }

    pub fn tick(&self) {
        self.server.world.with(|world, now| world.tick(now));
    }

    pub async fn guest(&self) -> Client {
        let (to_server, lines) = mpsc::channel(8);
        let (output, from_server) = mpsc::channel(8);
        server::serve(&self.server, MemoryLink { lines, output }, ([127, 0, 0, 1], 1).into());
        let mut client = Client { lines: to_server, output: from_server };
        client.ask("/json").await;
        client
    }

    pub fn enrol(&self, name: &str, role: Role) -> LoginCode {
        roster::add(&self.folder.open().unwrap(), name, "", role).unwrap().1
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
        while !self.server.world.with(|world, _| has_happened(world)) {
            tokio::task::yield_now().await;
        }
    }
}
