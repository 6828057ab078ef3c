//! How a session becomes a player's, and stops being theirs.

use super::player::{ActiveSession, Mode, Player};
use super::playing;
use crate::game::RACE_OPENING;
use crate::game::setup::Setup;
use crate::model::{ConnectionId, Refusal, RefusalCode, SessionId};
use crate::protocol::{Reply, ServerEvent};
use crate::replay::SessionLog;
use crate::session::{Response, Session};
use crate::store::{NewSession, SessionRow};
use crate::text::counted;
use crate::world::{Interruption, RaceStart, Stakes, racing, watching};

/// A new session that is not stored yet.
pub struct PendingSession {
    pub row: NewSession,
    session: Session,
    opening: Response,
}

pub fn deal(player: &Player, setup: Setup, stakes: Stakes) -> PendingSession {
    let (session, opening) = Session::start(setup);
    let row = NewSession {
        owner: player.me().owner,
        setup,
        digest: session.digest(),
        started: player.server.world.now().time,
        attempt: stakes.attempt,
        race: stakes.race,
        standing: session.standing(),
    };
    PendingSession { row, session, opening }
}

/// Stores a new session and enters it. `preface` goes just before its first line.
pub async fn start(
    player: &mut Player,
    setup: Setup,
    stakes: Stakes,
    preface: Reply,
) -> Result<Reply, Refusal> {
    player.server.check_room_for_free_play()?;
    player
        .world(|world, me, now| world.check_game(&world.identity(me), setup.game, &stakes, now))?;
    let pending = deal(player, setup, stakes);
    let row = pending.row.clone();
    let id = player.server.store.write(move |db| db.add_session(&row)).await?;
    enter_new(player, id, pending, preface)
}

/// Enters a session that has just been stored.
pub fn enter_new(
    player: &mut Player,
    id: SessionId,
    PendingSession { row, session, opening }: PendingSession,
    preface: Reply,
) -> Result<Reply, Refusal> {
    let setup = row.setup;
    let me = player.me();
    let log = SessionLog { session: id, player: &me.handle, game: setup.game };
    log.started(&setup, row.digest);
    if let Some(outcome) = session.outcome() {
        log.ended(0, outcome);
    }
    let stakes = Stakes { attempt: row.attempt, race: row.race };
    player.world(|world, connection, _| world.claim_new(connection, id, stakes.clone()));
    let started = ServerEvent::SessionStarted { session: id, game: setup.game, setup };
    let active = ActiveSession::new(id, session, row.started, stakes);
    enter(player, active, preface, Reply::from(started).then(opening.events))
}

pub fn stakes_of(row: &SessionRow) -> Stakes {
    Stakes { attempt: row.attempt.clone(), race: row.race }
}

fn check_unfinished(row: &SessionRow) -> Result<(), Refusal> {
    let SessionRow { id, standing, .. } = row;
    let Some(outcome) = standing.outcome else { return Ok(()) };
    Err(RefusalCode::WrongState
        .because(format!("Session {id} has ended ({outcome}). To see it, type /replay {id}")))
}

/// Takes over a stored session, with `only_from` from that connection alone. If that fails, the
/// player is still where they were.
pub async fn resume(
    player: &mut Player,
    row: &SessionRow,
    only_from: Option<ConnectionId>,
) -> Result<Reply, Refusal> {
    let id = row.id;
    if player.mode.session().is_some_and(|active| active.id == id) {
        player.mode.close_replay();
        return Ok(Reply::info(format!("You are in session {id} already.")));
    }
    check_unfinished(row)?;
    player.world(|world, me, now| {
        world.check_game(&world.identity(me), row.setup.game, &stakes_of(row), now)?;
        world.claim(me, id, stakes_of(row), only_from, now)
    })?;
    let active = load(player, id).await.inspect_err(|_| {
        player.world(|world, me, now| world.give_up(me, id, now));
    })?;
    if player.is_logged {
        tracing::info!(session = id.0, player = player.me().handle, "session resumed");
    }
    let resumed =
        ServerEvent::SessionResumed { session: id, game: row.setup.game, setup: row.setup };
    let opening = Reply::from(resumed).then(recap(&active.session));
    enter(player, active, Reply::default(), opening)
}

/// What someone who comes back to a session needs to see, besides its prompt.
fn recap(session: &Session) -> Reply {
    let prompt = session.prompt();
    Reply::from(Vec::from_iter(prompt.view.drawing()))
        .then(Reply::from_game(prompt.recap(), Vec::new()))
}

