//! What a session runs, and the commands that every session has.

use super::event::{Event, GeneralEvent};
use super::prompt::View;
use crate::exercise::quiz::Quiz;
use crate::exercise::quiz_for;
use crate::game::digest::Digester;
use crate::game::rules::{Flow, TurnContext};
use crate::game::setup::Setup;
use crate::game::version::RulesVersion;
use crate::game::words::Words;
use crate::game::{AnyGame, Game, Outcome};
use crate::model::{Refusal, RefusalCode};

/// A game, or questions about one.
#[derive(Clone)]
pub enum GameOrQuiz {
    Game(AnyGame),
    Quiz(Quiz),
}

impl GameOrQuiz {
    pub fn start(setup: &Setup, context: &mut TurnContext<Event>) -> (Self, Flow) {
        // `Setup::check` has refused any stored version that is unknown.
        let version = RulesVersion::from_number(setup.rules).unwrap_or(RulesVersion::LATEST);
        if let Some(quiz) = quiz_for(setup, version, context.dice) {
            context.tell(GeneralEvent::Help { text: quiz.help() });
            context.events.extend(View::Quiz(quiz.view()).drawing());
            return (Self::Quiz(quiz), Flow::Continue);
        }
        let (game, flow) =
            context.lend(|context| setup.game.start(&setup.options, version, context));
        (Self::Game(game), flow)
    }

    /// Handles the commands that all sessions share, and passes on the rest.
    pub fn play(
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
                Self::Game(game) => context.lend(|context| game.play(Words::new(line), context)),
                Self::Quiz(quiz) => quiz.play(Words::new(line), context),
            },
        }
    }

    pub fn undo(&mut self, context: &mut TurnContext<Event>) -> Result<(), Refusal> {
        let Self::Game(game) = self else {
            return Err(RefusalCode::Disabled
                .because("Undo does not take back an answer. Go on with this question."));
        };
        context.lend(|context| game.undo(context))?;
        context.tally.undos += 1;
        context.events.insert(0, GeneralEvent::Undone.into());
        Ok(())
    }

    pub fn help(&self, game: Game) -> &'static str {
        match self {
            Self::Game(_) => game.help(),
            Self::Quiz(quiz) => quiz.help(),
        }
    }

    pub fn view(&self) -> View {
        match self {
            Self::Game(game) => View::Game(game.view()),
            Self::Quiz(quiz) => View::Quiz(quiz.view()),
        }
    }

    pub fn digest(&self, digester: &mut Digester) {
        match self {
            Self::Game(game) => game.digest(digester),
            Self::Quiz(quiz) => quiz.digest(digester),
        }
    }
}
