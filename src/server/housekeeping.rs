//! The two tasks that do what comes due with time.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::shared::Server;
use super::{abandoned, lab_edits};
use crate::model::{CodeHash, Identity};
use crate::protocol::records::GoodbyeReason;
use crate::store;

const INTERVAL: Duration = Duration::from_secs(1);

/// Returns `false` once the server is stopping.
async fn wait_for_next_round(server: &Server) -> bool {
    server.stopping.run_until_cancelled(tokio::time::sleep(INTERVAL)).await.is_some()
}

/// This has a task of its own, so that a slow disk delays no warning and no race's end.
pub async fn keep_time(server: Arc<Server>) {
    while wait_for_next_round(&server).await {
        server.world.with(|world, now| world.tick(now));
    }
}

pub async fn tend_store(server: Arc<Server>) {
    let mut roster_changes = 0;
    let mut removals = 0;
    while wait_for_next_round(&server).await {
        abandoned::stop_all(&server).await;
        // Whoever next uses the store reports its failure, and the next round tries again.
        roster_changes = follow_class_list(&server, roster_changes).await.unwrap_or(roster_changes);
        removals = follow_removals(&server, removals).await.unwrap_or(removals);
    }
}

/// `wumpd prune` runs in another process, and raises a count for us to notice. Returns the count.
async fn follow_removals(server: &Server, seen: i64) -> store::Result<i64> {
    let removals = server.store.look_up(|db| db.removals()).await?;
    if removals != seen {
        // Taken first, so that an attempt which begins during the read is not thought gone.
        let mut gone: HashSet<_> =
            server.world.with(|world, _| world.classroom.under_way().collect());
        for (_, session, _) in server.store.report(|db| db.unfinished_attempts()).await? {
            gone.remove(&session);
        }
        server.world.with(|world, _| world.classroom.note_removed(&gone));
    }
    Ok(removals)
}

/// The same for `wumpd roster`.
async fn follow_class_list(server: &Server, seen: i64) -> store::Result<i64> {
    let changes = server.store.look_up(|db| db.roster_changes()).await?;
    if changes == seen {
        return Ok(seen);
    }
    let hashes: Vec<CodeHash> =
        server.world.with(|world, _| world.identities().filter_map(|who| who.code_hash).collect());
    let accounts = server.store.report(move |db| {
        hashes.into_iter().map(|hash| Ok((hash, db.account_with_code(&hash)?))).collect()
    });
    let accounts: HashMap<_, _> = accounts.await?;
    let stored = |who: &Identity| accounts.get(&who.code_hash?);
    server.world.with(|world, now| {
        world.dismiss(|who| stored(who).is_some_and(Option::is_none), GoodbyeReason::Revoked);
        for who in world.identities().cloned().collect::<Vec<_>>() {
            if let Some(Some(account)) = stored(&who) {
                // Only the server changes a handle, and may have since that was read.
                let handle = who.handle.clone();
                world.follow_class_list(Identity { handle, ..account.clone().into() }, now);
            }
        }
    });
    lab_edits::renew_warnings(server).await?;
    Ok(changes)
}
