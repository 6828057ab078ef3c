//! How a session becomes a connection's, takes its lines, and stops being theirs.

use super::leases::{Interruption, Terms};
use super::state::World;
use crate::game::{Game, Outcome};
use crate::model::{ConnectionId, Identity, Now, Refusal, RefusalCode, SessionId};
use crate::protocol::{Activity, Narration, Reply, ServerEvent};
use crate::session::{Entry, Standing};

/// The sessions in hand may have this many lines in all, whose histories take about 150 MB.
const MOST_LINES_IN_HAND: u64 = 1_500_000;
/// Past that, only sessions shorter than this go on. Nobody types so many in a lab.
const LONG_SESSION_LINES: u32 = 2000;

/// A line that has been played and stored, or an ending from outside.
pub struct PlayedLine {
    pub entry: Entry,
    pub reply: Reply,
    /// Where it left the player.
    pub activity: Activity,
    pub is_ending: bool,
}

impl World {
    /// Whether `who` may play a session on these terms just now.
    pub fn check_terms(&self, who: &Identity, terms: &Terms, now: Now) -> Result<(), Refusal> {
        if let Some(race) = terms.race.filter(|race| self.races.get(*race).is_none()) {
            return Err(RefusalCode::Closed.because(format!("Race {race} is over.")));
        }
        match &terms.attempt {
            Some(attempt) => self.classroom.check_open(attempt, who, now.time).map(drop),
            None => Ok(()),
        }
    }

    /// Whether `who` may play `game` on these terms, as far as their attempts under way go. Staff
    /// call a class's race, so that is always allowed.
    pub fn check_game(
        &self,
        who: &Identity,
        game: Game,
        terms: &Terms,
        now: Now,
    ) -> Result<(), Refusal> {
        let race = terms.race.and_then(|race| self.races.get(race));
        if terms.attempt.is_some() || race.is_some_and(|race| race.class.is_some()) {
            return Ok(());
        }
        self.classroom.check_free_play(who, game, now.time)
    }

    /// Whether memory allows a session of this length to be played on.
    pub fn check_room_for(&self, lines: u32) -> Result<(), Refusal> {
        if lines < LONG_SESSION_LINES || self.leases.total_lines() < MOST_LINES_IN_HAND {
            return Ok(());
        }
        Err(RefusalCode::RateLimited.because(
            "Too many very long sessions are being played just now. Go on with this one later, or \
             type /lobby and start another.",
        ))
    }

    /// Claims a stored session, so that its last holder can add no more lines. The session that the
    /// connection is in stays its own, in case this one then fails to load.
    ///
    /// With `only_from`, it is taken from that connection or from nobody.
    pub fn claim(
        &mut self,
        connection: ConnectionId,
        session: SessionId,
        terms: Terms,
        only_from: Option<ConnectionId>,
        now: Now,
    ) -> Result<(), Refusal> {
        self.check_terms(self.presence.identity_at(connection), &terms, now)?;
        let owner = self.presence.connection(connection).owner;
        if let Some(race) = terms.race.and_then(|race| self.races.get(race))
            && race.racers().iter().any(|it| it.session == Some(session) && it.owner != owner)
        {
            return Err(RefusalCode::Closed.because(format!(
                "You were in race {} twice, and session {session} is not the one that counts.",
                race.id
            )));
        }
        let holder = self.holder_of(session).filter(|holder| *holder != connection);
        if only_from.is_some() && holder.is_some() && holder != only_from {
            return Err(RefusalCode::InUse.because(format!(
                "Your session {session} is open on another connection. To move it here, type \
                 /resume {session}"
            )));
        }
        self.presence.connection_mut(connection).claimed = Some(session);
        if let Some(last_holder) = self.leases.take(session, connection, terms) {
            self.presence.wake(last_holder);
        }
        Ok(())
    }

    /// Claims a session that has only just been stored, and that nobody else can know of.
    pub fn claim_new(&mut self, connection: ConnectionId, session: SessionId, terms: Terms) {
        let is_too_late = terms.race.is_some_and(|race| self.races.get(race).is_none());
        self.presence.connection_mut(connection).claimed = Some(session);
        let owner = self.presence.connection(connection).owner;
        if let Some((player, attempt)) = owner.player().zip(terms.attempt.clone()) {
            self.classroom.note_under_way(player, session, attempt);
        }
        self.leases.take(session, connection, terms);
        if is_too_late {
            self.stop_session(session, Outcome::Stopped);
        }
    }

    /// Puts a connection into the session that it has claimed, and out of wherever it was. Returns
    /// what it has left, or `None` if another connection has claimed the session since.
    pub fn enter(
        &mut self,
        connection: ConnectionId,
        activity: &Activity,
        lines: u32,
        now: Now,
    ) -> Option<Vec<ServerEvent>> {
        self.leases.held_by(activity.session, connection)?;
        let left = self.return_to_lobby(connection, now);
        self.leases.set_lines(activity.session, lines);
        self.presence.connection_mut(connection).activity = Some(activity.clone());
        if let Some(race) = activity.race {
            self.enter_race(connection, race, activity.session, now);
        }
        if activity.is_contest() {
            let owner = self.presence.connection(connection).owner;
            self.remove_watchers(owner, |watcher| !watcher.is_staff());
            // Their other connections may be in free play that must now stop.
            let others = self.presence.connections_of(owner).filter(|it| it.id != connection);
            for other in others.map(|it| it.id).collect::<Vec<_>>() {
                self.presence.wake(other);
            }
        }
        Some(left)
    }

