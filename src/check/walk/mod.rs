//! Checks a program that prints a random walk.
//!
//! The statistics hold however many of the runs shared a seed. A step counts only if no earlier
//! walk began with the same steps up to it. Whatever led there, a right program then draws it
//! afresh, one of four with equal chances. Chernoff's bound says how unlikely a count is, and only
//! one below `ODDS` is a failure.

mod checks;
mod sample;

use super::Checker;
use super::build::Build;
use super::checklist::{Checklist, Failure, Finding};
use super::runner::{Runner, Stop};
use super::tokens;
use super::typist::Manner;
use crate::game::walk::robot::{Position, Step};
use crate::game::{Game, Outcome};
use checks::{BOUNDARY, DIRECTIONS, ENDING, INDEPENDENT, ORIGIN, PRINTS, STEPS, VARIES, breaches};
use sample::{Collection, PrintedWalk, WAYS};

pub const CHECKER: Checker = Checker {
    game: Game::Walk,
    parts: checks::PARTS,
    never_checked: checks::NEVER_CHECKED,
    manner: Manner {
        has_begun: |text| !PrintedWalk::read(text).steps.is_empty(),
        is_game_text: |text| {
            let walk = PrintedWalk::read(text);
            !walk.steps.is_empty() || (!walk.said.is_empty() && text.lines().count() <= 2)
        },
        goes_again: false,
    },
    check,
};

fn check(runner: &mut Runner, list: &mut Checklist, build: Option<&Build>) -> Result<(), Stop> {
    let is_c = build.is_some_and(Build::is_c);
    let walks = Collection::gather(runner, list, is_c)?;
    let Some(last) = walks.samples.last() else { return Ok(()) };
    let mut breaches: Vec<_> = walks
        .samples
        .iter()
        .flat_map(|it| breaches(it).into_iter().map(move |breach| (breach, it)))
        .collect();
    breaches.sort_by_key(|(breach, _)| breach.steps);
    let failure_of = |check| {
        let (breach, sample) = breaches.iter().find(|(breach, _)| breach.check == check)?;
        Some(Finding::from(breach.failure(sample, runner)))
    };
    if walks.samples.iter().all(|sample| sample.walk.steps.is_empty()) {
        let numbers = tokens::split(&last.run.stdout).into_iter().filter_map(|it| it.number());
        match (&last.run.typing.unanswered, failure_of(&PRINTS)) {
            (Some(question), _) => list.give_up(&PRINTS, Finding::unanswered(question)),
            // It may be a right walk in a form that we cannot read.
            (None, Some(failure))
                if !last.run.termination.is_breakdown() && numbers.count() >= 4 =>
            {
                list.record(&PRINTS, failure);
                let reason = "the steps are not printed as a direction and a position";
                list.record_rest(|| Finding::CouldNotCheck(reason.into()));
            }
            (None, failure) => failure.into_iter().for_each(|it| list.give_up(&PRINTS, it)),
        }
        return Ok(());
    }
    list.learnt.push(walks.account.clone());

    for check in [&PRINTS, &STEPS, &ORIGIN, &BOUNDARY, &ENDING] {
        failure_of(check).into_iter().for_each(|failure| list.record(check, failure));
    }
    let mut fail = |check, Oddity { problem, expected, got }| {
        let repeat = format!("for i in 1 2 3 4 5; do {}; sleep 1; done", runner.program());
        let failure =
            Failure { got, repeat, cause: None, ..runner.failure(&last.run, problem, &expected) };
        list.record(check, failure.into());
    };
    if walks.is_fixed {
        let problem = "Every run printed the same walk.".into();
        let expected = "(Another walk in each run.)".into();
        fail(&VARIES, Oddity { problem, expected, got: last.run.stdout.clone() });
    }
    match (walks.counts.uneven_direction(), walks.counts.dependence()) {
        (Some(oddity), _) => fail(&DIRECTIONS, oddity),
        (None, Some(oddity)) => fail(&INDEPENDENT, oddity),
        (None, None) => {}
    }
    if let Some(oddity) = same_words_for_both_endings(&walks) {
        fail(&ENDING, oddity);
    }
    // If the course fixes the seed, one walk may be all that there is to judge. But on Linux we
    // choose a C program's seed, so a walk that still does not change may not be random at all.
    let must_vary = list.settings.has_part("seed") || (is_c && cfg!(target_os = "linux"));
    settle_the_rest(&walks, breaches.is_empty(), must_vary, list);
    Ok(())
}

