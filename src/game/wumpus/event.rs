//! What `wumpus` tells its player. `Serialize` gives the JSON, and `wording.rs` the words.

use serde::Serialize;

use super::advice::Advice;
use super::board::{Board, Senses};
use super::cave::{Room, Rooms};
use super::visits::Visits;

/// Something that happened in `wumpus`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WumpusEvent"))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The player walked into this room.
    Moved { room: Room },
    /// The player fell into a pit.
    Fell,
    /// The Wumpus ate the player.
    Eaten,
    /// The player walked in on the Wumpus, who left.
    WumpusSlipped { from: Room },
    /// Bats flew the player.
    Flown { from: Room, to: Room },
    /// The player picked the arrow up.
    ArrowFound,
    /// The arrow reached this room: by a ricochet, if no tunnel led where it was aimed.
    ArrowFlew { room: Room, ricochet: bool },
    /// The arrow reached the Wumpus.
    WumpusSlain,
    /// The arrow reached the player.
    ShotSelf,
    /// The arrow dropped, and the Wumpus moved.
    Missed,
    /// The player shot without the arrow, and lost a turn.
    NoArrow,
    /// The exercise allows no more turns.
    OutOfTurns,
    /// Where everything is, as `c` shows it.
    Board(Board),
    /// `r` set the board.
    BoardSet,
    /// `command` is the line to type now. Both fields are null if the player must guess.
    Hint { command: Option<String>, advice: Option<Box<Advice>> },
    /// The map was printed.
    Map,
    /// The map and the directions were printed.
    Directions,
}

/// What the player of `wumpus` may know.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WumpusView"))]
pub struct View {
    /// The number of the next turn, from 1.
    #[serde(rename = "move")]
    pub move_number: u32,
    pub room: Room,
    /// The adjacent rooms, lowest first.
    pub exits: [Room; 3],
    pub senses: Senses,
    pub has_arrow: bool,
    pub visited: Visits,
}

/// One state in the undo history of `wumpus`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WumpusNode"))]
pub struct Node {
    /// The starting state is 1.
    #[serde(rename = "move")]
    pub move_number: u32,
    /// The player's room.
    pub room: Room,
    /// The whole node. Only a replay that shows the hidden pieces has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub board: Option<Board>,
}

/// Where everything is, and where the player could have thought it was.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WumpusHidden"))]
pub struct Hidden {
    #[serde(flatten)]
    pub board: Board,
    pub possible: PossibleRooms,
}

/// The rooms that could hold each hazard, going by all that the player has lived to see.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PossibleRooms {
    pub wumpus: Rooms,
    pub pits: Rooms,
    pub bats: Rooms,
}
