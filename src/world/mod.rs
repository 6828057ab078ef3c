//! What players share, as plain data: who is here, who holds which session, the races, the labs.
//!
//! [`World`] has no socket, clock, disk or runtime. A call is given the present moment, checks and
//! acts in one go, and leaves mail for those whom it concerns. It cannot `await`, so nothing can
//! happen between its check and its act, and a test needs nothing but a `World`.
//!
//! Nobody gives a player's task orders. Others change the world, which wakes the task, and the task
//! asks how things stand. So there is no queue of orders to overflow, and none that comes too late
//! to be true.
//!
//! The parts of a `World` (`presence`, `leases`, `races`, `classroom` and `rates`) know nothing of
//! each other. Its methods see a session through. Everything else that players do together is a
//! function in [`arrivals`], [`chat`], [`watching`], [`racing`] or [`labs`].

pub mod arrivals;
pub mod chat;
mod classroom;
pub mod labs;
mod leases;
mod mailbox;
mod presence;
mod race;
mod races;
pub mod racing;
mod rates;
#[cfg(test)]
mod tests;
pub mod watching;

pub use arrivals::Leaving;
pub use classroom::Classroom;
pub use labs::Gift;
pub use leases::{Interruption, Stakes};
pub use presence::Signal;
pub use racing::RaceStart;
pub use rates::{Limits, Rate, TokenBucket};

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::game::{Game, Outcome};
use crate::model::{
    ConnectionId, GuestId, Identity, Now, Owner, PlayerId, RaceId, Refusal, RefusalCode, SessionId,
};
use crate::protocol::records::{GoodbyeReason, Lost};
use crate::protocol::table::RateLimit;
use crate::protocol::{Activity, Racing, Reply, ServerEvent, Situation};
use crate::session::{Entry, Standing};
use leases::Leases;
use mailbox::Channel;
use presence::Presence;
use races::Races;
use racing::may_start;
use rates::{Payer, Rates, takes_disk_space};

/// Everything that players share. It owns no session: each player's task keeps its own.
///
/// The server keeps one, behind one lock. After any call, the caller must pass on
/// [`take_signals`](Self::take_signals), and about once a second it must call [`tick`](Self::tick).
pub struct World {
    pub classroom: Classroom,
    limits: Limits,
    presence: Presence,
    leases: Leases,
    races: Races,
    rates: Rates,
    /// Sessions of finished races that nobody holds, and that the server has yet to end.
    abandoned: Vec<SessionId>,
    /// What to tell players who stayed away too long, and until when to remember it.
    losses: HashMap<PlayerId, (Vec<Lost>, Instant)>,
    /// No connection's last input is older than this.
    oldest_input: Instant,
    last_connection: ConnectionId,
    last_guest: GuestId,
}

impl World {
    /// Guests and races are numbered on from the last that were stored.
    pub fn new(
        limits: Limits,
        classroom: Classroom,
        last_guest: GuestId,
        last_race: RaceId,
        now: Now,
    ) -> Self {
        Self {
            classroom,
            limits,
            presence: Presence::default(),
            leases: Leases::default(),
            races: Races::new(last_race),
            rates: Rates::default(),
            abandoned: Vec::new(),
            losses: HashMap::new(),
            oldest_input: now.instant,
            // A page names its old connection after a restart, so ids must not start over.
            last_connection: ConnectionId(now.time.as_microsecond()),
            last_guest,
        }
    }

    /// Empties the list of tasks that earlier calls have given a reason to wake.
    pub fn take_signals(&mut self) -> Vec<(ConnectionId, Signal)> {
        std::mem::take(&mut self.presence.signals)
    }

    pub fn identity(&self, connection: ConnectionId) -> Arc<Identity> {
        Arc::clone(self.presence.identity_at(connection))
    }

    /// Everyone who is here, or has only just lost their connection.
    pub fn identities(&self) -> impl Iterator<Item = &Arc<Identity>> {
        self.presence.visitors().map(|visitor| &visitor.identity)
    }

    /// In any letter case.
    pub fn find_handle(&self, handle: &str) -> Option<Arc<Identity>> {
        self.identities().find(|who| who.handle.eq_ignore_ascii_case(handle)).cloned()
    }

    /// Sends one player something that they must not miss.
    pub fn inform(&mut self, owner: Owner, event: ServerEvent) {
        self.presence.tell([owner], Channel::Official, event);
    }

    pub fn inform_staff(&mut self, event: ServerEvent) {
        let staff = self.identities().filter(|who| who.is_staff()).map(|who| who.owner);
        let staff: Vec<_> = staff.collect();
        self.presence.tell(staff, Channel::Official, event);
    }

    fn payer(&self, connection: ConnectionId) -> Payer {
        let who = self.presence.identity_at(connection);
        match who.owner.player() {
            Some(player) if who.is_listed() => Payer::Account(player),
            Some(_) | None => Payer::Address(self.presence.connection(connection).address),
        }
    }

