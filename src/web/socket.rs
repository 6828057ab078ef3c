//! A player on a WebSocket. Each message in is a line, and each message out is one reply or one
//! piece of news.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::HeaderMap;
use axum::response::Response;
use futures::SinkExt;
use tokio::time::{Instant, timeout_at};
use tokio_util::bytes::{Bytes, BytesMut};
use tokio_util::codec::Decoder;
use tungstenite::error::ProtocolError;

use super::site::Site;
use crate::server::listener::Peer;
use crate::server::{Link, serve};
use crate::wire::{Input, LineDecoder};

/// Room for a pasted script. Lines have their own, lower limit.
const MAX_MESSAGE_BYTES: usize = 16 * 1024;
/// nginx closes a WebSocket on which nothing has passed for 60 seconds.
const PING_INTERVAL: Duration = Duration::from_secs(25);
const UNREADABLE: &str =
    "A WebSocket message must be well formed, and at most 16384 bytes. Closing.";

struct BrowserLink {
    socket: WebSocket,
    /// The same decoder as telnet's, so that the same lines are refused and cleaned.
    decoder: LineDecoder,
    undecoded: BytesMut,
    next_ping: Instant,
}

pub async fn upgrade(
    State(site): State<Arc<Site>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let peer = Peer { address: site.guard.client(peer.address, &headers), ..peer };
    upgrade
        .read_buffer_size(512)
        .write_buffer_size(4096)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .max_message_size(MAX_MESSAGE_BYTES)
        // Bounds the answers to pings, which queue here while the client does not read.
        .max_write_buffer_size(1 << 20)
        .on_upgrade(move |socket| async move {
            let link = BrowserLink {
                socket,
                decoder: LineDecoder::trusting(),
                undecoded: BytesMut::new(),
                next_ping: Instant::now() + PING_INTERVAL,
            };
            serve(&site.server, link, peer);
        })
}

impl Link for BrowserLink {
    const NAME: &str = "web";

    async fn receive(&mut self) -> Input {
        loop {
            if let Ok(Some(input)) = self.decoder.decode(&mut self.undecoded) {
                return input;
            }
            let Ok(message) = timeout_at(self.next_ping, self.socket.recv()).await else {
                self.next_ping = Instant::now() + PING_INTERVAL;
                // If the socket is broken, the next read says so.
                let _ = self.socket.send(Message::Ping(Bytes::new())).await;
                continue;
            };
            let bytes = match message {
                Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => message.into_data(),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => return Input::Noise,
                Some(Ok(Message::Close(_))) | None => return Input::End,
                Some(Err(error)) if is_disconnection(&error) => return Input::End,
                Some(Err(_)) => return Input::Foreign(UNREADABLE),
            };
            // After a CR, this LF is the same line end.
            self.undecoded = BytesMut::from(bytes.strip_suffix(b"\n").unwrap_or(&bytes));
            self.undecoded.extend_from_slice(b"\n");
        }
    }

    async fn send(&mut self, messages: Vec<String>) -> io::Result<()> {
        // The line end that closes a prompt before JSON begins is of no use here.
        for text in messages.into_iter().filter(|text| text != "\n") {
            self.socket.feed(Message::text(text)).await.map_err(io::Error::other)?;
        }
        self.socket.flush().await.map_err(io::Error::other)
    }

    async fn close(mut self) -> io::Result<()> {
        self.socket.close().await.map_err(io::Error::other)?;
        while let Some(Ok(_)) = self.socket.recv().await {}
        Ok(())
    }
}

/// Whether the link broke, as when a tab is killed, rather than carried something malformed.
fn is_disconnection(error: &axum::Error) -> bool {
    use tungstenite::Error::{Io, Protocol};
    let cause = std::error::Error::source(error).and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(Io(_) | Protocol(ProtocolError::ResetWithoutClosingHandshake)))
}
