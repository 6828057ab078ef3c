//! A player's task: it waits for a line or a notice, has it dealt with, and sends the output.
//!
//! A *task* is a function that tokio can pause at each `await`, and go on with when what it waits
//! for has happened. So one thread serves thousands of players, though each player's code reads
//! from top to bottom as if it had the machine to itself.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{sleep, timeout};
use tracing::Instrument;

use super::listener::Peer;
use super::player::{Departure, Player};
use super::reader::Reader;
use super::shared_world::Wakers;
use super::{Server, commands};
use crate::wire::Input;

/// A reader that takes nothing for this long is dropped.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// The same, once the server wants the connection gone.
const HURRIED_TIMEOUT: Duration = Duration::from_millis(1);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// A way of talking to a player: a telnet connection or a WebSocket. Everything in this file works
/// for both, and for the pair of channels that the tests use.
pub trait Link: Send + 'static {
    const NAME: &str;

    /// Loses nothing if it is cancelled, so it is safe in `select!`.
    fn receive(&mut self) -> impl Future<Output = Input> + Send;

    /// Each message is one reply or one piece of news, with LF for line ends. There may be none.
    fn send(&mut self, messages: Vec<String>) -> impl Future<Output = io::Result<()>> + Send;

    /// Ends the connection politely.
    fn close(self) -> impl Future<Output = io::Result<()>> + Send;
}

/// Gives a new connection its task. A panic there ends that task alone.
pub fn serve<L: Link>(server: &Arc<Server>, mut link: L, peer: Peer) {
    let address = peer.address;
    let is_logged = server.world.with(|world, now| world.may_log_connection(address.ip(), now));
    let (id, wakers) = match server.world.admit(address.ip()) {
        Ok(admitted) => admitted,
        Err(reason) => {
            if is_logged {
                tracing::warn!(peer = %address, reason, "turned away");
            }
            let last_words = vec![format!("{reason} Try again later.\n")];
            server.tasks.spawn(close(Arc::clone(server), link, last_words));
            return;
        }
    };
    let mut player = Player::new(Arc::clone(server), id, peer, is_logged);
    if is_logged {
        tracing::info!(player = player.me().handle, peer = %address, via = L::NAME, "connected");
    }
    // `move` hands the player and the link over to the task. No other task can touch them, so
    // they need no lock.
    let task = async move {
        if run(&mut player, &mut link, &wakers).await.is_ok() {
            let last_words = player.take_output();
            let server = Arc::clone(&player.server);
            // Others see them gone at once, however long the goodbye takes.
            drop(player);
            close(server, link, last_words).await;
        }
    };
    // Many tasks write to one log in turn. A *span* marks all that this one writes with its
    // connection, without any of its code passing that along. `RUST_LOG=debug` shows it.
    let span = tracing::debug_span!("connection", id = id.0, peer = %address);
    server.tasks.spawn(task.instrument(span));
}

/// Returns once the player is leaving, with their last words not yet sent.
async fn run(player: &mut Player, link: &mut impl Link, wakers: &Wakers) -> io::Result<()> {
    let mut reader = Reader::new(Arc::clone(&player.server), player.id);
    player.reply(commands::greeting(player));
    while player.is_staying() {
        if let Err(error) = write_with_timeout(link, player.take_output(), wakers).await {
            let is_stalled = error.kind() == io::ErrorKind::TimedOut;
            player.leave(if is_stalled { Departure::Stalled } else { Departure::Lost });
            return Err(error);
        }
        // `select!` waits for both, and runs the branch of the one that comes first. The other is
        // cancelled wherever it stands, so each is written to lose nothing by that. What follows
        // a `=>` is never cancelled.
        tokio::select! {
            input = reader.next(link) => player.handle_input(input, &mut reader).await,
            () = wakers.notices.notified() => player.handle_notices().await,
        }
    }
    Ok(())
}

/// Waits for a slow reader, but not for long once it has been dismissed.
async fn write_with_timeout(
    link: &mut impl Link,
    messages: Vec<String>,
    wakers: &Wakers,
) -> io::Result<()> {
    let out_of_patience = async {
        let _ = timeout(WRITE_TIMEOUT, wakers.dismissal.notified()).await;
        sleep(HURRIED_TIMEOUT).await;
    };
    // A write that is cancelled may be half done, so the connection is of no use afterwards.
    // `biased` tries the write first, so that one that can be done at once always is.
    tokio::select! {
        biased;
        sent = link.send(messages) => sent,
        () = out_of_patience => Err(io::ErrorKind::TimedOut.into()),
    }
}

/// Whatever goes wrong here, the connection ends, which is all that is wanted.
async fn close(server: Arc<Server>, mut link: impl Link, last_words: Vec<String>) {
    let permit = server.closers.try_acquire();
    let may_linger = permit.is_ok() || server.stopping.is_cancelled();
    let patience = |usual| if may_linger { usual } else { HURRIED_TIMEOUT };
    if let Ok(Ok(())) = timeout(patience(WRITE_TIMEOUT), link.send(last_words)).await {
        let _ = timeout(patience(CLOSE_TIMEOUT), link.close()).await;
    }
}
