//! The kinds of needless risk.

use crate::game::concept::Concept;

const PIT: Concept = Concept { key: "risk_pit", title: "Entering a room that could hold a pit" };
const WUMPUS: Concept =
    Concept { key: "risk_wumpus", title: "Entering a room that could hold the Wumpus" };
const BATS: Concept = Concept { key: "risk_bats", title: "Entering a room that could hold bats" };
const SHOT: Concept = Concept { key: "risk_shot", title: "A shot that could miss" };

pub const RISKS: [Concept; 4] = [PIT, WUMPUS, BATS, SHOT];
