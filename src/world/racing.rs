//! Races as players meet them: who may open, join and start one, who is told what, and what
//! becomes of a racer who loses their connection.

use std::cmp::Reverse;
use std::sync::Arc;

use super::leases::Stakes;
use super::mailbox::Channel;
use super::presence::GRACE;
use super::race::{Attendance, ClassRace, MAX_RACERS, Race, Racer};
use super::{World, arrivals};
use crate::game::Outcome;
use crate::game::setup::Setup;
use crate::model::{ConnectionId, Identity, Now, Owner, RaceId, Refusal, RefusalCode, SessionId};
use crate::protocol::ServerEvent;
use crate::protocol::records::{Lost, RacePhase, RaceRow, RaceTable};
use crate::session::Standing;
use crate::text::quoted;

const RACES_LISTED: usize = 20;

/// The race that a player waits for or is hunting in.
pub(super) fn current_race(world: &World, owner: Owner) -> Option<&Race> {
    let race = world.races.joined_by(owner)?;
    race.racer(owner)?.is_hunting().then_some(race)
}

fn check_not_racing(world: &World, owner: Owner) -> Result<(), Refusal> {
    let Some(Race { id, .. }) = current_race(world, owner) else { return Ok(()) };
    Err(RefusalCode::WrongState
        .because(format!("You are in race {id} already. To get out, type /leave.")))
}

pub fn open_race(
    world: &mut World,
    host: ConnectionId,
    minutes: u32,
    setup: Setup,
    now: Now,
) -> Result<RaceId, Refusal> {
    check_not_racing(world, world.presence.connection(host).owner)?;
    world.classroom.check_free_play(world.presence.identity_at(host), setup.game, now.time)?;
    let race = world.races.open(None, minutes, setup, now.instant).id;
    add_racer(world, race, host, now);
    Ok(race)
}

/// Two sections can race at once. Returns the race, and the news for whoever opened it.
pub fn open_class_race(
    world: &mut World,
    staff: ConnectionId,
    section: Option<String>,
    minutes: u32,
    setup: Setup,
    now: Now,
) -> Result<(RaceId, ServerEvent), Refusal> {
    if world.races.of_class().any(|race| race.concerns(section.as_deref())) {
        return Err(RefusalCode::WrongState.because(
            "The class has a race already. Start it with /go, or end it with /race stop.",
        ));
    }
    // They have moved on, so a reconnect need not bring the last race's result again.
    world.presence.visitor_at_mut(staff).race_result = None;
    let class = ClassRace { section, opened_by: world.presence.connection(staff).owner };
    let race = world.races.open(Some(class), minutes, setup, now.instant);
    let id = race.id;
    let news = race.opened(true);
    world.presence.broadcast(staff, |who| race.admits(who), Channel::Official, race.opened(false));
    world.races.feature(id);
    Ok((id, news))
}

/// Of these class races, the one that a member of staff means: the only one, or their own.
fn meant_by<'a>(
    staff: &Identity,
    races: impl Iterator<Item = &'a Race>,
) -> Result<Option<&'a Race>, Refusal> {
    let mut races: Vec<_> = races.collect();
    if races.len() > 1 {
        races.retain(|it| it.class.as_ref().is_some_and(|class| class.opened_by == staff.owner));
        if races.len() != 1 {
            return Err(RefusalCode::WrongState.because(
                "Several sections have a race. Type /go section NAME, or /race stop section NAME",
            ));
        }
    }
    Ok(races.pop())
}

/// `which` is a race's number or its host's handle. Without it, the class's or the newest.
pub fn join_race(
    world: &mut World,
    connection: ConnectionId,
    which: &str,
    now: Now,
) -> Result<ServerEvent, Refusal> {
    let me = world.identity(connection);
    check_not_racing(world, me.owner)?;
    let race = race_to_join(world, &me, which)?;
    check_may_join(world, &me, race, now)?;
    let host = race
        .host()
        .map(|host| (host.owner, Identity::shown_as(&host.placing.player, &host.placing.staff)));
    let racers = race.racers().len() + 1;
    let race = race.id;
    add_racer(world, race, connection, now);
    let joined = |yours| ServerEvent::RaceJoined {
        race,
        player: me.handle.clone(),
        staff: me.staff_name(),
        racers,
        host: host.as_ref().map(|(_, shown)| shown.clone()),
        yours,
    };
    if let Some((owner, _)) = host {
        world.presence.tell([owner], Channel::Chatter, joined(false));
    }
    Ok(joined(true))
}

