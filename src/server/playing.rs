//! The path of a move: play it, commit it, and only then let anyone know.
//!
//! The order is the promise. A player who has seen a reply can be sure that the move is on the
//! disk, and a move that could not be stored has never happened for anybody.

use tracing::Instrument;

use super::player::{ActiveSession, Mode, Player};
use super::{Server, sessions};
use crate::game::Outcome;
use crate::model::{ConnectionId, Now, Refusal, RefusalCode};
use crate::protocol::Reply;
use crate::replay::SessionLog;
use crate::session::{Action, Entry, Session, elapsed_ms};
use crate::store::{self, Ticket};
use crate::world::{Interruption, PlayedLine};

/// A batch ends once its replies are this long, so that none holds much memory.
const OUTPUT_BYTES_AT_A_TIME: usize = 32 * 1024;

/// Lines that came to nothing. The session is as it was before them.
pub struct NotPlayed {
    pub lines: usize,
    pub refusal: Refusal,
}

/// Lines that a session has played, and the store has yet to commit.
struct Batch {
    /// The session as last committed. A copy is cheap, because it shares the undo history.
    checkpoint: Session,
    played: Vec<PlayedLine>,
}

/// Plays as many `actions` as fit in one commit, and returns their replies once they are stored.
pub async fn make_moves(
    player: &mut Player,
    actions: impl Iterator<Item = Action>,
) -> Result<Vec<PlayedLine>, NotPlayed> {
    let Mode::Playing(active) = &mut player.mode else { return Ok(Vec::new()) };
    let span = active.span.clone();
    let batch = play_batch(active, actions, player.server.world.now(), player.is_json);
    // The task is paused here until the commit is done, and other players' tasks run meanwhile.
    // A span is given to a future with `instrument`, so that it is left at each such pause.
    match commit(&player.server, player.id, active, &batch).instrument(span.clone()).await {
        Ok(()) => Ok(span.in_scope(|| announce(player, batch))),
        Err(refusal) => {
            active.session = batch.checkpoint;
            if refusal.code == RefusalCode::NotFound {
                sessions::set_aside(player);
            }
            Err(NotPlayed { lines: batch.played.len(), refusal })
        }
    }
}

/// Gives the lines to the session, in memory only. There is no `await` here: a game is plain code.
fn play_batch(
    active: &mut ActiveSession,
    actions: impl Iterator<Item = Action>,
    now: Now,
    is_json: bool,
) -> Batch {
    let checkpoint = active.session.clone();
    let elapsed_ms = elapsed_ms(active.started, now.time);
    let mut played = Vec::new();
    let mut output_bytes = 0;
    for action in actions {
        let response = active.session.perform(&action);
        let text = active.session.output(&response);
        output_bytes += text.len();
        let refused = response.refusal.map(|refusal| refusal.code);
        let reply = Reply { refused, ..Reply::from_game(text, response.events) };
        let entry = Entry { elapsed_ms, action, digest: active.session.digest() };
        let is_ending = active.session.outcome().is_some();
        played.push(PlayedLine { entry, reply, activity: active.activity(is_json), is_ending });
        if is_ending || output_bytes >= OUTPUT_BYTES_AT_A_TIME {
            break;
        }
    }
    Batch { checkpoint, played }
}

async fn commit(
    server: &Server,
    connection: ConnectionId,
    active: &ActiveSession,
    batch: &Batch,
) -> Result<(), Refusal> {
    let ticket = queue(server, connection, active, batch)?;
    tracing::debug!(lines = batch.played.len(), "waiting for the commit");
    match ticket.committed().await {
        Err(store::Error::SessionGone) => Err(sessions::removed(active.id)),
        result => Ok(result?),
    }
}

/// Adds a batch to the store's next commit, if the session is still this connection's.
fn queue(
    server: &Server,
    connection: ConnectionId,
    active: &ActiveSession,
    batch: &Batch,
) -> Result<Ticket, Refusal> {
    let entries = batch.played.iter().map(|line| &line.entry);
    let is_stop = entries.clone().all(|entry| entry.action.line().is_none());
    let is_free_play = active.stakes.attempt.is_none() && !is_stop;
    if is_free_play {
        server.check_room_for_free_play()?;
    }
    let before = batch.checkpoint.standing();
    let after = active.session.standing();
    let has_result = before.outcome != after.outcome || before.share != after.share;
    let first = batch.checkpoint.lines() + 1;
    // Checking and queueing happen under one lock. So a line is either queued before another
    // connection claims the session, and is there when that one loads it, or it is refused.
    server.world.with(|world, now| {
        if is_free_play {
            world.check_room_for(first)?;
        }
        match world.check_lease(connection, active.id, active.session.setup().game, now) {
            Ok(()) => {}
            Err(Interruption::RaceOver(_)) if is_stop => {}
            Err(_) => {
                let why = "That line came too late for the session, and was not played.";
                return Err(RefusalCode::Closed.because(why));
            }
        }
        let result = has_result.then_some((after, now.time));
        Ok(server.store.append(active.id, first, entries, result)?)
    })
}

/// Passes stored lines to the log, the watchers and the race.
fn announce(player: &mut Player, Batch { checkpoint, mut played }: Batch) -> Vec<PlayedLine> {
    let Some(active) = player.mode.session() else { return played };
    let me = player.me();
    let standing = active.session.standing();
    let log = SessionLog { session: active.id, player: &me.handle, game: checkpoint.setup().game };
    for (line, number) in played.iter_mut().zip(checkpoint.lines() + 1..) {
        let entry = &line.entry;
        match standing.outcome {
            Some(outcome) if line.is_ending => {
                log.entry(number, entry, outcome.into());
                log.ended(number, outcome);
                line.reply = std::mem::take(&mut line.reply).then(sessions::ending(player, active));
            }
            _ if line.reply.refused.is_some() => log.entry(number, entry, "refused"),
            _ => log.entry(number, entry, "ok"),
        }
    }
    player
        .world(|world, id, now| world.publish(id, &played, standing, active.session.lines(), now));
    if standing.outcome.is_some() {
        player.mode = Mode::Lobby;
    }
    played
}

/// Someone who types `x` before their first move most likely just wants to get out, and would
/// lose an attempt by it. So the first `x` is refused, and a second one goes through.
pub fn confirm_giving_up(player: &mut Player, line: &str) -> Result<(), Refusal> {
    let Mode::Playing(active) = &mut player.mode else { return Ok(()) };
    if !active.is_untouched_attempt() {
        return Ok(());
    }
    let mut trial = active.session.clone();
    trial.perform(&Action::Line(line.to_owned()));
    let must_ask = trial.outcome() == Some(Outcome::Quit) && !active.was_asked_to_confirm;
    active.was_asked_to_confirm = must_ask;
    if must_ask {
        return Err(RefusalCode::Confirm.because(
            "That would use up this attempt, with no points. To leave and keep it for later, type \
             /lobby. To give it up, type x again.",
        ));
    }
    Ok(())
}

/// Ends the player's session from outside, and returns what to tell them. If that cannot be stored
/// just now, the session is set aside.
pub async fn stop(player: &mut Player, outcome: Outcome) -> Reply {
    player.mode.close_replay();
    match make_moves(player, std::iter::once(Action::Stop(outcome))).await {
        Ok(mut played) => played.pop().map(|line| line.reply).unwrap_or_default(),
        Err(_) => sessions::set_aside(player).into(),
    }
}
