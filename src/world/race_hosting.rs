//! Races as players meet them: who may open, join and start one, and who is told what.

use std::cmp::Reverse;
use std::sync::Arc;

use super::leases::Terms;
use super::mailbox::{Channel, Letter};
use super::presence::GRACE;
use super::races::{Attendance, ClassRace, MAX_RACERS, Race};
use super::state::World;
use crate::game::Outcome;
use crate::game::setup::Setup;
use crate::model::{ConnectionId, Identity, Now, Owner, RaceId, Refusal, RefusalCode};
use crate::protocol::ServerEvent;
use crate::protocol::records::{RacePhase, RaceRow, RaceTable};
use crate::text::quoted;

const RACES_LISTED: usize = 20;

impl World {
    /// The race that a player waits for or is hunting in.
    pub(super) fn current_race(&self, owner: Owner) -> Option<&Race> {
        let race = self.races.joined_by(owner)?;
        race.racer(owner)?.is_hunting().then_some(race)
    }

    fn check_not_racing(&self, owner: Owner) -> Result<(), Refusal> {
        let Some(Race { id, .. }) = self.current_race(owner) else { return Ok(()) };
        Err(RefusalCode::WrongState
            .because(format!("You are in race {id} already. To get out, type /leave.")))
    }

    pub fn open_race(
        &mut self,
        host: ConnectionId,
        minutes: u32,
        setup: Setup,
        now: Now,
    ) -> Result<RaceId, Refusal> {
        self.check_not_racing(self.presence.connection(host).owner)?;
        self.classroom.check_free_play(self.presence.identity_at(host), setup.game, now.time)?;
        let race = self.races.open(None, minutes, setup, now.instant).id;
        self.add_racer(race, host, now);
        Ok(race)
    }

    /// Two sections can race at once. Returns the race, and the news for whoever opened it.
    pub fn open_class_race(
        &mut self,
        staff: ConnectionId,
        section: Option<String>,
        minutes: u32,
        setup: Setup,
        now: Now,
    ) -> Result<(RaceId, ServerEvent), Refusal> {
        if self.races.of_class().any(|race| race.concerns(section.as_deref())) {
            return Err(RefusalCode::WrongState.because(
                "The class has a race already. Start it with /go, or end it with /race stop.",
            ));
        }
        // They have moved on, so a reconnect need not bring the last race's result again.
        self.presence.visitor_at_mut(staff).race_result = None;
        let class = ClassRace { section, opened_by: self.presence.connection(staff).owner };
        let race = self.races.open(Some(class), minutes, setup, now.instant);
        let id = race.id;
        let news = race.opened(true);
        self.presence.broadcast(
            staff,
            |who| race.admits(who),
            Channel::Official,
            race.opened(false),
        );
        self.races.feature(id);
        Ok((id, news))
    }

