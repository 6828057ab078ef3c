//! Listening sockets, for players and for the web page alike.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use socket2::{Domain, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpStream};

use super::shared::Server;

/// A whole class connects in the same second. The system may allow less.
const BACKLOG: i32 = 4096;
/// Left to grow, this buffer hides megabytes from us before a stalled reader shows.
const SEND_BUFFER_BYTES: usize = 64 * 1024;
const ACCEPT_BACKOFF: Duration = Duration::from_millis(20);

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
pub async fn accept(listener: &TcpListener, server: &Server) -> Option<(TcpStream, SocketAddr)> {
    let mut has_warned = false;
    loop {
        match server.stopping.run_until_cancelled(listener.accept()).await? {
            Ok((stream, peer)) if tune(&stream).is_ok() => {
                return Some((stream, SocketAddr::new(peer.ip().to_canonical(), peer.port())));
            }
            Ok(_) => {}
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            // Out of descriptors or memory, which trying again at once would not mend.
            Err(error) => {
                if !std::mem::replace(&mut has_warned, true) {
                    tracing::warn!(%error, "cannot accept a connection");
                }
                server.world.with(|world, _| world.make_room());
                tokio::time::sleep(ACCEPT_BACKOFF).await;
            }
        }
    }
}

fn tune(stream: &TcpStream) -> io::Result<()> {
    let socket = socket2::SockRef::from(stream);
    // A laptop that was shut is noticed within about two and a half minutes.
    let keepalive = TcpKeepalive::new()
        .with_time(Duration::from_secs(60))
        .with_interval(Duration::from_secs(10));
    socket.set_tcp_keepalive(&keepalive)?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.set_tcp_nodelay(true)
}
