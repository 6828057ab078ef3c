//! Runs scripts, judges them, and shrinks the first that fails.

use std::mem::discriminant;

use super::explain;
use super::habits::{Habits, Instruction, Script};
use super::judge::{Aspect, Fault, Focus, Judgement, cause_of, judge};
use super::model::{Effect, Possibility};
use super::screen::{Screen, screens};
use crate::check::checklist::Finding;
use crate::check::runner::{Runner, Stop};
use crate::check::shrink::Shrinker;
use crate::check::transcript::Transcript;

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

    /// The same, but an earlier run of the same script will do.
    pub fn recall(&mut self, script: &[Instruction]) -> Result<Transcript, Stop> {
        self.runner.recall(&self.habits.feed(script)).map_or_else(|| self.run(script), Ok)
    }

    /// The opening, and the answer to each instruction as far as the program came.
    pub fn screens(&mut self, script: &[Instruction]) -> Result<Vec<Screen>, Stop> {
        Ok(screens(&self.run(script)?.stdout, script.len(), &self.habits.wording))
    }

    /// Runs and judges a script. If it goes wrong, it is typed again a line at a time.
    pub fn play(
        &mut self,
        script: &[Instruction],
        focus: &Focus,
    ) -> Result<(Transcript, Judgement), Stop> {
        let feed = self.habits.feed(script);
        let run = self.recall(script)?;
        let judgement = judge(script, &run, self.habits, focus);
        // A flight may go right the second time by chance, and a hang has been tried twice already.
        if matches!(judgement, Judgement::Wrong(_))
            && !run.termination.was_stopped()
            && !has_flight(script, self.habits)
        {
            let is_right = |run: &Transcript| {
                !matches!(judge(script, run, self.habits, focus), Judgement::Wrong(_))
            };
            if let Some(run) = self.runner.second_opinion(&feed, is_right)? {
                let judgement = judge(script, &run, self.habits, focus);
                return Ok((run, judgement));
            }
        }
        Ok((run, judgement))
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
            let (run, judgement) = if middle.is_some() {
                // Whatever goes wrong here only leads to the halves, so it is not tried twice.
                let feed = self.habits.feed(&script);
                let run = self.runner.recall(&feed).or_else(|| self.runner.run_in_haste(&feed));
                let run = run.map_or_else(|| self.runner.run(&feed), Ok)?;
                let judgement = judge(&script, &run, self.habits, focus);
                (run, judgement)
            } else {
                self.play(&script, focus)?
            };
            match (judgement, middle) {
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

    /// Fails if any game does, however long it is, with a fault that `counts`.
    pub fn games(
        &mut self,
        games: impl IntoIterator<Item = Script>,
        focus: &Focus,
        counts: impl Fn(&[Instruction], &Fault) -> bool,
    ) -> Result<Finding, Stop> {
        for game in games {
            if let (run, Judgement::Wrong(fault)) = self.play(&game, focus)?
                && counts(&game, &fault)
            {
                return Ok(self.failure(game, (run, fault), focus));
            }
        }
        Ok(Finding::Passed)
    }

    /// Fails only if all the scripts do, for a fault that a right program may show by chance.
    pub fn any(&mut self, scripts: Vec<Script>, focus: &Focus) -> Result<Finding, Stop> {
        let mut failures = Vec::new();
        for script in scripts {
            let (run, judgement) = self.play(&script, focus)?;
            match judgement {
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

    fn failure(&mut self, mut script: Script, mut proof: Proof, focus: &Focus) -> Finding {
        let aspect = proof.1.aspect;
        let termination = proof.0.termination;
        // A crash loses buffered output, so it may have come later than it seems to.
        if aspect != Aspect::Conduct {
            script.truncate(proof.1.at + 1);
            if proof.0.typing.answers == 0 {
                proof.0.typing.lines = self.habits.feed(&script).lines;
            }
        }
        // A generated game is about no command in particular.
        let is_free = aspect == Aspect::Conduct || focus.includes_exit;
        let first_subject = subject(&script, &proof.1);
        let mut shrinker = Shrinker::new(script, proof);
        let last_set = shrinker.input.iter().rposition(is_set).unwrap_or(0);
        let last_scene = shrinker.input[last_set..].to_vec();
        let has_flight = has_flight(&last_scene, self.habits);
        let fails = &mut |script: &[Instruction]| {
            self.fault(script, aspect, focus).filter(|(run, fault)| {
                // In haste, a slow crash looks like a hang.
                (aspect != Aspect::Conduct || run.termination == termination)
                    && (is_free || subject(script, fault) == first_subject)
            })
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
        let run = self.runner.run_in_haste(&self.habits.feed(script))?;
        match judge(script, &run, self.habits, focus) {
            Judgement::Wrong(fault) if fault.aspect == aspect => Some((run, fault)),
            Judgement::Wrong(_) | Judgement::Right | Judgement::OpenAt(_) => None,
        }
    }
}

/// What a fault is about: the kind of command at which it shows, and the kind that the scene's last
/// `u` follows. Shrinking keeps both, or it could drift to another bug.
fn subject(script: &[Instruction], fault: &Fault) -> impl PartialEq + use<> {
    let kind = |at: usize| {
        let at = cause_of(script, at);
        let effect = fault.trail.get(at + 1).filter(|_| !is_set(&script[at]));
        (discriminant(&script[at]), effect.map(|after| discriminant(&after.effect)))
    };
    script.get(..=fault.at).map(|played| {
        let scene = played.iter().rposition(is_set).unwrap_or(0);
        let undo = played.iter().rposition(|it| *it == Instruction::Undo).filter(|at| *at > scene);
        (kind(fault.at).0, undo.map(|undo| kind(undo - 1)))
    })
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