    /// Of these class races, the one that a member of staff means: the only one, or their own.
    fn meant_by<'a>(
        staff: &Identity,
        races: impl Iterator<Item = &'a Race>,
    ) -> Result<Option<&'a Race>, Refusal> {
        let mut races: Vec<_> = races.collect();
        if races.len() > 1 {
            races
                .retain(|it| it.class.as_ref().is_some_and(|class| class.opened_by == staff.owner));
            if races.len() != 1 {
                return Err(RefusalCode::WrongState.because(
                    "Several sections have a race. To start one, /join it and type /go. To end one, \
                     type /race stop section NAME",
                ));
            }
        }
        Ok(races.pop())
    }

    /// `which` is a race's number or its host's handle. Without it, the class's or the newest.
    pub fn join_race(
        &mut self,
        connection: ConnectionId,
        which: &str,
        now: Now,
    ) -> Result<ServerEvent, Refusal> {
        let me = self.identity(connection);
        self.check_not_racing(me.owner)?;
        let race = self.race_to_join(&me, which)?;
        self.check_may_join(&me, race, now)?;
        let host = race.host().map(|host| {
            (host.owner, Identity::shown_as(&host.placing.player, &host.placing.staff))
        });
        let racers = race.racers().len() + 1;
        let race = race.id;
        self.add_racer(race, connection, now);
        let joined = |yours| ServerEvent::RaceJoined {
            race,
            player: me.handle.clone(),
            staff: me.staff_name(),
            racers,
            host: host.as_ref().map(|(_, shown)| shown.clone()),
            yours,
        };
        if let Some((owner, _)) = host {
            self.presence.tell(owner, Channel::Chatter, joined(false));
        }
        Ok(joined(true))
    }

    fn race_to_join(&self, me: &Identity, which: &str) -> Result<&Race, Refusal> {
        let handle = which.trim_start_matches('@');
        let is_named = |race: &&Race| {
            which.is_empty()
                || which == race.id.to_string()
                || race.host().is_some_and(|host| host.placing.player.eq_ignore_ascii_case(handle))
        };
        let merit = |race: &&Race| {
            (race.phase() == RacePhase::Open, race.admits(me), race.class.is_some(), race.id)
        };
        self.races.iter().filter(is_named).max_by_key(merit).ok_or_else(|| {
            let which =
                if which.is_empty() { String::new() } else { format!(" {}", quoted(which)) };
            RefusalCode::NotFound
                .because(format!("There is no race{which} to join. Open one with /race."))
        })
    }

    fn check_may_join(&self, me: &Identity, race: &Race, now: Now) -> Result<(), Refusal> {
        let id = race.id;
        self.check_not_racing(me.owner)?;
        if !race.admits(me) && me.is_listed() {
            Err(RefusalCode::Forbidden.because(format!("Race {id} is for another section.")))
        } else if !race.admits(me) {
            Err(RefusalCode::LoginRequired.because(
                "That race is for the class, and closed to guests. Type /login and your code.",
            ))
        } else if race.phase() != RacePhase::Open {
            Err(RefusalCode::Closed
                .because(format!("Race {id} has started. Open another with /race.")))
        } else if race.racers().len() >= MAX_RACERS {
            Err(RefusalCode::Closed
                .because(format!("This race is full, with {MAX_RACERS} racers.")))
        } else {
            self.check_game(me, race.game(), &Terms { attempt: None, race: Some(id) }, now)
        }
    }

    fn add_racer(&mut self, race: RaceId, connection: ConnectionId, now: Now) {
        let me = self.identity(connection);
        self.leave_race(me.owner, now);
        self.presence.visitor_at_mut(connection).race_result = None;
        if let Some(joined) = self.races.get_mut(race) {
            joined.join(&me, connection);
            self.races.set_joined(me.owner, race);
        }
    }

    /// Each racer's own task then starts their session. Returns the race, and how many they are.
    pub fn start_race(
        &mut self,
        connection: ConnectionId,
        now: Now,
    ) -> Result<(RaceId, usize), Refusal> {
        let me = self.identity(connection);
        let is_waiting =
            |race: &&Race| race.phase() == RacePhase::Open && race.concerns(me.only_section());
        let waiting = || self.races.of_class().filter(is_waiting);
        let race = match self.current_race(me.owner) {
            None if me.is_staff() => Self::meant_by(&me, waiting())?,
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
                self.presence.wake(*connection);
            }
        }
        if let Some(race) = self.races.get_mut(id) {
            race.start(now.instant);
        }
        self.races.feature(id);
        Ok((id, attendances.len()))
    }

    /// Gives up a player's place in the race that they wait for or are hunting in.
    pub fn quit_race(&mut self, connection: ConnectionId, now: Now) -> Result<RaceId, Refusal> {
        let owner = self.presence.connection(connection).owner;
        let race = self.current_race(owner).map(|race| race.id);
        let race = race.ok_or_else(|| RefusalCode::NotFound.because("You are in no race."))?;
        self.retire(owner, now);
        Ok(race)
    }

    pub(super) fn leave_race(&mut self, owner: Owner, now: Now) {
        let Some(race) = self.races.clear_joined(owner) else { return };
        if let Some(news) = self.races.get_mut(race).and_then(|race| race.leave(owner)) {
            self.tell_racers(race, news);
        }
        self.end_race_if_due(race, now);
    }

    pub(super) fn tell_racers(&mut self, race: RaceId, news: ServerEvent) {
        // A new host must hear of it, even if they are quiet.
        let is_official = matches!(news, ServerEvent::RaceHost { .. });
        let channel = if is_official { Channel::Official } else { Channel::Chatter };
        let letter = Letter::new(channel, news);
        for owner in self.races.followers(race) {
            self.presence.send_to(owner, &letter);
        }
    }

    pub fn stop_class_race(
        &mut self,
        staff: ConnectionId,
        section: Option<&str>,
        now: Now,
    ) -> Result<RaceId, Refusal> {
        let races = self.races.of_class().filter(|race| race.concerns(section));
        let race = Self::meant_by(self.presence.identity_at(staff), races)?.map(|race| race.id);
        let race =
            race.ok_or_else(|| RefusalCode::NotFound.because("The class has no race on."))?;
        self.end_race(race, Outcome::Stopped, now);
        Ok(race)
    }

    pub fn stop_all_races(&mut self, now: Now) {
        for race in self.races.iter().map(|race| race.id).collect::<Vec<_>>() {
            self.end_race(race, Outcome::Stopped, now);
        }
    }

    pub(super) fn end_race_if_due(&mut self, race: RaceId, now: Now) {
        if let Some(ending) = self.races.get(race).and_then(|race| race.due_ending(now.instant)) {
            self.end_race(race, ending, now);
        }
    }

    fn end_race(&mut self, id: RaceId, ending: Outcome, now: Now) {
        let Some((mut race, mut followers)) = self.races.remove(id) else { return };
        let had_started = race.phase() == RacePhase::Running;
        let organiser = race.class.as_ref().map(|class| class.opened_by);
        let is_invited = |who: &&Arc<Identity>| {
            let is_free = self.races.joined_by(who.owner).is_none();
            !had_started && race.class.is_some() && race.admits(who) && !who.is_staff() && is_free
        };
        let invited: Vec<_> = self.identities().filter(is_invited).map(|who| who.owner).collect();
        let (news, unfinished) = race.end(ending);
        tracing::info!(race = id.0, "race over");
        self.races.note_end(race, had_started);
        unfinished.into_iter().for_each(|session| self.stop_session(session, ending));
        // Those who were invited, and have not joined, must not go on waiting for it.
        followers
            .extend(invited.into_iter().filter(|it| !followers.contains(it)).collect::<Vec<_>>());
        // Someone who is in another race would take this result for that one's.
        followers.extend(organiser.filter(|staff| {
            had_started && !followers.contains(staff) && self.races.joined_by(*staff).is_none()
        }));
        let letter = Letter::new(Channel::Official, news);
        for owner in followers {
            self.presence.send_to(owner, &letter);
            if let Some(visitor) = self.presence.visitor_mut(owner) {
                visitor.race_result = Some((letter.clone(), now.instant + GRACE));
            }
        }
    }

    pub fn is_race_on(&self, race: RaceId) -> bool {
        self.races.get(race).is_some()
    }

    /// Of the race that a player has joined or, failing that, of the class's.
    pub fn standings_for(&self, who: &Identity) -> Option<RaceTable> {
        let of_class = || self.races.of_class().filter(|race| race.admits(who)).last();
        self.races.joined_by(who.owner).or_else(of_class).map(Race::standings)
    }

    /// The races that `who` could be in: the class's first, then the newest.
    pub fn races_for(&self, who: &Identity, now: Now) -> Vec<RaceRow> {
        let mut races: Vec<_> = self.races.iter().filter(|race| race.admits(who)).collect();
        races.sort_by_key(|race| Reverse((race.class.is_some(), race.id)));
        let rows = races.into_iter().take(RACES_LISTED).map(|race| RaceRow {
            race: race.id,
            phase: race.phase(),
            host: race.host().map(|it| Identity::shown_as(&it.placing.player, &it.placing.staff)),
            for_class: race.class.is_some(),
            section: race.section().map(str::to_owned),
            minutes: race.minutes,
            racers: race.racers().len(),
            may_join: self.check_may_join(who, race, now).is_ok(),
        });
        rows.collect()
    }

    /// The race for the projector, with its seconds left while it runs. A lab shows only its own.
    pub fn featured_race(
        &self,
        section: Option<&str>,
        now: Now,
    ) -> Option<(RaceTable, Option<u64>)> {
        let race = self.races.featured(section)?;
        let standings = match (self.classroom.has_lab(), &race.class) {
            (true, Some(_)) => race.standings_without_chosen_names(),
            (true, None) => return None,
            (false, _) => race.standings(),
        };
        let is_running = race.phase() == RacePhase::Running;
        Some((standings, is_running.then(|| race.seconds_left(now.instant))))
    }
}

pub fn may_start(race: &Race, who: &Identity) -> bool {
    race.host().map_or(who.is_staff(), |host| host.owner == who.owner)
}
