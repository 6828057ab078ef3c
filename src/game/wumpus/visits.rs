//! The rooms that the player has stood in, for a client to draw.

use serde::{Serialize, Serializer};

use super::board::Senses;
use super::cave::{ROOMS, Room, Rooms};

/// What was last sensed in each room. A hazard may have moved since.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Visits([Option<Senses>; ROOMS]);

#[derive(Serialize)]
struct Visit {
    room: Room,
    #[serde(flatten)]
    senses: Senses,
}

impl Visits {
    pub fn note(&mut self, room: Room, senses: Senses) {
        self.0[room.index()] = Some(senses);
    }
}

impl Serialize for Visits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let visit = |room: Room| Some(Visit { room, senses: self.0[room.index()]? });
        serializer.collect_seq(Rooms::ALL.iter().filter_map(visit))
    }
}
