//! One play of one game: a line in, events out.
//!
//! A session is a pure function of its [`Setup`] and the lines typed. It has no socket, clock or
//! disk, so to store one is to store its lines, and to resume one is to play them again. Live play,
//! local play, resuming, replaying, verifying and grading all run this same code. Start reading at
//! [`Session::play`].

mod event;
#[cfg(test)]
mod history_tests;
mod recording;
#[cfg(test)]
pub mod tests;

use serde::Serialize;

use crate::exercise;
use crate::exercise::quiz::Quiz;
use crate::game::dice::{Dice, DiceKind};
use crate::game::digest::{Digest, Digester};
use crate::game::options::{Caps, ExerciseParameters};
use crate::game::rules::{Flow, Notes, Ranking, Secrets, Tally, TurnContext};
use crate::game::setup::{RulesVersion, Setup};
use crate::game::words::Words;
use crate::game::{AnyGame, Game, Hidden, HistoryView, Outcome};
use crate::model::{Refusal, RefusalCode, SessionId};
pub use event::{Event, Prompt, Response};
use event::{GeneralEvent, UnfinishedCommand, View};
pub use recording::{Action, Entry, Recording, elapsed_ms};

/// A session ends as `limit` at this many lines. A lab takes a few hundred, and the limit bounds the
/// memory of the history and the time that a resume takes.
pub const MAX_LINES: u32 = 100_000;
/// The same for the bytes typed, since a resume reads them all.
const MAX_TYPED_BYTES: usize = 8 << 20;

/// One player's one play of one game or quiz. It owns the game with its history, and the dice.
///
/// A player's task, `wumpd play` and every replay each drive one of their own, so it needs no lock.
/// The same setup and lines always lead to the same state, which [`Session::digest`] lets a replay
/// check. A clone is cheap however long the game has been, because it shares the undo history.
#[derive(Clone)]
pub struct Session {
    setup: Setup,
    subject: Subject,
    dice: Dice,
    tally: Tally,
    outcome: Option<Outcome>,
    /// A command that lacks numbers, which the next line goes on with.
    unfinished: Option<UnfinishedCommand>,
    /// These two are about the latest line alone.
    notes: Notes,
    skips_prompt: bool,
    lines: u32,
    typed_bytes: usize,
}

/// What a session is about: a game, or questions on one.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a session has only one")]
enum Subject {
    Game(AnyGame),
    Quiz(Quiz),
}

// Playing. These are the only methods that change a session.
impl Session {
    /// Deals the game or the questions.
    pub fn start(setup: Setup) -> (Self, Response) {
        let mut dice = Dice::new(setup.options.dice, setup.seed);
        let (mut tally, mut notes) = (Tally::default(), Notes::default());
        let mut context = TurnContext::new(&mut dice, &mut tally, &mut notes);
        // `Setup::check` has refused any stored version that is unknown.
        let version = RulesVersion::from_number(setup.rules).unwrap_or(RulesVersion::LATEST);
        let (subject, flow) = match exercise::quiz_for(&setup, version, context.dice) {
            Some(quiz) => {
                context.tell(GeneralEvent::Help { text: quiz.help() });
                context.events.extend(quiz.view().map().map(Event::Game));
                (Subject::Quiz(quiz), Flow::Continue)
            }
            None => {
                let (game, flow) = context.lend(|it| setup.game.start(&setup.options, version, it));
                (Subject::Game(game), flow)
            }
        };
        let mut events = context.events;
        let mut session = Self {
            setup,
            subject,
            dice,
            tally,
            outcome: None,
            unfinished: None,
            notes,
            skips_prompt: false,
            lines: 0,
            typed_bytes: 0,
        };
        if let Flow::End(outcome) = flow {
            events.extend(session.end(outcome));
        }
        (session, Response { events, refusal: None })
    }

    /// Does what one stored entry says. The server calls this too, so that what it stores is
    /// exactly what it played.
    pub fn perform(&mut self, action: &Action) -> Response {
        (self.notes, self.skips_prompt) = (Notes::default(), false);
        match action {
            Action::Line(line) => self.play(line),
            Action::Stop(outcome) => {
                Response { events: Vec::from_iter(self.end(*outcome)), refusal: None }
            }
        }
    }

