//! Players who connect with telnet, netcat or a program of their own.

use std::io;
use std::sync::Arc;

use futures::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::codec::FramedRead;

use super::connection::serve;
use super::link::Link;
use super::listener;
use super::shared::Server;
use crate::protocol::Outgoing;
use crate::wire::{Input, LineDecoder};

/// Every connection keeps one, and a typed line is a few bytes. The default is 8 KiB.
const READ_BUFFER_BYTES: usize = 128;

struct TelnetLink(FramedRead<TcpStream, LineDecoder>);

/// Runs until the server stops.
pub async fn accept_players(listener: TcpListener, server: Arc<Server>) {
    while let Some((stream, peer)) = listener::accept(&listener, &server).await {
        let lines = FramedRead::with_capacity(stream, LineDecoder::default(), READ_BUFFER_BYTES);
        serve(&server, TelnetLink(lines), peer);
    }
}

impl Link for TelnetLink {
    const NAME: &str = "telnet";

    async fn receive(&mut self) -> Input {
        self.0.next().await.and_then(Result::ok).unwrap_or(Input::End)
    }

    async fn send(&mut self, output: Vec<Outgoing>) -> io::Result<()> {
        let mut bytes = Vec::new();
        for piece in output {
            match piece {
                Outgoing::Telnet(command) => bytes.extend(command),
                // UTF-8 never holds the byte 0xff, so text needs no telnet escapes.
                Outgoing::Text(text) => bytes.extend(text.replace('\n', "\r\n").as_bytes()),
            }
        }
        self.0.get_mut().write_all(&bytes).await
    }

    /// Closing with input unread sends a reset, which can cost the client our last words.
    async fn close(self) -> io::Result<()> {
        let mut stream = self.0.into_inner();
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.map(drop)
    }
}
