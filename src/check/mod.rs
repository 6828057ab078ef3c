//! `wumpd check`: runs a student's program, and compares the facts that it prints with the rules
//! in `game`. `docs/checking.md` has the method.

#[cfg(any(test, fuzzing))]
pub mod any_output;
mod checklist;
mod navigate;
mod program;
mod report;
mod settings;
mod shrink;
mod terms;
mod walk;
mod wumpus;

use std::sync::atomic::AtomicBool;

use crate::game::Game;
use checklist::{Check, Checklist};
pub use program::Program;
use program::{Runner, Stop};
pub use report::CheckReport;
pub use settings::{Feature, Settings};

/// Runs every check of `game`, and tells `on_progress` the name of each as it begins.
/// Returns `None` if `interrupted` was set meanwhile. No process is left running either way.
pub fn run(
    game: Game,
    program: &Program,
    settings: Settings,
    interrupted: &AtomicBool,
    on_progress: &dyn Fn(&str),
) -> Option<CheckReport> {
    type Checker = fn(&mut Runner, &mut Checklist, Settings) -> Result<(), Stop>;
    let (checks, checker): (&[&Check], Checker) = match game {
        Game::Navigate => (navigate::CHECKS, navigate::check),
        Game::Walk => (walk::CHECKS, walk::check),
        Game::Wumpus => (wumpus::CHECKS, wumpus::check),
    };
    let mut runner = Runner::new(program, interrupted);
    let mut list = Checklist::new(on_progress);
    let stop = checker(&mut runner, &mut list, settings).err();
    if runner.is_interrupted() {
        return None;
    }
    if let Some(habit) = runner.habit() {
        list.learn(habit);
    }
    let (learnt, findings) = list.close(checks);
    Some(CheckReport {
        game,
        program: program.to_string(),
        learnt,
        findings,
        error: stop.map(|stop| stop.to_string()),
    })
}