    /// Plays one line, such as `m 12`. If it is refused, the game is as it was.
    ///
    /// This returns at once, and waits for nothing: there is no `async` below this point. What
    /// happened comes back as events, and the caller decides who hears of them, and when.
    pub fn play(&mut self, line: &str) -> Response {
        (self.notes, self.skips_prompt) = (Notes::default(), false);
        if self.outcome.is_some() {
            let refusal = RefusalCode::WrongState.because("This session has ended.");
            return Response { events: Vec::new(), refusal: Some(refusal) };
        }
        self.lines += 1;
        self.typed_bytes += line.len();

        // After a lone `m`, the line `12` is played as `m 12`. So no game has to remember half a
        // command: it only says what is missing.
        let command = self.whole_command(line);
        let was_unfinished = self.unfinished.take().is_some();

        // The context borrows three fields, and `subject` is a fourth. Rust allows that because it
        // can see that they are different fields, which it could not inside a `&mut self` method.
        let mut context = TurnContext::new(&mut self.dice, &mut self.tally, &mut self.notes);
        let result = self.subject.obey(self.setup.game, &command, &mut context);

        let mut response = Response { events: context.events, refusal: None };
        match result {
            Ok(Flow::Continue) => {}
            Ok(Flow::ContinueWithoutPrompt) => self.skips_prompt = true,
            Ok(Flow::Ask(missing)) => {
                self.unfinished = Some(UnfinishedCommand { missing, typed: command })
            }
            Ok(Flow::End(outcome)) => response.events.extend(self.end(outcome)),
            Err(refusal) if was_unfinished => {
                let message = format!("{refusal} The unfinished command is cancelled.");
                response.refusal = Some(RefusalCode::Cancelled.because(message));
            }
            Err(refusal) => response.refusal = Some(refusal),
        }
        if self.is_at_limit() {
            response.events.extend(self.end(Outcome::Limit));
        }
        response
    }

    /// The line in lower case, after whatever was typed of an unfinished command.
    fn whole_command(&self, line: &str) -> String {
        let line = line.to_lowercase();
        let Some(UnfinishedCommand { typed, .. }) = &self.unfinished else { return line };
        Words::new(&line).fold(typed.clone(), |command, word| command + " " + word)
    }

    fn is_at_limit(&self) -> bool {
        self.lines >= MAX_LINES || self.typed_bytes >= MAX_TYPED_BYTES
    }

    /// Returns the event that says so, unless the session had ended already.
    fn end(&mut self, outcome: Outcome) -> Option<Event> {
        if self.outcome.is_some() {
            return None;
        }
        self.outcome = Some(outcome);
        self.unfinished = None;
        Some(GeneralEvent::Ended { game: self.setup.game, outcome }.into())
    }
}

impl Subject {
    /// Handles the commands that all sessions share, and passes on the rest.
    fn obey(
        &mut self,
        game: Game,
        line: &str,
        context: &mut TurnContext<Event>,
    ) -> Result<Flow, Refusal> {
        let mut words = Words::new(line);
        match words.next() {
            Some(word @ ("u" | "undo")) => {
                words.finish(word)?;
                self.undo(context)?;
                Ok(Flow::Continue)
            }
            Some(word @ ("help" | "h" | "?")) => {
                words.finish(word)?;
                context.tell(GeneralEvent::Help { text: self.help(game) });
                Ok(Flow::Continue)
            }
            Some("x") => words.finish("x").map(|()| Flow::End(Outcome::Quit)),
            Some("q" | "quit" | "exit") => Err(RefusalCode::UnknownCommand
                .because("Type x to end this session, or /quit to leave it unfinished.")),
            _ => match self {
                Self::Game(game) => {
                    context.lend(|context| game.dispatch(Words::new(line), context))
                }
                Self::Quiz(quiz) => quiz.answer(Words::new(line), context),
            },
        }
    }

    fn undo(&mut self, context: &mut TurnContext<Event>) -> Result<(), Refusal> {
        let Self::Game(game) = self else {
            return Err(RefusalCode::Disabled
                .because("Undo does not take back an answer. Go on with this question."));
        };
        context.lend(|context| game.undo(context))?;
        context.tally.undos += 1;
        context.events.insert(0, GeneralEvent::Undone.into());
        Ok(())
    }

    fn help(&self, game: Game) -> &'static str {
        match self {
            Self::Game(_) => game.help(),
            Self::Quiz(quiz) => quiz.help(),
        }
    }

    fn digest(&self, digester: &mut Digester) {
        match self {
            Self::Game(game) => game.digest(digester),
            Self::Quiz(quiz) => quiz.digest(digester),
        }
    }
}

// Looking at a session.
impl Session {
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

