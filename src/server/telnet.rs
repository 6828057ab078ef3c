//! Players who connect with telnet, netcat or a program of their own, in the clear or over TLS.

use std::io;
use std::sync::Arc;

use futures::StreamExt;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_util::codec::FramedRead;

use super::Server;
use super::connection::{Link, serve};
use super::listener::{self, BoundedTasks, Peer};
use crate::wire::{Input, LineDecoder};

const NEEDS_TLS: &str = "This port speaks TLS. Connect with: openssl s_client -quiet -verify_return_error \
     -verify_hostname HOST -connect HOST:PORT\r\n";

trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for S {}

struct TelnetLink<S> {
    /// TCP delivers bytes, split anywhere. `FramedRead` collects them until the decoder has a line.
    lines: FramedRead<S, LineDecoder>,
    /// Answers to telnet's own requests. They go out before any text, since after Ctrl-C telnet
    /// throws away all output until it is answered.
    answers: Vec<u8>,
}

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
    let lines = FramedRead::new(stream, LineDecoder::default());
    serve(server, TelnetLink { lines, answers: Vec::new() }, peer);
}

impl<S: Stream> Link for TelnetLink<S> {
    const NAME: &str = "telnet";

    async fn receive(&mut self) -> Input {
        let input = self.lines.next().await.and_then(Result::ok).unwrap_or(Input::End);
        if let Input::Negotiation(answer) | Input::Interrupt(answer) = input {
            self.answers.extend(answer);
        }
        input
    }

    async fn send(&mut self, messages: Vec<String>) -> io::Result<()> {
        let mut bytes = std::mem::take(&mut self.answers);
        // UTF-8 never holds the byte 0xff, so text needs no telnet escapes.
        bytes.extend(messages.concat().replace('\n', "\r\n").into_bytes());
        self.lines.get_mut().write_all(&bytes).await?;
        // TLS may still hold some of it.
        self.lines.get_mut().flush().await
    }

    /// Closing with input unread sends a reset, which can cost the client our last words.
    async fn close(self) -> io::Result<()> {
        let mut stream = self.lines.into_inner();
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.map(drop)
    }
}
