//! `navigate`: is a move on a grid with blocked squares legal?

pub mod grid;
pub mod wording;

use std::convert::Infallible;

use super::digest::Digester;
use super::history::History;
use super::options::Options;
use super::rules::{About, Flow, Missing, Outcome, Rules, Secrets, TurnContext, undo_turn};
use super::setup::RulesVersion;
use super::words::{Words, number, unknown, wrong};
use crate::model::{Refusal, RefusalCode};
use crate::text::quoted;
use grid::{Direction, Grid, Marker, MoveCheck, Orientation, Query, Square};
pub use wording::{Event, Node, View};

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
        match parse(words, self.listing)? {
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

enum Command {
    Nothing,
    Incomplete(Missing),
    /// Squares for the starting grid, and whether the closing 0 came.
    List(Vec<Square>, bool),
    Query(Query),
    MoveOn(Direction),
    Change {
        squares: Vec<Square>,
        blocked: bool,
    },
    Map,
    Why,
    Exit,
}

const NAMES: [&str; 8] = ["map", "why", "block", "unblock", "straight", "left", "back", "right"];
const QUERY: &str = "55 south left";

fn parse(mut words: Words, listing: bool) -> Result<Command, Refusal> {
    let whole_line = words.clone();
    let Some(first) = words.next() else { return Ok(Command::Nothing) };
    let command = match (first, number(first)) {
        ("map", _) => Command::Map,
        ("why", _) => Command::Why,
        ("block" | "unblock", _) => return change(words, first == "block"),
        (_, Some(_)) if listing => return list(whole_line),
        (_, Some(0)) => Command::Exit,
        (_, Some(_)) => return query(square(first)?, words),
        (_, None) if listing => {
            let advice = "List the blocked squares (1-100), and type 0 when you are done.";
            return Err(unknown(first, &NAMES[..4], advice));
        }
        (_, None) => Command::MoveOn(lone_direction(first)?),
    };
    words.finish(first)?;
    Ok(command)
}

fn ask(what: &'static str, question: &str) -> Command {
    Command::Incomplete(Missing::new(what, question))
}

fn list(mut words: Words) -> Result<Command, Refusal> {
    let mut squares = Vec::new();
    while let Some(word) = words.next() {
        if number(word) == Some(0) {
            words.finish("11 12 13 0")?;
            return Ok(Command::List(squares, true));
        }
        squares.push(square(word)?);
    }
    Ok(Command::List(squares, false))
}

fn change(words: Words, blocked: bool) -> Result<Command, Refusal> {
    let squares = words.map(square).collect::<Result<Vec<_>, _>>()?;
    if squares.is_empty() {
        return Ok(ask("squares", "Enter one or more squares (1-100): "));
    }
    Ok(Command::Change { squares, blocked })
}

fn query(square: Square, mut words: Words) -> Result<Command, Refusal> {
    let Some(word) = words.next() else {
        let question = "Enter the orientation (N=0,W=1,S=2,E=3) and the direction \
                        (Straight=0,Left=1,Back=2,Right=3): ";
        return Ok(ask("orientation", question));
    };
    let orientation = orientation(word).ok_or_else(|| {
        wrong(word, "an orientation: use north (0), west (1), south (2) or east (3)")
    })?;
    let Some(word) = words.next() else {
        return Ok(ask("direction", "Enter the direction (Straight=0,Left=1,Back=2,Right=3): "));
    };
    let direction = direction(word).ok_or_else(|| {
        wrong(word, "a direction: use straight (0), left (1), back (2) or right (3)")
    })?;
    words.finish(QUERY)?;
    Ok(Command::Query(Query { square, orientation, direction }))
}

fn lone_direction(word: &str) -> Result<Direction, Refusal> {
    direction(word).ok_or_else(|| match orientation(word) {
        Some(_) => RefusalCode::BadArgument.because(format!(
            "{} is an orientation, which follows a square: {QUERY}. \
             To move on from the marker, type straight, left, back or right.",
            quoted(word)
        )),
        None => unknown(word, &NAMES, &format!("Type a query like {QUERY}, or help.")),
    })
}

fn square(word: &str) -> Result<Square, Refusal> {
    number(word)
        .and_then(Square::new)
        .ok_or_else(|| wrong(word, "a square: they run from 1 to 100"))
}

fn orientation(word: &str) -> Option<Orientation> {
    one_of(word, ["north", "west", "south", "east"]).map(|index| Orientation::ALL[index])
}

fn direction(word: &str) -> Option<Direction> {
    one_of(word, ["straight", "left", "back", "right"]).map(|index| Direction::ALL[index])
}

/// Finds a name by itself, its initial or its number.
fn one_of(word: &str, names: [&str; 4]) -> Option<usize> {
    (0..4).find(|&index| {
        word == names[index] || word == &names[index][..1] || number(word) == Some(index as i64)
    })
}
