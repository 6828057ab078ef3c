//! The three games: their commands, rules, events and wording. No socket, clock or disk.

pub mod dice;
pub mod digest;
mod event;
pub mod history;
mod missing;
pub mod navigate;
pub mod quiz;
pub mod request;
pub mod setup;
pub mod walk;
pub mod words;
pub mod wumpus;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::model::{Code, Refusal};
use dice::Dice;
use digest::Digester;
pub use event::{Event, General, View};
use history::History;
pub use missing::Missing;
use words::Words;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Game {
    Navigate,
    Walk,
    Wumpus,
}

/// How a session ended.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Outcome {
    Won,
    Pit,
    Eaten,
    OwnArrow,
    Origin,
    Boundary,
    Quit,
    Done,
    Limit,
    Stopped,
}

/// What undo does not take back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub turns: u32,
    pub undos: u32,
    pub needless_risks: u32,
    /// Whether the player saw or set what is meant to be hidden.
    pub aided: bool,
}

/// What a game uses while it plays a line, besides its own state.
pub struct Table<'a> {
    pub dice: &'a mut Dice,
    pub tally: &'a mut Tally,
    pub events: Vec<Event>,
    pub verdict: Option<wumpus::Verdict>,
}

/// What follows a line that was carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// The command is right so far, and the next line must go on with it.
    Ask(Missing),
    End(Outcome),
}

/// What a session needs from a game. A method that refuses must have changed nothing.
pub trait Rules {
    /// Plays a line in lower case. It may be blank.
    fn play(&mut self, words: Words, table: &mut Table) -> Result<Flow, Refusal>;
    fn undo(&mut self, tally: &Tally) -> Result<(), Refusal>;
    /// What the player may know.
    fn view(&self) -> View;
    /// The game's commands.
    fn help(&self) -> &'static str;
    /// A drawing of the state with nothing hidden.
    fn reveal(&self) -> String;
    fn digest(&self, digester: &mut Digester);
}

impl<'a> Table<'a> {
    pub fn new(dice: &'a mut Dice, tally: &'a mut Tally) -> Self {
        Self { dice, tally, events: Vec::new(), verdict: None }
    }

    fn tell(&mut self, event: impl Into<Event>) {
        self.events.push(event.into());
    }

    fn take_turn<State: Clone>(&mut self, history: &mut History<State>, next: State) {
        history.push(next);
        self.tally.turns += 1;
    }
}

fn undo_turn<State: Clone>(history: &mut History<State>) -> Result<(), Refusal> {
    if history.pop() {
        return Ok(());
    }
    Err(Code::NothingToUndo
        .because("Sorry, you can't undo past the beginning of the game.  Please retry."))
}

/// Refuses a command that would give an answer away.
fn switched_off(command: &str) -> Refusal {
    Code::Disabled.because(format!(
        "'{command}' is off in races and exercises, because it would give the answer away."
    ))
}
