//! Checks a program that says whether moves on a grid are legal.

mod checks;
mod dialogue;

use super::Checker;
use super::build::Build;
use super::checklist::{Checklist, Failure, Finding};
use super::runner::{Runner, Stop};
use super::shrink::Shrinker;
use super::transcript::{Termination, Transcript, last_lines};
use super::typist::Feed;
use crate::game::Game;
use crate::game::navigate::grid::{Direction, Grid, Marker, MoveCheck, Orientation, Square};
use crate::game::navigate::wording::{draw, explain};
use crate::text::shortened;
use checks::{
    ANSWERS, BACK, CORNERS, EAST, EVERY, FREE, INTO_BLOCKED, LEAVING, NORTH, ORIENTATION,
    OUT_OF_BLOCKED, QueryKind, SOUTH, TURNS, WEST, WRAP, grid,
};
use dialogue::{Dialogue, InputPart, VOCABULARIES, prompts_in};

pub const CHECKER: Checker = Checker {
    game: Game::Navigate,
    parts: checks::PARTS,
    never_checked: checks::NEVER_CHECKED,
    manner: dialogue::MANNER,
    check,
};

const DEFAULT_GRIDS: u16 = 3;

fn check(runner: &mut Runner, list: &mut Checklist, _: Option<&Build>) -> Result<(), Stop> {
    list.show_progress(ANSWERS.name);
    let mut trial = match GridTrial::begin(runner)? {
        Ok(trial) => trial,
        Err((finding, has_answered)) => {
            if has_answered {
                list.record(&ANSWERS, finding);
                let reason = "the program answers only one query in a run";
                list.record_rest(|| Finding::CouldNotCheck(reason.into()));
            } else {
                list.give_up(&ANSWERS, finding);
            }
            return Ok(());
        }
    };
    list.record(&ANSWERS, Finding::Passed);
    if trial.dialogue.is_one_number_a_line {
        list.learnt.push("It reads one number a line.".into());
    }
    list.run(&LEAVING, &[], || trial.leaving())?;

    let random = list.settings.games.unwrap_or(DEFAULT_GRIDS);
    let grids = checks::grids(random, &mut list.settings.dice());
    // Two grids with blocked squares tell the concepts apart. The last check tries them all.
    let few = &grids[..3];
    list.run(&FREE, &[], || trial.ask_about(QueryKind::Free, few))?;
    list.run(&INTO_BLOCKED, &[&FREE], || trial.ask_about(QueryKind::IntoBlocked, few))?;
    // A heading shows by the blocked square that it meets, or else by the edge.
    let has_blocks = list.has_passed(&INTO_BLOCKED);
    let headings: [(_, _, &[_], &[_]); 3] = [
        (&ORIENTATION, QueryKind::Straight, &[Direction::Straight], &[&INTO_BLOCKED]),
        (&TURNS, QueryKind::Sideways, &[Direction::Left, Direction::Right], &[&ORIENTATION]),
        (&BACK, QueryKind::Back, &[Direction::Back], &[&ORIENTATION, &TURNS]),
    ];
    for (check, kind, directions, suspects) in headings {
        let kind = if has_blocks { kind } else { QueryKind::AtEdges(directions) };
        list.attempt(check, &[&FREE], suspects, || trial.ask_about(kind, few))?;
    }
    list.attempt(&OUT_OF_BLOCKED, &[&INTO_BLOCKED], &[&ORIENTATION], || {
        trial.ask_about(QueryKind::OutOfBlocked, few)
    })?;
    check_edges(&mut trial, list)?;
    let others = [&OUT_OF_BLOCKED, &ORIENTATION, &TURNS, &BACK, &NORTH, &SOUTH, &WRAP, &CORNERS];
    list.run(&EVERY, &others, || trial.ask_about(QueryKind::Any, &grids))?;
    if list.has_passed(&EVERY) {
        list.learnt.push(format!("It answered every query rightly on {} grids.", grids.len()));
    }
    Ok(())
}

