//! `wumpus`: Hunt the Wumpus, with undo.
//!
//! Follow `m 12` through this file. [`Rules::play`] has `parse` turn the words into a `Command`.
//! `gamble` judges the move by what the player could know, and `turn` makes it on a copy of the
//! board, which becomes the newest node of the undo history.

mod advice;
pub mod board;
pub mod cave;
pub mod drawing;
mod explanation;
#[cfg(test)]
mod explanation_tests;
mod knowledge;
mod notebook;
mod odds;
#[cfg(test)]
mod tests;
pub mod wording;

use super::dice::Dice;
use super::digest::Digester;
use super::history::History;
use super::options::{Caps, ExerciseParameters, Options, Switch};
use super::rules::{
    About, Concept, ConceptResult, Flow, Missing, Outcome, Ranking, Rules, Secrets, Tally,
    TurnContext, Verdict, switched_off, undo_turn,
};
use super::setup::RulesVersion;
use super::words::{Words, number, unknown, wrong};
use crate::model::{Refusal, RefusalCode};
use crate::text::{counted, listed};
use advice::{Advice, Outlook};
pub use advice::{LOWEST_TURN_CAP, first_fair_seed};
use board::{ARROW_RANGE, Board, is_sure_shot};
use cave::Room;
use knowledge::PossibleRooms;
use notebook::Notebook;
use odds::Caves;
pub use wording::{Event, Hidden, Node, View};

/// One play of `wumpus`: the true boards, and a notebook of what the player can know of them.
#[derive(Clone)]
pub struct Wumpus {
    /// The move number is the depth of this list, plus one.
    history: History<Board>,
    notebook: Notebook,
    version: RulesVersion,
    caps: Caps,
    is_contest: bool,
    /// The player chose the seed, took a hint, or saw or set the board.
    is_practice: bool,
}

/// The limits of a graded hunt. Any other session has none.
fn caps(options: &Options) -> Caps {
    if let Some(ExerciseParameters::Hunt(caps)) = options.exercise { caps } else { Caps::default() }
}

impl Wumpus {
    fn outlook(&self) -> Outlook<'_> {
        let board = self.history.current();
        Outlook { knowledge: &self.notebook.page.knowledge, room: board.player, arrow: board.arrow }
    }

    /// The rooms that verdicts take to be in danger. Grades follow from these, so each version of
    /// the rules keeps its own way to find them.
    fn possible(&self) -> PossibleRooms {
        match self.version {
            RulesVersion::V1 | RulesVersion::V2 => self.notebook.page.knowledge.possible(),
            RulesVersion::V3 => Caves::fitting(&self.notebook).possible(),
        }
    }

    fn judge(&self, gamble: &Gamble) -> Verdict {
        let outlook = self.outlook();
        let is_safe = |possible| gamble.risks(outlook.room, possible).is_empty();
        // The simple deduction is never wrong that a turn is safe, and settles nearly all of them.
        if is_safe(outlook.knowledge.possible()) || is_safe(self.possible()) {
            Verdict::Safe
        } else if outlook.advise().is_some() {
            Verdict::NeedlessRisk
        } else {
            Verdict::ForcedGuess
        }
    }

    /// Makes a move or a shot. It is judged first, while its result is still unknown.
    fn gamble(&mut self, gamble: &Gamble, context: &mut TurnContext<Event>) -> Flow {
        let verdict = self.judge(gamble);
        context.notes.verdict = Some(verdict);
        if verdict == Verdict::NeedlessRisk {
            context.tally.needless_risks += 1;
            let risks = gamble.risks(self.history.current().player, self.possible());
            context.notes.findings =
                risks.into_iter().map(|it| ConceptResult::new(it, true)).collect();
        }
        self.turn(context, |board, dice, events| match gamble {
            Gamble::Move(room) => board.enter(*room, dice, events),
            Gamble::Shot(aim) => board.shoot(aim, events),
        })
    }

    /// Lets `act` change a copy of the board, and pushes that copy as the next node.
    ///
    /// A [`Board`] is seven small numbers and is `Copy`, so the `*` below makes a new one. The old
    /// node is never touched, and that is all that undo needs: it pops the new one.
    fn turn(
        &mut self,
        context: &mut TurnContext<Event>,
        act: impl FnOnce(&mut Board, &mut Dice, &mut Vec<Event>) -> Option<Outcome>,
    ) -> Flow {
        let mut board = *self.history.current();
        let earlier_events = context.events.len();
        let mut outcome = act(&mut board, context.dice, &mut context.events);
        context.take_turn(&mut self.history, board);
        let events = &context.events[earlier_events..];
        if outcome.is_some() {
            self.notebook.note_last_turn(self.history.depth(), events);
        } else {
            self.notebook.note_turn(self.history.depth(), events, board.player, board.senses());
            if self.caps.max_turns.is_some_and(|cap| context.tally.turns >= cap) {
                context.tell(Event::OutOfTurns);
                outcome = Some(Outcome::Limit);
            }
        }
        outcome.map_or(Flow::Continue, Flow::End)
    }
}

