//! Checks a program that says whether moves on a grid are legal.

mod checks;
mod concepts;
mod dialogue;
mod mentions;
mod trial;

use super::checklist::{Check, Checklist, Finding};
use super::program::{Runner, Stop};
use super::settings::Settings;
use crate::game::navigate::grid::{Grid, Orientation};
pub use checks::CHECKS;
use checks::{
    ANSWERS, BACK, CORNERS, EAST, EVERY, FREE, INTO_BLOCKED, LEAVING, NORTH, ORIENTATION,
    OUT_OF_BLOCKED, SOUTH, TURNS, WEST, WRAP,
};
use concepts::QueryKind;
use trial::GridTrial;

const DEFAULT_GRIDS: u16 = 3;

pub fn check(runner: &mut Runner, list: &mut Checklist, settings: Settings) -> Result<(), Stop> {
    list.show_progress(ANSWERS.name);
    let (mut trial, answers) = GridTrial::begin(runner)?;
    list.record(&ANSWERS, answers);
    if let Some(habit) = trial.habit() {
        list.learn(habit);
    }
    list.run(&LEAVING, &[&ANSWERS], || trial.leaving())?;

    let grids = concepts::grids(settings.games.unwrap_or(DEFAULT_GRIDS), &mut settings.dice());
    // Two grids with blocked squares tell the concepts apart. The last check tries them all.
    let few = &grids[..3];
    let steps: [(&Check, &[&Check], QueryKind); 8] = [
        (&FREE, &[&ANSWERS], QueryKind::Free),
        (&INTO_BLOCKED, &[&FREE], QueryKind::IntoBlocked),
        (&ORIENTATION, &[&INTO_BLOCKED], QueryKind::Straight),
        (&TURNS, &[&ORIENTATION], QueryKind::Sideways),
        (&BACK, &[&TURNS], QueryKind::Back),
        (&OUT_OF_BLOCKED, &[&ORIENTATION], QueryKind::OutOfBlocked),
        (&NORTH, &[&ORIENTATION], QueryKind::Edge(Orientation::North)),
        (&SOUTH, &[&ORIENTATION], QueryKind::Edge(Orientation::South)),
    ];
    for (check, rests_on, kind) in steps {
        list.run(check, rests_on, || trial.ask_about(kind, few))?;
    }
    check_sides(&mut trial, list)?;
    list.run(&CORNERS, &[&NORTH, &SOUTH, &WRAP], || trial.ask_about(QueryKind::Corner, few))?;
    list.run(&EVERY, &CHECKS[2..], || trial.ask_about(QueryKind::Any, &grids))?;
    if list.has_passed(&EVERY) {
        list.learn(format!("It answered every query rightly on {} grids.", grids.len()));
    }
    Ok(())
}

/// Leaving by the west or east edge is wrapping around. It is one bug if the program allows both,
/// and a bug of that edge if it allows one.
fn check_sides(trial: &mut GridTrial, list: &mut Checklist) -> Result<(), Stop> {
    let empty = [Grid::default()];
    if list.has_passed(&ORIENTATION)
        && let Finding::Failed(_) = trial.ask_about(QueryKind::Wrap(Orientation::West), &empty)?
        && let Finding::Failed(east) =
            trial.ask_about(QueryKind::Wrap(Orientation::East), &empty)?
    {
        list.record(&WRAP, Finding::Failed(east));
        list.record_rest(&[&WEST, &EAST], || Finding::RestsOn(&WRAP));
        return Ok(());
    }
    list.run(&WEST, &[&ORIENTATION], || {
        trial.ask_about(QueryKind::Edge(Orientation::West), &empty)
    })?;
    list.run(&EAST, &[&ORIENTATION], || {
        trial.ask_about(QueryKind::Edge(Orientation::East), &empty)
    })?;
    // The two edges include every move that could wrap.
    list.run(&WRAP, &[&WEST, &EAST], || Ok(Finding::Passed))
}

#[cfg(any(test, fuzzing))]
pub fn read_any(run: &super::program::Transcript) {
    for is_prompted in [false, true] {
        let dialogue = dialogue::Dialogue { is_prompted, ..dialogue::Dialogue::default() };
        let answers = dialogue.answers(&run.stdout);
        assert!(answers.iter().all(|said| run.stdout.contains(said.text)));
    }
}
