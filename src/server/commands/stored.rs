//! Listing and resuming stored sessions.

use std::cmp::Reverse;

use crate::model::{ConnectionId, Refusal, RefusalCode, Role, SessionId};
use crate::protocol::{Reply, ServerEvent, SessionsOf};
use crate::server::player::Player;
use crate::server::queries::sessions::{may_resume, newest, one, owned_by};
use crate::server::queries::{self, people};
use crate::server::sessions;
use crate::store::{Filter, SessionRow};

/// How many unfinished sessions are searched for one that can be resumed.
const UNFINISHED_SEARCHED: u32 = 200;

pub async fn list(
    player: &Player,
    of: SessionsOf,
    before: Option<SessionId>,
) -> Result<Reply, Refusal> {
    let me = player.me();
    let (owner, command) = match of {
        SessionsOf::Me => (Some(me.owner), "/sessions".to_owned()),
        SessionsOf::Everyone => (None, "/sessions all".to_owned()),
        SessionsOf::Named(name) => {
            let whose = people::find(&player.server, &me, &name).await?;
            (Some(whose.owner), format!("/sessions of @{}", whose.handle))
        }
    };
    let filter = Filter { owner, before, ..Filter::default() };
    Ok(queries::sessions::list(&player.server, &me, filter, command).await?.into())
}

/// The player's sessions that can be resumed, the one played last first.
async fn resumable(player: &Player) -> Result<Vec<SessionRow>, Refusal> {
    let me = player.me();
    let unfinished = Filter { is_finished: Some(false), ..owned_by(&me) };
    let mut rows = newest(&player.server, UNFINISHED_SEARCHED, unfinished).await?;
    rows.retain(|row| may_resume(&player.server, &me, row));
    rows.sort_by_key(|row| Reverse(row.touched));
    Ok(rows)
}

/// For someone who has just logged in.
pub async fn reminder(player: &Player) -> Option<ServerEvent> {
    let mut rows = resumable(player).await.ok()?;
    rows.retain(|row| player.mode.session().is_none_or(|active| active.id != row.id));
    let latest = rows.first()?;
    let exercise = player.world(|world, _, _| {
        let course = world.classroom.course();
        let (timetable, exercise) = course.exercise_of(latest.attempt.as_ref()?)?;
        Some(course.label(&timetable.lab, exercise))
    });
    let game = latest.setup.game;
    Some(ServerEvent::Resumable { session: latest.id, count: rows.len(), game, exercise })
}

/// With `after`, it takes the session from that connection and from no other. That lets a client
/// reconnect by itself without snatching a session that its player has moved elsewhere.
pub async fn resume(
    player: &mut Player,
    session: Option<SessionId>,
    after: Option<ConnectionId>,
) -> Result<Reply, Refusal> {
    let row = match session {
        Some(id) => one(&player.server, id, owned_by(&player.me())).await?,
        None => resumable(player).await?.into_iter().next().ok_or_else(|| {
            RefusalCode::NotFound.because(if player.me().role == Role::Guest {
                "You have no session to resume. If you played under a name, /login first."
            } else {
                "You have no session that can be resumed. /sessions lists all of yours."
            })
        })?,
    };
    sessions::resume(player, &row, after).await
}
