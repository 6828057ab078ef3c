//! Looks inside a session, for `/history` and for replays. Nothing here changes it.

use super::activity::GameOrQuiz;
use super::state::Session;
use crate::game::rules::{Notes, Secrets, TurnContext};
use crate::game::words::Words;
use crate::game::{Hidden, HistoryView};
use crate::model::{Refusal, RefusalCode};

impl Session {
    /// The undo list, with only what the player may know.
    pub fn history(&self) -> Result<HistoryView, Refusal> {
        self.history_with(Secrets::Withheld).ok_or_else(|| {
            RefusalCode::WrongState.because("A quiz has no undo, and so no list to draw.")
        })
    }

    /// The undo list, with whole nodes if secrets are shown. A quiz has none.
    pub fn history_with(&self, secrets: Secrets) -> Option<HistoryView> {
        match &self.activity {
            GameOrQuiz::Game(game) => Some(HistoryView::of(game, secrets)),
            GameOrQuiz::Quiz(_) => None,
        }
    }

    /// The pieces that the prompt leaves out.
    pub fn hidden(&self) -> Option<Hidden> {
        match &self.activity {
            GameOrQuiz::Game(game) => game.hidden(),
            GameOrQuiz::Quiz(_) => None,
        }
    }

    /// A drawing of the state, in whole lines. A quiz's open question is a secret.
    pub fn draw(&self, secrets: Secrets) -> String {
        match (&self.activity, secrets) {
            (GameOrQuiz::Game(game), _) => game.draw(secrets),
            (GameOrQuiz::Quiz(quiz), Secrets::Shown) => quiz.draw(),
            (GameOrQuiz::Quiz(_), Secrets::Withheld) => String::new(),
        }
    }

    /// A copy for drawing, with the latest turns taken back as far as undo can take them.
    pub fn turns_ago(&self, turns: usize) -> Self {
        let mut earlier = self.clone();
        let mut notes = Notes::default();
        let mut context = TurnContext::new(&mut earlier.dice, &mut earlier.tally, &mut notes);
        for _ in 0..turns {
            if earlier.activity.undo(&mut context).is_err() {
                break;
            }
        }
        earlier
    }

    /// Why this line would get its verdict, were it played next.
    pub fn explain(&self, line: &str) -> Option<String> {
        match &self.activity {
            GameOrQuiz::Game(game) => game.explain(Words::new(&self.whole_command(line))),
            GameOrQuiz::Quiz(_) => None,
        }
    }
}
