//! Asks a program about grids, and shrinks the first input that it gets wrong.

use super::concepts::{QueryKind, grid};
use super::dialogue::{Dialogue, InputPart, prompts_in};
use super::mentions::VOCABULARIES;
use crate::check::checklist::{Failure, Finding};
use crate::check::program::{Runner, Stop, Termination, Transcript};
use crate::check::shrink::{HASTE, Shrinker};
use crate::game::navigate::grid::{Grid, Marker, MoveCheck, Square};
use crate::game::navigate::wording::{draw, explain};

pub struct GridTrial<'a, 'b> {
    runner: &'a mut Runner<'b>,
    dialogue: Dialogue,
}

/// The first query that got no answer, or the wrong one.
struct WrongAnswer {
    grid: Grid,
    due: MoveCheck,
    /// `None` if there was no answer.
    said: Option<String>,
    run: Transcript,
}

impl<'a, 'b> GridTrial<'a, 'b> {
    /// Learns how to talk to the program, and finds whether it answers at all, rightly or not.
    pub fn begin(runner: &'a mut Runner<'b>) -> Result<(Self, Finding), Stop> {
        let queries = QueryKind::Free.queries(Grid::default());
        let mut parts = [Square::nth(60), Square::nth(61)].map(InputPart::Block).to_vec();
        let list_only = parts.clone();
        parts.extend(queries.iter().take(2).copied().map(InputPart::Ask));

        let handout = Dialogue::default();
        let first = runner.run(&handout.feed(&parts))?;
        let mut dialogue = None;
        if first.termination != Termination::Hung || !first.stdout.is_empty() {
            dialogue = learn(runner, &handout, &first, &list_only)?;
        }
        if dialogue.is_none() && first.termination != Termination::Hung {
            let spread = Dialogue { is_one_number_a_line: true, ..handout.clone() };
            let run = runner.run(&spread.feed(&parts))?;
            dialogue = learn(runner, &spread, &run, &list_only)?;
        }
        let finding = if dialogue.is_some() {
            Finding::Passed
        } else {
            let feed = handout.feed(&parts);
            Finding::from(Failure {
                problem: match first.termination {
                    Termination::Exited => "These two queries did not get one answer each.".into(),
                    other => other.describe(),
                },
                input: feed.text(),
                expected: "That move is legal.\nThat move is legal.".into(),
                got: first.last_words(&first.stdout),
                drawing: None,
                repeat: runner.repeat(&feed, first.termination),
            })
        };
        Ok((Self { runner, dialogue: dialogue.unwrap_or(handout) }, finding))
    }

