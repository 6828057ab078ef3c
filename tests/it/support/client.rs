use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

use serde_json::Value;

use super::PATIENCE;

/// A connection that speaks raw bytes.
pub struct Client {
    pub stream: TcpStream,
    unread: Vec<u8>,
}

/// A connection in JSON mode.
pub struct Bot {
    pub client: Client,
    /// Unasked messages that came before a reply.
    pub news: VecDeque<Value>,
    pub handle: String,
}

impl Client {
    pub fn connect(port: u16) -> Self {
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream, unread: Vec::new() }
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.stream.write_all(bytes.as_ref()).unwrap();
    }

    /// Reads up to the end that `find_end` finds. An error holds what came before the connection
    /// closed or fell silent.
    pub fn read_to(
        &mut self,
        find_end: impl Fn(&[u8]) -> Option<usize>,
    ) -> Result<Vec<u8>, String> {
        loop {
            if let Some(end) = find_end(&self.unread) {
                return Ok(self.unread.drain(..end).collect());
            }
            let mut buffer = [0; 4096];
            match self.stream.read(&mut buffer) {
                Ok(length @ 1..) => self.unread.extend(&buffer[..length]),
                _ => return Err(String::from_utf8_lossy(&self.unread).into_owned()),
            }
        }
    }

    pub fn try_until(&mut self, end: &[u8]) -> Result<Vec<u8>, String> {
        self.read_to(|bytes| {
            bytes.windows(end.len()).position(|it| it == end).map(|at| at + end.len())
        })
    }

    #[track_caller]
    pub fn until(&mut self, end: &str) -> String {
        match self.try_until(end.as_bytes()) {
            Ok(bytes) => String::from_utf8(bytes).unwrap(),
            Err(got) => panic!("expected {end:?}, and got {got:?}"),
        }
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str, prompt: &str) -> String {
        self.send(format!("{line}\r\n"));
        self.until(prompt)
    }

    /// All that comes until the server closes, which it must do without a reset.
    #[track_caller]
    pub fn rest(mut self) -> String {
        self.stream.read_to_end(&mut self.unread).unwrap();
        String::from_utf8_lossy(&self.unread).into_owned()
    }

    /// Sends a script and half-closes, while reading all the replies.
    pub fn pipe(self, script: impl Into<Vec<u8>>) -> String {
        let (mut stream, script) = (self.stream.try_clone().unwrap(), script.into());
        std::thread::spawn(move || {
            stream.write_all(&script).and_then(|()| stream.shutdown(Shutdown::Write))
        });
        self.rest()
    }
}

impl Bot {
    pub fn new(client: Client) -> Self {
        let mut bot = Self { client, news: VecDeque::new(), handle: String::new() };
        bot.client.send("/json\n");
        bot.client
            .read_to(|bytes| bytes.windows(3).position(|it| it == b"\r\n{").map(|at| at + 2))
            .unwrap();
        bot.reply().unwrap();
        bot
    }

    fn object(&mut self) -> Result<Value, String> {
        Ok(serde_json::from_slice(&self.client.try_until(b"\r\n")?).unwrap())
    }

    pub fn reply(&mut self) -> Result<Value, String> {
        loop {
            let object = self.object()?;
            if object["type"] == "reply" {
                self.handle = object["state"]["player"].as_str().unwrap().to_owned();
                return Ok(object);
            }
            self.news.push_back(object);
        }
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str) -> Value {
        self.client.send(format!("{line}\n"));
        self.reply().unwrap()
    }

    #[track_caller]
    pub fn ok(&mut self, line: &str) -> Value {
        let reply = self.ask(line);
        assert_eq!(reply["ok"], true, "{line}: {reply}");
        reply
    }

    /// Types lines that must all be accepted, and returns the last reply.
    #[track_caller]
    pub fn all(&mut self, lines: &[impl AsRef<str>]) -> Value {
        let mut last = Value::Null;
        for line in lines {
            last = self.ok(line.as_ref());
        }
        last
    }

    #[track_caller]
    pub fn text(&mut self, line: &str) -> String {
        self.ask(line)["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn refused(&mut self, line: &str, code: &str) {
        let reply = self.ask(line);
        assert_eq!(
            (&reply["ok"], &reply["code"]),
            (&false.into(), &code.into()),
            "{line}: {reply}"
        );
    }

    /// The next unasked message of this type. Those before it are dropped.
    #[track_caller]
    pub fn hear(&mut self, kind: &str) -> Value {
        loop {
            let message = self.news.pop_front().unwrap_or_else(|| self.object().expect(kind));
            if message["type"] == kind {
                return message;
            }
        }
    }

    /// Every unasked message sent so far, as JSON text.
    pub fn heard(&mut self) -> String {
        self.ask("/help quit");
        self.news.drain(..).map(|message| message.to_string()).collect()
    }

    /// Starts games until one has no stench in its first room. The others are set aside.
    pub fn start_calm(&mut self, line: &str) -> Value {
        loop {
            let opening = self.ok(line);
            if opening["state"]["senses"]["stench"] == false {
                return opening;
            }
            self.ok("/lobby");
        }
    }

    /// Shoots blind and undoes it. Without a stench, the shot misses and he cannot reach us.
    pub fn take_a_needless_risk(&mut self, opening: &Value) {
        self.all(&[&format!("s 1 {}", opening["state"]["exits"][0]), "u"]);
    }

    /// The lines that win a fair cave without a risk, found by following hints in a practice game.
    pub fn solve(&mut self, seed: u64) -> Vec<String> {
        let mut reply = self.ok(&format!("wumpus seed={seed}"));
        let mut lines = Vec::new();
        while reply["state"]["mode"] == "game" {
            lines.push(event(&self.ok("hint"), "hint")["command"].as_str().unwrap().to_owned());
            reply = self.ok(lines.last().unwrap());
        }
        lines
    }
}

#[track_caller]
pub fn event<'a>(reply: &'a Value, kind: &str) -> &'a Value {
    let found = reply["events"].as_array().unwrap().iter().find(|event| event["type"] == kind);
    found.unwrap_or_else(|| panic!("no {kind} in {reply}"))
}
