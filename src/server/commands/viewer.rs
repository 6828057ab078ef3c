//! `/replay`: steps through a stored session over the connection.
//!
//! A line such as `run` takes many steps. A person stops at each, and a program gets them all in
//! the line's one frame.

use crate::model::{Refusal, RefusalCode, SessionId};
use crate::protocol::{Help, Reply, ServerEvent, ViewerCommand};
use crate::replay::{Cursor, Timeline};
use crate::server::player::{Mode, Player};
use crate::server::queries::replays::Replay;

pub async fn open(player: &mut Player, session: Option<SessionId>) -> Result<Reply, Refusal> {
    let me = player.me();
    let replay = Replay::open(&player.server, &me, session).await?;
    let opened = replay.introduce(&player.server, &me).await?;
    let timeline = replay.timeline(&player.server, &me).await?;
    let at = if player.output.is_json() { Cursor::whole(0) } else { timeline.start() };
    let first = replay.frame(&timeline, at);
    let left = player.world(|world, me, _| world.stop_watching(me));
    player.mode = Mode::Replaying { replay, at, paused: player.mode.take_session() };
    Ok(Reply::from(left).then(opened).then(first))
}

pub async fn step(player: &mut Player, line: &str) -> Result<Reply, Refusal> {
    let me = player.me();
    let by_lines = player.output.is_json();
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
        ViewerCommand::Help => return Ok(ServerEvent::Help { help: Help::Viewer }.into()),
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
