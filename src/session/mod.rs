//! One play of one game: a line in, events out.
//!
//! A session is a pure function of its [`Setup`] and the lines typed. Live play, local play,
//! resuming, replaying, verifying and grading all run this same code.

mod recording;
mod standing;
#[cfg(test)]
pub mod tests;

use std::borrow::Cow;
use std::fmt::{self, Write};

use serde::Serialize;

use crate::game::dice::Dice;
use crate::game::digest::{Digest, Digester};
use crate::game::navigate::{self, Navigate};
use crate::game::quiz::Quiz;
use crate::game::setup::{Setup, Task};
use crate::game::walk::Walk;
use crate::game::words::Words;
use crate::game::wumpus::{Verdict, Wumpus};
use crate::game::{Event, Flow, Game, General, Missing, Outcome, Rules, Table, Tally, View};
use crate::model::{Code, Refusal};
pub use recording::{Action, Entry, Recording, elapsed_ms};
pub use standing::{Standing, first_line};

/// A session ends as `limit` at this many lines. A lab takes a few hundred; at the limit, the
/// history holds under 10 MB and a resume takes a few hundredths of a second.
pub const MAX_LINES: u32 = 100_000;
/// The same for the bytes typed, since a resume reads them all.
pub const MAX_TYPED_BYTES: usize = 8 << 20;

/// Cheap to clone, however long its history.
#[derive(Clone)]
pub struct Session {
    setup: Setup,
    play: Play,
    dice: Dice,
    tally: Tally,
    /// A command that lacks numbers, as typed so far.
    unfinished: Option<(String, Missing)>,
    lines: u32,
    typed_bytes: usize,
    outcome: Option<Outcome>,
}

#[derive(Clone)]
enum Play {
    Navigate(Navigate),
    Walk(Walk),
    Wumpus(Wumpus),
    Quiz(Quiz),
}

/// What came of one line, of the start, or of an ending from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    pub events: Vec<Event>,
    pub refusal: Option<Refusal>,
    /// For a Wumpus move or shot. The player is not shown it during play.
    pub verdict: Option<Verdict>,
}

/// What the player may know. Its words are the prompt.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Prompt {
    #[serde(flatten)]
    pub view: View,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaiting: Option<Missing>,
}

impl Play {
    fn rules(&self) -> &dyn Rules {
        match self {
            Self::Navigate(game) => game,
            Self::Walk(game) => game,
            Self::Wumpus(game) => game,
            Self::Quiz(game) => game,
        }
    }

    fn rules_mut(&mut self) -> &mut dyn Rules {
        match self {
            Self::Navigate(game) => game,
            Self::Walk(game) => game,
            Self::Wumpus(game) => game,
            Self::Quiz(game) => game,
        }
    }

    /// Handles the commands that all games share, and passes on the rest.
    fn line(&mut self, line: &str, table: &mut Table) -> Result<Flow, Refusal> {
        let rules = self.rules_mut();
        let mut words = Words::new(line);
        match words.next() {
            Some(word @ ("u" | "undo")) => {
                words.finish(word)?;
                rules.undo(table.tally)?;
                table.tally.undos += 1;
                table.events.push(General::Undone.into());
                table.events.extend(rules.view().after_undo());
            }
            Some(word @ ("help" | "h" | "?")) => {
                words.finish(word)?;
                table.events.push(General::Help { text: rules.help() }.into());
            }
            Some("x") => return words.finish("x").map(|()| Flow::End(Outcome::Quit)),
            Some("q" | "quit" | "exit") => {
                return Err(Code::UnknownCommand
                    .because("Type x to end this session, or /quit to leave it unfinished."));
            }
            _ => return rules.play(Words::new(line), table),
        }
        Ok(Flow::Continue)
    }
}

impl Session {
    pub fn start(setup: Setup) -> (Self, Response) {
        let mut dice = Dice::new(setup.options.dice, setup.seed);
        let mut tally = Tally::default();
        let mut table = Table::new(&mut dice, &mut tally);
        let mut flow = Flow::Continue;
        let play = match (setup.game, setup.options.exercise) {
            (Game::Wumpus, _) => Play::Wumpus(Wumpus::start(table.dice, &setup.options)),
            (game, Some(Task::Quiz { questions })) => {
                Play::Quiz(Quiz::start(game, questions, &mut table))
            }
            (Game::Navigate, _) => Play::Navigate(Navigate::start()),
            (Game::Walk, _) => {
                let mut walk = Walk::start();
                if !setup.options.step {
                    flow = walk.run(&mut table);
                }
                Play::Walk(walk)
            }
        };
        let mut step = Response { events: table.events, ..Response::default() };
        let (unfinished, outcome) = (None, None);
        let mut session =
            Self { setup, play, dice, tally, unfinished, lines: 0, typed_bytes: 0, outcome };
        if let Flow::End(outcome) = flow {
            session.end(outcome, &mut step);
        }
        (session, step)
    }

