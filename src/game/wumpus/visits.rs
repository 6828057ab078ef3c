//! The rooms that the player has stood in, and what they last sensed in each.

use serde::{Serialize, Serializer};

use super::board::Senses;
use super::cave::{Room, Rooms};

/// The rooms that the player has stood in. A hazard may have moved since it was sensed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "Vec<Visit>"))]
pub struct Visits {
    rooms: Rooms,
    stench: Rooms,
    draft: Rooms,
    bats: Rooms,
}

/// A room, with what was last sensed in it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Visit {
    room: Room,
    #[serde(flatten)]
    senses: Senses,
}

impl Visits {
    pub fn with_stench(&self) -> Rooms {
        self.stench
    }

    pub fn note(&mut self, room: Room, senses: Senses) {
        self.rooms.set(room, true);
        self.stench.set(room, senses.stench);
        self.draft.set(room, senses.draft);
        self.bats.set(room, senses.bats);
    }
}

impl Serialize for Visits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rooms.iter().map(|room| {
            let [stench, draft, bats] =
                [self.stench, self.draft, self.bats].map(|it| it.contains(room));
            Visit { room, senses: Senses { stench, draft, bats } }
        }))
    }
}
