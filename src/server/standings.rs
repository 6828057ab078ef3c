//! The order of a race's finishers.

use serde::Serialize;

use super::message::Message;
use crate::game::Outcome;
use crate::session::Standing;
use crate::text::table;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Place {
    pub player: String,
    pub outcome: Option<Outcome>,
    pub turns: u32,
    /// Shown only once they have finished: until then it would be a hint.
    pub needless_risks: Option<u32>,
    /// From the start of the race to their finish.
    pub ms: Option<u64>,
    #[serde(skip)]
    pub has_dropped_out: bool,
}

#[derive(Serialize)]
pub struct Standings {
    race: crate::model::RaceId,
    phase: &'static str,
    seed: Option<u64>,
    standings: Vec<Place>,
}

impl Place {
    pub fn new(player: &str) -> Self {
        Self { player: player.to_owned(), ..Self::default() }
    }

    pub fn update(&mut self, standing: Standing, elapsed_ms: u64) {
        (self.outcome, self.turns) = (standing.outcome, standing.turns);
        self.needless_risks = standing.outcome.map(|_| standing.needless_risks);
        self.ms = standing.outcome.map(|_| elapsed_ms);
    }

    /// Risks come before turns, because shooting blind and undoing wins most caves in four shots.
    fn rank(&self) -> impl Ord + use<> {
        let has_lost = self.outcome != Some(Outcome::Won);
        let merit = (self.needless_risks.unwrap_or(u32::MAX), self.turns, self.ms);
        (has_lost, self.outcome.is_some(), merit)
    }
}

impl Standings {
    /// The `seed` is given once the race is over.
    pub fn new(
        race: crate::model::RaceId,
        has_started: bool,
        seed: Option<u64>,
        mut places: Vec<Place>,
    ) -> Self {
        places.sort_by_key(Place::rank);
        let phase = match (seed, has_started) {
            (Some(_), _) => "over",
            (None, true) => "running",
            (None, false) => "open",
        };
        Self { race, phase, seed, standings: places }
    }

    pub fn announcement(&self) -> Message {
        let rows = self.standings.iter().zip(1..).map(|(place, number)| {
            let has_won = place.outcome == Some(Outcome::Won);
            vec![
                if has_won { format!("{number}.") } else { "-".to_owned() },
                place.player.clone(),
                crate::replay::outcome_name(place.outcome).to_owned(),
                place.needless_risks.map(|risks| risks.to_string()).unwrap_or_default(),
                place.turns.to_string(),
                place.ms.map(|ms| format!("{:.1}s", ms as f64 / 1000.0)).unwrap_or_default(),
            ]
        });
        let table = table(&["#", "Player", "Outcome", "Risks", "Turns", "Time"], rows);
        let again = self.seed.map(|seed| format!("To play this cave again: wumpus seed={seed}"));
        let text =
            format!("Race {} is over. Standings:\n{table}{}", self.race, again.unwrap_or_default());
        Message::new("race_over", text).with_fields_of(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn winners_come_first_by_risks_then_turns_then_time() {
        let place = |player, outcome, needless_risks, turns, ms| {
            let mut place = Place::new(player);
            place.update(
                Standing { outcome: Some(outcome), turns, needless_risks, ..Standing::default() },
                ms,
            );
            place
        };
        let places = vec![
            place("e", Outcome::Pit, 0, 1, 1),
            place("d", Outcome::Won, 1, 2, 1),
            place("c", Outcome::Won, 0, 9, 1),
            place("b", Outcome::Won, 0, 8, 3),
            place("a", Outcome::Won, 0, 8, 2),
        ];
        let standings = Standings::new(crate::model::RaceId(1), true, Some(1), places).standings;
        assert_eq!(standings.into_iter().map(|it| it.player).collect::<String>(), "abcde");
    }
}
