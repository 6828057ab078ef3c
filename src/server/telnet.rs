//! Players who connect with telnet, netcat or a program of their own, in the clear or over TLS.

use std::io;

use std::sync::Arc;

use futures::StreamExt;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_util::codec::FramedRead;

use super::connection::serve;
use super::link::Link;
use super::listener::{self, BoundedTasks, Peer};
use super::shared::Server;
use crate::protocol::Outgoing;
use crate::wire::{Input, LineDecoder};

/// Every connection keeps one, and a typed line is a few bytes. The default is 8 KiB.
const READ_BUFFER_BYTES: usize = 128;
/// Each LF is sent as CR LF. Room for that saves copying a long text into a larger buffer.
const ROOM_FOR_LINE_ENDS: usize = 16;
const NEEDS_TLS: &str =
    "This port speaks TLS. Connect with: openssl s_client -quiet -connect HOST:PORT\r\n";

trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for S {}

struct TelnetLink<S>(FramedRead<S, LineDecoder>);

/// Runs until the server stops.
pub async fn accept_players(listener: TcpListener, tls: Option<TlsAcceptor>, server: Arc<Server>) {
    let mut handshakes = BoundedTasks::new(server.limits.spare_descriptors);
    while let Some((stream, peer)) = listener::accept(&listener, &server).await {
        let Some(tls) = tls.clone() else {
            serve_stream(&server, stream, peer);
            continue;
        };
        let server = Arc::clone(&server);
        let handshake = async move {
            if let Some(stream) = listener::handshake(stream, tls, NEEDS_TLS).await {
                serve_stream(&server, stream, peer.over_tls());
            }
        };
        handshakes.spawn(handshake).await;
    }
}

fn serve_stream(server: &Arc<Server>, stream: impl Stream, peer: Peer) {
    let lines = FramedRead::with_capacity(stream, LineDecoder::default(), READ_BUFFER_BYTES);
    serve(server, TelnetLink(lines), peer);
}

impl<S: Stream> Link for TelnetLink<S> {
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
                Outgoing::Text(text) => {
                    bytes.reserve(text.len() + ROOM_FOR_LINE_ENDS);
                    for (index, line) in text.split('\n').enumerate() {
                        if index > 0 {
                            bytes.extend_from_slice(b"\r\n");
                        }
                        bytes.extend_from_slice(line.as_bytes());
                    }
                }
            }
        }
        self.0.get_mut().write_all(&bytes).await?;
        // TLS may still hold some of it.
        self.0.get_mut().flush().await
    }

    /// Closing with input unread sends a reset, which can cost the client our last words.
    async fn close(self) -> io::Result<()> {
        let mut stream = self.0.into_inner();
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.map(drop)
    }
}