/// Passes each check that has not failed, if the walks would have shown its fault.
fn settle_the_rest(walks: &Collection, are_all_right: bool, must_vary: bool, list: &mut Checklist) {
    let is_single = walks.samples.len() == 1;
    let is_all = is_single && are_all_right && !must_vary;
    let ends_as = |outcome| {
        let mut printed = walks.samples.iter().map(|sample| &sample.walk);
        printed.any(|walk| walk.outcome() == Some(outcome) || walk.said == [outcome])
    };
    let has_both_endings = ends_as(Outcome::Origin) && ends_as(Outcome::Boundary);
    let is_back = !is_single && walks.has_reached(|at| at == Position::ORIGIN);
    let too_few = "too few different walks were seen";
    let evidence = [
        (&PRINTS, true, ""),
        (&STEPS, true, ""),
        (&VARIES, !is_single, too_few),
        (&ORIGIN, is_all || is_back, "no walk came back to the origin"),
        (&BOUNDARY, is_all || walks.has_seen_every_wall(), "one of the walls was never reached"),
        (
            &ENDING,
            has_both_endings || (is_single && are_all_right),
            "one of the endings never came",
        ),
        (&DIRECTIONS, !is_single && walks.counts.is_enough(), too_few),
        (
            &INDEPENDENT,
            !is_single && walks.counts.is_enough() && walks.counts.dependence().is_none(),
            too_few,
        ),
    ];
    // A bug may be why the evidence is missing, as when the robot never goes left.
    let suspects =
        [&VARIES, &DIRECTIONS, &INDEPENDENT, &PRINTS, &STEPS, &ORIGIN, &BOUNDARY, &ENDING];
    let suspect = list.failure_under(&suspects);
    for (check, was_seen, otherwise) in evidence {
        let unseen = || suspect.map_or(Finding::CouldNotCheck(otherwise.into()), Finding::RestsOn);
        list.record(check, if was_seen { Finding::Passed } else { unseen() });
    }
}

/// A program may have its own words for the endings, but they must tell the two apart.
fn same_words_for_both_endings(walks: &Collection) -> Option<Oddity> {
    let closing = |outcome| {
        let mut own = walks.samples.iter().map(|it| &it.walk).filter(|it| it.said.is_empty());
        Some(&own.find(|walk| walk.outcome() == Some(outcome))?.closing)
    };
    let (home, out) = (closing(Outcome::Origin)?, closing(Outcome::Boundary)?);
    (tokens::words(&tokens::split(home)) == tokens::words(&tokens::split(out))).then(|| Oddity {
        problem: "The walk ends with the same words at the origin and at the boundary.".into(),
        expected: "Back to the origin!\n(or)\nHit the boundary!".into(),
        got: home.clone(),
    })
}

const ODDS: f64 = 1e-7;
const FAIR_SHARE: f64 = 0.25;

#[derive(Default)]
struct StepCounts {
    /// In the order of `WAYS`.
    directions: [u32; 4],
    /// The steps that follow another, and of them those that go the same way and the way back.
    followers: u32,
    repeats: u32,
    reversals: u32,
    walks: Vec<Vec<Step>>,
}

/// A fault that shows only over many walks.
struct Oddity {
    problem: String,
    expected: String,
    got: String,
}

impl StepCounts {
    fn add_walk(&mut self, walk: Vec<Step>) {
        let shared =
            |other: &Vec<Step>| other.iter().zip(&walk).take_while(|(a, b)| a == b).count();
        // The step at which this walk parts from the others was bound to be unlike theirs.
        let first_fresh = self.walks.iter().map(shared).max().map_or(0, |shared| shared + 1);
        for index in first_fresh..walk.len() {
            self.add(walk[index], walk[..index].last().copied());
        }
        self.walks.push(walk);
    }

