//! Checks a program that prints a random walk.

mod checks;
mod collect;
mod odds;
mod printed;
mod rules;

use super::checklist::{Check, Checklist, Failure, Finding};
use super::program::{Runner, Stop};
use super::settings::{Feature, Settings};
use crate::game::Outcome;
pub use checks::CHECKS;
use checks::{BOUNDARY, DIRECTIONS, ENDING, INDEPENDENT, ORIGIN, PRINTS, STEPS};
use collect::{Collection, Sample};
use odds::StepCounts;

const DEFAULT_WALKS: u16 = 300;

pub fn check(runner: &mut Runner, list: &mut Checklist, settings: Settings) -> Result<(), Stop> {
    let runs = settings.games.unwrap_or(DEFAULT_WALKS).into();
    let Collection { samples, account, is_always_the_same } =
        collect::walks(runner, list, runs, settings.seed)?;
    if samples.iter().any(|sample| !sample.walk.steps.is_empty()) {
        list.learn(account);
    }
    let needs_seed = settings.required.contains(&Feature::Seed);
    if is_always_the_same && !needs_seed {
        list.learn(Feature::Seed.reminder());
    }

    let mut breaches: Vec<_> =
        samples.iter().filter_map(|sample| Some((rules::breach(sample)?, sample))).collect();
    breaches.sort_by_key(|(breach, _)| breach.steps);
    let ends_as = |outcome| samples.iter().any(|sample| sample.walk.outcome() == Some(outcome));
    let is_worded = samples.iter().any(|sample| !sample.walk.said.is_empty());
    let checks: [(&Check, &[&Check], bool, &str); 5] = [
        (&PRINTS, &[], true, ""),
        (&STEPS, &[&PRINTS], true, ""),
        (&ORIGIN, &[&STEPS], ends_as(Outcome::Origin), "no walk came back to it"),
        (&BOUNDARY, &[&STEPS], ends_as(Outcome::Boundary), "no walk reached it"),
        (&ENDING, &[&ORIGIN, &BOUNDARY], is_worded, "it says neither origin nor boundary"),
    ];
    for (check, rests_on, was_seen, otherwise) in checks {
        list.run(check, rests_on, || {
            Ok(match breaches.iter().find(|(breach, _)| breach.check == check) {
                Some((breach, sample)) => breach.failure(sample, runner.program()).into(),
                None if was_seen => Finding::Passed,
                None => Finding::CouldNotCheck(otherwise.into()),
            })
        })?;
    }

    let counts = StepCounts::of(samples.iter().map(|sample: &Sample| sample.walk.directions()));
    let finding = |oddity: Option<odds::Oddity>| match oddity {
        Some(odds::Oddity { problem, expected, got }) => Finding::from(Failure {
            problem,
            input: String::new(),
            expected,
            got,
            drawing: None,
            repeat: format!("for i in 1 2 3 4 5; do {}; sleep 1; done", runner.program()),
        }),
        None if counts.is_enough() => Finding::Passed,
        None => Finding::CouldNotCheck("too few different walks were seen".into()),
    };
    let unevenness = match samples.first() {
        Some(only) if is_always_the_same && needs_seed => Some(odds::Oddity {
            problem:
                "Every run printed the same walk. Seed the random numbers once, with the time."
                    .into(),
            expected: "(Another walk in each run.)".into(),
            got: only.run.stdout.clone(),
        }),
        Some(_) | None => counts.uneven_direction(),
    };
    list.run(&DIRECTIONS, &[&STEPS], || Ok(finding(unevenness)))?;
    list.run(&INDEPENDENT, &[&DIRECTIONS], || Ok(finding(counts.dependence())))
}

#[cfg(any(test, fuzzing))]
pub fn read_any(run: super::program::Transcript) {
    let sample = Sample { walk: printed::PrintedWalk::read(&run.stdout), run, clock: None };
    let steps = sample.walk.steps.len();
    assert!(rules::breach(&sample).is_none_or(|breach| breach.steps <= steps));
}
