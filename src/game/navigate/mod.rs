//! `navigate`: is a move on a grid with blocked squares legal?

mod command;
mod event;
pub mod grid;
pub mod wording;

use std::convert::Infallible;

use super::digest::Digester;
use super::history::History;
use super::options::Options;
use super::outcome::Outcome;
use super::rules::{About, Flow, Rules, Secrets, TurnContext, undo_turn};
use super::version::RulesVersion;
use super::words::Words;
use crate::model::{Refusal, RefusalCode};
use command::Command;
pub use event::{Event, Node, View};
use grid::{Grid, Marker, MoveCheck, Query, Square};

/// One play of `navigate`.
#[derive(Clone)]
pub struct Navigate {
    history: History<State>,
    /// The player is still listing the blocked squares of the starting state.
    listing: bool,
}

#[derive(Clone, Copy, Default)]
struct State {
    grid: Grid,
    last_check: Option<MoveCheck>,
}

impl Navigate {
    fn marker(&self) -> Option<Marker> {
        self.history.current().last_check.map(MoveCheck::marker)
    }

    fn answer(&mut self, query: Query, context: &mut TurnContext<Event>) {
        let grid = self.history.current().grid;
        let check = grid.judge(query);
        context.take_turn(&mut self.history, State { grid, last_check: Some(check) });
        context.tell(Event::Verdict(check));
    }

    fn change_grid(&mut self, squares: &[Square], blocked: bool, context: &mut TurnContext<Event>) {
        let mut state = *self.history.current();
        squares.iter().for_each(|square| state.grid.set(*square, blocked));
        if self.listing {
            self.history.replace(state);
        } else {
            context.take_turn(&mut self.history, state);
        }
    }

    fn last_check(&self) -> Result<MoveCheck, Refusal> {
        self.history.current().last_check.ok_or_else(|| {
            let first = if self.listing { "End the list with 0, then type" } else { "Type" };
            RefusalCode::WrongState
                .because(format!("There has been no move yet. {first} one like: 55 south left"))
        })
    }
}

impl Rules for Navigate {
    const ABOUT: About = About {
        summary: "is a move on a grid with blocked squares legal?",
        help: wording::HELP,
        switches: &[],
        tip: |options| options.exercise.is_none().then_some("type help to learn it"),
        farewell: "",
        uses_dice: false,
    };

    type Event = Event;
    type View = View;
    type Node = Node;
    type Hidden = Infallible;

    fn start(_: &Options, _: RulesVersion, _: &mut TurnContext<Event>) -> (Self, Flow) {
        (Self { history: History::new(State::default()), listing: true }, Flow::Continue)
    }

    fn play(&mut self, words: Words, context: &mut TurnContext<Event>) -> Result<Flow, Refusal> {
        match command::parse(words, self.listing)? {
            Command::Nothing => {}
            Command::Incomplete(missing) => return Ok(Flow::Ask(missing)),
            Command::Exit => return Ok(Flow::End(Outcome::Quit)),
            Command::List(squares, is_closed) => {
                self.change_grid(&squares, true, context);
                self.listing = !is_closed;
                if self.listing {
                    context.tell(Event::Listed { squares });
                    return Ok(Flow::ContinueWithoutPrompt);
                }
            }
            Command::Query(query) => self.answer(query, context),
            Command::MoveOn(direction) => {
                let Marker { square, facing } = self.last_check()?.marker();
                self.answer(Query { square, orientation: facing, direction }, context);
            }
            Command::Change { squares, blocked } => {
                self.change_grid(&squares, blocked, context);
                context.tell(Event::GridChanged { squares, blocked });
            }
            Command::Map => {
                let blocked = self.history.current().grid;
                context.tell(Event::Grid { blocked, marker: self.marker() });
            }
            Command::Why => context.tell(Event::Why(self.last_check()?)),
        }
        Ok(Flow::Continue)
    }

    fn undo(&mut self, context: &mut TurnContext<Event>) -> Result<(), Refusal> {
        undo_turn(&mut self.history)?;
        context.tell(Event::Restored { marker: self.marker() });
        Ok(())
    }

    fn view(&self) -> View {
        View {
            move_number: self.history.depth() + 1,
            listing: self.listing,
            blocked: self.history.current().grid,
            marker: self.marker(),
        }
    }

    fn map_of(view: &View) -> Option<Event> {
        Some(Event::Grid { blocked: view.blocked, marker: view.marker })
    }

    fn nodes(&self, _: Secrets) -> impl Iterator<Item = Node> {
        self.history.numbered().map(|(move_number, state)| Node {
            move_number,
            blocked: state.grid,
            marker: state.last_check.map(MoveCheck::marker),
        })
    }

    fn draw(&self, _: Secrets) -> String {
        wording::draw(self.history.current().grid, self.marker())
    }

    fn digest(&self, digester: &mut Digester) {
        let state = self.history.current();
        digester.number(self.history.depth());
        digester.number(self.listing);
        digester.bytes(&state.grid.to_bytes());
        if let Some(MoveCheck { query, legal, .. }) = state.last_check {
            let Query { square, orientation, direction } = query;
            digester.bytes(&[square.number(), orientation as u8, direction as u8, legal.into()]);
        }
    }
}