    /// What the latest line leaves for replays and reports. The player is not shown it in play.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    pub fn prompt(&self) -> Prompt {
        let view = match &self.subject {
            Subject::Game(game) => View::Game(game.view()),
            Subject::Quiz(quiz) => View::Quiz(quiz.view()),
        };
        Prompt { view, awaiting: self.unfinished.clone() }
    }

    /// The handout's output for the latest response: its words, then the next prompt.
    pub fn output(&self, response: &Response) -> String {
        if self.outcome.is_some() || self.skips_prompt {
            response.to_string()
        } else {
            format!("{response}{}", self.prompt())
        }
    }

    pub fn help(&self) -> &'static str {
        self.subject.help(self.setup.game)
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
        self.subject.digest(&mut digester);
        digester.finish()
    }

    fn ranking(&self) -> Ranking {
        match &self.subject {
            Subject::Game(game) => game.ranking(),
            Subject::Quiz(_) => Ranking::Unranked,
        }
    }

    /// The terms of a graded hunt, with the turns and the undos that are still left.
    pub fn terms_left(&self) -> Option<Caps> {
        let Some(ExerciseParameters::Hunt(caps)) = self.setup().options.exercise else {
            return None;
        };
        Some(Caps {
            max_turns: caps.max_turns.map(|cap| cap.saturating_sub(self.tally.turns)),
            max_undos: caps.max_undos.map(|cap| cap.saturating_sub(self.tally.undos)),
            ..caps
        })
    }

    pub fn standing(&self) -> Standing {
        let share = self.setup.options.exercise.map(|parameters| match &self.subject {
            Subject::Game(_) => exercise::share_of_game(parameters, self.outcome, &self.tally),
            Subject::Quiz(quiz) => quiz.share(),
        });
        Standing {
            outcome: self.outcome,
            turns: self.tally.turns,
            needless_risks: self.tally.needless_risks,
            ranked: self.ranking() == Ranking::Ranked,
            share,
        }
    }

    /// Like `Session 17 ended: won (9 turns, 0 needless risks, seed=5)`, once it has ended.
    pub fn last_line(&self, id: SessionId) -> Option<String> {
        let Setup { game, seed, options, .. } = self.setup;
        let outcome = self.outcome?;
        let mut notes = match &self.subject {
            Subject::Game(game) => game.figures(&self.tally),
            Subject::Quiz(_) => Vec::new(),
        };
        if let Some(share) = self.standing().share {
            notes.push(format!("score {:.0}%", share * 100.0));
        }
        if game.about().uses_dice && !options.is_contest() {
            let dice = if options.dice == DiceKind::C { " dice=c" } else { "" };
            notes.push(format!("seed={seed}{dice}"));
        }
        if self.ranking() == Ranking::Practice {
            notes.push("practice".to_owned());
        }
        if self.is_at_limit() {
            notes.push("as long as a session can be".to_owned());
        }
        Some(format!("Session {id} ended: {outcome} ({})\n", notes.join(", ")))
    }

    /// The undo list, with only what the player may know.
    pub fn history(&self) -> Result<HistoryView, Refusal> {
        self.history_with(Secrets::Withheld).ok_or_else(|| {
            RefusalCode::WrongState.because("A quiz has no undo, and so no list to draw.")
        })
    }

    /// The undo list, with whole nodes if secrets are shown. A quiz has none.
    pub fn history_with(&self, secrets: Secrets) -> Option<HistoryView> {
        match &self.subject {
            Subject::Game(game) => Some(HistoryView::of(game, secrets)),
            Subject::Quiz(_) => None,
        }
    }

    /// The pieces that the prompt leaves out.
    pub fn hidden(&self) -> Option<Hidden> {
        match &self.subject {
            Subject::Game(game) => game.hidden(),
            Subject::Quiz(_) => None,
        }
    }

    /// A drawing of the state, in whole lines. A quiz's open question is a secret.
    pub fn draw(&self, secrets: Secrets) -> String {
        match (&self.subject, secrets) {
            (Subject::Game(game), _) => game.draw(secrets),
            (Subject::Quiz(quiz), Secrets::Shown) => quiz.draw(),
            (Subject::Quiz(_), Secrets::Withheld) => String::new(),
        }
    }

    /// A copy for drawing, with the latest turns taken back as far as undo can take them.
    pub fn turns_ago(&self, turns: usize) -> Self {
        let mut earlier = self.clone();
        earlier.notes = Notes::default();
        let mut context =
            TurnContext::new(&mut earlier.dice, &mut earlier.tally, &mut earlier.notes);
        for _ in 0..turns {
            if earlier.subject.undo(&mut context).is_err() {
                break;
            }
        }
        earlier
    }

    /// Why this line would get its verdict, were it played next.
    pub fn explain(&self, line: &str) -> Option<String> {
        match &self.subject {
            Subject::Game(game) => game.explain(Words::new(&self.whole_command(line))),
            Subject::Quiz(_) => None,
        }
    }
}

/// A session's result so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    /// Null until it ends.
    pub outcome: Option<Outcome>,
    /// Undone turns included.
    pub turns: u32,
    /// Undone ones included.
    pub needless_risks: u32,
    /// Whether it counts on the leaderboard.
    pub ranked: bool,
    /// For an exercise, the share of its points earned, from 0 to 1.
    pub share: Option<f64>,
}

/// Like `Session 17: wumpus. Type d for directions.` A seed shows only if the player chose it.
pub fn first_line(id: SessionId, setup: &Setup) -> String {
    let Setup { game, seed, options, .. } = *setup;
    let mut line = format!("Session {id}: {game}");
    for switch in game.about().switches.iter().filter(|switch| (switch.is_shown)(&options)) {
        line += &format!(" {}", switch.usage);
    }
    for (applies, words) in [
        (options.chosen_seed, format!(" seed={seed}")),
        (options.dice == DiceKind::C, " dice=c".to_owned()),
        (options.race, " (race)".to_owned()),
        (options.exercise.is_some(), " (exercise)".to_owned()),
    ] {
        if applies {
            line += &words;
        }
    }
    if let Some(tip) = (game.about().tip)(&options) {
        line += &format!(" - {tip}");
    }
    line + "\n"
}
