//! What a game must provide, what it is given to play a line with, and what it answers.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::dice::Dice;
use super::digest::Digester;
use super::history::History;
use super::options::{Options, Switch};
use super::setup::RulesVersion;
use super::words::Words;
use crate::model::{Refusal, RefusalCode};
use crate::text::counted;

/// One game. A value of the type is the state of one play of it, and owns its undo history.
///
/// Only a session calls these methods, through `AnyGame`. They may depend on nothing but the
/// state, the line and the dice. A method that refuses must have changed nothing.
pub trait Rules: Clone {
    const ABOUT: About;

    /// Something that happened. Its `Display` is whole lines, or nothing.
    type Event;
    /// What the player may know, with a `move_number`. Its `Display` is the prompt.
    type View;
    /// One node of the undo history. Its `Display` is what stands between `[` and `]`.
    type Node;
    /// The pieces that the view leaves out, or `Infallible` if there are none.
    type Hidden;

    /// Deals the starting state. A game that needs no player may end at once.
    fn start(
        options: &Options,
        version: RulesVersion,
        context: &mut TurnContext<Self::Event>,
    ) -> (Self, Flow);

    /// Plays a line in lower case, which may be blank. What happened is told to `context`, and
    /// the [`Flow`] says what the session should do next.
    fn play(
        &mut self,
        words: Words,
        context: &mut TurnContext<Self::Event>,
    ) -> Result<Flow, Refusal>;

    fn undo(&mut self, context: &mut TurnContext<Self::Event>) -> Result<(), Refusal>;

    fn view(&self) -> Self::View;

    /// The undo history, newest first.
    fn nodes(&self, secrets: Secrets) -> impl Iterator<Item = Self::Node>;

    /// A drawing of the state, for a replay.
    fn draw(&self, secrets: Secrets) -> String;

    /// Feeds in all of the state that a replay must reach again. Stored digests depend on it.
    fn digest(&self, digester: &mut Digester);

    fn hidden(&self) -> Option<Self::Hidden> {
        None
    }

    /// A map for someone who joins partway, if the prompt does not say where the game is.
    fn map_of(_view: &Self::View) -> Option<Self::Event> {
        None
    }

    /// The first seed, from `seed` on, whose deal suits the options.
    fn first_suitable_seed(_options: &Options, seed: u64) -> u64 {
        seed
    }

    /// Why the line that is about to be played gets its verdict, in a game that gives verdicts.
    fn explain(&self, _words: Words) -> Option<String> {
        None
    }

    fn ranking(&self) -> Ranking {
        Ranking::Unranked
    }

    /// The figures on a session's last line.
    fn figures(tally: &Tally) -> Vec<String> {
        vec![counted(tally.turns, "turn")]
    }
}

/// The words and options of a game, which are the same for every play of it.
pub struct About {
    /// Follows the game's name in the greeting.
    pub summary: &'static str,
    /// The game's commands.
    pub help: &'static str,
    /// Its options, besides `seed` and `dice`.
    pub switches: &'static [Switch],
    /// The advice that ends a session's first line.
    pub tip: fn(&Options) -> Option<&'static str>,
    /// Printed when a session ends, however it does.
    pub farewell: &'static str,
    /// Whether the seed matters, and so is worth showing at the end.
    pub uses_dice: bool,
}

/// Whether a drawing or a list may show what the player could not see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrets {
    Shown,
    Withheld,
}

/// Whether a result counts on the leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    Ranked,
    /// It would, had the player not had help.
    Practice,
    Unranked,
}

/// The counts that undo does not take back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub turns: u32,
    pub undos: u32,
    pub needless_risks: u32,
}

/// What follows a line that was carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// The handout prints no prompt here.
    ContinueWithoutPrompt,
    /// The command is right so far, and the next line must go on with it.
    Ask(Missing),
    End(Outcome),
}

