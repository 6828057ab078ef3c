//! `walk`: a robot steps at random until it is back at the origin or on the boundary.

pub mod robot;
pub mod wording;

use serde::Serialize;

use super::digest::Digester;
use super::history::History;
use super::words::{Words, unknown};
use super::{Flow, Outcome, Rules, Table, Tally, undo_turn};
use crate::model::Refusal;
use robot::{Position, Step, Trail};

#[derive(Clone)]
pub struct Walk {
    history: History<State>,
}

#[derive(Clone, Copy, Default)]
struct State {
    position: Position,
    trail: Trail,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Stepped {
        direction: Step,
        #[serde(flatten)]
        position: Position,
    },
    BackAtOrigin,
    HitBoundary,
    Trail {
        #[serde(flatten)]
        position: Position,
        trail: Trail,
    },
    Restored {
        #[serde(flatten)]
        position: Position,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct View {
    #[serde(rename = "move")]
    pub move_number: u32,
    #[serde(flatten)]
    pub position: Position,
    pub trail: Trail,
}

enum Command {
    RandomStep,
    Steer(Step),
    Run,
    Map,
}

fn parse(mut words: Words) -> Result<Command, Refusal> {
    let word = words.next().unwrap_or("step");
    let command = match word {
        "step" => Command::RandomStep,
        "up" => Command::Steer(Step::Up),
        "down" => Command::Steer(Step::Down),
        "left" => Command::Steer(Step::Left),
        "right" => Command::Steer(Step::Right),
        "run" => Command::Run,
        "map" => Command::Map,
        _ => {
            let names = ["step", "up", "down", "left", "right", "run", "map"];
            let advice = "Press Enter for a random step, or type up, down, left, right, run, map, \
                          u (undo) or x (quit).";
            return Err(unknown(word, &names, advice));
        }
    };
    words.finish(word)?;
    Ok(command)
}

impl Walk {
    pub fn start() -> Self {
        Self { history: History::new(State::default()) }
    }

    /// Steps at random to the end.
    pub fn run(&mut self, table: &mut Table) -> Flow {
        loop {
            if let end @ Flow::End(_) = self.step(Step::random(table.dice), table) {
                return end;
            }
        }
    }

    fn step(&mut self, direction: Step, table: &mut Table) -> Flow {
        let before = *self.history.current();
        let position = before.position.after(direction);
        let trail = before.trail.with(before.position);
        table.take_turn(&mut self.history, State { position, trail });
        table.tell(Event::Stepped { direction, position });
        let Some(outcome) = position.ending() else { return Flow::Continue };
        table.tell(match outcome {
            Outcome::Origin => Event::BackAtOrigin,
            _ => Event::HitBoundary,
        });
        Flow::End(outcome)
    }
}

impl Rules for Walk {
    fn play(&mut self, words: Words, table: &mut Table) -> Result<Flow, Refusal> {
        Ok(match parse(words)? {
            Command::RandomStep => self.step(Step::random(table.dice), table),
            Command::Steer(direction) => self.step(direction, table),
            Command::Run => self.run(table),
            Command::Map => {
                let State { position, trail } = *self.history.current();
                table.tell(Event::Trail { position, trail });
                Flow::Continue
            }
        })
    }

    fn undo(&mut self, _: &Tally) -> Result<(), Refusal> {
        undo_turn(&mut self.history)
    }

    fn view(&self) -> super::View {
        let State { position, trail } = *self.history.current();
        super::View::Walk(View { move_number: self.history.depth() + 1, position, trail })
    }

    fn help(&self) -> &'static str {
        wording::HELP
    }

    fn reveal(&self) -> String {
        let State { position, trail } = *self.history.current();
        wording::draw(position, trail)
    }

    fn digest(&self, digester: &mut Digester) {
        let State { position, trail } = *self.history.current();
        digester.number(self.history.depth());
        digester.bytes(&[position.x.cast_unsigned(), position.y.cast_unsigned()]);
        digester.bytes(&trail.to_bytes());
    }
}
