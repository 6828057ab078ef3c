//! Keeps a race up to date as its racers play, lose their connections and come back.

use super::mailbox::Channel;
use super::presence::GRACE;
use super::races::{Attendance, Race, Racer};
use super::state::World;
use crate::game::Outcome;
use crate::game::setup::Setup;
use crate::model::{ConnectionId, Now, Owner, RaceId, SessionId};
use crate::protocol::ServerEvent;
use crate::protocol::records::{Lost, RacePhase};
use crate::session::Standing;

/// A race that has begun, and that a racer's task must now start a session of.
#[derive(Clone, Copy, Debug)]
pub struct RaceStart {
    pub race: RaceId,
    pub minutes: u32,
    pub setup: Setup,
}

impl World {
    pub fn due_race(&self, connection: ConnectionId) -> Option<RaceStart> {
        let owner = self.presence.connection(connection).owner;
        let race = self.races.joined_by(owner)?;
        let setup = race.setup_for(owner, connection)?;
        Some(RaceStart { race: race.id, minutes: race.minutes, setup })
    }

    /// The racer whose place is at this connection.
    fn racer_at(&mut self, connection: ConnectionId) -> Option<&mut Racer> {
        let owner = self.presence.connection(connection).owner;
        let racer = self.races.joined_by_mut(owner)?.racer_mut(owner)?;
        (racer.attendance == Attendance::At(connection)).then_some(racer)
    }

    pub(super) fn enter_race(
        &mut self,
        connection: ConnectionId,
        race: RaceId,
        session: SessionId,
        now: Now,
    ) {
        let owner = self.presence.connection(connection).owner;
        if self.races.joined_by(owner).is_some_and(|joined| joined.id != race) {
            self.leave_race(owner, now);
        }
        if let Some(entered) = self.races.get_mut(race) {
            entered.enter(owner, connection, session);
            self.races.set_joined(owner, race);
        }
    }

    pub(super) fn note_race_progress(
        &mut self,
        race: RaceId,
        session: SessionId,
        standing: Standing,
        now: Now,
    ) {
        let Some(running) = self.races.get_mut(race) else { return };
        if let Some(news) = running.note_progress(session, standing, now.instant) {
            self.tell_racers(race, news);
        }
        self.end_race_if_due(race, now);
    }

    /// A race's session has been set aside. Unless its racer is only away, they are out.
    pub(super) fn drop_out(&mut self, race: RaceId, session: SessionId, now: Now) {
        let mut racers = self.races.get(race).into_iter().flat_map(Race::racers);
        if let Some(racer) = racers.find(|racer| racer.session == Some(session))
            && let Attendance::At(_) = racer.attendance
        {
            self.leave_race(racer.owner, now);
        }
    }

    pub(super) fn leave_race_at(&mut self, connection: ConnectionId, now: Now) {
        if let Some(racer) = self.racer_at(connection) {
            let owner = racer.owner;
            self.leave_race(owner, now);
        }
    }

    /// A connection is lost. Whoever needs no session for it goes on at an idle one of theirs.
    pub(super) fn keep_place_in_race(&mut self, connection: ConnectionId, now: Now) {
        let owner = self.presence.connection(connection).owner;
        let idle = self.presence.connections_of(owner).filter(|it| it.activity.is_none());
        let other = idle.map(|it| it.id).filter(|id| *id != connection).last();
        let Some(race) = self.races.joined_by(owner).map(|race| race.id) else { return };
        let Some(racer) = self.racer_at(connection) else { return };
        match other {
            Some(other) if !must_resume(racer) => {
                racer.attendance = Attendance::At(other);
                let news = ServerEvent::RaceRejoined { race };
                self.presence.tell_connection(other, Channel::Official, news);
            }
            Some(_) | None => racer.attendance = Attendance::Away { until: now.instant + GRACE },
        }
    }

    /// Takes a player out of their race, and ends its session on whichever connection holds it.
    pub(super) fn retire(&mut self, owner: Owner, now: Now) {
        let racer = self.races.joined_by(owner).and_then(|race| race.racer(owner));
        if let Some(session) = racer.and_then(|racer| racer.session)
            && self.holder_of(session).is_some()
        {
            self.stop_session(session, Outcome::Stopped);
        }
        self.leave_race(owner, now);
    }

    /// A guest has become the owner of this connection, and takes their places in races along.
    /// Where the two would clash, the guest's gives way.
    pub(super) fn move_racer(&mut self, guest: Owner, connection: ConnectionId, now: Now) {
        let me = self.identity(connection);
        if let Some(race) = self.races.joined_by(guest)
            && (race.racer(me.owner).is_some() || self.current_race(me.owner).is_some())
        {
            self.retire(guest, now);
        }
        if let Some(race) = self.races.clear_joined(guest) {
            self.leave_race(me.owner, now);
            self.races.set_joined(me.owner, race);
        }
        for race in self.races.iter_mut().filter(|race| race.racer(me.owner).is_none()) {
            if let Some(racer) = race.racer_mut(guest) {
                racer.owner = me.owner;
                racer.placing.player.clone_from(&me.handle);
                racer.placing.staff = me.staff_name();
            }
        }
    }

    /// Gives someone who has just logged in their place, their result, or an invitation.
    pub(super) fn restore_race(
        &mut self,
        connection: ConnectionId,
        is_reconnecting: bool,
        now: Now,
    ) -> Option<ServerEvent> {
        let me = self.identity(connection);
        let visitor = self.presence.visitor_at_mut(connection);
        let may_have_missed_it = is_reconnecting || visitor.connections == [connection];
        if may_have_missed_it
            && let Some((result, until)) = visitor.race_result.take()
            && now.instant < until
        {
            self.presence.send([connection], &result);
        }
        if let Some(race) = self.races.joined_by_mut(me.owner) {
            let id = race.id;
            let racer = race.racer_mut(me.owner)?;
            let is_away = matches!(racer.attendance, Attendance::Away { .. });
            if (is_away || is_reconnecting) && !must_resume(racer) {
                racer.attendance = Attendance::At(connection);
                self.presence.wake(connection);
                return Some(ServerEvent::RaceRejoined { race: id });
            }
            return None;
        }
        let mut invitations = self.races.of_class().filter(|race| race.admits(&me));
        invitations.find(|race| race.phase() == RacePhase::Open).map(|race| race.opened(false))
    }

    /// Gives up on racers who have been away too long, and ends the races that are due.
    pub(super) fn tick_races(&mut self, now: Now) {
        let racers = self.races.iter().flat_map(Race::racers);
        let overdue = racers.filter(|racer| racer.is_overdue(now.instant));
        for owner in overdue.map(|racer| racer.owner).collect::<Vec<_>>() {
            if self.current_race(owner).is_some() {
                self.note_loss(owner, Lost::Race, now);
            }
            self.leave_race(owner, now);
        }
        for race in self.races.iter().map(|race| race.id).collect::<Vec<_>>() {
            self.end_race_if_due(race, now);
        }
    }
}

/// Whether the racer is back only once their session has been resumed.
fn must_resume(racer: &Racer) -> bool {
    racer.session.is_some() && racer.placing.outcome.is_none()
}
