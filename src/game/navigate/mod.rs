//! `navigate`: is a move on a grid with blocked squares legal?

mod command;
pub mod grid;
pub mod wording;

use serde::Serialize;

use super::digest::Digester;
use super::history::History;
use super::words::Words;
use super::{Flow, Outcome, Rules, Table, Tally, undo_turn};
use crate::model::{Code, Refusal};
use command::Command;
use grid::{Grid, Marker, MoveCheck, Query, Square};

#[derive(Clone)]
pub struct Navigate {
    history: History<State>,
    /// The player is still listing the blocked squares of the starting state.
    listing: bool,
}

#[derive(Clone, Copy, Default)]
struct State {
    grid: Grid,
    last_verdict: Option<MoveCheck>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// Part of the opening list. The handout prints nothing between its lines, not even a prompt.
    Listed {
        squares: Vec<Square>,
    },
    Verdict(MoveCheck),
    Why(MoveCheck),
    GridChanged {
        squares: Vec<Square>,
        blocked: bool,
    },
    Grid {
        blocked: Grid,
        marker: Option<Marker>,
    },
    Restored {
        marker: Option<Marker>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct View {
    #[serde(rename = "move")]
    pub move_number: u32,
    pub listing: bool,
    pub blocked: Grid,
    pub marker: Option<Marker>,
}

impl Navigate {
    pub fn start() -> Self {
        Self { history: History::new(State::default()), listing: true }
    }

    fn marker(&self) -> Option<Marker> {
        self.history.current().last_verdict.map(MoveCheck::marker)
    }

    fn answer(&mut self, query: Query, table: &mut Table) {
        let grid = self.history.current().grid;
        let verdict = grid.judge(query);
        table.take_turn(&mut self.history, State { grid, last_verdict: Some(verdict) });
        table.tell(Event::Verdict(verdict));
    }

    fn change_grid(&mut self, squares: &[Square], blocked: bool, table: &mut Table) {
        let mut state = *self.history.current();
        squares.iter().for_each(|square| state.grid.set(*square, blocked));
        if self.listing {
            self.history.replace(state);
        } else {
            table.take_turn(&mut self.history, state);
        }
    }

    fn last_verdict(&self) -> Result<MoveCheck, Refusal> {
        self.history.current().last_verdict.ok_or_else(|| {
            let first = if self.listing { "End the list with 0, then type" } else { "Type" };
            Code::WrongState
                .because(format!("There has been no move yet. {first} one like: 55 south left"))
        })
    }
}

impl Rules for Navigate {
    fn play(&mut self, words: Words, table: &mut Table) -> Result<Flow, Refusal> {
        match command::parse(words, self.listing)? {
            Command::Nothing => {}
            Command::Incomplete(missing) => return Ok(Flow::Ask(missing)),
            Command::Exit => return Ok(Flow::End(Outcome::Quit)),
            Command::List(squares, is_closed) => {
                self.change_grid(&squares, true, table);
                self.listing = !is_closed;
                if self.listing {
                    table.tell(Event::Listed { squares });
                }
            }
            Command::Query(query) => self.answer(query, table),
            Command::MoveOn(direction) => {
                let Marker { square, facing } = self.last_verdict()?.marker();
                self.answer(Query { square, orientation: facing, direction }, table);
            }
            Command::Change { squares, blocked } => {
                self.change_grid(&squares, blocked, table);
                table.tell(Event::GridChanged { squares, blocked });
            }
            Command::Map => {
                let blocked = self.history.current().grid;
                table.tell(Event::Grid { blocked, marker: self.marker() });
            }
            Command::Why => table.tell(Event::Why(self.last_verdict()?)),
        }
        Ok(Flow::Continue)
    }

    fn undo(&mut self, _: &Tally) -> Result<(), Refusal> {
        undo_turn(&mut self.history)
    }

    fn view(&self) -> super::View {
        super::View::Navigate(View {
            move_number: self.history.depth() + 1,
            listing: self.listing,
            blocked: self.history.current().grid,
            marker: self.marker(),
        })
    }

    fn help(&self) -> &'static str {
        wording::HELP
    }

    fn reveal(&self) -> String {
        wording::draw(self.history.current().grid, self.marker())
    }

    fn digest(&self, digester: &mut Digester) {
        let state = self.history.current();
        digester.number(self.history.depth());
        digester.number(self.listing);
        digester.bytes(&state.grid.to_bytes());
        if let Some(MoveCheck { query, legal, .. }) = state.last_verdict {
            let Query { square, orientation, direction } = query;
            digester.bytes(&[square.number(), orientation as u8, direction as u8, legal.into()]);
        }
    }
}
