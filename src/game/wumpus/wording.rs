//! What `wumpus` tells its player. `Serialize` gives the JSON, and `Display` the words.

use std::fmt::{self, Display};

use serde::Serialize;

use super::advice::Advice;
use super::board::{Board, Senses};
use super::cave::Room;
use super::knowledge::PossibleRooms;
use super::notebook::Visits;

pub const MAP: &str = include_str!("map.txt");

pub const DIRECTIONS: &str = "\
Find the Wumpus and shoot him with your one arrow. Each of the 20 rooms has
tunnels to three others. From an adjacent room you can sense each hazard:
  a stench    the Wumpus. Walk in on him in an even room and he eats you;
              in an odd room he slips to its lowest-numbered neighbour.
  a draft     one of two pits. Walk in and you die.
  rustling    one of two colonies of bats. They drop you anywhere, then move.
An arrow aimed where no tunnel leads ricochets to the lowest-numbered neighbour.
If you miss, the Wumpus moves to his lowest-numbered neighbour, and the arrow
lies where it fell until you fetch it.
  m 5         move to room 5
  s 2 5 6     shoot through 2 rooms (1 to 3): first 5, then 6
  u           undo a turn
  p, d        print the map; print the map and these directions
  hint        get one safe deduction
  c, r        show where everything is; set where everything is
  x           end the session
hint, c and r make a session practice, and are off in races and exercises.
";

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
    Hint { command: Option<String>, advice: Option<Advice> },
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
    /// Where the arrow lies. Null while the player holds it.
    pub arrow: Option<Room>,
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

impl Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "You are in room {}.", self.room)?;
        for (sensed, words) in [
            (self.senses.stench, " You smell a stench."),
            (self.senses.draft, " You feel a draft."),
            (self.senses.bats, " You hear rustling of bat wings."),
        ] {
            if sensed {
                f.write_str(words)?;
            }
        }
        write!(f, "\n\n{}. Enter your move (or 'D' for directions): ", self.move_number)
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: room {}", self.move_number, self.room)?;
        let Some(Board { wumpus, bats, pits, arrow, .. }) = self.board else { return Ok(()) };
        write!(f, ", Wumpus {wumpus}, bats {} {}, pits {} {}", bats[0], bats[1], pits[0], pits[1])?;
        write!(f, ", arrow {}", arrow_place(arrow))
    }
}

pub fn arrow_place(arrow: Option<Room>) -> String {
    arrow.map_or("held".to_owned(), |room| room.to_string())
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Moved { .. } | Self::ArrowFlew { ricochet: false, .. } => Ok(()),
            Self::Fell => writeln!(f, "Aaaaaaaaahhhhhh....\n    You fall into a pit and die."),
            Self::Eaten => writeln!(f, "The Wumpus is in the room with you. He eats you."),
            Self::WumpusSlipped { .. } => {
                writeln!(f, "You walk in on the Wumpus! He slips away to another room.")
            }
            Self::Flown { to, .. } => writeln!(f, "Bats seize you and drop you in room {to}."),
            Self::ArrowFound => writeln!(f, "You find your arrow and pick it up."),
            Self::ArrowFlew { room, .. } => {
                writeln!(f, "No tunnel leads that way. The arrow ricochets into room {room}.")
            }
            Self::WumpusSlain => writeln!(f, "Your arrow strikes the Wumpus. You win!"),
            Self::ShotSelf => writeln!(f, "Your own arrow comes back and kills you."),
            Self::Missed => writeln!(f, "You miss. The arrow drops, and the Wumpus moves."),
            Self::NoArrow => writeln!(f, "You have no arrow. Fetch it from where it fell."),
            Self::OutOfTurns => writeln!(f, "That was the last turn that this exercise allows."),
            Self::Board(board) => {
                let [player, wumpus, bats1, bats2, pit1, pit2, arrow] = board.numbers();
                writeln!(f, "Player Wumpus Bats1 Bats2 Pit1 Pit2 Arrow")?;
                writeln!(f, "{player:6} {wumpus:6} {bats1:5} {bats2:5} {pit1:4} {pit2:4} {arrow:5}")
            }
            Self::BoardSet => writeln!(f),
            Self::Hint { advice: Some(advice), .. } => {
                writeln!(f, "Hint: {}\nType: {}", advice.reasons("here"), advice.command())
            }
            Self::Hint { advice: None, .. } => writeln!(
                f,
                "Hint: there is none. No shot is sure, and no safe room that you can reach would \
                 tell you more, so you must guess."
            ),
            // The blank line keeps the map's top row off the prompt when input is piped.
            Self::Map => write!(f, "\n{MAP}\n"),
            Self::Directions => write!(f, "\n{MAP}\n{DIRECTIONS}\n"),
        }
    }
}