fn race_to_join<'a>(world: &'a World, me: &Identity, which: &str) -> Result<&'a Race, Refusal> {
    let handle = which.trim_start_matches('@');
    let is_named = |race: &&Race| {
        which.is_empty()
            || which == race.id.to_string()
            || race.host().is_some_and(|host| host.placing.player.eq_ignore_ascii_case(handle))
    };
    let merit = |race: &&Race| {
        (race.phase() == RacePhase::Open, race.admits(me), race.class.is_some(), race.id)
    };
    world.races.iter().filter(is_named).max_by_key(merit).ok_or_else(|| {
        let which = if which.is_empty() { String::new() } else { format!(" {}", quoted(which)) };
        RefusalCode::NotFound
            .because(format!("There is no race{which} to join. Open one with /race."))
    })
}

fn check_may_join(world: &World, me: &Identity, race: &Race, now: Now) -> Result<(), Refusal> {
    let id = race.id;
    check_not_racing(world, me.owner)?;
    if !race.admits(me) && me.is_listed() {
        Err(RefusalCode::Forbidden.because(format!("Race {id} is for another section.")))
    } else if !race.admits(me) {
        Err(RefusalCode::LoginRequired.because(
            "That race is for the class, and closed to guests. Type /login and your code.",
        ))
    } else if race.phase() != RacePhase::Open {
        Err(RefusalCode::Closed.because(format!("Race {id} has started. Open another with /race.")))
    } else if race.racers().len() >= MAX_RACERS {
        Err(RefusalCode::Closed.because(format!("This race is full, with {MAX_RACERS} racers.")))
    } else {
        world.check_game(me, race.game(), &Stakes { attempt: None, race: Some(id) }, now)
    }
}

fn add_racer(world: &mut World, race: RaceId, connection: ConnectionId, now: Now) {
    let me = world.identity(connection);
    leave_race(world, me.owner, now);
    world.presence.visitor_at_mut(connection).race_result = None;
    if let Some(joined) = world.races.get_mut(race) {
        joined.join(&me, connection);
        world.races.set_joined(me.owner, race);
    }
}

/// Each racer's own task then starts their session. Returns the race, and how many they are.
/// Staff may name the `section` whose race they mean.
pub fn start_race(
    world: &mut World,
    connection: ConnectionId,
    section: Option<&str>,
    now: Now,
) -> Result<(RaceId, usize), Refusal> {
    let me = world.identity(connection);
    let is_waiting = |race: &&Race| {
        race.phase() == RacePhase::Open && race.concerns(section.or(me.only_section()))
    };
    let waiting = || world.races.of_class().filter(is_waiting);
    let race = match current_race(world, me.owner).filter(|_| section.is_none()) {
        None if me.is_staff() => meant_by(&me, waiting())?,
        joined => joined,
    };
    let Some(race) = race else {
        return Err(RefusalCode::NotFound.because("You are in no race. Open one with /race."));
    };
    if race.phase() != RacePhase::Open {
        return Err(RefusalCode::WrongState.because("The race is on already."));
    }
    if !may_start(race, &me) {
        return Err(RefusalCode::Forbidden.because("Only the race's host can start it."));
    }
    if race.racers().is_empty() {
        return Err(RefusalCode::WrongState.because("Nobody has joined yet."));
    }
    let id = race.id;
    let attendances: Vec<_> = race.racers().iter().map(|racer| racer.attendance).collect();
    for attendance in &attendances {
        if let Attendance::At(connection) = attendance {
            world.presence.wake(*connection);
        }
    }
    if let Some(race) = world.races.get_mut(id) {
        race.start(now.instant);
    }
    world.races.feature(id);
    Ok((id, attendances.len()))
}

