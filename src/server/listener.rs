//! Listening sockets, for players and for the web page alike.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use socket2::{Domain, Socket, TcpKeepalive, Type};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use super::Server;
use crate::world::arrivals;

/// A whole class connects in the same second. The system may allow less.
const BACKLOG: i32 = 4096;
/// Left to grow, this buffer hides megabytes from us before a stalled reader shows.
const SEND_BUFFER_BYTES: usize = 64 * 1024;
const ACCEPT_BACKOFF: Duration = Duration::from_millis(20);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// The first byte that a TLS client sends.
const HANDSHAKE_RECORD: u8 = 0x16;

/// The other end of a connection.
#[derive(Clone, Copy, Debug)]
pub struct Peer {
    pub address: SocketAddr,
    /// Whether nobody can listen in: it uses TLS, or it never leaves this machine.
    pub is_private: bool,
}

impl Peer {
    /// `ours` is the address that they connected to. On this machine, it is theirs too.
    fn new(theirs: SocketAddr, ours: Option<SocketAddr>) -> Self {
        let ip = theirs.ip().to_canonical();
        let is_private = ip.is_loopback() || ours.is_some_and(|it| it.ip().to_canonical() == ip);
        Self { address: SocketAddr::new(ip, theirs.port()), is_private }
    }

    pub fn over_tls(self) -> Self {
        Self { is_private: true, ..self }
    }
}

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // Lets a restart take the port at once. On Windows it would let a second server steal it.
    socket.set_reuse_address(cfg!(unix))?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

/// The next connection, or `None` once the server is stopping.
pub async fn accept(listener: &TcpListener, server: &Server) -> Option<(TcpStream, Peer)> {
    let mut has_warned = false;
    loop {
        match server.stopping.run_until_cancelled(listener.accept()).await? {
            Ok((stream, peer)) => {
                // A system that lacks an option must not turn everybody away.
                let _ = tune(&stream);
                let peer = Peer::new(peer, stream.local_addr().ok());
                return Some((stream, peer));
            }
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            // Out of descriptors or memory, which trying again at once would not mend.
            Err(error) => {
                if !std::mem::replace(&mut has_warned, true) {
                    tracing::warn!(%error, "cannot accept a connection");
                }
                server.world.with(|world, _| arrivals::make_room(world));
                tokio::time::sleep(ACCEPT_BACKOFF).await;
            }
        }
    }
}

fn tune(stream: &TcpStream) -> io::Result<()> {
    let socket = socket2::SockRef::from(stream);
    socket.set_tcp_nodelay(true)?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    // A laptop that was shut is noticed within about two and a half minutes.
    let keepalive = TcpKeepalive::new()
        .with_time(Duration::from_secs(60))
        .with_interval(Duration::from_secs(10));
    socket.set_tcp_keepalive(&keepalive)?;
    // Keepalive does not run while something that was sent, such as chat, is unacknowledged.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(Duration::from_secs(150)))?;
    // Telnet's Synch sends one of its two bytes as urgent data. Left out, it spoils the next line.
    socket.set_out_of_band_inline(true)
}

/// Returns `None` if the client is too slow or does not speak TLS. One that speaks in the clear is
/// sent `advice`, since it would make nothing of an alert.
pub async fn handshake(
    mut stream: TcpStream,
    tls: TlsAcceptor,
    advice: &str,
) -> Option<TlsStream<TcpStream>> {
    let attempt = async {
        let mut first = [0];
        stream.peek(&mut first).await?;
        if first == [HANDSHAKE_RECORD] {
            return tls.accept(stream).await;
        }
        stream.write_all(advice.as_bytes()).await?;
        stream.shutdown().await?;
        // Closing with input unread would send a reset, and the advice might be lost.
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await?;
        Err(io::ErrorKind::InvalidData.into())
    };
    timeout(HANDSHAKE_TIMEOUT, attempt).await.ok()?.ok()
}

/// The tasks of connections that are not players yet, such as handshakes and page requests.
///
/// Only so many run. Refusing newcomers would let silent connections lock the class out, so it is
/// the oldest that goes.
pub struct BoundedTasks {
    tasks: VecDeque<JoinHandle<()>>,
    most: usize,
}

impl BoundedTasks {
    pub fn new(most: usize) -> Self {
        Self { tasks: VecDeque::new(), most }
    }

    pub async fn spawn(&mut self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.retain(|task| !task.is_finished());
        if self.tasks.len() >= self.most
            && let Some(oldest) = self.tasks.pop_front()
        {
            oldest.abort();
            // Its socket is closed only once it has run again.
            let _ = oldest.await;
        }
        self.tasks.push_back(tokio::spawn(task));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_stays_on_this_machine_is_private_without_tls() {
        for (theirs, ours, is_private) in [
            ("127.0.0.1:1", "127.0.0.1:2", true),
            ("[::ffff:127.0.0.1]:1", "[::1]:2", true),
            ("192.0.2.1:1", "[::ffff:192.0.2.1]:2", true),
            ("192.0.2.7:1", "192.0.2.1:2", false),
        ] {
            let peer = Peer::new(theirs.parse().unwrap(), ours.parse().ok());
            assert_eq!((peer.is_private, peer.over_tls().is_private), (is_private, true));
        }
    }
}