    pub fn habit(&self) -> Option<&'static str> {
        self.dialogue.is_one_number_a_line.then_some("It reads one number a line.")
    }

    /// The end of the input would free a program that waits for two more numbers, so none is given.
    pub fn leaving(&mut self) -> Result<Finding, Stop> {
        let mut feed = self.dialogue.feed(&[]);
        feed.stays_open = true;
        let run = self.runner.run(&feed)?;
        let lingers = run.stdout.to_lowercase().contains("press ");
        let has_answered =
            self.dialogue.answers(&run.stdout).iter().any(|it| it.is_legal.is_some());
        let problem = match run.termination {
            Termination::Exited if has_answered => "The program took the 0 for a query.".into(),
            Termination::Exited => return Ok(Finding::Passed),
            // As in "Press Enter to close".
            Termination::Hung if lingers => return Ok(Finding::Passed),
            Termination::Hung => "The program was still waiting after the second 0.".into(),
            other => other.describe(),
        };
        Ok(Finding::from(Failure {
            problem,
            input: feed.text(),
            expected: "(The program ends.)".into(),
            got: run.last_words(&run.stdout),
            drawing: None,
            repeat: self.runner.repeat(&feed, run.termination),
        }))
    }

    pub fn ask_about(&mut self, kind: QueryKind, grids: &[Grid]) -> Result<Finding, Stop> {
        for grid in grids {
            let queries = kind.queries(*grid);
            if queries.is_empty() {
                continue;
            }
            let blocks = grid.blocked().map(InputPart::Block);
            let parts: Vec<_> = blocks.chain(queries.into_iter().map(InputPart::Ask)).collect();
            let run = self.runner.run(&self.dialogue.feed(&parts))?;
            if let Some(wrong) = self.wrong_answer(&parts, run) {
                return Ok(self.failure(parts, wrong).into());
            }
        }
        Ok(Finding::Passed)
    }

    /// How the program ends after its last answer is the business of `leaving`.
    fn wrong_answer(&self, parts: &[InputPart], run: Transcript) -> Option<WrongAnswer> {
        let mut blocked = Vec::new();
        let mut queries = Vec::new();
        for part in parts {
            match *part {
                InputPart::Block(square) => blocked.push(square),
                InputPart::Ask(query) => queries.push(query),
            }
        }
        let grid = grid(blocked);
        let answers = self.dialogue.answers(&run.stdout);
        let (due, said) = queries.iter().enumerate().find_map(|(index, query)| {
            let due = grid.judge(*query);
            let said = answers.get(index).filter(|said| said.is_legal.is_some());
            let is_right = said.is_some_and(|said| said.is_legal == Some(due.legal));
            (!is_right).then(|| (due, said.map(|said| said.text.to_owned())))
        })?;
        Some(WrongAnswer { grid, due, said, run })
    }

    fn failure(&mut self, parts: Vec<InputPart>, wrong: WrongAnswer) -> Failure {
        let blocks = wrong.grid.blocked().map(InputPart::Block);
        let alone = blocks.chain([InputPart::Ask(wrong.due.query)]).collect();
        // A missing answer must stay missing for the same reason.
        let symptom = |wrong: &WrongAnswer| wrong.said.is_none().then_some(wrong.run.termination);
        let first_symptom = symptom(&wrong);
        let mut shrinker = Shrinker::new(parts, wrong, self.runner);
        let fails = &mut |parts: &[InputPart]| {
            let run = self.runner.run_within(&self.dialogue.feed(parts), HASTE).ok()?;
            self.wrong_answer(parts, run).filter(|wrong| symptom(wrong) == first_symptom)
        };
        shrinker.attempt(alone, fails);
        shrinker.leave_out_parts(fails);

        let WrongAnswer { grid, due, said, run } = shrinker.proof;
        let feed = self.dialogue.feed(&shrinker.input);
        let mut problem = explain(due).replace('\n', " ");
        problem += &match (&said, run.termination) {
            (Some(_), _) => " Your program says the opposite.".into(),
            (None, Termination::Exited) => " Your program gives no answer, or both.".into(),
            (None, other) => format!(" {}", other.describe()),
        };
        let marker = Marker { square: due.query.square, facing: due.query.orientation };
        Failure {
            problem,
            input: feed.text(),
            expected: format!("That move is {}legal.", if due.legal { "" } else { "not " }),
            got: said.unwrap_or_else(|| run.last_words(&run.stdout)),
            drawing: Some(draw(grid, Some(marker))),
            repeat: self.runner.repeat(&feed, run.termination),
        }
    }
}

/// Finds the vocabulary in which `run` answers its two queries.
fn learn(
    runner: &mut Runner,
    typed: &Dialogue,
    run: &Transcript,
    list_only: &[InputPart],
) -> Result<Option<Dialogue>, Stop> {
    let is_prompted = prompts_in(&run.stdout) > 2;
    let unasked = runner.run(&typed.feed(list_only))?.stdout;
    let guesses = VOCABULARIES
        .map(|vocabulary| Dialogue { vocabulary, is_prompted, ..typed.clone() }.ignoring(&unasked));
    Ok(guesses.into_iter().find(|guess| {
        guess.answers(&run.stdout).iter().take(2).filter(|said| said.is_legal.is_some()).count()
            == 2
    }))
}
