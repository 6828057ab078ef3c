//! The turns that get a verdict, and the kinds of risk that they can run.

use super::cave::Room;
use super::knowledge::Knowledge;
use crate::game::concept::{Concept, ConceptResult};

const PIT: Concept = Concept { key: "risk_pit", title: "Entering a room that could hold a pit" };
const WUMPUS: Concept =
    Concept { key: "risk_wumpus", title: "Entering a room that could hold the Wumpus" };
const BATS: Concept = Concept { key: "risk_bats", title: "Entering a room that could hold bats" };
const SHOT: Concept = Concept { key: "risk_shot", title: "A shot that could miss" };

pub const RISKS: [Concept; 4] = [PIT, WUMPUS, BATS, SHOT];

/// A turn whose result hangs on where the hazards are.
pub enum Gamble {
    Move(Room),
    Shot(Vec<Room>),
}

impl Gamble {
    /// The concepts that it misses, if it is a needless risk. One move can run several risks.
    pub fn risks(&self, knowledge: &Knowledge) -> Vec<ConceptResult> {
        let miss = |concept| ConceptResult { concept, missed: true };
        let Self::Move(to) = self else { return vec![miss(SHOT)] };
        let Knowledge { pits, bats, wumpus } = knowledge;
        [(PIT, pits.places.rooms()), (WUMPUS, wumpus.places), (BATS, bats.places.rooms())]
            .into_iter()
            .filter(|(_, rooms)| rooms.contains(*to))
            .map(|(concept, _)| miss(concept))
            .collect()
    }
}
