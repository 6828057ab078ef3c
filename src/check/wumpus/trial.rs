//! Runs scripts, judges them, and shrinks the first that fails.

use super::difference::Aspect;
use super::explain;
use super::habits::Habits;
use super::instruction::{Instruction, Script};
use super::judge::{Fault, Focus, Judgement, judge};
use super::model::{Effect, Possibility};
use crate::check::checklist::Finding;
use crate::check::program::{Runner, Stop, Transcript};
use crate::check::shrink::{HASTE, Shrinker};

/// How often to try a flight again, in case the program draws other numbers in each run.
const FLIGHT_RETRIES: usize = 100;

/// No program is known to give out within this many commands.
const SHORT_RUN: usize = 60;

/// Plays scripts with one program, whose habits are known.
pub struct Trial<'a, 'b> {
    pub runner: &'a mut Runner<'b>,
    pub habits: &'a Habits,
}

type Proof = (Transcript, Box<Fault>);

impl Trial<'_, '_> {
    pub fn run(&mut self, script: &[Instruction]) -> Result<Transcript, Stop> {
        self.runner.run(&self.habits.feed(script))
    }

    /// Fails if any scene of any script does. A long run of scenes that goes wrong is tried in
    /// halves: if both are right, the length was at fault, and that has its own check.
    pub fn every(
        &mut self,
        scripts: impl IntoIterator<Item = Script>,
        focus: &Focus,
    ) -> Result<Finding, Stop> {
        self.every_until(scripts, focus, |_, _| false)
    }

    /// The same, but passes as soon as `is_enough` says so of a run that was right.
    pub fn every_until(
        &mut self,
        scripts: impl IntoIterator<Item = Script>,
        focus: &Focus,
        mut is_enough: impl FnMut(&[Instruction], &Transcript) -> bool,
    ) -> Result<Finding, Stop> {
        let mut has_evidence = false;
        let mut halves: Vec<Script> = Vec::new();
        let mut scripts = scripts.into_iter();
        while let Some(mut script) = halves.pop().or_else(|| scripts.next()) {
            let middle = middle_scene(&script);
            // A hang here only leads to the halves, so it need not be waited out.
            let run = match middle {
                Some(_) => self.runner.run_within(&self.habits.feed(&script), HASTE)?,
                None => self.run(&script)?,
            };
            match (judge(&script, &run, self.habits, focus), middle) {
                (Judgement::Right, _) if is_enough(&script, &run) => return Ok(Finding::Passed),
                (Judgement::Right, _) => has_evidence = true,
                // A second `r` shows that one whole scene went before.
                (Judgement::OpenAt(at), _) => {
                    has_evidence |= script[..at].iter().filter(|it| is_set(it)).count() > 1;
                }
                (Judgement::Wrong(_), Some(middle)) => {
                    halves.push(script.split_off(middle));
                    halves.push(script);
                }
                (Judgement::Wrong(fault), None) => {
                    return Ok(self.failure(script, (run, fault), focus));
                }
            }
        }
        if has_evidence {
            return Ok(Finding::Passed);
        }
        Ok(Finding::CouldNotCheck("nothing that the program shows would settle it".into()))
    }

    /// Fails if any game does, however long it is.
    pub fn games(&mut self, games: impl Iterator<Item = Script>) -> Result<Finding, Stop> {
        let focus = Focus::everything();
        for game in games {
            let run = self.run(&game)?;
            if let Judgement::Wrong(fault) = judge(&game, &run, self.habits, &focus) {
                return Ok(self.failure(game, (run, fault), &focus));
            }
        }
        Ok(Finding::Passed)
    }