fn check_edges(trial: &mut GridTrial, list: &mut Checklist) -> Result<(), Stop> {
    use Orientation::{East, North, South, West};
    let mut ask_about = |kind| trial.ask_about(kind, &[Grid::default()]);
    // Headings that were judged at the edges cannot excuse the edges.
    let headings: &[_] = if list.has_passed(&INTO_BLOCKED) { &[&ORIENTATION] } else { &[] };
    // Leaving by the west or east edge is wrapping around. It is one bug if the program allows
    // both, and a bug of that edge if it allows one.
    if list.failure_under(&[&[&FREE], headings].concat()).is_none()
        && let Finding::Failed(_) = ask_about(QueryKind::Wrap(West))?
        && let Finding::Failed(east) = ask_about(QueryKind::Wrap(East))?
    {
        list.record(&WRAP, Finding::Failed(east));
    }
    for (check, side) in [(&NORTH, North), (&SOUTH, South)] {
        list.attempt(check, &[&FREE], headings, || ask_about(QueryKind::Edge(side)))?;
    }
    for (check, side) in [(&WEST, West), (&EAST, East)] {
        list.attempt(check, &[&FREE, &WRAP], headings, || ask_about(QueryKind::Edge(side)))?;
    }
    // The two edges include every move that could wrap.
    list.run(&WRAP, &[&WEST, &EAST], || Ok(Finding::Passed))?;
    let suspects = [&ORIENTATION, &NORTH, &SOUTH, &WRAP];
    list.attempt(&CORNERS, &[&FREE], &suspects, || ask_about(QueryKind::Corner))
}

/// Asks a program about grids, and shrinks the first input that it gets wrong.
struct GridTrial<'a, 'b> {
    runner: &'a mut Runner<'b>,
    dialogue: Dialogue,
}

/// The first query that got no answer, or the wrong one.
struct WrongAnswer {
    grid: Grid,
    due: MoveCheck,
    /// `None` if there was no answer.
    said: Option<String>,
}

impl<'a, 'b> GridTrial<'a, 'b> {
    /// Learns how to talk to the program, or else finds why it cannot be done, and whether the
    /// first query at least was answered.
    fn begin(runner: &'a mut Runner<'b>) -> Result<Result<Self, (Finding, bool)>, Stop> {
        let queries = QueryKind::Free.queries(Grid::default());
        let mut parts = [Square::nth(60), Square::nth(61)].map(InputPart::Block).to_vec();
        let list_only = parts.clone();
        parts.extend(queries.iter().take(2).copied().map(InputPart::Ask));

        let handout = Dialogue::default();
        let first = runner.converse(&handout.feed(&parts))?;
        if let Some(question) = &first.typing.unanswered {
            return Ok(Err((Finding::unanswered(question), false)));
        }
        if !first.termination.was_stopped() || !first.stdout.is_empty() {
            if let Some(dialogue) = learn(runner, &handout, &first, &list_only)? {
                return Ok(Ok(Self { runner, dialogue }));
            }
            let spread = Dialogue { is_one_number_a_line: true, ..handout };
            let run = runner.converse(&spread.feed(&parts))?;
            if let Some(dialogue) = learn(runner, &spread, &run, &list_only)? {
                return Ok(Ok(Self { runner, dialogue }));
            }
        }
        let has_answered = first.termination == Termination::Exited
            && (dialogue::MANNER.is_game_text)(&first.stdout);
        // It may be right, in words or with an order of input that we do not know.
        if !first.termination.is_breakdown() && first.typing.lines.len() > 3 {
            let said = shortened(&last_lines(&first.stdout, 2).replace('\n', " "), 200);
            let reason = format!(
                "no `That move is legal.` or the like followed each query. It ended with \"{said}\""
            );
            return Ok(Err((Finding::CouldNotCheck(reason), false)));
        }
        let problem = match first.termination {
            Termination::Exited => "The program ended before it had answered two queries.".into(),
            other => other.describe(),
        };
        let failure = runner.failure(&first, problem, "That move is legal.\nThat move is legal.");
        Ok(Err((failure.into(), has_answered)))
    }

    /// The end of the input would free a program that waits for two more numbers, so it is watched.
    fn leaving(&mut self) -> Result<Finding, Stop> {
        let feed = Feed { is_patient: true, ..self.dialogue.feed(&[]) };
        let problem = |run: &Transcript| {
            let answers = self.dialogue.answers(&run.stdout);
            // As in "Press Enter to close", from a program whose output comes too late to answer.
            let lingers = run.stdout.to_lowercase().contains("press ");
            match run.termination {
                other if other.is_breakdown() && !run.wanted_more() => Some(other.describe()),
                _ if run.wanted_more() && !lingers => {
                    Some("The program was still waiting after the second 0.".into())
                }
                _ if answers.iter().any(|it| it.is_legal.is_some()) => {
                    Some("The program took the 0 for a query.".into())
                }
                _ => None,
            }
        };
        let run = self.runner.run(&feed)?;
        Ok(match problem(&run) {
            Some(fault)
                if self.runner.second_opinion(&feed, |it| problem(it).is_none())?.is_none() =>
            {
                self.runner.failure(&run, fault, "(The program ends.)").into()
            }
            Some(_) | None => Finding::Passed,
        })
    }

