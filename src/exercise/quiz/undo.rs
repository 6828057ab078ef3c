//! "After these Wumpus commands, where is the player, at which move, and how long is the list?"

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use super::question::{Answer, Credit, Markable, Reading};
use crate::game::dice::Dice;
use crate::game::history::History;
use crate::game::rules::{Concept, ConceptResult, Secrets};
use crate::game::setup::RulesVersion;
use crate::game::words::{Words, number, wrong};
use crate::game::wumpus::board::Board;
use crate::game::wumpus::cave::{Room, Rooms};
use crate::game::{GameEvent, HistoryView, Missing, wumpus};
use crate::model::{Refusal, RefusalCode};

pub const HELP: &str = "\
Hunt the Wumpus keeps its states in a linked list, which starts with one node,
at move 1. Follow the commands shown. m moves, u undoes, and r sets the board:
its first number is the player's room. No command meets a hazard. Say which room
the player ends in, the move number then, and how many nodes the list has.
An answer is final.
  8 2 2     room 8, at move 2, with 2 nodes
  map       draw the cave again
  x         give up the remaining questions
";

const EXAMPLE: &str = "8 2 2";

/// The mistake that a question is built to catch. Each question has exactly one.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Trap {
    UndoAtStart,
    SetThenUndo,
    RefusedMove,
}

/// A command, with what it does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum ShownCommand {
    Move(Room),
    /// A move to a room that is not adjacent.
    RefusedMove(Room),
    Set(Board),
    Undo,
}

/// Which room is the player in after these Wumpus commands, at which move, and how long is the
/// undo list? No command meets a hazard.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UndoQuestion {
    /// The player's room at move 1.
    start: Room,
    /// The lines typed, such as `m 5`, `u` and `r 1 2 4 12 6 10 -1`.
    #[cfg_attr(test, ts(as = "Vec<String>"))]
    commands: Vec<ShownCommand>,
    #[serde(skip)]
    trap: Trap,
}

pub fn questions(count: u8, dice: &mut Dice) -> Vec<UndoQuestion> {
    let traps = [Trap::UndoAtStart, Trap::SetThenUndo, Trap::RefusedMove];
    traps.into_iter().cycle().take(count.into()).map(|trap| question(trap, dice)).collect()
}

/// What a question's command is to do, before its rooms are drawn.
#[derive(Clone, Copy)]
enum Plan {
    Move,
    Refused,
    Set,
    Undo,
}

fn plan(trap: Trap, dice: &mut Dice) -> Vec<Plan> {
    use Plan::{Move, Refused, Set, Undo};
    let openings: [&[Plan]; 3] = match trap {
        Trap::UndoAtStart => [&[Undo], &[Move, Undo, Undo], &[Move, Move, Undo, Undo, Undo]],
        Trap::SetThenUndo => {
            [&[Move, Set, Undo], &[Move, Move, Set, Undo], &[Move, Move, Set, Move, Undo, Undo]]
        }
        Trap::RefusedMove => {
            [&[Move, Refused, Undo], &[Move, Move, Refused, Undo], &[Move, Refused]]
        }
    };
    // None of these undoes more than it did, so none springs a second trap.
    let endings: [&[Plan]; 5] =
        [&[Move], &[Move, Move], &[Move, Move, Undo], &[Move, Undo, Move], &[Move, Move, Move]];
    [dice.pick(openings), dice.pick(endings)].concat()
}

fn question(trap: Trap, dice: &mut Dice) -> UndoQuestion {
    let (board, hazards) = loop {
        let board = Board::deal(dice);
        let hazards = Rooms::from(board.pits) | board.bats.into() | board.wumpus.into();
        // Wherever the player is, there must be a harmless room to move to.
        if Rooms::ALL.iter().all(|room| !room.neighbours().is_within(hazards)) {
            break (board, hazards);
        }
    };
    let mut list = History::new(board.player);
    let mut commands = Vec::new();
    for step in plan(trap, dice) {
        let room = *list.current();
        let near_or_harmful = hazards | room.neighbours() | room.into();
        let command = match step {
            Plan::Move => ShownCommand::Move(Room::random(dice, hazards | !room.neighbours())),
            Plan::Refused => ShownCommand::RefusedMove(Room::random(dice, near_or_harmful)),
            Plan::Set => {
                ShownCommand::Set(Board { player: Room::random(dice, near_or_harmful), ..board })
            }
            Plan::Undo => ShownCommand::Undo,
        };
        command.apply(&mut list);
        commands.push(command);
    }
    UndoQuestion { start: board.player, commands, trap }
}

impl Trap {
    fn concept(self) -> Concept {
        match self {
            Self::UndoAtStart => Concept { key: "undo_at_start", title: "Undo at the start" },
            Self::SetThenUndo => Concept { key: "undo_after_r", title: "r followed by undo" },
            Self::RefusedMove => {
                Concept { key: "undo_refused_move", title: "A refused move pushes no node" }
            }
        }
    }
}