    /// Fails only if all the scripts do, for a fault that a right program may show by chance.
    pub fn any(&mut self, scripts: Vec<Script>, focus: &Focus) -> Result<Finding, Stop> {
        let mut failures = Vec::new();
        for script in scripts {
            let run = self.run(&script)?;
            match judge(&script, &run, self.habits, focus) {
                Judgement::Right | Judgement::OpenAt(_) => return Ok(Finding::Passed),
                Judgement::Wrong(fault) if fault.aspect == Aspect::Conduct => {
                    return Ok(self.failure(script, (run, fault), focus));
                }
                Judgement::Wrong(fault) => failures.push((script, (run, fault))),
            }
        }
        // Some of them failed by chance, and would mislead.
        let aspects: Vec<_> = failures.iter().map(|(_, (_, fault))| fault.aspect).collect();
        let commonest = failures.into_iter().max_by_key(|(_, (_, fault))| {
            aspects.iter().filter(|aspect| **aspect == fault.aspect).count()
        });
        Ok(commonest.map_or(Finding::Passed, |(script, proof)| self.failure(script, proof, focus)))
    }

    fn failure(&mut self, mut script: Script, proof: Proof, focus: &Focus) -> Finding {
        let aspect = proof.1.aspect;
        let termination = proof.0.termination;
        // A crash loses buffered output, so it may have come later than it seems to.
        if aspect != Aspect::Conduct {
            script.truncate(proof.1.at + 1);
        }
        let mut shrinker = Shrinker::new(script, proof, self.runner);
        let last_set = shrinker.input.iter().rposition(is_set).unwrap_or(0);
        let last_scene = shrinker.input[last_set..].to_vec();
        let has_flight = has_flight(&last_scene, self.habits);
        let fails = &mut |script: &[Instruction]| {
            // In haste, a slow crash looks like a hang.
            self.fault(script, aspect, focus)
                .filter(|(run, _)| aspect != Aspect::Conduct || run.termination == termination)
        };
        for _ in 0..if has_flight { FLIGHT_RETRIES } else { 1 } {
            shrinker.attempt(last_scene.clone(), fails);
        }
        shrinker.leave_out_parts(fails);
        // The turns that only lead up to the fault can give way to an `r`.
        for start in (1..shrinker.input.len()).rev().take(6) {
            let Some(board) = shrinker.proof.1.trail.get(start).and_then(|it| it.board()) else {
                continue;
            };
            if shrinker
                .attempt([&[Instruction::Set(board)], &shrinker.input[start..]].concat(), fails)
            {
                shrinker.leave_out_parts(fails);
                break;
            }
        }

        let (run, fault) = &shrinker.proof;
        let mut failure = explain::failure(self.runner, self.habits, &shrinker.input, run, fault);
        if has_flight {
            failure.repeat += "\n# If your bats fly differently each time, try it several times.";
        }
        failure.into()
    }

    /// Runs a script to see whether it, too, is wrong in `aspect`.
    fn fault(&mut self, script: &[Instruction], aspect: Aspect, focus: &Focus) -> Option<Proof> {
        // Whatever stops the check will stop the next run too, and the failure in hand stands.
        let run = self.runner.run_within(&self.habits.feed(script), HASTE).ok()?;
        match judge(script, &run, self.habits, focus) {
            Judgement::Wrong(fault) if fault.aspect == aspect => Some((run, fault)),
            Judgement::Wrong(_) | Judgement::Right | Judgement::OpenAt(_) => None,
        }
    }
}

fn is_set(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::Set(_))
}

/// Where to cut a long run of several scenes in two.
fn middle_scene(script: &[Instruction]) -> Option<usize> {
    let starts: Vec<_> = (1..script.len()).filter(|index| is_set(&script[*index])).collect();
    if script.len() > SHORT_RUN { starts.get(starts.len() / 2).copied() } else { None }
}

fn has_flight(script: &[Instruction], habits: &Habits) -> bool {
    let mut states = script.iter().scan(Possibility::start(), |state, instruction| {
        *state = state.rehearse(instruction, habits)?;
        Some(state.effect.clone())
    });
    states.any(|effect| effect == Effect::Flown)
}
