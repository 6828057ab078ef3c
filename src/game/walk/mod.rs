//! `walk`: a robot steps at random until it is back at the origin or on the boundary.

pub mod robot;
pub mod wording;

use std::convert::Infallible;

use super::digest::Digester;
use super::history::History;
use super::options::{Options, Switch};
use super::rules::{About, Flow, Rules, Secrets, TurnContext, undo_turn};
use super::setup::RulesVersion;
use super::words::{Words, unknown};
use crate::model::Refusal;
use robot::{Position, Step, Trail};
pub use wording::{Event, Node, View};

/// One play of `walk`.
#[derive(Clone)]
pub struct Walk {
    history: History<State>,
}

#[derive(Clone, Copy, Default)]
struct State {
    position: Position,
    trail: Trail,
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
    /// Steps at random to the end.
    fn run(&mut self, context: &mut TurnContext<Event>) -> Flow {
        loop {
            if let end @ Flow::End(_) = self.step(Step::random(context.dice), context) {
                return end;
            }
            context.next_turn();
        }
    }

    fn step(&mut self, direction: Step, context: &mut TurnContext<Event>) -> Flow {
        let before = *self.history.current();
        let position = before.position.after(direction);
        let trail = before.trail.with(before.position);
        context.take_turn(&mut self.history, State { position, trail });
        context.tell(Event::Stepped { direction, position });
        let Some(outcome) = position.ending() else { return Flow::Continue };
        context.tell(if position.is_on_boundary() {
            Event::HitBoundary
        } else {
            Event::BackAtOrigin
        });
        Flow::End(outcome)
    }
}

impl Rules for Walk {
    const ABOUT: About = About {
        summary: "a robot's random walk (walk step goes a turn at a time)",
        help: wording::HELP,
        switches: &[Switch {
            usage: "step",
            set: |options, is_on| options.step = is_on,
            is_shown: |options| options.step,
        }],
        tip: |options| options.step.then_some("press Enter for a random step, or type help"),
        farewell: "",
        uses_dice: true,
    };

    type Event = Event;
    type View = View;
    type Node = Node;
    type Hidden = Infallible;

    fn start(options: &Options, _: RulesVersion, context: &mut TurnContext<Event>) -> (Self, Flow) {
        let mut walk = Self { history: History::new(State::default()) };
        let flow = if options.step { Flow::Continue } else { walk.run(context) };
        (walk, flow)
    }

    fn play(&mut self, words: Words, context: &mut TurnContext<Event>) -> Result<Flow, Refusal> {
        Ok(match parse(words)? {
            Command::RandomStep => self.step(Step::random(context.dice), context),
            Command::Steer(direction) => self.step(direction, context),
            Command::Run => self.run(context),
            Command::Map => {
                let State { position, trail } = *self.history.current();
                context.tell(Event::Trail { position, trail });
                Flow::Continue
            }
        })
    }

    fn undo(&mut self, context: &mut TurnContext<Event>) -> Result<(), Refusal> {
        undo_turn(&mut self.history)?;
        context.tell(Event::Restored { position: self.history.current().position });
        Ok(())
    }

    fn view(&self) -> View {
        let State { position, trail } = *self.history.current();
        View { move_number: self.history.depth() + 1, position, trail }
    }

    fn map_of(view: &View) -> Option<Event> {
        Some(Event::Trail { position: view.position, trail: view.trail })
    }

    fn nodes(&self, _: Secrets) -> impl Iterator<Item = Node> {
        self.history
            .numbered()
            .map(|(move_number, state)| Node { move_number, position: state.position })
    }

    fn draw(&self, _: Secrets) -> String {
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