impl ShownCommand {
    /// Changes a list of the player's rooms as the game changes its list of boards, and says how.
    fn apply(self, list: &mut History<Room>) -> &'static str {
        match self {
            Self::Move(room) => {
                list.push(room);
                "pushes a node"
            }
            Self::RefusedMove(_) => "is refused, as that room is not adjacent, and pushes nothing",
            Self::Set(board) => {
                list.replace(board.player);
                "replaces the head, and pushes nothing"
            }
            Self::Undo => {
                if list.pop() {
                    "pops the head"
                } else {
                    "is refused, as the first node is never removed"
                }
            }
        }
    }
}

impl Display for ShownCommand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Move(room) | Self::RefusedMove(room) => write!(f, "m {room}"),
            Self::Set(board) => {
                write!(f, "r {}", board.numbers().map(|it| it.to_string()).join(" "))
            }
            Self::Undo => f.write_str("u"),
        }
    }
}

impl Serialize for ShownCommand {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn drawn(list: &History<Room>) -> HistoryView {
    let node = |(move_number, room): (u32, &Room)| {
        wumpus::Node { move_number, room: *room, board: None }.into()
    };
    HistoryView { nodes: list.numbered().map(node).collect(), length: list.depth() + 1 }
}

impl UndoQuestion {
    fn final_list(&self) -> History<Room> {
        let mut list = History::new(self.start);
        for command in &self.commands {
            command.apply(&mut list);
        }
        list
    }
}

impl Display for UndoQuestion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "The player starts in room {}, and types", self.start)?;
        for command in &self.commands {
            writeln!(f, "  {command}")?;
        }
        writeln!(f, "Give the room, the move number and the length of the list.")
    }
}

impl Markable for UndoQuestion {
    /// The room earns half the marks. The two counts earn the rest, but nothing by themselves,
    /// since they are small enough to guess.
    fn mark(&self, words: Words, _: RulesVersion) -> Result<Reading, Refusal> {
        let line = without_labels(words)?;
        let mut words = Words::new(&line);
        let word = words.next().unwrap_or_default();
        let room = number(word).and_then(Room::new).ok_or_else(|| {
            wrong(word, &format!("a room from 1 to 20. Answer with three numbers, like: {EXAMPLE}"))
        })?;
        let Some(word) = words.next() else {
            return Ok(Reading::Incomplete(Missing::new(
                "move",
                "Enter the move number, then the length of the list: ",
            )));
        };
        let move_number = count(word, "a move number")?;
        let Some(word) = words.next() else {
            return Ok(Reading::Incomplete(Missing::new(
                "length",
                "Enter the length of the list: ",
            )));
        };
        let given = Answer::Undo { room, move_number, length: count(word, "a length")? };
        words.finish(EXAMPLE)?;
        let credit = if given == self.right_answer() {
            Credit::Full
        } else if room == *self.final_list().current() {
            Credit::Half("the room, not both counts")
        } else {
            Credit::Nothing
        };
        let finding = ConceptResult::new(self.trap.concept(), credit != Credit::Full);
        Ok(Reading::Answered { given, credit, findings: vec![finding] })
    }

    fn right_answer(&self) -> Answer {
        let list = self.final_list();
        let length = list.depth() as u8 + 1;
        Answer::Undo { room: *list.current(), move_number: length, length }
    }

    fn solution(&self) -> String {
        let mut list = History::new(self.start);
        let mut text = format!("The list starts as\n  {}\n", drawn(&list));
        for command in &self.commands {
            let effect = command.apply(&mut list);
            text += &format!("{command} {effect}:\n  {}\n", drawn(&list));
        }
        text + &format!("So the answer is {}.", self.right_answer())
    }

    fn map(&self) -> Option<GameEvent> {
        Some(wumpus::Event::Map.into())
    }

    fn draw(&self, secrets: Secrets) -> String {
        let list = match secrets {
            Secrets::Shown => self.final_list(),
            Secrets::Withheld => History::new(self.start),
        };
        format!("{}\n", drawn(&list))
    }
}

/// A student may label the numbers, as in `room 8, at move 2, with 2 nodes` or `room=8`. A label
/// in the wrong place is refused, or `move 2 room 8` would be marked as room 2.
fn without_labels(words: Words) -> Result<String, Refusal> {
    let line = words.rest().trim_end_matches('.').replace(['=', ':'], " ");
    let mut numbers = Vec::new();
    for word in Words::new(&line) {
        let is_in_place = match word {
            "room" => numbers.is_empty(),
            "move" => numbers.len() == 1,
            "length" => numbers.len() == 2,
            "node" | "nodes" => numbers.len() >= 2,
            "at" | "with" | "and" => true,
            number => {
                numbers.push(number);
                true
            }
        };
        if !is_in_place {
            return Err(RefusalCode::BadArgument.because(format!(
                "'{word}' is out of place. Give the room, then the move number, then the length, \
                 like: {EXAMPLE}"
            )));
        }
    }
    Ok(numbers.join(" "))
}

fn count(word: &str, what: &str) -> Result<u8, Refusal> {
    let count = number(word).and_then(|number| u8::try_from(number).ok());
    count.filter(|count| *count < 100).ok_or_else(|| wrong(word, &format!("{what} from 0 to 99")))
}