/// What an unfinished command still needs. The next line must go on with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Missing {
    /// In `wumpus`: `room`, `shot_length`, `shot_rooms` or `board`. In `navigate`: `orientation`,
    /// `direction` or `squares`. In a quiz: `coordinate`, `ending`, `move` or `length`.
    pub what: &'static str,
    /// How many more numbers, for `shot_rooms` and `board`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub count: Option<usize>,
    #[serde(skip)]
    question: String,
}

impl Missing {
    /// `what` names it for programs, and `question` asks a person for it.
    pub fn new(what: &'static str, question: impl Into<String>) -> Self {
        Self { what, count: None, question: question.into() }
    }

    pub fn with_count(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.question)
    }
}

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    /// Every question of a quiz was answered.
    Done,
    /// The turns, the time or the lines ran out.
    Limit,
    /// A race was left or called off.
    Stopped,
}

/// What a game's turn leaves for replays and reports. The player is not shown it during play.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub verdict: Option<Verdict>,
    pub findings: Vec<ConceptResult>,
    /// If the line took several turns: how many events each made, apart from the last.
    pub events_per_turn: Vec<usize>,
}

/// What a move or a shot was worth, given what the player could know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Safe,
    /// It was not safe, and nothing safe was left to try.
    ForcedGuess,
    /// It was not safe, though something safe was left to try.
    NeedlessRisk,
}

/// One idea that a student can get wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Concept {
    /// Programs match on it, so it never changes. No two concepts share one.
    pub key: &'static str,
    pub title: &'static str,
}

/// A concept that was tested, and how the student did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConceptResult {
    pub concept: Concept,
    pub missed: bool,
    /// The session's line that missed it, counted from 1. Only `replay::concepts` fills it in.
    pub line: Option<u32>,
}

impl ConceptResult {
    pub fn new(concept: Concept, missed: bool) -> Self {
        Self { concept, missed, line: None }
    }
}

/// What a game is lent while it plays one line, and where it reports what happened.
///
/// The session owns the dice and the tally, and the game owns its history. That is why an undo,
/// which only the game carries out, cannot rewind the dice or take back a needless risk.
pub struct TurnContext<'a, Event> {
    pub dice: &'a mut Dice,
    pub tally: &'a mut Tally,
    pub notes: &'a mut Notes,
    pub events: Vec<Event>,
}

impl<'a, Event> TurnContext<'a, Event> {
    pub fn new(dice: &'a mut Dice, tally: &'a mut Tally, notes: &'a mut Notes) -> Self {
        Self { dice, tally, notes, events: Vec::new() }
    }

    pub fn tell(&mut self, event: impl Into<Event>) {
        self.events.push(event.into());
    }

    /// Pushes the next node of the history, and counts the turn.
    pub fn take_turn<State: Clone>(&mut self, history: &mut History<State>, next: State) {
        history.push(next);
        self.tally.turns += 1;
    }

    /// Comes between two turns of one line, so that a replay can stop there.
    pub fn next_turn(&mut self) {
        let earlier: usize = self.notes.events_per_turn.iter().sum();
        self.notes.events_per_turn.push(self.events.len() - earlier);
    }

    /// Lends this context to code that tells a narrower type of event. A game can then tell only
    /// its own events, and they are wrapped for the session on the way back.
    pub fn lend<Narrow: Into<Event>, T>(
        &mut self,
        borrower: impl FnOnce(&mut TurnContext<Narrow>) -> T,
    ) -> T {
        let mut narrow = TurnContext::new(self.dice, self.tally, self.notes);
        let result = borrower(&mut narrow);
        self.events.extend(narrow.events.into_iter().map(Into::into));
        result
    }
}

/// Pops a node, or refuses in the handout's words.
pub fn undo_turn<State: Clone>(history: &mut History<State>) -> Result<(), Refusal> {
    if history.pop() {
        return Ok(());
    }
    Err(RefusalCode::NothingToUndo
        .because("Sorry, you can't undo past the beginning of the game.  Please retry."))
}

/// Refuses a command that would give an answer away.
pub fn switched_off(command: &str) -> Refusal {
    RefusalCode::Disabled.because(format!(
        "'{command}' is off in races and exercises, because it would give the answer away."
    ))
}
