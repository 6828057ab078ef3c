//! A player's task: it reads lines, lets the [`Player`] answer them, and writes the answers.

use std::future::poll_fn;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use futures::FutureExt;
use smallvec::smallvec;
use tokio::time::{Instant, sleep, timeout};

use super::Server;
use super::limits::{Meter, Rate};
use super::link::{Link, Outgoing, Output};
use super::mailbox::Mailbox;
use super::message::Message;
use super::player::Player;
use crate::wire::Input;

/// Game lines that arrive together share one commit and one write, up to this many.
const LINES_PER_ROUND: usize = 256;
/// A reader that takes nothing for this long is dropped.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

struct Connection<L> {
    link: L,
    player: Player,
    lines: Meter,
}

/// Gives a new connection its task. A panic there ends that task alone.
pub fn serve<L: Link>(server: &Arc<Server>, link: L, peer: SocketAddr) {
    match server.hub.admit(peer.ip(), &server.limits, server.clock.now()) {
        Ok(seat) => {
            let player = seat.identity();
            tracing::info!(player = player.handle, %peer, via = L::NAME, "connected");
            let player = Player::new(Arc::clone(server), seat);
            let mut connection = Connection { link, player, lines: Meter::default() };
            // A block, because an `async fn` keeps room for its arguments twice over.
            server.tasks.spawn(async move {
                if connection.converse().await.is_ok() {
                    Box::pin(connection.finish()).await;
                }
            });
        }
        Err(reason) => {
            tracing::warn!(%peer, reason, "turned away");
            let text = Message::goodbye("full", &format!("{reason} Try again later.")).text;
            server.tasks.spawn(close(Arc::clone(server), link, smallvec![Outgoing::Text(text)]));
        }
    }
}

impl<L: Link> Connection<L> {
    /// Goes on until the player leaves, or can no longer be written to.
    async fn converse(&mut self) -> io::Result<()> {
        while self.player.is_staying() {
            self.flush().await.inspect_err(|error| {
                let is_stalled = error.kind() == io::ErrorKind::TimedOut;
                self.player.leave(if is_stalled { "stalled" } else { "lost" });
            })?;
            self.round().await;
            self.player.commit().await;
            keep_in_step().await;
        }
        Ok(())
    }

    /// Waits for input or mail, and deals with all that has come.
    async fn round(&mut self) {
        let rate = self.player.server.limits.line_rate();
        let pause = self.pause(rate);
        let mut next = tokio::select! {
            biased;
            () = self.player.seat.mailbox.rung() => None,
            input = receive_after(pause, &mut self.link) => Some(input),
        };
        keep_in_step().await;
        if next.is_none() {
            Box::pin(self.player.attend()).await;
        }
        for _ in 0..LINES_PER_ROUND {
            if next.is_none() && self.player.has_room() && self.pause(rate).is_zero() {
                next = self.link.receive().now_or_never();
            }
            let Some(input) = next.take() else { break };
            if let Some(rate) = rate {
                self.lines.take(rate, Instant::now());
            }
            if let Some(input) = self.player.try_play(input) {
                // Boxed, so that only the players who are in a command have room set aside for it.
                Box::pin(self.player.handle(input)).await;
                // A command may be slow, so each gets its own round, and others a turn in between.
                tokio::task::yield_now().await;
                break;
            }
        }
    }

    /// How long a fast sender's next line must stay unread.
    fn pause(&self, rate: Option<Rate>) -> Duration {
        rate.map_or(Duration::ZERO, |rate| self.lines.wait(rate, Instant::now()))
    }

    async fn flush(&mut self) -> io::Result<()> {
        let output = self.player.take_output();
        if output.is_empty() {
            return Ok(());
        }
        let mut sending = pin!(self.link.send(output));
        // Nearly every write is done at once, and then needs no timer.
        match sending.as_mut().now_or_never() {
            Some(result) => result,
            None => Box::pin(patiently(sending, &self.player.seat.mailbox)).await,
        }
    }

    async fn finish(self) {
        let Self { link, mut player, .. } = self;
        let (server, output) = (Arc::clone(&player.server), player.take_output());
        drop(player);
        close(server, link, output).await;
    }
}

/// Lets the other tasks that are ready catch up, so that all read, then all play, and after the
/// commit all publish, then all write. Each stage's code then stays in the processor's cache.
///
/// Tokio's `yield_now` would also wait for the next poll of the sockets.
async fn keep_in_step() {
    let mut has_waited = false;
    poll_fn(|context| {
        if std::mem::replace(&mut has_waited, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}

async fn receive_after(pause: Duration, link: &mut impl Link) -> Input {
    if !pause.is_zero() {
        Box::pin(sleep(pause)).await;
    }
    link.receive().await
}

/// Waits for a slow reader, unless the server has since dismissed it.
async fn patiently(
    sending: impl Future<Output = io::Result<()>>,
    mailbox: &Mailbox,
) -> io::Result<()> {
    let dismissed = async {
        while !mailbox.is_dismissed() {
            mailbox.rung().await;
        }
    };
    let result = tokio::select! {
        biased;
        sent = timeout(WRITE_TIMEOUT, sending) => sent?,
        () = dismissed => Err(io::ErrorKind::TimedOut.into()),
    };
    // The wait may have used up a ring that was meant for other mail.
    mailbox.ring();
    result
}

/// Whatever goes wrong here, the connection ends, which is all that is wanted.
async fn close(server: Arc<Server>, mut link: impl Link, last_words: Output) {
    let permit = server.closers.try_acquire();
    let may_linger = permit.is_ok() || server.stopping.is_cancelled();
    // A new socket may not be written until the runtime has polled it once.
    let patience = |usual| if may_linger { usual } else { Duration::from_millis(1) };
    if let Ok(Ok(())) = timeout(patience(WRITE_TIMEOUT), link.send(last_words)).await {
        let _ = timeout(patience(CLOSE_TIMEOUT), link.close()).await;
    }
}
