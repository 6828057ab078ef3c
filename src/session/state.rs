//! A session's state, and how a line changes it.

use std::borrow::Cow;
use std::fmt::Write;

use super::activity::GameOrQuiz;
use super::event::{GeneralEvent, Response};
use super::prompt::{Prompt, UnfinishedCommand};
use crate::game::Outcome;
use crate::game::dice::Dice;
use crate::game::digest::{Digest, Digester};
use crate::game::rules::{Flow, Tally, TurnContext};
use crate::game::setup::Setup;
use crate::game::words::Words;
use crate::model::{Refusal, RefusalCode};

/// A session ends as `limit` at this many lines. A lab takes a few hundred; at the limit, the
/// history holds under 10 MB and a resume takes a few hundredths of a second.
pub const MAX_LINES: u32 = 100_000;
/// The same for the bytes typed, since a resume reads them all.
const MAX_TYPED_BYTES: usize = 8 << 20;

/// One player's one play of one game or quiz. It owns the game with its history, and the dice.
///
/// A player's task, `wumpd play` and every replay each drive one of their own. The same setup and
/// lines always lead to the same state, which [`Session::digest`] lets a replay check. A clone is
/// cheap, however long the history.
#[derive(Clone)]
pub struct Session {
    pub(super) setup: Setup,
    pub(super) activity: GameOrQuiz,
    pub(super) dice: Dice,
    pub(super) tally: Tally,
    pub(super) outcome: Option<Outcome>,
    unfinished: Option<UnfinishedCommand>,
    lines: u32,
    typed_bytes: usize,
}

impl Session {
    pub fn start(setup: Setup) -> (Self, Response) {
        let mut dice = Dice::new(setup.options.dice, setup.seed);
        let mut tally = Tally::default();
        let mut response = Response::default();
        let mut context = TurnContext::new(&mut dice, &mut tally, &mut response.notes);
        let (activity, flow) = GameOrQuiz::start(&setup, &mut context);
        response.events = context.events;
        let mut session = Self {
            setup,
            activity,
            dice,
            tally,
            outcome: None,
            unfinished: None,
            lines: 0,
            typed_bytes: 0,
        };
        if let Flow::End(outcome) = flow {
            session.end(outcome, &mut response);
        }
        (session, response)
    }

    /// Plays one line. If it is refused, the game is as it was.
    pub fn apply(&mut self, line: &str) -> Response {
        let mut response = Response::default();
        if self.outcome.is_some() {
            response.refusal = Some(RefusalCode::WrongState.because("This session has ended."));
            return response;
        }
        self.lines += 1;
        self.typed_bytes += line.len();

        let command = self.whole_command(line);
        let was_unfinished = self.unfinished.take().is_some();
        let mut context = TurnContext::new(&mut self.dice, &mut self.tally, &mut response.notes);
        let result = self.activity.play(self.setup.game, &command, &mut context);
        response.events = context.events;
        match result {
            Ok(Flow::Continue) => {}
            Ok(Flow::ContinueWithoutPrompt) => response.skips_prompt = true,
            Ok(Flow::Ask(missing)) => {
                self.unfinished = Some(UnfinishedCommand { missing, typed: command.into_owned() })
            }
            Ok(Flow::End(outcome)) => self.end(outcome, &mut response),
            Err(refusal) if was_unfinished => response.refusal = Some(cancelled(&refusal)),
            Err(refusal) => response.refusal = Some(refusal),
        }
        if self.is_at_limit() {
            self.end(Outcome::Limit, &mut response);
        }
        response
    }

    /// The line in lower case, after whatever was typed of an unfinished command.
    pub(super) fn whole_command<'a>(&self, line: &'a str) -> Cow<'a, str> {
        let line: Cow<str> = if line.chars().any(char::is_uppercase) {
            line.to_lowercase().into()
        } else {
            line.into()
        };
        let Some(UnfinishedCommand { typed, .. }) = &self.unfinished else { return line };
        Words::new(&line).fold(typed.clone(), |command, word| command + " " + word).into()
    }

    pub(super) fn is_at_limit(&self) -> bool {
        self.lines >= MAX_LINES || self.typed_bytes >= MAX_TYPED_BYTES
    }

    /// Does nothing to a session that has ended already.
    pub(super) fn end(&mut self, outcome: Outcome, response: &mut Response) {
        if self.outcome.is_none() {
            self.outcome = Some(outcome);
            self.unfinished = None;
            response.events.push(GeneralEvent::Ended { game: self.setup.game, outcome }.into());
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
        Prompt { view: self.activity.view(), awaiting: self.unfinished.clone() }
    }

    pub fn help(&self) -> &'static str {
        self.activity.help(self.setup.game)
    }

    /// Covers the state alone. Wording, hints and explanations may improve without changing it.
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        digester.number(self.setup.seed);
        digester.number(self.dice.draws());
        digester.bytes(self.outcome.map_or("", <&str>::from).as_bytes());
        for word in self.unfinished.iter().flat_map(|command| Words::new(&command.typed)) {
            digester.bytes(word.as_bytes());
        }
        self.activity.digest(&mut digester);
        digester.finish()
    }

    /// The handout's output for the latest response: its words, then the next prompt.
    pub fn output(&self, response: &Response) -> String {
        let mut text = String::with_capacity(128);
        // Writing to a `String` cannot fail.
        let _ = write!(text, "{response}");
        if self.outcome.is_none() && !response.skips_prompt {
            let _ = write!(text, "{}", self.prompt());
        }
        text
    }
}

fn cancelled(refusal: &Refusal) -> Refusal {
    RefusalCode::Cancelled.because(format!("{refusal} The unfinished command is cancelled."))
}
