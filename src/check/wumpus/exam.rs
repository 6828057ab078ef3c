//! Runs a named check, looking only at what earlier checks have shown can be trusted.

use super::checks::{MOVE_NUMBERS, SENSES, SET};
use super::difference::Aspect;
use super::explain;
use super::instruction::{Instruction, Script};
use super::judge::Focus;
use super::stage::{Stage, room};
use super::trial::Trial;
use crate::check::checklist::{Check, Checklist, Finding};
use crate::check::program::Stop;
use crate::check::settings::Feature;

const PIECES: [Aspect; 4] = [Aspect::Wumpus, Aspect::Bats, Aspect::Pits, Aspect::Arrow];

pub struct Exam<'a, 'b, 'c> {
    pub list: &'a mut Checklist<'c>,
    pub trial: Trial<'a, 'b>,
    pub required: &'a [Feature],
}

impl<'a> Exam<'a, '_, '_> {
    pub fn stage(&self) -> Stage<'a> {
        Stage(self.trial.habits)
    }

    /// Passes `check` if every script is right in `aspects`. Without `c`, the senses stand in for
    /// the pieces, and the check then rests on them.
    pub fn check(
        &mut self,
        check: &'static Check,
        rests_on: &[&'static Check],
        aspects: &[Aspect],
        scripts: Vec<Script>,
    ) -> Result<(), Stop> {
        let stage = self.stage();
        let mut rests_on = rests_on.to_vec();
        let mut aspects = aspects.to_vec();
        let is_about_pieces = aspects.iter().any(|aspect| PIECES.contains(aspect));
        let can_be_sensed = aspects.contains(&Aspect::Wumpus) || aspects.contains(&Aspect::Bats);
        if can_be_sensed && !stage.0.has_look() {
            aspects.push(Aspect::Senses);
        }
        if aspects.contains(&Aspect::Senses) {
            rests_on.push(&SENSES);
        }
        let focus = if *check == MOVE_NUMBERS { Focus::on(&aspects) } else { self.focus(&aspects) };
        let scripts = scripts.into_iter().filter(|script| stage.is_playable(script));
        let scripts = scripts.map(|it| if is_about_pieces { watched(it, stage) } else { it });
        self.list.run(check, &rests_on, || self.trial.every(scripts, &focus))
    }

    /// Settles the checks of a feature that the program lacks. If it is required, `first` fails and
    /// the rest earn nothing.
    pub fn do_without(
        &mut self,
        feature: Feature,
        first: &'static Check,
        rest: &[&'static Check],
    ) -> Result<(), Stop> {
        if !self.required.contains(&feature) {
            let finding = || Finding::CouldNotCheck(format!("it has no {feature}"));
            self.list.record(first, finding());
            self.list.record_rest(rest, finding);
            self.list.learn(feature.reminder());
            return Ok(());
        }
        let stage = self.stage();
        let script = [stage.set(stage.board(room(1), &[], &[]))];
        self.list.run(first, &[&SET], || {
            let run = self.trial.run(&script)?;
            Ok(explain::lack(self.trial.runner, stage.0, &script, &run, feature).into())
        })?;
        let failed = self.list.failure_under(&[first]).unwrap_or(first);
        self.list.record_rest(rest, || Finding::RestsOn(failed));
        Ok(())
    }

    /// Leaves out the move number if it is wrong already, so that it hides no other bug.
    pub fn focus(&self, aspects: &[Aspect]) -> Focus {
        let mut focus = Focus::on(aspects);
        if !self.list.has_passed(&MOVE_NUMBERS) {
            focus.aspects.retain(|aspect| *aspect != Aspect::MoveNumber);
        }
        focus
    }
}

/// The script with a `c` after each instruction, or after each `u` if it is about undo.
pub fn watched(script: Script, stage: Stage) -> Script {
    let is_about_undo = script.contains(&Instruction::Undo);
    let mut watched = Vec::new();
    for instruction in script {
        let is_worth_a_look = !is_about_undo || instruction == Instruction::Undo;
        watched.push(instruction);
        if is_worth_a_look && stage.0.has_look() {
            watched.push(Instruction::Look);
        }
    }
    watched
}
