//! What comes due with time. One timer serves all, so that no player needs their own.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::Server;
use super::clock::seconds_between;
use super::mailbox::Dismissal;
use crate::store;

const INTERVAL: Duration = Duration::from_secs(1);
/// Looking at this many seats takes some tens of microseconds. Then players get a turn.
const SEATS_AT_A_TIME: usize = 128;

pub async fn run(server: Arc<Server>) {
    let mut revocations = 0;
    while server.stopping.run_until_cancelled(tokio::time::sleep(INTERVAL)).await.is_some() {
        sweep(&server).await;
        // Whoever next uses the store reports its failure, and the next round tries again.
        revocations = dismiss_revoked(&server, revocations).await.unwrap_or(revocations);
    }
}

/// Closes idle connections, and ends the races and attempts whose time is up.
async fn sweep(server: &Arc<Server>) {
    server.races.all().iter().for_each(|race| server.end_if_due(race));
    server.hub.forget_rested_addresses();
    let mut seats = server.hub.seats_after(crate::model::ConnectionId(0), SEATS_AT_A_TIME);
    while let Some(last) = seats.last().map(|seat| seat.id) {
        let now = server.clock.now();
        for seat in seats {
            let status = seat.status();
            let idle_seconds = seconds_between(status.last_input, now);
            if server.limits.idle_seconds.is_some_and(|limit| idle_seconds >= limit) {
                seat.mailbox.dismiss(Dismissal::Idle);
            }
            let exercise = status.activity.as_ref().and_then(|it| it.exercise.as_ref());
            if exercise.is_some_and(|name| {
                server.classroom.check_open(name, &status.identity, now).is_err()
            }) {
                seat.mailbox.ring();
            }
        }
        tokio::task::yield_now().await;
        seats = server.hub.seats_after(last, SEATS_AT_A_TIME);
    }
}

/// `roster reset` and `roster remove` run in another process, and leave a count for us to notice.
async fn dismiss_revoked(server: &Server, seen: i64) -> store::Result<i64> {
    let revocations = server.store.look_up(|db| db.revocations()).await?;
    if revocations != seen {
        let seats = server.hub.seats();
        let hashes: HashSet<_> = seats.iter().filter_map(|it| it.identity().code_hash).collect();
        let revoked = server.store.look_up(move |db| {
            let mut revoked = HashSet::new();
            for hash in hashes {
                if db.account_with_code(&hash)?.is_none() {
                    revoked.insert(hash);
                }
            }
            Ok(revoked)
        });
        let revoked = revoked.await?;
        for seat in
            server.hub.seats_where(|it| it.code_hash.is_some_and(|hash| revoked.contains(&hash)))
        {
            seat.mailbox.dismiss(Dismissal::Revoked);
        }
    }
    Ok(revocations)
}
