//! Statistics that hold however many of the runs shared a seed.
//!
//! A step counts only if no earlier walk began with the same steps up to it. Whatever led there,
//! a right program then draws it afresh, one of four with equal chances. Chernoff's bound says how
//! unlikely a count is, and only one below `ODDS` is a failure.

use super::printed::STEPS;
use crate::game::walk::robot::{Position, Step};

const ODDS: f64 = 1e-7;
const FAIR_SHARE: f64 = 0.25;

#[derive(Default)]
pub struct StepCounts {
    /// In the order of `STEPS`.
    directions: [u32; 4],
    /// The steps that follow another, and of them those that go the same way and the way back.
    followers: u32,
    repeats: u32,
    reversals: u32,
}

pub struct Oddity {
    pub problem: String,
    pub expected: String,
    pub got: String,
}

impl StepCounts {
    pub fn of(walks: impl Iterator<Item = Vec<Step>>) -> Self {
        let mut counts = Self::default();
        let mut earlier: Vec<Vec<Step>> = Vec::new();
        for walk in walks {
            let shared =
                |other: &Vec<Step>| other.iter().zip(&walk).take_while(|(a, b)| a == b).count();
            // The step at which this walk parts from the others was bound to be unlike theirs.
            let first_fresh = earlier.iter().map(shared).max().map_or(0, |shared| shared + 1);
            for index in first_fresh..walk.len() {
                counts.add(walk[index], walk[..index].last().copied());
            }
            earlier.push(walk);
        }
        counts
    }

    fn add(&mut self, step: Step, previous: Option<Step>) {
        for (count, direction) in self.directions.iter_mut().zip(STEPS) {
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
    pub fn is_enough(&self) -> bool {
        chance(0, self.followers) < ODDS
    }

    pub fn uneven_direction(&self) -> Option<Oddity> {
        let total = self.directions.iter().sum();
        let rows: Vec<_> = STEPS.iter().map(Step::to_string).zip(self.directions).collect();
        oddity(&rows, total)
    }

    pub fn dependence(&self) -> Option<Oddity> {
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
            "\"{name}\" came {count} times in {total} steps. Fair dice do that less than once in ten \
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::dice::{Dice, DiceKind};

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
            let counts = StepCounts::of(seeds.map(walk));
            assert!(counts.uneven_direction().is_none() && counts.dependence().is_none());
        }
        let one_walk = StepCounts::of(std::iter::repeat_n(walk(1), 200));
        assert_eq!(one_walk.directions.iter().sum::<u32>() as usize, walk(1).len());
    }
}
