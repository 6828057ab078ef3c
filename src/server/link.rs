//! What a player's task needs from a transport.

use std::io;

use smallvec::SmallVec;

use crate::wire::Input;

pub enum Outgoing {
    /// With LF for line ends.
    Text(String),
    Telnet([u8; 3]),
}

/// Usually one reply, which then needs no allocation.
pub type Output = SmallVec<[Outgoing; 1]>;

/// A way of talking to a player: a telnet connection or a WebSocket.
pub trait Link: Send + 'static {
    const NAME: &str;
    /// Loses nothing if it is cancelled.
    fn receive(&mut self) -> impl Future<Output = Input> + Send;
    fn send(&mut self, output: Output) -> impl Future<Output = io::Result<()>> + Send;
    /// Ends the connection politely.
    fn close(self) -> impl Future<Output = io::Result<()>> + Send;
}