impl Rules for Wumpus {
    const ABOUT: About = About {
        summary: "Hunt the Wumpus, with undo (wumpus fair=yes needs no guess)",
        help: wording::DIRECTIONS,
        switches: &[Switch {
            usage: "fair=yes",
            set: |options, is_on| options.fair = is_on,
            is_shown: |options| options.fair && !options.is_contest(),
        }],
        tip: |options| {
            let is_quiz = matches!(options.exercise, Some(ExerciseParameters::Undo { .. }));
            (!is_quiz).then_some("type d for directions")
        },
        farewell: "\nExiting Program ...\n",
        uses_dice: true,
    };

    type Event = Event;
    type View = View;
    type Node = Node;
    type Hidden = Hidden;

    fn first_suitable_seed(options: &Options, seed: u64) -> u64 {
        if options.fair {
            first_fair_seed(options.dice, seed, caps(options).max_turns)
        } else {
            seed
        }
    }

    fn start(
        options: &Options,
        version: RulesVersion,
        context: &mut TurnContext<Event>,
    ) -> (Self, Flow) {
        let board = Board::deal(context.dice);
        let game = Self {
            history: History::new(board),
            notebook: Notebook::open(board.player, board.senses()),
            version,
            caps: caps(options),
            is_contest: options.is_contest(),
            is_practice: options.chosen_seed,
        };
        (game, Flow::Continue)
    }

    fn play(&mut self, words: Words, context: &mut TurnContext<Event>) -> Result<Flow, Refusal> {
        let board = *self.history.current();
        // The `?` is the only way out with a refusal, and nothing has changed yet.
        let command = parse(words, &board, self.is_contest)?;
        self.is_practice |=
            matches!(command, Command::SetBoard(_) | Command::ShowBoard | Command::Hint);
        let event = match command {
            Command::Nothing => return Ok(Flow::Continue),
            Command::Incomplete(missing) => return Ok(Flow::Ask(missing)),
            Command::Gamble(gamble) => return Ok(self.gamble(&gamble, context)),
            Command::ShootWithoutArrow => {
                return Ok(self.turn(context, |_, _, events| {
                    events.push(Event::NoArrow);
                    None
                }));
            }
            Command::SetBoard(board) => {
                self.history.replace(board);
                self.notebook.note_board_set(self.history.depth(), &board);
                Event::BoardSet
            }
            Command::ShowBoard => {
                self.notebook.note_board_shown(&board);
                Event::Board(board)
            }
            Command::Hint => {
                let advice = self.outlook().advise();
                Event::Hint { command: advice.as_ref().map(Advice::command), advice }
            }
            Command::Map => Event::Map,
            Command::Directions => Event::Directions,
        };
        context.tell(event);
        Ok(Flow::Continue)
    }

    fn undo(&mut self, context: &mut TurnContext<Event>) -> Result<(), Refusal> {
        if let Some(cap) = self.caps.max_undos
            && context.tally.undos >= cap
            && self.history.depth() > 0
        {
            return Err(RefusalCode::Disabled.because(format!(
                "This exercise allows {}, and none is left. Play on from here.",
                counted(cap, "undo")
            )));
        }
        undo_turn(&mut self.history)?;
        let board = self.history.current();
        self.notebook.note_undo(self.history.depth(), board.player, board.senses());
        Ok(())
    }