    /// Calls `queue` if the session is this connection's to add to.
    ///
    /// Checking and queueing are one call, so a line is either queued before another connection
    /// claims the session, and is there when that one loads it, or is refused.
    pub fn queue_if_leased<T>(
        &mut self,
        connection: ConnectionId,
        session: SessionId,
        is_ending_from_outside: bool,
        now: Now,
        queue: impl FnOnce() -> T,
    ) -> Result<T, Interruption> {
        match self.interruption(connection, session, now) {
            None => Ok(queue()),
            Some(Interruption::RaceOver(_)) if is_ending_from_outside => Ok(queue()),
            Some(interruption) => Err(interruption),
        }
    }

    pub(super) fn interruption(
        &mut self,
        connection: ConnectionId,
        session: SessionId,
        now: Now,
    ) -> Option<Interruption> {
        let Some(mut lease) = self.leases.held_by(session, connection) else {
            return Some(Interruption::Taken);
        };
        if let Some(race) = lease.terms.race {
            self.end_race_if_due(race, now);
            lease = self.leases.held_by(session, connection)?;
        }
        if let Some(outcome) = lease.must_stop {
            return Some(Interruption::RaceOver(outcome));
        }
        let who = self.presence.identity_at(connection);
        if let Some(attempt) = &lease.terms.attempt {
            return self
                .classroom
                .check_open(attempt, who, now.time)
                .err()
                .map(Interruption::Closed);
        }
        let game = self.presence.connection(connection).activity.as_ref()?.game;
        self.check_game(who, game, &lease.terms, now).err().map(Interruption::Barred)
    }

    /// Lets watchers, staff and the race know of lines that are safely stored.
    pub fn publish(
        &mut self,
        connection: ConnectionId,
        played: &[PlayedLine],
        standing: Standing,
        lines: u32,
        now: Now,
    ) {
        let Some(PlayedLine { activity, .. }) = played.last() else { return };
        for line in played {
            let input = line.entry.action.line();
            if input.is_some() {
                self.note_input(connection, now);
                self.note_effort(connection, line.reply.refused.is_some(), now);
            }
            self.show_watchers(connection, input, &line.reply.narration, Some(&line.activity));
        }
        if standing.outcome.is_some() {
            self.finish(connection, activity.session);
        } else {
            self.leases.set_lines(activity.session, lines);
            self.presence.connection_mut(connection).activity = Some(activity.clone());
        }
        if let Some(race) = activity.race {
            self.note_race_progress(race, activity.session, standing, now);
        }
    }

    /// Lets go of a session that has ended.
    pub fn finish(&mut self, connection: ConnectionId, session: SessionId) {
        if let Some(player) = self.presence.connection(connection).owner.player() {
            self.classroom.note_finished(player, session);
        }
        self.leases.release(session, connection);
        self.presence.connection_mut(connection).activity = None;
    }

    /// Leaves the connection's session, if it has one, unfinished.
    pub fn set_aside(&mut self, connection: ConnectionId, now: Now) -> Option<ServerEvent> {
        let activity = self.presence.connection_mut(connection).activity.take()?;
        let session = activity.session;
        self.give_up(connection, session, now);
        // A race ends when its last hunter leaves it.
        let can_resume = activity.race.is_none_or(|race| self.is_race_on(race));
        let player = &self.presence.identity_at(connection).handle;
        let narration = Narration::left(player, session);
        self.show_watchers(connection, None, &narration, None);
        Some(ServerEvent::SessionSetAside { session, can_resume })
    }

    /// Lets go of an unfinished session, unless another connection has claimed it already.
    pub fn give_up(&mut self, connection: ConnectionId, session: SessionId, now: Now) {
        let Some(lease) = self.leases.release(session, connection) else { return };
        match lease.terms.race {
            Some(race) if self.is_race_on(race) => self.drop_out(race, session, now),
            Some(_) => self.abandoned.push(session),
            None => {}
        }
    }

    /// Returns what the connection has left.
    pub fn return_to_lobby(&mut self, connection: ConnectionId, now: Now) -> Vec<ServerEvent> {
        let watch = self.stop_watching(connection);
        watch.into_iter().chain(self.set_aside(connection, now)).collect()
    }

    /// Has a session ended from outside: by its holder's task or, if it has none, by the server.
    pub(super) fn stop_session(&mut self, session: SessionId, outcome: Outcome) {
        match self.leases.get_mut(session) {
            Some(lease) => {
                lease.must_stop = Some(outcome);
                self.presence.wake(lease.holder);
            }
            None => self.abandoned.push(session),
        }
    }

    /// The sessions that the server must end. Their races are over, so nobody can claim them.
    pub fn take_abandoned(&mut self) -> Vec<SessionId> {
        std::mem::take(&mut self.abandoned)
    }

    pub fn holder_of(&self, session: SessionId) -> Option<ConnectionId> {
        self.leases.holder(session)
    }

    pub fn is_in_game(&self, connection: ConnectionId) -> bool {
        self.presence.connection(connection).activity.is_some()
    }
}
