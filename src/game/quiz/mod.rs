//! The graded questions of the `navigate` and `walk` exercises.

mod navigate;
mod walk;
mod wording;

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Serialize;

use super::digest::Digester;
use super::navigate::grid::{Grid, Query};
use super::walk::robot::Step;
use super::words::Words;
use super::{Flow, Game, Missing, Outcome, Rules, Table, Tally, switched_off};
use crate::model::{Code, Refusal};

/// Three is the fewest that cover every kind of question.
pub const QUESTION_COUNTS: RangeInclusive<u8> = 3..=50;

/// The marks for a right answer. One that is half right earns one.
const FULL_MARKS: u8 = 2;

#[derive(Clone)]
pub struct Quiz {
    game: Game,
    questions: Arc<[Question]>,
    answered: usize,
    marks: u32,
    /// Kept so that the digest tells one wrong answer from another.
    last_answer: [u8; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Question {
    Move {
        #[serde(flatten)]
        query: Query,
        blocked: Grid,
    },
    Walk {
        steps: Vec<Step>,
    },
}

/// A line that was read as an answer.
enum Attempt {
    Incomplete(Missing),
    Marked { marks: u8, answer: [u8; 3] },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Marked {
        /// 0, 0.5 or 1.
        credit: f64,
        #[serde(skip)]
        question: Question,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct View {
    #[serde(rename = "move")]
    pub move_number: u32,
    pub questions: usize,
    /// `None` once all are answered.
    pub question: Option<Question>,
}

impl Quiz {
    pub fn start(game: Game, count: u8, table: &mut Table) -> Self {
        let mut questions = match game {
            Game::Navigate => navigate::questions(count, table.dice),
            _ => walk::questions(count, table.dice),
        };
        table.dice.shuffle(&mut questions);
        let quiz =
            Self { game, questions: questions.into(), answered: 0, marks: 0, last_answer: [0; 3] };
        table.tell(super::General::Help { text: quiz.help() });
        quiz.show_grid(table);
        quiz
    }

    /// The share of the points earned so far, from 0 to 1.
    pub fn share(&self) -> f64 {
        f64::from(self.marks) / (f64::from(FULL_MARKS) * self.questions.len() as f64)
    }

    fn grid(&self) -> Option<Grid> {
        match self.questions.first() {
            Some(Question::Move { blocked, .. }) => Some(*blocked),
            _ => None,
        }
    }

    fn show_grid(&self, table: &mut Table) {
        if let Some(blocked) = self.grid() {
            table.tell(super::navigate::Event::Grid { blocked, marker: None });
        }
    }
}

impl Rules for Quiz {
    fn play(&mut self, words: Words, table: &mut Table) -> Result<Flow, Refusal> {
        let Some(question) = self.questions.get(self.answered) else {
            return Ok(Flow::End(Outcome::Done));
        };
        let attempt = match (words.peek(), question) {
            (None, _) => return Ok(Flow::Continue),
            (Some(word @ ("why" | "hint" | "c" | "r")), _) => return Err(switched_off(word)),
            (Some("map"), Question::Move { .. }) => {
                let mut rest = words;
                rest.next();
                rest.finish("map")?;
                self.show_grid(table);
                return Ok(Flow::Continue);
            }
            (_, Question::Move { query, blocked }) => navigate::mark(words, blocked.judge(*query))?,
            (_, Question::Walk { steps }) => walk::mark(words, steps)?,
        };
        let (marks, answer) = match attempt {
            Attempt::Incomplete(missing) => return Ok(Flow::Ask(missing)),
            Attempt::Marked { marks, answer } => (marks, answer),
        };
        let credit = f64::from(marks) / f64::from(FULL_MARKS);
        table.tell(Event::Marked { credit, question: question.clone() });
        table.tally.turns += 1;
        self.marks += u32::from(marks);
        self.last_answer = answer;
        self.answered += 1;
        let is_done = self.answered == self.questions.len();
        Ok(if is_done { Flow::End(Outcome::Done) } else { Flow::Continue })
    }

    fn undo(&mut self, _: &Tally) -> Result<(), Refusal> {
        Err(Code::Disabled.because("Undo does not take back an answer. Go on with this question."))
    }

    fn view(&self) -> super::View {
        super::View::Quiz(View {
            move_number: self.answered as u32 + 1,
            questions: self.questions.len(),
            question: self.questions.get(self.answered).cloned(),
        })
    }

    fn help(&self) -> &'static str {
        if self.game == Game::Navigate { wording::NAVIGATE_HELP } else { wording::WALK_HELP }
    }

    fn reveal(&self) -> String {
        let grid = self.grid().map(|grid| super::navigate::wording::draw(grid, None));
        let solution = self.questions.get(self.answered).map(|question| {
            format!("Question {}: {}\n", self.answered + 1, wording::solution(question))
        });
        grid.unwrap_or_default() + &solution.unwrap_or_default()
    }

    fn digest(&self, digester: &mut Digester) {
        digester.number(self.answered as u64);
        digester.number(self.marks);
        digester.bytes(&self.last_answer);
    }
}
