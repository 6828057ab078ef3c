//! What a quiz tells its student: as JSON, and in words.

use std::fmt::{self, Display};

use serde::Serialize;

use super::answer::Answer;
use super::marking::Credit;
use super::question::Question;
use crate::game::GameEvent;
use crate::game::rules::Secrets;

/// Something that happened in a quiz.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "QuizEvent"))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// An answer was marked.
    Marked {
        /// 0, 0.5 or 1.
        credit: f64,
        #[serde(skip)]
        answered: Box<AnsweredQuestion>,
    },
}

/// The state of a quiz.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "QuizView"))]
pub struct View {
    /// The number of the question, from 1.
    #[serde(rename = "move")]
    pub move_number: u32,
    /// How many there are.
    pub questions: usize,
    /// Null once all are answered, and in a replay that must not give it away.
    pub question: Option<Question>,
}

/// A question, with the answer given and the right one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AnsweredQuestion {
    /// From 1.
    pub number: u32,
    pub question: Question,
    pub given: Answer,
    pub right: Answer,
    #[serde(skip)]
    pub(super) credit: Credit,
}

impl View {
    pub fn map(&self) -> Option<GameEvent> {
        self.question.as_ref()?.inner().map()
    }
}

impl Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { move_number, questions, question: Some(question) } = self else { return Ok(()) };
        write!(f, "\nQuestion {move_number} of {questions}: {}answer> ", question.inner())
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self::Marked { answered, .. } = self;
        let question = answered.question.inner();
        match answered.credit {
            Credit::Full => writeln!(f, "Right."),
            Credit::Half(which) => writeln!(f, "Half right: {which}. {}", question.solution()),
            Credit::Nothing => writeln!(f, "Wrong. {}", question.solution()),
        }
    }
}

/// The drawing, the question and both answers, in whole lines.
impl Display for AnsweredQuestion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let question = self.question.inner();
        write!(f, "{}Question {}: {question}", question.draw(Secrets::Shown), self.number)?;
        writeln!(f, "Answer given: {}\nRight answer: {}", self.given, self.right)
    }
}
