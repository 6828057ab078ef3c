//! The races that are not over yet, who is in which, and which one the projector shows.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use super::race::{ClassRace, Race};
use crate::game::setup::Setup;
use crate::model::{Owner, RaceId};
use crate::protocol::records::RacePhase;

pub struct Races {
    /// Each has a player in it or is a section's only one, which bounds them.
    unfinished: BTreeMap<RaceId, Race>,
    /// A player takes part in one race at a time.
    joined: HashMap<Owner, RaceId>,
    /// Oldest first.
    featured: Vec<Featured>,
    last_id: RaceId,
}

struct Featured {
    race: RaceId,
    /// Whether it is the class's, and which section's.
    players: (bool, Option<String>),
    /// The race itself, once it is over.
    ended: Option<Race>,
}

impl Races {
    pub fn new(last_id: RaceId) -> Self {
        Self { unfinished: BTreeMap::new(), joined: HashMap::new(), featured: Vec::new(), last_id }
    }

    pub fn open(
        &mut self,
        class: Option<ClassRace>,
        minutes: u32,
        setup: Setup,
        now: Instant,
    ) -> &Race {
        self.last_id.0 += 1;
        let id = self.last_id;
        self.unfinished.entry(id).or_insert(Race::new(id, class, minutes, setup, now))
    }

    pub fn get(&self, id: RaceId) -> Option<&Race> {
        self.unfinished.get(&id)
    }

    pub fn get_mut(&mut self, id: RaceId) -> Option<&mut Race> {
        self.unfinished.get_mut(&id)
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Race> {
        self.unfinished.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Race> {
        self.unfinished.values_mut()
    }

    pub fn of_class(&self) -> impl Iterator<Item = &Race> {
        self.iter().filter(|race| race.class.is_some())
    }

    pub fn joined_by(&self, owner: Owner) -> Option<&Race> {
        self.get(*self.joined.get(&owner)?)
    }

    pub fn joined_by_mut(&mut self, owner: Owner) -> Option<&mut Race> {
        self.get_mut(*self.joined.get(&owner)?)
    }

    pub fn set_joined(&mut self, owner: Owner, race: RaceId) {
        self.joined.insert(owner, race);
    }

    pub fn clear_joined(&mut self, owner: Owner) -> Option<RaceId> {
        self.joined.remove(&owner)
    }

    /// Takes a race out, and returns it with those who were still following it.
    pub fn remove(&mut self, id: RaceId) -> Option<(Race, Vec<Owner>)> {
        let followers = self.followers(id);
        self.joined.retain(|_, race| *race != id);
        Some((self.unfinished.remove(&id)?, followers))
    }

    /// The racers who have not left, finished or not.
    pub fn followers(&self, id: RaceId) -> Vec<Owner> {
        let racers = self.get(id).into_iter().flat_map(Race::racers);
        racers.map(|racer| racer.owner).filter(|it| self.joined.get(it) == Some(&id)).collect()
    }

    /// Puts a race on the projector, in place of the last one for the same players.
    pub fn feature(&mut self, id: RaceId) {
        let Some(race) = self.unfinished.get(&id) else { return };
        let players = (race.class.is_some(), race.section().map(str::to_owned));
        self.featured.retain(|earlier| earlier.players != players);
        self.featured.push(Featured { race: id, players, ended: None });
    }

    /// Keeps the result of a featured race. One that was called off leaves the projector.
    pub fn note_end(&mut self, race: Race, had_started: bool) {
        self.featured.retain(|featured| had_started || featured.race != race.id);
        if let Some(featured) = self.featured.iter_mut().find(|it| it.race == race.id) {
            featured.ended = Some(race);
        }
    }

    /// The class's latest race for a section, one that is not over first, or else anyone's latest.
    pub fn featured(&self, section: Option<&str>) -> Option<&Race> {
        let races = self.featured.iter().filter_map(|it| self.get(it.race).or(it.ended.as_ref()));
        let races = races.filter(|race| race.class.is_none() || race.concerns(section));
        races.max_by_key(|race| (race.class.is_some(), race.phase() != RacePhase::Over))
    }
}
