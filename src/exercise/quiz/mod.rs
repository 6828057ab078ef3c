//! Quizzes: graded questions about a game, each answered once.

mod navigate;
mod question;
mod undo;
mod walk;

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Serialize;

use crate::game::dice::Dice;
use crate::game::digest::Digester;
use crate::game::rules::{Flow, Secrets, TurnContext, switched_off};
use crate::game::setup::RulesVersion;
use crate::game::words::Words;
use crate::game::{GameEvent, Outcome};
use crate::model::Refusal;
use question::{Answer, Credit, Reading};
pub use question::{NAVIGATE, Question, Topic, UNDO, WALK};

/// Three is the fewest that cover every kind of question.
pub const QUESTION_COUNTS: RangeInclusive<u32> = 3..=50;

/// One attempt at a quiz. It owns the questions, which are all dealt at the start, and the marks.
/// A session calls it in place of a game. It has no undo, and so no history.
#[derive(Clone)]
pub struct Quiz {
    help: &'static str,
    version: RulesVersion,
    questions: Arc<[Question]>,
    answered: usize,
    /// Two for each right answer.
    marks: u32,
    last_answer: [u8; 3],
}

impl Quiz {
    pub fn deal(topic: &Topic, count: u8, version: RulesVersion, dice: &mut Dice) -> Self {
        let mut questions = (topic.deal)(count, dice);
        dice.shuffle(&mut questions);
        Self {
            help: topic.help,
            version,
            questions: questions.into(),
            answered: 0,
            marks: 0,
            last_answer: [0; 3],
        }
    }

    /// Takes a line in lower case as the answer to the open question. It may be blank.
    pub fn answer<Told: From<Event> + From<GameEvent>>(
        &mut self,
        mut words: Words,
        context: &mut TurnContext<Told>,
    ) -> Result<Flow, Refusal> {
        let Some(question) = self.questions.get(self.answered) else {
            return Ok(Flow::End(Outcome::Done));
        };
        let Some(first) = words.peek() else { return Ok(Flow::Continue) };
        if ["why", "hint", "c", "r"].contains(&first) {
            return Err(switched_off(first));
        }
        if first == "map"
            && let Some(map) = question.inner().map()
        {
            words.next();
            words.finish("map")?;
            context.tell(map);
            return Ok(Flow::Continue);
        }
        let (given, credit, findings) = match question.inner().mark(words, self.version)? {
            Reading::Incomplete(missing) => return Ok(Flow::Ask(missing)),
            Reading::Answered { given, credit, findings } => (given, credit, findings),
        };
        self.marks += u32::from(credit.halves());
        self.last_answer = given.to_bytes();
        self.answered += 1;
        context.tally.turns += 1;
        context.notes.findings = findings;
        let answered = AnsweredQuestion {
            number: self.answered as u32,
            question: question.clone(),
            given,
            right: question.inner().right_answer(),
            credit,
        };
        context.tell(Event::Marked { credit: f64::from(credit.halves()) / 2.0, answered });
        let is_done = self.answered == self.questions.len();
        Ok(if is_done { Flow::End(Outcome::Done) } else { Flow::Continue })
    }

    pub fn help(&self) -> &'static str {
        self.help
    }

    /// The share of the points earned so far, from 0 to 1.
    pub fn share(&self) -> f64 {
        f64::from(self.marks) / (2.0 * self.questions.len() as f64)
    }

    pub fn view(&self) -> View {
        View {
            move_number: self.answered as u32 + 1,
            questions: self.questions.len(),
            question: self.questions.get(self.answered).cloned(),
        }
    }

    /// A drawing of the open question, without its solution.
    pub fn draw(&self) -> String {
        let question = self.questions.get(self.answered);
        question.map(|it| it.inner().draw(Secrets::Withheld)).unwrap_or_default()
    }

    pub fn digest(&self, digester: &mut Digester) {
        digester.number(self.answered as u64);
        digester.number(self.marks);
        digester.bytes(&self.last_answer);
    }
}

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
        answered: AnsweredQuestion,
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
    credit: Credit,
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
