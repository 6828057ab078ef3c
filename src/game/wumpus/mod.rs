//! `wumpus`: Hunt the Wumpus, with undo.

mod advice;
pub mod board;
pub mod cave;
mod command;
mod fair;
mod knowledge;
mod notebook;
#[cfg(test)]
mod tests;
mod visits;
pub mod wording;

use serde::Serialize;

use super::dice::Dice;
use super::digest::Digester;
use super::history::History;
use super::setup::{Caps, Options, Task};
use super::words::Words;
use super::{Flow, Outcome, Rules, Table, Tally, undo_turn};
use crate::model::{Code, Refusal};
use crate::text::counted;
pub use advice::Verdict;
use advice::{Advice, Outlook};
use board::{Board, Senses};
use cave::Room;
use command::Command;
pub use fair::{LOWEST_TURN_CAP, first_fair_seed};
use notebook::Notebook;

#[derive(Clone)]
pub struct Wumpus {
    /// The move number is the depth of this list, plus one.
    history: History<Board>,
    notebook: Notebook,
    caps: Caps,
    is_contest: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Moved { room: Room },
    Fell,
    Eaten,
    WumpusSlipped { from: Room },
    Flown { from: Room, to: Room },
    ArrowFound,
    ArrowFlew { room: Room, ricochet: bool },
    WumpusSlain,
    ShotSelf,
    Missed,
    NoArrow,
    OutOfTurns,
    Board(Board),
    BoardSet,
    Hint { command: Option<String>, advice: Option<Box<Advice>> },
    Map,
    Directions,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct View {
    #[serde(rename = "move")]
    pub move_number: u32,
    pub room: Room,
    pub exits: [Room; 3],
    pub senses: Senses,
    pub has_arrow: bool,
    pub visited: visits::Visits,
}

impl Wumpus {
    pub fn start(dice: &mut Dice, options: &Options) -> Self {
        let board = Board::deal(dice);
        Self {
            history: History::new(board),
            notebook: Notebook::open(board.player, board.senses()),
            caps: match options.exercise {
                Some(Task::Hunt(caps)) => caps,
                _ => Caps::default(),
            },
            is_contest: options.is_contest(),
        }
    }

    /// The whole board, for a replay to show.
    pub fn hidden(&self) -> impl Serialize {
        *self.history.current()
    }

    fn outlook(&self) -> Outlook<'_> {
        let board = self.history.current();
        Outlook { knowledge: self.notebook.knowledge(), room: board.player, arrow: board.arrow }
    }

    /// Lets `act` change a copy of the board, and pushes that copy as the next node.
    fn turn(
        &mut self,
        verdict: Option<Verdict>,
        table: &mut Table,
        act: impl FnOnce(&mut Board, &mut Dice, &mut Vec<Event>) -> Option<Outcome>,
    ) -> Flow {
        let mut board = *self.history.current();
        let mut events = Vec::new();
        let mut outcome = act(&mut board, table.dice, &mut events);
        table.take_turn(&mut self.history, board);
        table.tally.needless_risks += u32::from(matches!(verdict, Some(Verdict::NeedlessRisk(_))));
        table.verdict = verdict;
        if outcome.is_none() {
            self.notebook.note_turn(self.history.depth(), &events, board.player, board.senses());
            if self.caps.max_turns.is_some_and(|cap| table.tally.turns >= cap) {
                events.push(Event::OutOfTurns);
                outcome = Some(Outcome::Limit);
            }
        }
        events.into_iter().for_each(|event| table.tell(event));
        outcome.map_or(Flow::Continue, Flow::End)
    }
}

impl Rules for Wumpus {
    fn play(&mut self, words: Words, table: &mut Table) -> Result<Flow, Refusal> {
        let board = *self.history.current();
        let command = command::parse(words, &board, self.is_contest)?;
        table.tally.aided |=
            matches!(command, Command::SetBoard(_) | Command::ShowBoard | Command::Hint);
        let event = match command {
            Command::Nothing => return Ok(Flow::Continue),
            Command::Incomplete(missing) => return Ok(Flow::Ask(missing)),
            Command::Move(room) => {
                let is_familiar = self.notebook.is_familiar(room);
                let verdict =
                    Some(if is_familiar { Verdict::Safe } else { self.outlook().judge_move(room) });
                return Ok(self
                    .turn(verdict, table, |board, dice, events| board.enter(room, dice, events)));
            }
            Command::Shoot(aim) => {
                let verdict = Some(self.outlook().judge_shot(&aim));
                return Ok(self.turn(verdict, table, |board, _, events| board.shoot(&aim, events)));
            }
            Command::ShootWithoutArrow => {
                return Ok(self.turn(None, table, |_, _, events| {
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
                Event::Hint {
                    command: advice.as_ref().map(Advice::command),
                    advice: advice.map(Box::new),
                }
            }
            Command::Map => Event::Map,
            Command::Directions => Event::Directions,
        };
        table.tell(event);
        Ok(Flow::Continue)
    }

    fn undo(&mut self, tally: &Tally) -> Result<(), Refusal> {
        let spent_cap = self.caps.max_undos.filter(|cap| tally.undos >= *cap);
        if let Some(cap) = spent_cap.filter(|_| self.history.depth() > 0) {
            return Err(Code::Disabled.because(format!(
                "This exercise allows {}, and none is left. Play on from here.",
                counted(cap, "undo")
            )));
        }
        undo_turn(&mut self.history)?;
        let board = self.history.current();
        self.notebook.note_undo(self.history.depth(), board.player, board.senses());
        Ok(())
    }

    fn view(&self) -> super::View {
        let board = self.history.current();
        super::View::Wumpus(View {
            move_number: self.history.depth() + 1,
            room: board.player,
            exits: board.player.exits(),
            senses: board.senses(),
            has_arrow: board.arrow.is_none(),
            visited: self.notebook.visits,
        })
    }

    fn help(&self) -> &'static str {
        wording::DIRECTIONS
    }

    fn reveal(&self) -> String {
        wording::draw(self.history.current())
    }

    fn digest(&self, digester: &mut Digester) {
        digester.number(self.history.depth());
        digester.bytes(&self.history.current().numbers().map(i8::cast_unsigned));
    }
}
