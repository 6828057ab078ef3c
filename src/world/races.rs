//! The races that are not over yet, who is in which, and which one the projector shows.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use super::race::Race;
use crate::game::setup::Setup;
use crate::model::{Owner, RaceId};
use crate::protocol::records::Standings;

pub struct Races {
    /// Each but the class's has a player in it, which bounds them.
    unfinished: BTreeMap<RaceId, Race>,
    /// A player takes part in one race at a time.
    joined: HashMap<Owner, RaceId>,
    featured: Option<Featured>,
    last_id: RaceId,
}

struct Featured {
    race: RaceId,
    is_for_class: bool,
    /// Kept once the race itself is gone.
    result: Option<Standings>,
}

impl Races {
    pub fn new(last_id: RaceId) -> Self {
        Self { unfinished: BTreeMap::new(), joined: HashMap::new(), featured: None, last_id }
    }

    pub fn open(&mut self, is_for_class: bool, minutes: u32, setup: Setup, now: Instant) -> RaceId {
        self.last_id.0 += 1;
        let id = self.last_id;
        self.unfinished.insert(id, Race::new(id, is_for_class, minutes, setup, now));
        id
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

    pub fn of_class(&self) -> Option<&Race> {
        self.iter().find(|race| race.is_for_class)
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

    /// Puts a race on the projector, unless that would push the class's own off it.
    pub fn feature(&mut self, race: RaceId) {
        let is_for_class = self.get(race).is_some_and(|race| race.is_for_class);
        if is_for_class || !self.featured.as_ref().is_some_and(|it| it.is_for_class) {
            self.featured = Some(Featured { race, is_for_class, result: None });
        }
    }

    /// A race that was called off has no result, and leaves the projector.
    pub fn note_result(&mut self, race: RaceId, result: Option<Standings>) {
        if let Some(featured) = self.featured.take_if(|featured| featured.race == race)
            && result.is_some()
        {
            self.featured = Some(Featured { result, ..featured });
        }
    }

    pub fn featured(&self, only_of_class: bool) -> Option<Standings> {
        let featured = self.featured.as_ref().filter(|it| it.is_for_class || !only_of_class)?;
        self.get(featured.race).map(Race::standings).or_else(|| featured.result.clone())
    }
}