    /// Says how long a line that takes about `bytes` to store and log must wait.
    pub fn charge_for_line(&mut self, connection: ConnectionId, bytes: u32, now: Now) -> Duration {
        let Some(rate) = self.limits.lines_per_second else { return Duration::ZERO };
        self.rates.charge_for_line(connection, rate, self.payer(connection), bytes, now.instant)
    }

    pub fn may_log_connection(&mut self, address: IpAddr, now: Now) -> bool {
        self.limits.lines_per_second.is_none()
            || self.rates.may_log_connection(address, now.instant)
    }

    /// Counts one use of something limited. Returns how long it must be held back.
    pub fn check_rate(
        &mut self,
        connection: ConnectionId,
        limit: RateLimit,
        now: Now,
    ) -> Result<Duration, Refusal> {
        let is_lifted = if takes_disk_space(limit) {
            self.limits.lines_per_second.is_none()
        } else {
            self.presence.identity_at(connection).is_staff()
        };
        if is_lifted {
            return Ok(Duration::ZERO);
        }
        self.rates.check(self.payer(connection), connection, limit, now.instant)
    }

    /// Notes that a line has come, so the connection is not idle.
    pub fn note_input(&mut self, connection: ConnectionId, now: Now) {
        self.presence.connection_mut(connection).last_input = now.instant;
    }

    /// Notes how a line went that the player typed themselves, so that staff see who is stuck.
    pub fn note_effort(&mut self, connection: ConnectionId, was_refused: bool, now: Now) {
        let visitor = self.presence.visitor_at_mut(connection);
        visitor.last_effort = now.instant;
        visitor.refusals_in_a_row =
            if was_refused { visitor.refusals_in_a_row.saturating_add(1) } else { 0 };
    }

    /// Whether `who` may play a session for these stakes just now.
    pub fn check_stakes(&self, who: &Identity, stakes: &Stakes, now: Now) -> Result<(), Refusal> {
        if let Some(race) = stakes.race.filter(|race| self.races.get(*race).is_none()) {
            return Err(RefusalCode::Closed.because(format!("Race {race} is over.")));
        }
        match &stakes.attempt {
            Some(attempt) => self.classroom.check_open(attempt, who, now.time).map(drop),
            None => Ok(()),
        }
    }

    /// Whether `who` may play `game` for these stakes, as far as their attempts under way go. Staff
    /// call a class's race, so that is always allowed.
    pub fn check_game(
        &self,
        who: &Identity,
        game: Game,
        stakes: &Stakes,
        now: Now,
    ) -> Result<(), Refusal> {
        let race = stakes.race.and_then(|race| self.races.get(race));
        if stakes.attempt.is_some() || race.is_some_and(|race| race.class.is_some()) {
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
        stakes: Stakes,
        only_from: Option<ConnectionId>,
        now: Now,
    ) -> Result<(), Refusal> {
        self.check_stakes(self.presence.identity_at(connection), &stakes, now)?;
        let owner = self.presence.connection(connection).owner;
        if let Some(race) = stakes.race.and_then(|race| self.races.get(race))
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
        if let Some(last_holder) = self.leases.take(session, connection, stakes) {
            self.presence.wake(last_holder);
        }
        Ok(())
    }

    /// Claims a session that has only just been stored, and that nobody else can know of.
    pub fn claim_new(&mut self, connection: ConnectionId, session: SessionId, stakes: Stakes) {
        let is_too_late = stakes.race.is_some_and(|race| self.races.get(race).is_none());
        self.presence.connection_mut(connection).claimed = Some(session);
        let owner = self.presence.connection(connection).owner;
        if let Some((player, attempt)) = owner.player().zip(stakes.attempt.clone()) {
            self.classroom.note_under_way(player, session, attempt);
        }
        self.leases.take(session, connection, stakes);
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
            racing::enter_race(self, connection, race, activity.session, now);
        }
        if activity.is_contest() {
            let owner = self.presence.connection(connection).owner;
            watching::remove_watchers(self, owner, |watcher| !watcher.is_staff());
            // Their other connections may be in free play that must now stop.
            let others = self.presence.connections_of(owner).filter(|it| it.id != connection);
            for other in others.map(|it| it.id).collect::<Vec<_>>() {
                self.presence.wake(other);
            }
        }
        Some(left)
    }

