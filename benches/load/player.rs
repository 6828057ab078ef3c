//! One client, which sends a line and waits for the whole reply.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::{StreamExt, TryStreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::peers::Peer;

pub const LOBBY: &str = "lobby> ";
pub const IN_CAVE: &str = "directions): ";
const MOVES: [&str; 2] = ["m 12", "u"];
/// The handout's cave answers the two moves so, and a refusal would not.
const ANSWERS: [&str; 2] = ["You are in room 12.", "You are in room 13."];

pub struct Player {
    pub stream: TcpStream,
    pub reply: Vec<u8>,
    requests: [String; 2],
    peer: Peer,
    pub moves: usize,
}

impl Player {
    /// Connects, and reads nothing.
    async fn connect(peer: Peer, port: u16, number: usize) -> Result<Self> {
        let stream = TcpStream::connect(("127.0.0.1", port)).await?;
        stream.set_nodelay(true)?;
        let key = format!("session:{number}");
        let requests = MOVES.map(|line| match peer {
            Peer::Redis => format!(
                "*3\r\n$5\r\nRPUSH\r\n${}\r\n{key}\r\n${}\r\n{line}\r\n",
                key.len(),
                line.len()
            ),
            _ => format!("{line}\r\n"),
        });
        Ok(Self { stream, reply: Vec::new(), requests, peer, moves: 0 })
    }

    pub async fn in_lobby(port: u16) -> Result<Self> {
        let mut player = Self::connect(Peer::Wumpd, port, 0).await?;
        player.read_to(LOBBY).await?;
        Ok(player)
    }

    pub async fn in_cave(peer: Peer, port: u16, number: usize) -> Result<Self> {
        let mut player = Self::connect(peer, port, number).await?;
        if peer == Peer::Wumpd {
            player.stream.write_all(b"wumpus seed=1 dice=c\r\n").await?;
        }
        if matches!(peer, Peer::Wumpd | Peer::Socat) {
            player.read_to(IN_CAVE).await?;
        }
        Ok(player)
    }

    pub async fn many(peer: Peer, port: u16, count: usize) -> Result<Vec<Self>> {
        let players =
            futures::stream::iter(0..count).map(|number| Self::in_cave(peer, port, number));
        players.buffered(50).try_collect().await
    }

    async fn read_to(&mut self, end: &str) -> Result<()> {
        self.reply.clear();
        while !self.reply.ends_with(end.as_bytes()) {
            ensure!(
                self.stream.read_buf(&mut self.reply).await? > 0,
                "{} hung up",
                self.peer.name()
            );
        }
        Ok(())
    }

    /// Returns how long the reply took.
    pub async fn ask(&mut self, line: &str, prompt: &str) -> Result<Duration> {
        let start = Instant::now();
        self.stream.write_all(format!("{line}\r\n").as_bytes()).await?;
        self.read_to(prompt).await?;
        Ok(start.elapsed())
    }

    pub async fn make_move(&mut self) -> Result<Duration> {
        let (start, turn) = (Instant::now(), self.moves % 2);
        self.stream.write_all(self.requests[turn].as_bytes()).await?;
        let (opening, end) = match self.peer {
            Peer::Redis => (":", "\r\n"),
            Peer::Wumpd | Peer::Socat => (ANSWERS[turn], IN_CAVE),
        };
        self.read_to(end).await?;
        ensure!(
            self.reply.starts_with(opening.as_bytes()),
            "{}",
            String::from_utf8_lossy(&self.reply)
        );
        self.moves += 1;
        Ok(start.elapsed())
    }

    /// Moves a hundred times a second until `work` is done. Returns the slowest reply.
    pub async fn slowest_during(
        &mut self,
        work: impl Future<Output = Result<()>>,
    ) -> Result<Duration> {
        let mut slowest = Duration::ZERO;
        let is_done = std::cell::Cell::new(false);
        let working = async {
            let result = work.await;
            is_done.set(true);
            result
        };
        let moving = async {
            while !is_done.get() {
                slowest = slowest.max(self.make_move().await?);
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            Ok(())
        };
        tokio::try_join!(working, moving)?;
        Ok(slowest)
    }

    /// Sends a whole script while reading, half-closes, and returns all the replies.
    pub async fn pipe(mut self, script: &str) -> Result<String> {
        let (mut reader, mut writer) = self.stream.split();
        let mut replies = String::new();
        let send = async { writer.write_all(script.as_bytes()).await.and(writer.shutdown().await) };
        tokio::try_join!(send, reader.read_to_string(&mut replies))?;
        Ok(replies)
    }
}

pub fn script(moves: usize) -> String {
    MOVES.iter().cycle().take(moves).flat_map(|line| [line, "\r\n"]).collect()
}