async fn load(player: &Player, id: SessionId) -> Result<ActiveSession, Refusal> {
    let me = player.me();
    let (row, session) = player.server.rebuild(id, Some(&me)).await?.ok_or_else(|| removed(id))?;
    check_unfinished(&row)?;
    let stakes = stakes_of(&row);
    player.world(|world, _, now| world.check_stakes(&me, &stakes, now))?;
    if stakes.attempt.is_none() {
        player.world(|world, _, _| world.check_room_for(session.lines()))?;
    }
    Ok(ActiveSession::new(id, session, row.started, stakes))
}

fn enter(
    player: &mut Player,
    active: ActiveSession,
    preface: Reply,
    mut opening: Reply,
) -> Result<Reply, Refusal> {
    let activity = active.activity(player.is_json);
    // A plain walk is over as soon as it starts.
    let is_over = active.session.outcome().is_some();
    if is_over {
        opening = opening.then(ending(player, &active));
    }
    let mut seen_by_watchers = opening.clone();
    if !is_over {
        seen_by_watchers.text += &activity.prompt.to_string();
    }
    let left = player.world(|world, me, now| {
        let left = world.enter(me, &activity, active.session.lines(), now)?;
        watching::show_watchers(world, me, None, &seen_by_watchers, Some(&activity));
        if is_over {
            world.finish(me, active.id);
        }
        Some(left)
    });
    let left = left.ok_or_else(|| {
        RefusalCode::WrongState
            .because(format!("Another connection took session {} first.", active.id))
    })?;
    player.lost_session = None;
    player.mode = if is_over { Mode::Lobby } else { Mode::Playing(active) };
    Ok(Reply::from(left).then(preface).then(opening))
}

/// The last line of a session that has ended, and what it has earned.
pub fn ending(player: &Player, active: &ActiveSession) -> Reply {
    let standing = active.session.standing();
    let last_line = active.session.last_line(active.id).unwrap_or_default();
    let scored = player.world(|world, _, _| {
        let exercise = world.classroom.exercise_of(active.stakes.attempt.as_ref()?)?;
        Some(ServerEvent::Scored {
            score: exercise.score(standing.share?),
            points: exercise.points,
        })
    });
    Reply::from(ServerEvent::SessionEnded { session: active.id, standing, last_line }).then(scored)
}

/// Leaves the session unfinished in the store.
pub fn set_aside(player: &mut Player) -> Option<ServerEvent> {
    player.mode.take_session();
    player.world(|world, me, now| world.set_aside(me, now))
}

/// From wherever the player is. Returns what they have left.
pub fn return_to_lobby(player: &mut Player) -> Reply {
    player.mode = Mode::Lobby;
    player.world(|world, me, now| world.return_to_lobby(me, now)).into()
}

pub fn removed(id: SessionId) -> Refusal {
    RefusalCode::NotFound.because(format!("Session {id} has been removed from the server."))
}

/// Gives up a session that can take no more lines. Returns the news for its player.
pub async fn let_go(player: &mut Player, interruption: Interruption) -> Option<ServerEvent> {
    let session = player.mode.session()?.id;
    let (event, refusal) = match interruption {
        Interruption::Taken => {
            let why = format!("Session {session} is on another connection now.");
            (ServerEvent::SessionTaken { session }, RefusalCode::InUse.because(why))
        }
        Interruption::Closed(refusal) => {
            (ServerEvent::ExerciseClosed { session, why: refusal.message.clone() }, refusal)
        }
        Interruption::Barred(refusal) => {
            (ServerEvent::FreePlayStopped { session, why: refusal.message.clone() }, refusal)
        }
        Interruption::RaceOver(outcome) => {
            let reply = playing::stop(player, outcome).await;
            (
                ServerEvent::SessionStopped { session, reply },
                RefusalCode::Closed.because("The race is over."),
            )
        }
    };
    set_aside(player);
    player.lost_session = Some(refusal);
    Some(event)
}

/// Starts the player's session of a race that has begun. If that fails, they are out of it.
pub async fn enter_race(
    player: &mut Player,
    RaceStart { race, minutes, setup }: RaceStart,
) -> Result<Reply, Refusal> {
    let stakes = Stakes { attempt: None, race: Some(race) };
    let rules = format!("Race {race} is on, for {}. {RACE_OPENING}", counted(minutes, "minute"));
    start(player, setup, stakes, Reply::info(rules)).await.inspect_err(|_| {
        // They may be out of it already, which is as good.
        let _ = player.world(racing::quit_race);
    })
}
