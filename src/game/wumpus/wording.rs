//! The words and the map of `wumpus`.

use std::fmt::{self, Display};

use super::advice::{Advice, Evidence, Goal, shot_command};
use super::board::Board;
use super::cave::{Room, Rooms};
use super::event::{Event, Node, View};
use crate::text::listed;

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

impl Advice {
    /// Why it is safe. `here` is what to call the player's own room.
    pub fn reasons(&self, here: &str) -> String {
        let goal_room = self.route.last().map_or(here.to_owned(), |room| format!("room {room}"));
        let reason = match &self.goal {
            Goal::Shoot { aim, wumpus } => format!(
                "What you know leaves only room {} for the Wumpus, so from {goal_room} the shot \
                 '{}' cannot miss.",
                listed(wumpus.iter(), "or"),
                shot_command(aim)
            ),
            Goal::FetchArrow => {
                format!("You can fetch your arrow from {goal_room} through safe rooms.")
            }
            Goal::Explore { room, evidence } => format!("Room {room} is safe: {evidence}."),
        };
        match &self.route[..] {
            [] | [_] => reason,
            route => format!("{reason} The safe way there is {}.", listed(route, "then")),
        }
    }
}

impl Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let hazards = [
            (self.no_stench_in, "no stench", "the Wumpus"),
            (self.no_draft_in, "no draft", "both pits"),
            (self.no_bats_in, "no rustling", "both colonies of bats"),
        ];
        let witnesses: Rooms = hazards.iter().filter_map(|hazard| hazard.0).collect();
        let mut reasons = Vec::new();
        for room in witnesses.iter() {
            let signs = hazards.iter().filter(|hazard| hazard.0 == Some(room));
            let signs = listed(signs.map(|hazard| hazard.1), "and");
            reasons.push(format!("next door in room {room} there was {signs}"));
        }
        let placed = hazards.iter().filter(|hazard| hazard.0.is_none());
        let placed = listed(placed.map(|hazard| hazard.2), "and");
        if !placed.is_empty() {
            reasons.push(format!("what you know puts {placed} elsewhere"));
        }
        f.write_str(&reasons.join("; "))
    }
}
