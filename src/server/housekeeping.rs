//! The two tasks that do what comes due with time.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::lab_edits;
use super::shared::Server;
use crate::game::Outcome;
use crate::model::{CodeHash, Identity, SessionId};
use crate::protocol::records::GoodbyeReason;
use crate::replay::{SessionLog, rebuild};
use crate::session::{Action, Entry, elapsed_ms};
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
    let mut seen = 0;
    while wait_for_next_round(&server).await {
        stop_abandoned(&server).await;
        // Whoever next uses the store reports its failure, and the next round tries again.
        seen = follow_class_list(&server, seen).await.unwrap_or(seen);
    }
}

/// `wumpd roster` runs in another process, and raises a count for us to notice. Returns the count.
async fn follow_class_list(server: &Server, seen: i64) -> store::Result<i64> {
    let changes = server.store.look_up(|db| db.revocations()).await?;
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

pub async fn stop_abandoned(server: &Server) {
    stop_sessions(server, server.world.with(|world, _| world.take_abandoned())).await;
}

/// Ends sessions of finished races that nobody holds. A failure is tried again at the next start.
pub async fn stop_sessions(server: &Server, sessions: Vec<SessionId>) {
    for session in sessions {
        if let Err(error) = stop_session(server, session).await {
            tracing::error!(session = session.0, %error, "cannot end a finished race's session");
        }
    }
}

async fn stop_session(server: &Server, id: SessionId) -> store::Result<()> {
    let now = server.world.now().time;
    // Commits keep their order, so after this one the last holder's lines are all there.
    server.store.write(move |db| db.touch(id, now)).await?;
    let loaded = server
        .store
        .load(move |db| Ok(db.recording(id)?.map(|(row, recording)| (row, rebuild(&recording)))));
    let Some((row, rebuilt)) = loaded.await? else { return Ok(()) };
    let mut session = rebuilt.map_err(|mismatch| store::Error::Damaged(mismatch.to_string()))?;
    if session.outcome().is_some() {
        return Ok(());
    }
    let action = Action::Stop(Outcome::Stopped);
    let number = session.lines() + 1;
    session.perform(&action);
    let entry =
        Entry { elapsed_ms: elapsed_ms(row.started, now), action, digest: session.digest() };
    server.store.append(id, number, [&entry], Some((session.standing(), now)))?.committed().await?;
    let log = SessionLog { session: id, player: &row.player, game: row.setup.game };
    log.entry(number, &entry, Outcome::Stopped.into());
    log.ended(number, Outcome::Stopped);
    Ok(())
}