    /// Whether this connection may add lines to a session just now. An error says why not.
    pub fn check_lease(
        &mut self,
        connection: ConnectionId,
        session: SessionId,
        game: Game,
        now: Now,
    ) -> Result<(), Interruption> {
        // A race's time may have run out since the last tick.
        if let Some(race) = self.leases.held_by(session, connection).and_then(|it| it.stakes.race) {
            racing::end_race_if_due(self, race, now);
        }
        let lease = self.leases.held_by(session, connection).ok_or(Interruption::Taken)?;
        if let Some(outcome) = lease.must_stop {
            return Err(Interruption::RaceOver(outcome));
        }
        let who = self.presence.identity_at(connection);
        match &lease.stakes.attempt {
            Some(attempt) => self
                .classroom
                .check_open(attempt, who, now.time)
                .map(drop)
                .map_err(Interruption::Closed),
            None => self.check_game(who, game, &lease.stakes, now).map_err(Interruption::Barred),
        }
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
            watching::show_watchers(self, connection, input, &line.reply, Some(&line.activity));
        }
        if standing.outcome.is_some() {
            self.finish(connection, activity.session);
        } else {
            self.leases.set_lines(activity.session, lines);
            self.presence.connection_mut(connection).activity = Some(activity.clone());
        }
        if let Some(race) = activity.race {
            racing::note_race_progress(self, race, activity.session, standing, now);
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
        let can_resume = activity.race.is_none_or(|race| racing::is_race_on(self, race));
        let player = &self.presence.identity_at(connection).handle;
        let words = Reply::from_game(format!("{player} has left session {session}."), Vec::new());
        watching::show_watchers(self, connection, None, &words, None);
        Some(ServerEvent::SessionSetAside { session, can_resume })
    }

    /// Lets go of an unfinished session, unless another connection has claimed it already.
    pub fn give_up(&mut self, connection: ConnectionId, session: SessionId, now: Now) {
        let Some(lease) = self.leases.release(session, connection) else { return };
        match lease.stakes.race {
            Some(race) if racing::is_race_on(self, race) => {
                racing::drop_out(self, race, session, now)
            }
            Some(_) => self.abandoned.push(session),
            None => {}
        }
    }

    /// Returns what the connection has left.
    pub fn return_to_lobby(&mut self, connection: ConnectionId, now: Now) -> Vec<ServerEvent> {
        let watch = watching::stop_watching(self, connection);
        watch.into_iter().chain(self.set_aside(connection, now)).collect()
    }

    /// Has a session ended from outside: by its holder's task or, if it has none, by the server.
    fn stop_session(&mut self, session: SessionId, outcome: Outcome) {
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

    pub fn take_notices(&mut self, id: ConnectionId, now: Now) -> Notices {
        let playing =
            self.presence.connection(id).activity.as_ref().map(|it| (it.session, it.game));
        let interruption =
            playing.and_then(|(session, game)| self.check_lease(id, session, game, now).err());
        let mail = self.take_mail(id);
        let connection = self.presence.connection(id);
        let notices = Notices {
            interruption,
            race_start: racing::due_race(self, id),
            is_watching: connection.watching.is_some(),
            mail,
            dismissal: connection.dismissal,
        };
        if self.has_mail(id) {
            self.presence.wake(id);
        }
        notices
    }

    pub fn has_mail(&self, id: ConnectionId) -> bool {
        !self.presence.connection(id).mailbox.is_empty()
    }

    fn take_mail(&mut self, id: ConnectionId) -> Vec<Arc<ServerEvent>> {
        let connection = self.presence.connection_mut(id);
        let has_missed_moves = connection.mailbox.has_missed_moves;
        if has_missed_moves {
            connection.mailbox.drop_feed();
        }
        let mut mail = connection.mailbox.take_some();
        let count = std::mem::take(&mut connection.mailbox.missed_messages);
        if count > 0 {
            mail.push(Arc::new(ServerEvent::Missed { count }));
        }
        if has_missed_moves
            && let Some(target) = connection.watching
            && let Some(visitor) = self.presence.visitor(target)
        {
            let player = visitor.identity.handle.clone();
            let event = ServerEvent::FellBehind { player, view: watching::view_of(self, target) };
            mail.push(Arc::new(event));
        }
        mail
    }

    pub fn situation(&self, connection: ConnectionId, now: Now) -> Situation {
        let visitor = self.presence.visitor_at(connection);
        let me = &visitor.identity;
        let hand = me.owner.player().and_then(|player| self.classroom.hands.get(&player));
        Situation {
            name: me.is_listed().then(|| me.name.clone()),
            private: visitor.is_private,
            hand: hand.map(|hand| hand.question.clone()),
            seconds_left: labs::seconds_left(self, connection, now),
            racing: self.races.joined_by(me.owner).map(|race| Racing {
                race: race.id,
                phase: race.phase(),
                is_host: may_start(race, me),
                seconds_left: race.seconds_left(now.instant),
            }),
        }
    }

    /// Does what time alone brings about. One timer serves all, so no player needs their own.
    pub fn tick(&mut self, now: Now) {
        self.classroom.update_rules(now.time);
        racing::tick_races(self, now);
        arrivals::close_idle(self, now);
        arrivals::forget_overdue(self, now);
        labs::tick_deadlines(self, now);
        self.rates.forget_rested(now.instant);
    }
}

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

/// What a task must act on, in this order.
pub struct Notices {
    /// Why it must let go of its session.
    pub interruption: Option<Interruption>,
    pub race_start: Option<RaceStart>,
    pub is_watching: bool,
    pub mail: Vec<Arc<ServerEvent>>,
    pub dismissal: Option<GoodbyeReason>,
}