    fn view(&self) -> View {
        let board = self.history.current();
        View {
            move_number: self.history.depth() + 1,
            room: board.player,
            exits: board.player.exits(),
            senses: board.senses(),
            has_arrow: board.arrow.is_none(),
            arrow: board.arrow,
            visited: self.notebook.page.visits,
        }
    }

    fn nodes(&self, secrets: Secrets) -> impl Iterator<Item = Node> {
        self.history.numbered().map(move |(move_number, board)| Node {
            move_number,
            room: board.player,
            board: (secrets == Secrets::Shown).then_some(*board),
        })
    }

    fn hidden(&self) -> Option<Hidden> {
        Some(Hidden { board: *self.history.current(), possible: self.possible() })
    }

    fn draw(&self, secrets: Secrets) -> String {
        match (secrets, self.hidden()) {
            (Secrets::Shown, Some(hidden)) => drawing::draw(&hidden),
            (Secrets::Withheld, _) | (_, None) => String::new(),
        }
    }

    fn explain(&self, words: Words) -> Option<String> {
        let board = self.history.current();
        let Ok(Command::Gamble(gamble)) = parse(words, board, self.is_contest) else {
            return None;
        };
        Some(explanation::explain(&gamble, self.judge(&gamble), board, &self.notebook))
    }

    fn ranking(&self) -> Ranking {
        match (self.is_practice, self.is_contest) {
            (true, _) => Ranking::Practice,
            (false, true) => Ranking::Unranked,
            (false, false) => Ranking::Ranked,
        }
    }

    fn figures(tally: &Tally) -> Vec<String> {
        vec![counted(tally.turns, "turn"), counted(tally.needless_risks, "needless risk")]
    }

    fn digest(&self, digester: &mut Digester) {
        digester.number(self.history.depth());
        digester.bytes(&self.history.current().numbers().map(i8::cast_unsigned));
    }
}

/// A command that is possible on the current board. Every mistake is found while it is read, before
/// anything has changed, so a refused line needs no taking back.
enum Command {
    Nothing,
    Incomplete(Missing),
    Gamble(Gamble),
    ShootWithoutArrow,
    SetBoard(Board),
    ShowBoard,
    Hint,
    Map,
    Directions,
}

fn parse(mut words: Words, board: &Board, is_contest: bool) -> Result<Command, Refusal> {
    let Some(first) = words.next() else { return Ok(Command::Nothing) };
    let command = match first {
        "c" | "r" | "hint" if is_contest => return Err(switched_off(first)),
        "m" | "move" => return walk(words, board.player),
        "s" | "shoot" if board.arrow.is_some() => return Ok(Command::ShootWithoutArrow),
        "s" | "shoot" => return shot(words),
        "r" => return new_board(words),
        "c" => Command::ShowBoard,
        "hint" => Command::Hint,
        "p" | "map" => Command::Map,
        "d" | "directions" => Command::Directions,
        _ => {
            let exit = number(first).and_then(Room::new).unwrap_or(board.player.exits()[0]);
            let advice =
                format!("To move, type m {exit}. To shoot, type s 1 {exit}. For the rest, type d.");
            return Err(unknown(first, &["move", "shoot", "map", "hint", "directions"], &advice));
        }
    };
    words.finish(first)?;
    Ok(command)
}

fn room(word: &str) -> Result<Room, Refusal> {
    number(word).and_then(Room::new).ok_or_else(|| wrong(word, "a room: they run from 1 to 20"))
}

fn walk(mut words: Words, from: Room) -> Result<Command, Refusal> {
    let Some(word) = words.next() else {
        return Ok(Command::Incomplete(Missing::new("room", "Enter the room to move to: ")));
    };
    let exits = || format!("From room {from} you can move to {}.", listed(from.exits(), "or"));
    let to = room(word).map_err(|wrong| wrong.code.because(format!("{wrong} {}", exits())))?;
    words.finish(format_args!("m {to}"))?;
    if !from.neighbours().contains(to) {
        let problem = if to == from { "is where you are" } else { "is not adjacent" };
        return Err(RefusalCode::NotAdjacent.because(format!("Room {to} {problem}. {}", exits())));
    }
    Ok(Command::Gamble(Gamble::Move(to)))
}

