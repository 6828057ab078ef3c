//! Ends the sessions of finished races that no player's task holds any more.

use super::shared::Server;
use crate::game::Outcome;
use crate::model::SessionId;
use crate::replay::SessionLog;
use crate::session::{Action, Entry, elapsed_ms};
use crate::store;

pub async fn stop_all(server: &Server) {
    stop_sessions(server, server.world.with(|world, _| world.take_abandoned())).await;
}

/// A failure is tried again at the next start.
pub async fn stop_sessions(server: &Server, sessions: Vec<SessionId>) {
    for session in sessions {
        if let Err(error) = stop_session(server, session).await {
            tracing::error!(session = session.0, %error, "cannot end a finished race's session");
        }
    }
}

async fn stop_session(server: &Server, id: SessionId) -> store::Result<()> {
    let now = server.world.now().time;
    let Some((row, mut session)) = server.rebuild(id, None).await? else { return Ok(()) };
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