    /// Plays one line. If it is refused, the game is as it was.
    pub fn apply(&mut self, line: &str) -> Response {
        if self.outcome.is_some() {
            let refusal = Some(Code::WrongState.because("This session has ended."));
            return Response { refusal, ..Response::default() };
        }
        self.lines += 1;
        self.typed_bytes += line.len();

        let begun = self.unfinished.take().map(|(command, _)| command);
        let mut command = Cow::Borrowed(line);
        if line.chars().any(char::is_uppercase) {
            command = line.to_lowercase().into();
        }
        if let Some(begun) = &begun {
            command = Words::new(&command).fold(begun.clone(), |all, word| all + " " + word).into();
        }
        let mut table = Table::new(&mut self.dice, &mut self.tally);
        let result = self.play.line(&command, &mut table);
        let mut step = Response { events: table.events, refusal: None, verdict: table.verdict };
        match result {
            Ok(Flow::Continue) => {}
            Ok(Flow::Ask(missing)) => self.unfinished = Some((command.into_owned(), missing)),
            Ok(Flow::End(outcome)) => self.end(outcome, &mut step),
            Err(refusal) if begun.is_some() => {
                let message = format!("{refusal} The unfinished command is cancelled.");
                step.refusal = Some(Code::Cancelled.because(message));
            }
            Err(refusal) => step.refusal = Some(refusal),
        }
        if self.lines >= MAX_LINES || self.typed_bytes >= MAX_TYPED_BYTES {
            self.end(Outcome::Limit, &mut step);
        }
        step
    }

    /// Ends the session from outside, as a race's time limit does.
    fn stop(&mut self, outcome: Outcome) -> Response {
        let mut step = Response::default();
        self.end(outcome, &mut step);
        step
    }

    fn end(&mut self, outcome: Outcome, step: &mut Response) {
        if self.outcome.is_none() {
            self.outcome = Some(outcome);
            self.unfinished = None;
            step.events.push(General::Ended { game: self.setup.game, outcome }.into());
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// How many lines it has been given, refused ones included.
    pub fn lines(&self) -> u32 {
        self.lines
    }

    pub fn prompt(&self) -> Prompt {
        let awaiting = self.unfinished.as_ref().map(|(_, missing)| *missing);
        Prompt { view: self.play.rules().view(), awaiting }
    }

    pub fn help(&self) -> &'static str {
        self.play.rules().help()
    }

    /// A drawing of the state with nothing hidden.
    pub fn reveal(&self) -> String {
        self.play.rules().reveal()
    }

    /// The pieces that the prompt leaves out.
    pub fn hidden(&self) -> Option<impl Serialize> {
        match &self.play {
            Play::Wumpus(game) => Some(game.hidden()),
            _ => None,
        }
    }

    /// Covers the state alone. Wording, hints and verdicts may improve without changing it.
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        digester.number(self.setup.seed);
        digester.number(self.dice.draws());
        digester.bytes(self.outcome.map_or("", <&str>::from).as_bytes());
        for word in self.unfinished.iter().flat_map(|(command, _)| Words::new(command)) {
            digester.bytes(word.as_bytes());
        }
        self.play.rules().digest(&mut digester);
        digester.finish()
    }

    /// The handout's output for the step just taken: its words, then the next prompt.
    pub fn output(&self, step: &Response) -> String {
        let mut text = String::with_capacity(128);
        let is_mid_list =
            matches!(step.events[..], [Event::Navigate(navigate::Event::Listed { .. })]);
        // Writing to a `String` cannot fail.
        let _ = write!(text, "{step}");
        if self.outcome.is_none() && !is_mid_list {
            let _ = write!(text, "{}", self.prompt());
        }
        text
    }
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(refusal) = &self.refusal {
            writeln!(f, "{refusal}")?;
        }
        self.events.iter().try_for_each(|event| event.fmt(f))
    }
}

impl fmt::Display for Prompt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.awaiting {
            Some(missing) => missing.fmt(f),
            None => self.view.fmt(f),
        }
    }
}