    fn ask_about(&mut self, kind: QueryKind, grids: &[Grid]) -> Result<Finding, Stop> {
        for grid in grids {
            let queries = kind.queries(*grid);
            if queries.is_empty() {
                continue;
            }
            let blocks = grid.blocked().map(InputPart::Block);
            let parts: Vec<_> = blocks.chain(queries.into_iter().map(InputPart::Ask)).collect();
            let feed = self.dialogue.feed(&parts);
            let run = self.runner.run(&feed)?;
            let is_right = |run: &Transcript| wrong_answer(&self.dialogue, &parts, run).is_none();
            if let Some(wrong) = wrong_answer(&self.dialogue, &parts, &run)
                && self.runner.second_opinion(&feed, is_right)?.is_none()
            {
                return Ok(self.failure(parts, wrong, run).into());
            }
        }
        Ok(Finding::Passed)
    }

    fn failure(&mut self, parts: Vec<InputPart>, wrong: WrongAnswer, run: Transcript) -> Failure {
        let blocks = wrong.grid.blocked().map(InputPart::Block);
        let alone = blocks.chain([InputPart::Ask(wrong.due.query)]).collect();
        // It must stay the same query, and a missing answer must stay missing for the same reason.
        let symptom = |wrong: &WrongAnswer, run: &Transcript| match wrong.said {
            Some(_) => Ok(wrong.due.query),
            None => Err(run.termination),
        };
        let first_symptom = symptom(&wrong, &run);
        let mut shrinker = Shrinker::new(parts, (wrong, run));
        let fails = &mut |parts: &[InputPart]| {
            let run = self.runner.run_in_haste(&self.dialogue.feed(parts))?;
            let wrong = wrong_answer(&self.dialogue, parts, &run)?;
            (symptom(&wrong, &run) == first_symptom).then_some((wrong, run))
        };
        shrinker.attempt(alone, fails);
        shrinker.leave_out_parts(fails);

        let (WrongAnswer { grid, due, said }, run) = shrinker.proof;
        let mut problem = explain(due).replace('\n', " ");
        problem += &match (&said, run.termination) {
            (Some(_), _) => " Your program says the opposite.".into(),
            (None, Termination::Exited) => " Your program gives no answer, or both.".into(),
            (None, other) => format!(" {}", other.describe()),
        };
        let marker = Marker { square: due.query.square, facing: due.query.orientation };
        let expected = format!("That move is {}legal.", if due.legal { "" } else { "not " });
        let mut failure = self.runner.failure(&run, problem, &expected);
        failure.got = said.unwrap_or(failure.got);
        failure.drawing = Some(draw(grid, Some(marker)));
        failure
    }
}

/// How the program ends after its last answer is the business of `leaving`.
fn wrong_answer(dialogue: &Dialogue, parts: &[InputPart], run: &Transcript) -> Option<WrongAnswer> {
    let mut blocked = Vec::new();
    let mut queries = Vec::new();
    for part in parts {
        match *part {
            InputPart::Block(square) => blocked.push(square),
            InputPart::Ask(query) => queries.push(query),
        }
    }
    let grid = grid(blocked);
    let answers = dialogue.answers(&run.stdout);
    let (due, said) = queries.iter().enumerate().find_map(|(index, query)| {
        let due = grid.judge(*query);
        let said = answers.get(index).filter(|said| said.is_legal.is_some());
        let is_right = said.is_some_and(|said| said.is_legal == Some(due.legal));
        (!is_right).then(|| (due, said.map(|said| said.text.to_owned())))
    })?;
    Some(WrongAnswer { grid, due, said })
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

#[cfg(any(test, fuzzing))]
pub fn read_any(run: &Transcript) {
    for is_prompted in [false, true] {
        let answers = Dialogue { is_prompted, ..Dialogue::default() }.answers(&run.stdout);
        assert!(answers.iter().all(|said| run.stdout.contains(said.text)));
    }
}