/// Gives up a player's place in the race that they wait for or are hunting in.
pub fn quit_race(world: &mut World, connection: ConnectionId, now: Now) -> Result<RaceId, Refusal> {
    let owner = world.presence.connection(connection).owner;
    let race = current_race(world, owner).map(|race| race.id);
    let race = race.ok_or_else(|| RefusalCode::NotFound.because("You are in no race."))?;
    retire(world, owner, now);
    Ok(race)
}

pub(super) fn leave_race(world: &mut World, owner: Owner, now: Now) {
    let Some(race) = world.races.clear_joined(owner) else { return };
    if let Some(news) = world.races.get_mut(race).and_then(|race| race.leave(owner)) {
        tell_racers(world, race, news);
    }
    end_race_if_due(world, race, now);
}

pub(super) fn tell_racers(world: &mut World, race: RaceId, news: ServerEvent) {
    // A new host must hear of it, even if they are quiet.
    let is_official = matches!(news, ServerEvent::RaceHost { .. });
    let channel = if is_official { Channel::Official } else { Channel::Chatter };
    world.presence.tell(world.races.followers(race), channel, news);
}

pub fn stop_class_race(
    world: &mut World,
    staff: ConnectionId,
    section: Option<&str>,
    now: Now,
) -> Result<RaceId, Refusal> {
    let races = world.races.of_class().filter(|race| race.concerns(section));
    let race = meant_by(world.presence.identity_at(staff), races)?.map(|race| race.id);
    let race = race.ok_or_else(|| RefusalCode::NotFound.because("The class has no race on."))?;
    end_race(world, race, Outcome::Stopped, now);
    Ok(race)
}

pub fn stop_all_races(world: &mut World, now: Now) {
    for race in world.races.iter().map(|race| race.id).collect::<Vec<_>>() {
        end_race(world, race, Outcome::Stopped, now);
    }
}

pub(super) fn end_race_if_due(world: &mut World, race: RaceId, now: Now) {
    if let Some(ending) = world.races.get(race).and_then(|race| race.due_ending(now.instant)) {
        end_race(world, race, ending, now);
    }
}

fn end_race(world: &mut World, id: RaceId, ending: Outcome, now: Now) {
    let Some((mut race, mut followers)) = world.races.remove(id) else { return };
    let had_started = race.phase() == RacePhase::Running;
    let organiser = race.class.as_ref().map(|class| class.opened_by);
    let is_invited = |who: &&Arc<Identity>| {
        let is_free = world.races.joined_by(who.owner).is_none();
        !had_started && race.class.is_some() && race.admits(who) && !who.is_staff() && is_free
    };
    let invited: Vec<_> = world.identities().filter(is_invited).map(|who| who.owner).collect();
    let (news, unfinished) = race.end(ending);
    tracing::info!(race = id.0, "race over");
    world.races.note_end(race, had_started);
    unfinished.into_iter().for_each(|session| world.stop_session(session, ending));
    // Those who were invited, and have not joined, must not go on waiting for it.
    followers.extend(invited.into_iter().filter(|it| !followers.contains(it)).collect::<Vec<_>>());
    // Someone who is in another race would take this result for that one's.
    followers.extend(organiser.filter(|staff| {
        had_started && !followers.contains(staff) && world.races.joined_by(*staff).is_none()
    }));
    let news = Arc::new(news);
    world.presence.tell(followers.clone(), Channel::Official, Arc::clone(&news));
    for owner in followers {
        if let Some(visitor) = world.presence.visitor_mut(owner) {
            visitor.race_result = Some((Arc::clone(&news), now.instant + GRACE));
        }
    }
}

pub fn is_race_on(world: &World, race: RaceId) -> bool {
    world.races.get(race).is_some()
}

/// Of the race that a player has joined or, failing that, of the class's.
pub fn standings_for(world: &World, who: &Identity, wanted: Option<RaceId>) -> Option<RaceTable> {
    let is_meant = |race: &&Race| race.admits(who) && wanted.is_none_or(|id| id == race.id);
    let of_class = || world.races.of_class().filter(is_meant).last();
    world.races.joined_by(who.owner).or_else(of_class).map(Race::standings)
}

