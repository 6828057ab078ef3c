//! A player's task: it waits for lines or notices, has them dealt with, and sends the output.

use std::io;

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::link::Link;
use super::listener::Peer;
use super::player::{Departure, Player};
use super::reader::Reader;
use super::shared::Server;
use super::shared_world::Wakers;
use super::tuning::boxed;
use super::{commands, lines, notices};
use crate::protocol::details::GoodbyeDetail;
use crate::protocol::records::GoodbyeReason;
use crate::protocol::{Outgoing, ServerEvent};

/// A reader that takes nothing for this long is dropped.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// The same, once the server wants the connection gone.
const HURRIED_TIMEOUT: Duration = Duration::from_millis(1);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// Gives a new connection its task. A panic there ends that task alone.
pub fn serve<L: Link>(server: &Arc<Server>, mut link: L, peer: Peer) {
    let address = peer.address;
    let is_logged = server.world.with(|world, now| world.may_log_connection(address.ip(), now));
    match server.world.admit(address.ip()) {
        Ok((id, wakers)) => {
            let mut player = Player::new(Arc::clone(server), id, peer, is_logged);
            if is_logged {
                tracing::info!(player = player.me().handle, peer = %address, via = L::NAME, "connected");
            }
            server.tasks.spawn(async move {
                if run(&mut player, &mut link, &wakers).await.is_ok() {
                    let last_words = player.output.take();
                    let server = Arc::clone(&player.server);
                    // Others see them gone at once, however long the goodbye takes.
                    drop(player);
                    close(server, link, last_words).await;
                }
            });
        }
        Err(limit) => {
            if is_logged {
                tracing::warn!(peer = %address, reason = limit.to_string(), "turned away");
            }
            let detail = Some(GoodbyeDetail::Full(limit));
            let goodbye = ServerEvent::Goodbye { reason: GoodbyeReason::Full, detail };
            let last_words = vec![Outgoing::Text(goodbye.to_string())];
            server.tasks.spawn(close(Arc::clone(server), link, last_words));
        }
    }
}

/// Returns once the player is leaving, with their last words still in `output`.
async fn run(player: &mut Player, link: &mut impl Link, wakers: &Wakers) -> io::Result<()> {
    let mut reader = Reader::new(Arc::clone(&player.server), player.id);
    player.reply(commands::greeting(player));
    while player.is_staying() {
        if let Err(error) = write_with_timeout(link, player.output.take(), wakers).await {
            let is_stalled = error.kind() == io::ErrorKind::TimedOut;
            player.leave(if is_stalled { Departure::Stalled } else { Departure::Lost });
            return Err(error);
        }
        // The branch that loses is cancelled, and neither loses anything by that.
        tokio::select! {
            () = reader.wait(link) => lines::handle(player, &mut reader).await,
            () = wakers.notices.notified() => boxed(notices::handle(player)).await,
        }
    }
    Ok(())
}

/// Waits for a slow reader, but not for long once it has been dismissed.
async fn write_with_timeout(
    link: &mut impl Link,
    output: Vec<Outgoing>,
    wakers: &Wakers,
) -> io::Result<()> {
    if output.is_empty() {
        return Ok(());
    }
    let out_of_patience = async {
        let _ = timeout(WRITE_TIMEOUT, wakers.dismissal.notified()).await;
        sleep(HURRIED_TIMEOUT).await;
    };
    // With the write first, the usual one that is done at once never starts a timer.
    tokio::select! {
        biased;
        sent = link.send(output) => sent,
        () = out_of_patience => Err(io::ErrorKind::TimedOut.into()),
    }
}

/// Whatever goes wrong here, the connection ends, which is all that is wanted.
async fn close(server: Arc<Server>, mut link: impl Link, last_words: Vec<Outgoing>) {
    let permit = server.closers.try_acquire();
    let may_linger = permit.is_ok() || server.stopping.is_cancelled();
    let patience = |usual| if may_linger { usual } else { HURRIED_TIMEOUT };
    if let Ok(Ok(())) = timeout(patience(WRITE_TIMEOUT), link.send(last_words)).await {
        let _ = timeout(patience(CLOSE_TIMEOUT), link.close()).await;
    }
}
