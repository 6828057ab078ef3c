//! Listing, resuming and replaying stored sessions.

use std::cmp::Reverse;

use crate::model::{ConnectionId, Refusal, RefusalCode, Role, SessionId};
use crate::protocol::{Reply, ServerEvent, SessionsOf, VIEWER_HELP, ViewerCommand};
use crate::replay::{Cursor, Timeline};
use crate::server::player::{Mode, Player};
use crate::server::queries::replays::ReplayPermit;
use crate::server::queries::sessions::{may_resume, newest, one, owned_by};
use crate::server::queries::{self, people};
use crate::server::sessions;
use crate::store::{Filter, SessionRow};
use crate::world::watching;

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

/// `/replay`. A line such as `run` takes many steps. A person stops at each, and a program gets
/// them all in the line's one frame.
pub async fn open_replay(
    player: &mut Player,
    session: Option<SessionId>,
) -> Result<Reply, Refusal> {
    let me = player.me();
    let replay = ReplayPermit::open(&player.server, &me, session).await?;
    let opened = replay.introduce(&player.server, &me).await?;
    let timeline = replay.timeline(&player.server, &me).await?;
    let at = if player.is_json { Cursor::whole(0) } else { timeline.start() };
    let first = replay.frame(&timeline, at);
    let left = player.world(|world, me, _| watching::stop_watching(world, me));
    player.mode = Mode::Replaying { replay, at, paused: player.mode.take_session() };
    Ok(Reply::from(left).then(opened).then(first))
}

pub async fn step_replay(player: &mut Player, line: &str) -> Result<Reply, Refusal> {
    let me = player.me();
    let by_lines = player.is_json;
    let Mode::Replaying { replay, at, .. } = &mut player.mode else { return Ok(Reply::default()) };
    // Leaving must work even if the session has been removed since.
    if ViewerCommand::parse(line, 0) == Ok(ViewerCommand::Quit) {
        return Ok(close(player));
    }
    let timeline = replay.timeline(&player.server, &me).await?;
    let last = timeline.last();
    *at = match ViewerCommand::parse(line, last)? {
        ViewerCommand::Next => next(&timeline, *at, by_lines).ok_or_else(|| {
            RefusalCode::WrongState
                .because("That was the last line. Type b to go back, or q to leave.")
        })?,
        ViewerCommand::Back if by_lines => Cursor::whole(at.line.saturating_sub(1)),
        ViewerCommand::Back => timeline.previous(*at).unwrap_or(*at),
        ViewerCommand::End => Cursor::whole(last),
        ViewerCommand::Jump(number) => Cursor::whole(number),
        ViewerCommand::List(from) => {
            return Ok(replay.transcript(&timeline, from.unwrap_or(at.line)).into());
        }
        ViewerCommand::Help => return Ok(ServerEvent::Help { text: VIEWER_HELP.to_owned() }.into()),
        ViewerCommand::Quit => return Ok(close(player)),
    };
    Ok(replay.frame(&timeline, *at).into())
}

fn next(timeline: &Timeline, at: Cursor, by_lines: bool) -> Option<Cursor> {
    if by_lines {
        (at.line < timeline.last()).then(|| Cursor::whole(at.line + 1))
    } else {
        timeline.next(at)
    }
}

fn close(player: &mut Player) -> Reply {
    player.mode.close_replay();
    ServerEvent::ReplayClosed.into()
}