    fn total(&self) -> u32 {
        self.directions.iter().sum()
    }

    fn add(&mut self, step: Step, previous: Option<Step>) {
        for (count, direction) in self.directions.iter_mut().zip(WAYS) {
            *count += u32::from(direction == step);
        }
        if let Some(previous) = previous {
            self.followers += 1;
            self.repeats += u32::from(step == previous);
            self.reversals +=
                u32::from(Position::ORIGIN.after(previous).after(step) == Position::ORIGIN);
        }
    }

    /// Whether a direction that never came would have been noticed.
    fn is_enough(&self) -> bool {
        chance(0, self.followers) < ODDS
    }

    fn uneven_direction(&self) -> Option<Oddity> {
        let rows: Vec<_> = WAYS.iter().map(Step::to_string).zip(self.directions).collect();
        oddity(&rows, self.total())
    }

    fn dependence(&self) -> Option<Oddity> {
        let rows = [("The same way again", self.repeats), ("Straight back", self.reversals)];
        oddity(&rows.map(|(name, count)| (name.to_owned(), count)), self.followers)
    }
}

/// The least likely of some counts, each of which should be a quarter of `total`.
fn oddity(rows: &[(String, u32)], total: u32) -> Option<Oddity> {
    let (name, count) =
        rows.iter().min_by(|a, b| chance(a.1, total).total_cmp(&chance(b.1, total)))?;
    let fair = total / 4;
    (chance(*count, total) < ODDS).then(|| Oddity {
        problem: format!(
            "\"{name}\" came {count} times in {total} steps. Fair dice do that less than \
             once in ten \
             million tries."
        ),
        expected: rows.iter().map(|(name, _)| format!("{name}: about {fair}\n")).collect(),
        got: rows.iter().map(|(name, count)| format!("{name}: {count}\n")).collect(),
    })
}

/// At least the chance that fair dice stray as far, on that side, as `count` in `total`.
fn chance(count: u32, total: u32) -> f64 {
    let part = |count: u32, share: f64| match count {
        0 => 0.0,
        _ => f64::from(count) * (f64::from(count) / (f64::from(total) * share)).ln(),
    };
    (-part(count, FAIR_SHARE) - part(total - count, 1.0 - FAIR_SHARE)).exp()
}

#[cfg(any(test, fuzzing))]
pub fn read_any(run: super::transcript::Transcript) {
    let sample = sample::Sample { walk: PrintedWalk::read(&run.stdout), run, clock: None };
    assert!(breaches(&sample).iter().all(|breach| breach.steps <= sample.walk.steps.len()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::dice::{Dice, DiceKind};

    fn counts_of(walks: impl Iterator<Item = Vec<Step>>) -> StepCounts {
        let mut counts = StepCounts::default();
        walks.for_each(|walk| counts.add_walk(walk));
        counts
    }

    fn walk(seed: u64) -> Vec<Step> {
        let mut dice = Dice::new(DiceKind::C, seed);
        let mut steps = vec![Step::random(&mut dice)];
        while steps.iter().fold(Position::ORIGIN, |at, step| at.after(*step)).ending().is_none() {
            steps.push(Step::random(&mut dice));
        }
        steps
    }

    #[test]
    fn the_bound_is_exact_at_the_extremes() {
        assert!((chance(0, 10) - 0.75_f64.powi(10)).abs() < 1e-12);
        assert!((chance(10, 10) - 0.25_f64.powi(10)).abs() < 1e-12);
        assert!((chance(25, 100) - 1.0).abs() < 1e-12);
    }

    #[test]
    fn fair_walks_are_not_accused_however_often_each_is_repeated() {
        for start in 0..40 {
            let seeds = (0..120).map(|run| 1_700_000_000 + start * 1000 + run / (1 + start * 3));
            let counts = counts_of(seeds.map(walk));
            assert!(counts.uneven_direction().is_none() && counts.dependence().is_none());
        }
        let one_walk = counts_of(std::iter::repeat_n(walk(1), 200));
        assert_eq!(one_walk.directions.iter().sum::<u32>() as usize, walk(1).len());
    }
}