/// The races that `who` could be in: the class's first, then the newest.
pub fn races_for(world: &World, who: &Identity, now: Now) -> Vec<RaceRow> {
    let mut races: Vec<_> = world.races.iter().filter(|race| race.admits(who)).collect();
    races.sort_by_key(|race| Reverse((race.class.is_some(), race.id)));
    let rows = races.into_iter().take(RACES_LISTED).map(|race| RaceRow {
        race: race.id,
        phase: race.phase(),
        host: race.host().map(|it| Identity::shown_as(&it.placing.player, &it.placing.staff)),
        for_class: race.class.is_some(),
        section: race.section().map(str::to_owned),
        minutes: race.minutes,
        racers: race.racers().len(),
        may_join: check_may_join(world, who, race, now).is_ok(),
    });
    rows.collect()
}

/// The race for the projector, with its seconds left while it runs. A lab shows only its own.
pub fn featured_race(
    world: &World,
    section: Option<&str>,
    now: Now,
) -> Option<(RaceTable, Option<u64>)> {
    let race = world.races.featured(section)?;
    let standings = match (world.classroom.has_lab(), &race.class) {
        (true, Some(_)) => race.standings_without_chosen_names(),
        (true, None) => return None,
        (false, _) => race.standings(),
    };
    let is_running = race.phase() == RacePhase::Running;
    Some((standings, is_running.then(|| race.seconds_left(now.instant))))
}

pub fn may_start(race: &Race, who: &Identity) -> bool {
    race.host().map_or(who.is_staff(), |host| host.owner == who.owner)
}

/// A race that has begun, and that a racer's task must now start a session of.
#[derive(Clone, Copy, Debug)]
pub struct RaceStart {
    pub race: RaceId,
    pub minutes: u32,
    pub setup: Setup,
}

pub fn due_race(world: &World, connection: ConnectionId) -> Option<RaceStart> {
    let owner = world.presence.connection(connection).owner;
    let race = world.races.joined_by(owner)?;
    let setup = race.setup_for(owner, connection)?;
    Some(RaceStart { race: race.id, minutes: race.minutes, setup })
}

/// The racer whose place is at this connection.
fn racer_at(world: &mut World, connection: ConnectionId) -> Option<&mut Racer> {
    let owner = world.presence.connection(connection).owner;
    let racer = world.races.joined_by_mut(owner)?.racer_mut(owner)?;
    (racer.attendance == Attendance::At(connection)).then_some(racer)
}

pub(super) fn enter_race(
    world: &mut World,
    connection: ConnectionId,
    race: RaceId,
    session: SessionId,
    now: Now,
) {
    let owner = world.presence.connection(connection).owner;
    if world.races.joined_by(owner).is_some_and(|joined| joined.id != race) {
        leave_race(world, owner, now);
    }
    if let Some(entered) = world.races.get_mut(race) {
        entered.enter(owner, connection, session);
        world.races.set_joined(owner, race);
    }
}

pub(super) fn note_race_progress(
    world: &mut World,
    race: RaceId,
    session: SessionId,
    standing: Standing,
    now: Now,
) {
    let Some(running) = world.races.get_mut(race) else { return };
    if let Some(news) = running.note_progress(session, standing, now.instant) {
        tell_racers(world, race, news);
    }
    end_race_if_due(world, race, now);
}

/// A race's session has been set aside. Unless its racer is only away, they are out.
pub(super) fn drop_out(world: &mut World, race: RaceId, session: SessionId, now: Now) {
    let mut racers = world.races.get(race).into_iter().flat_map(Race::racers);
    if let Some(racer) = racers.find(|racer| racer.session == Some(session))
        && let Attendance::At(_) = racer.attendance
    {
        leave_race(world, racer.owner, now);
    }
}

pub(super) fn leave_race_at(world: &mut World, connection: ConnectionId, now: Now) {
    if let Some(racer) = racer_at(world, connection) {
        let owner = racer.owner;
        leave_race(world, owner, now);
    }
}

