//! What a player's task needs from a transport.

use std::io;

use crate::protocol::Outgoing;
use crate::wire::Input;

/// A way of talking to a player: a telnet connection or a WebSocket.
pub trait Link: Send + 'static {
    const NAME: &str;
    /// Loses nothing if it is cancelled, so it is safe in `select!`.
    fn receive(&mut self) -> impl Future<Output = Input> + Send;
    fn send(&mut self, output: Vec<Outgoing>) -> impl Future<Output = io::Result<()>> + Send;
    /// Ends the connection politely.
    fn close(self) -> impl Future<Output = io::Result<()>> + Send;
}