fn shot(mut words: Words) -> Result<Command, Refusal> {
    let Some(word) = words.next() else {
        let question = "Enter the number of rooms (1..3) to shoot through, followed by the rooms: ";
        return Ok(Command::Incomplete(Missing::new("shot_length", question)));
    };
    let count = number(word).and_then(|count| usize::try_from(count).ok());
    let Some(count @ 1..=ARROW_RANGE) = count else {
        let example = room(word).map_or("s 2 5 6".to_owned(), |room| format!("s 1 {room}"));
        let expected = format!(
            "a number of rooms from 1 to {ARROW_RANGE}.\nGive that number first, \
             then the rooms, like: {example}"
        );
        return Err(wrong(word, &expected));
    };
    let aim = words.by_ref().take(count).map(room).collect::<Result<Vec<_>, _>>()?;
    if aim.len() < count {
        let more = count - aim.len();
        let question = format!("Enter {} for the arrow: ", counted(more, "more room"));
        return Ok(Command::Incomplete(Missing::new("shot_rooms", question).with_count(more)));
    }
    if words.peek().is_some() {
        return Err(RefusalCode::ExtraWords.because(format!(
            "You asked to shoot through {} and listed more, so nothing was done.\n\
             The first number counts the rooms, like: s 2 5 6",
            counted(count, "room")
        )));
    }
    Ok(Command::Gamble(Gamble::Shot(aim)))
}

fn rest_of_board(count: usize) -> Missing {
    let question = if count == 7 {
        "(Remember arrow value of -1 means it is with the person.)\n\
         Enter the 7 room locations (1..20) for player, wumpus, bats1, bats2, pit1, pit2, \
         and arrow: "
            .to_owned()
    } else {
        format!("Enter {}: ", counted(count, "more room location"))
    };
    Missing::new("board", question).with_count(count)
}

fn new_board(mut words: Words) -> Result<Command, Refusal> {
    let rooms = words.by_ref().take(6).map(room).collect::<Result<Vec<_>, _>>()?;
    let (&[player, wumpus, bats1, bats2, pit1, pit2], Some(word)) = (&rooms[..], words.next())
    else {
        return Ok(Command::Incomplete(rest_of_board(7 - rooms.len())));
    };
    let arrow = match number(word) {
        Some(-1) => None,
        _ => {
            Some(room(word).map_err(|_| wrong(word, "a place for the arrow: use 1 to 20, or -1"))?)
        }
    };
    words.finish("r 1 2 4 12 6 10 -1")?;
    if [wumpus, pit1, pit2].contains(&player) {
        return Err(RefusalCode::BadArgument.because(format!(
            "The player cannot start in room {player} with a pit or the Wumpus. \
             Choose another room for one of them."
        )));
    }
    let arrow = arrow.filter(|room| *room != player);
    Ok(Command::SetBoard(Board { player, wumpus, bats: [bats1, bats2], pits: [pit1, pit2], arrow }))
}

const PIT: Concept = Concept { key: "risk_pit", title: "Entering a room that could hold a pit" };
const WUMPUS: Concept =
    Concept { key: "risk_wumpus", title: "Entering a room that could hold the Wumpus" };
const BATS: Concept = Concept { key: "risk_bats", title: "Entering a room that could hold bats" };
const SHOT: Concept = Concept { key: "risk_shot", title: "A shot that could miss" };

pub const RISKS: [Concept; 4] = [PIT, WUMPUS, BATS, SHOT];

/// A turn whose result hangs on where the hazards are.
enum Gamble {
    Move(Room),
    Shot(Vec<Room>),
}

impl Gamble {
    /// The risks that it runs for a player in `room`. A safe turn runs none, and a move may run several.
    fn risks(&self, room: Room, possible: PossibleRooms) -> Vec<Concept> {
        match self {
            Self::Shot(aim) if is_sure_shot(room, aim, possible.wumpus) => Vec::new(),
            Self::Shot(_) => vec![SHOT],
            Self::Move(to) => {
                [(PIT, possible.pits), (WUMPUS, possible.wumpus), (BATS, possible.bats)]
                    .into_iter()
                    .filter_map(|(risk, rooms)| rooms.contains(*to).then_some(risk))
                    .collect()
            }
        }
    }
}