/// A connection is lost. Whoever needs no session for it goes on at an idle one of theirs.
pub(super) fn keep_place_in_race(world: &mut World, connection: ConnectionId, now: Now) {
    let owner = world.presence.connection(connection).owner;
    let idle = world.presence.connections_of(owner).filter(|it| it.activity.is_none());
    let other = idle.map(|it| it.id).filter(|id| *id != connection).last();
    let Some(race) = world.races.joined_by(owner).map(|race| race.id) else { return };
    let Some(racer) = racer_at(world, connection) else { return };
    match other {
        Some(other) if !must_resume(racer) => {
            racer.attendance = Attendance::At(other);
            let news = ServerEvent::RaceRejoined { race };
            world.presence.send([other], Channel::Official, news);
        }
        Some(_) | None => racer.attendance = Attendance::Away { until: now.instant + GRACE },
    }
}

/// Takes a player out of their race, and ends its session on whichever connection holds it.
pub(super) fn retire(world: &mut World, owner: Owner, now: Now) {
    let racer = world.races.joined_by(owner).and_then(|race| race.racer(owner));
    if let Some(session) = racer.and_then(|racer| racer.session)
        && world.holder_of(session).is_some()
    {
        world.stop_session(session, Outcome::Stopped);
    }
    leave_race(world, owner, now);
}

/// A guest has become the owner of this connection, and takes their places in races along.
/// Where the two would clash, the guest's gives way.
pub(super) fn move_racer(world: &mut World, guest: Owner, connection: ConnectionId, now: Now) {
    let me = world.identity(connection);
    if let Some(race) = world.races.joined_by(guest)
        && (race.racer(me.owner).is_some() || current_race(world, me.owner).is_some())
    {
        retire(world, guest, now);
    }
    if let Some(race) = world.races.clear_joined(guest) {
        leave_race(world, me.owner, now);
        world.races.set_joined(me.owner, race);
    }
    for race in world.races.iter_mut().filter(|race| race.racer(me.owner).is_none()) {
        if let Some(racer) = race.racer_mut(guest) {
            racer.owner = me.owner;
            racer.placing.player.clone_from(&me.handle);
            racer.placing.staff = me.staff_name();
        }
    }
}

/// Gives someone who has just logged in their place, their result, or an invitation.
pub(super) fn restore_race(
    world: &mut World,
    connection: ConnectionId,
    is_reconnecting: bool,
    now: Now,
) -> Option<ServerEvent> {
    let me = world.identity(connection);
    let visitor = world.presence.visitor_at_mut(connection);
    let may_have_missed_it = is_reconnecting || visitor.connections == [connection];
    if may_have_missed_it
        && let Some((result, until)) = visitor.race_result.take()
        && now.instant < until
    {
        world.presence.send([connection], Channel::Official, result);
    }
    if let Some(race) = world.races.joined_by_mut(me.owner) {
        let id = race.id;
        let racer = race.racer_mut(me.owner)?;
        let is_away = matches!(racer.attendance, Attendance::Away { .. });
        if (is_away || is_reconnecting) && !must_resume(racer) {
            racer.attendance = Attendance::At(connection);
            world.presence.wake(connection);
            return Some(ServerEvent::RaceRejoined { race: id });
        }
        return None;
    }
    let mut invitations = world.races.of_class().filter(|race| race.admits(&me));
    invitations.find(|race| race.phase() == RacePhase::Open).map(|race| race.opened(false))
}

/// Gives up on racers who have been away too long, and ends the races that are due.
pub(super) fn tick_races(world: &mut World, now: Now) {
    let racers = world.races.iter().flat_map(Race::racers);
    let overdue = racers.filter(|racer| racer.is_overdue(now.instant));
    for owner in overdue.map(|racer| racer.owner).collect::<Vec<_>>() {
        if current_race(world, owner).is_some() {
            arrivals::note_loss(world, owner, Lost::Race, now);
        }
        leave_race(world, owner, now);
    }
    for race in world.races.iter().map(|race| race.id).collect::<Vec<_>>() {
        end_race_if_due(world, race, now);
    }
}

/// Whether the racer is back only once their session has been resumed.
fn must_resume(racer: &Racer) -> bool {
    racer.session.is_some() && racer.placing.outcome.is_none()
}
