//! Checks a program that plays Hunt the Wumpus.
//!
//! A script is a list of instructions, typed into one run of the program. `model` works out
//! everything that a right program might do with it, and `judge` holds the program's screens
//! against that. Only those two decide what is wrong, so `scenes`, `generate` and the shrinker may
//! try any script at all without accusing a right program.

mod checks;
mod difference;
mod exam;
mod explain;
mod generate;
mod habits;
mod instruction;
mod judge;
mod learn;
mod model;
mod piece;
mod scenes;
mod screen;
mod stage;
mod trial;

use super::checklist::{Checklist, Finding};
use super::program::{Runner, Stop};
use super::settings::Settings;
pub use checks::CHECKS;
use checks::{EXIT, GENERATED, PROMPT, undo_checks};
use exam::Exam;
use trial::Trial;

const DEFAULT_GAMES: u16 = 12;

pub fn check(runner: &mut Runner, list: &mut Checklist, settings: Settings) -> Result<(), Stop> {
    if settings.skips_undo {
        list.record_rest(&undo_checks(), || Finding::NotWanted);
    }
    list.show_progress(PROMPT.name);
    let (mut habits, opening) = learn::opening(runner)?;
    list.record(&PROMPT, explain::opening(runner, &habits, &opening));
    list.run(&EXIT, &[&PROMPT], || Ok(explain::exit(runner, &habits, &opening)))?;
    if let Some(failed) = list.failure_under(&[&EXIT]) {
        list.record_rest(CHECKS, || Finding::RestsOn(failed));
        return Ok(());
    }

    list.show_progress("the program's habits");
    if learn::habits(runner, &mut habits)? {
        habits.describe().into_iter().for_each(|sentence| list.learn(sentence));
    }
    let mut exam =
        Exam { list, trial: Trial { runner, habits: &habits }, required: settings.required };
    scenes::check_moves(&mut exam)?;
    scenes::check_shots(&mut exam)?;
    scenes::check_bats(&mut exam)?;
    if !settings.skips_undo {
        scenes::check_undo(&mut exam)?;
    }
    exam.list.run(&GENERATED, CHECKS, || {
        let mut dice = settings.dice();
        let games = 0..settings.games.unwrap_or(DEFAULT_GAMES);
        let games = games.map(|_| generate::game(&habits, settings.skips_undo, &mut dice));
        exam.trial.games(games)
    })
}

#[cfg(any(test, fuzzing))]
pub fn read_any(run: &super::program::Transcript) {
    use crate::game::dice::{Dice, DiceKind};

    let habits = habits::Habits::default();
    let script = generate::game(&habits, false, &mut Dice::new(DiceKind::Default, 1));
    assert!(screen::screens(&run.stdout, script.len()).len() <= script.len() + 1);
    assert!(piece::order_named_in(&run.stdout).is_none_or(|order| order.len() <= 7));
    judge::judge(&script, run, &habits, &judge::Focus::everything());
}
