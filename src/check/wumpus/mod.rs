//! Checks a program that plays Hunt the Wumpus.
//!
//! A script is a list of instructions, typed into one run of the program. `model` works out
//! everything that a right program might do with it, and `judge` holds the program's screens
//! against that. So the scenes, the generator and the shrinker may try any script at all without
//! accusing a right program.

mod bats;
mod checks;
mod explain;
mod habits;
mod judge;
mod learn;
mod model;
mod scenes;
mod screen;
mod stage;
mod trial;
mod undo;

use super::Checker;
use super::build::Build;
use super::checklist::{Checklist, Finding};
use super::rubric::Check;
use super::runner::{Runner, Stop};
use crate::game::Game;
use crate::game::wumpus::cave::{Room, Rooms};
use crate::text::listed;
use checks::{
    DEAL, EXIT, GENERATED, LOOK, MEMORY, MESSAGE, MOVE_NUMBERS, PARTS, PROMPT, SENSES, SET,
    TUNNELS, UNDO_SENSES,
};
use habits::{Habits, Instruction, Piece, Script};
use judge::{Aspect, Focus};
use model::Flights;
use stage::{Stage, room, tunnels, watched};
use trial::Trial;

pub const CHECKER: Checker = Checker {
    game: Game::Wumpus,
    parts: PARTS,
    never_checked: checks::NEVER_CHECKED,
    manner: screen::MANNER,
    check,
};

const DEFAULT_GAMES: u16 = 6;
const PIECES: [Aspect; 4] = [Aspect::Wumpus, Aspect::Bats, Aspect::Pits, Aspect::Arrow];

fn check(runner: &mut Runner, list: &mut Checklist, build: Option<&Build>) -> Result<(), Stop> {
    list.show_progress(PROMPT.name);
    let (mut habits, opening) = learn::opening(runner)?;
    match explain::opening(runner, &habits, &opening) {
        Ok(finding) => list.record(&PROMPT, finding),
        Err(finding) => {
            list.give_up(&PROMPT, finding);
            return Ok(());
        }
    }
    list.show_progress("the program's habits");
    habits.ignores_bats = !list.settings.has_part("bats");
    let can_set = learn::habits(runner, &mut habits)?;
    let mut exam =
        Exam { list, trial: Trial { runner, habits: &habits }, undo_scripts: Vec::new() };
    if !exam.check_foundations(can_set)? {
        return Ok(());
    }
    scenes::check_moves(&mut exam)?;
    scenes::check_shots(&mut exam)?;
    let do_bats_move = bats::check_bats(&mut exam)?;
    if exam.list.settings.has_part("undo") {
        undo::check_undo(&mut exam, do_bats_move, build)?;
    }
    exam.check_generated_games()
}

/// Runs the named checks on one program, whose habits are known.
struct Exam<'a, 'b, 'c> {
    list: &'a mut Checklist<'c>,
    trial: Trial<'a, 'b>,
    /// Every script with a `u` so far, to be run again under AddressSanitizer.
    undo_scripts: Vec<Script>,
}

impl<'a> Exam<'a, '_, '_> {
    fn stage(&self) -> Stage<'a> {
        Stage(self.trial.habits)
    }

    /// Checks `x`, `r`, `c` and `m`. Returns `false` if no other check can be tried.
    fn check_foundations(&mut self, can_set: bool) -> Result<bool, Stop> {
        let stage = self.stage();
        let quiet = |player| stage.set(stage.board(player, &[], &[]));
        // Other checks go round these faults, so here the program is taken to have none.
        let strict = Habits { ignores_x: false, ends_badly: false, ..stage.0.clone() };
        let mut games = vec![Vec::new()];
        games.extend(stage.detour(scenes::long_game(stage, 2)).filter(|_| can_set));
        let focus = Focus { includes_exit: true, ..Focus::on(&[]) };
        self.list.run(&EXIT, &[], || {
            let mut trial = Trial { runner: self.trial.runner, habits: &strict };
            trial.games(games, &focus, |game, fault| fault.at == game.len())
        })?;

        let arrow_away = |player: Room| {
            stage.set(stage.board(player, &[(Piece::Arrow, player.lowest_neighbour())], &[]))
        };
        let boards = watched(Rooms::ALL.iter().map(arrow_away).collect(), stage);
        let setting = match can_set {
            true => self.trial.every([boards], &Focus::on(&PIECES))?,
            // An older edition of the exercise has no `r`, so only a crash is a sure fault.
            false => self.trial.games([vec![quiet(room(1))]], &Focus::on(&[]), |_, fault| {
                fault.aspect == Aspect::Conduct
            })?,
        };
        if !can_set || !matches!(setting, Finding::Passed) {
            if matches!(setting, Finding::Failed(_)) {
                self.list.record(&SET, setting);
            }
            let reason = "every check sets its board with r, and this program's r is \
             missing or does not work";
            self.list.record_rest(|| Finding::CouldNotCheck(reason.into()));
            return Ok(false);
        }
        self.list.record(&SET, setting);
        self.list.learnt.extend(stage.0.describe());
        self.check_look()?;

        let strict = Habits { wrong_tunnels: Vec::new(), ..stage.0.clone() };
        let walks = Stage(&strict)
            .joined(tunnels().map(|(from, to)| vec![quiet(from), Instruction::Move(to)]));
        let walking =
            Trial { runner: self.trial.runner, habits: &strict }.every(walks, &Focus::on(&[]))?;
        if !matches!(walking, Finding::Passed) && stage.0.wrong_tunnels.is_empty() {
            self.list.give_up(&TUNNELS, walking);
            return Ok(false);
        }
        self.list.record(&TUNNELS, walking);
        Ok(true)
    }

    /// The handout does not show `c`. A wrong one costs no more than none, or leaving it out would
    /// pay.
    fn check_look(&mut self) -> Result<(), Stop> {
        let (stage, habits) = (self.stage(), self.trial.habits);
        if let Some(fault) = &habits.look_fault {
            self.list
                .notes
                .push(format!("c is wrong, so pieces are found by the senses alone. {fault}"));
        }
        self.list.run(&LOOK, &[], || {
            if habits.has_look() {
                return Ok(Finding::Passed);
            }
            let run =
                self.trial.run(&[stage.set(stage.board(room(1), &[], &[])), Instruction::Look])?;
            let problem = habits.look_fault.clone().unwrap_or("The program has no c.".into());
            Ok(self.trial.runner.failure(&run, problem, "(The room of each piece.)").into())
        })
    }

    fn check_generated_games(&mut self) -> Result<(), Stop> {
        let (settings, habits) = (self.list.settings, self.trial.habits);
        // Any other failure would only be found again.
        let harmless = [&PROMPT, &EXIT, &DEAL, &TUNNELS, &MESSAGE, &MEMORY];
        let items = PARTS.iter().filter(|part| !part.is_optional).flat_map(|part| part.items);
        let rests_on: Vec<_> =
            items.map(|item| item.0).filter(|it| !harmless.contains(it)).collect();
        let mut focus = Focus::everything();
        if !settings.has_part("slip") {
            focus = focus.with(Flights::Harmless);
        }
        focus.aspects.retain(|aspect| match aspect {
            Aspect::Arrow => settings.has_part("arrow"),
            Aspect::Senses | Aspect::SensesAgain => settings.has_part("cave"),
            _ => true,
        });
        self.list.attempt(&GENERATED, &rests_on, &[&EXIT, &MEMORY], || {
            let mut dice = settings.dice();
            let games = (0..settings.games.unwrap_or(DEFAULT_GAMES))
                .map(|_| stage::game(habits, settings, &mut dice));
            self.trial.games(games, &focus, |_, _| true)
        })
    }

    /// Passes `check` if every script is right in `aspects`.
    fn check(
        &mut self,
        check: &'static Check,
        rests_on: &[&'static Check],
        aspects: &[Aspect],
        scripts: Vec<Script>,
    ) -> Result<(), Stop> {
        self.attempt(check, rests_on, &[], aspects, scripts)
    }

    /// The same for flights, whose landing may by chance end the game before it has shown anything.
    /// If that happens in each of the first `usual` scripts, the others are tried.
    fn check_flights(
        &mut self,
        check: &'static Check,
        rests_on: &[&'static Check],
        aspects: &[Aspect],
        scripts: Vec<Script>,
        usual: usize,
    ) -> Result<(), Stop> {
        let (mut scripts, focus, suspects) = self.prepare(aspects, scripts);
        let spares = scripts.split_off(usual.min(scripts.len()));
        self.keep_for_memory(check, &scripts);
        self.list.attempt(check, rests_on, &suspects, || {
            match self.trial.every(scripts, &focus)? {
                Finding::CouldNotCheck(_) => self.trial.every_until(spares, &focus, |_, _| true),
                settled => Ok(settled),
            }
        })
    }

    /// Like [`Self::check`], but a failure is put down to one of `suspects` that has failed.
    fn attempt(
        &mut self,
        check: &'static Check,
        rests_on: &[&'static Check],
        suspects: &[&'static Check],
        aspects: &[Aspect],
        scripts: Vec<Script>,
    ) -> Result<(), Stop> {
        let (scripts, focus, others) = self.prepare(aspects, scripts);
        self.keep_for_memory(check, &scripts);
        let suspects = [suspects, &others].concat();
        self.list.attempt(check, rests_on, &suspects, || self.trial.every(scripts, &focus))
    }

    /// Fits scripts to the program's habits, and says what to look at in them. The checks of the
    /// senses and the move numbers are suspects wherever those are looked at.
    fn prepare(
        &self,
        aspects: &[Aspect],
        scripts: Vec<Script>,
    ) -> (Vec<Script>, Focus, Vec<&'static Check>) {
        let stage = self.stage();
        let is_about_pieces = aspects.iter().any(|aspect| PIECES.contains(aspect));
        let is_about_undo = scripts.iter().any(|script| script.contains(&Instruction::Undo));
        let mut aspects = aspects.to_vec();
        // Without `c`, the senses stand in for the pieces.
        if !stage.0.has_look()
            && aspects.iter().any(|it| [Aspect::Wumpus, Aspect::Bats].contains(it))
        {
            aspects.push(Aspect::Senses);
        }
        let mut suspects = Vec::new();
        if aspects.contains(&Aspect::Senses) {
            suspects.extend([&SENSES, &UNDO_SENSES]);
        }
        if aspects.contains(&Aspect::MoveNumber) {
            suspects.push(&MOVE_NUMBERS);
        }
        let focus =
            Focus { is_only_after_undo: is_about_pieces && is_about_undo, ..Focus::on(&aspects) };
        let scripts = scripts.into_iter().filter_map(|script| stage.detour(script));
        let scripts = scripts.map(|it| if is_about_pieces { watched(it, stage) } else { it });
        (scripts.collect(), focus, suspects)
    }

    /// The scripts of undo are run again later, to see what they do to the heap.
    fn keep_for_memory(&mut self, check: &'static Check, scripts: &[Script]) {
        let is_about_undo = scripts.iter().any(|script| script.contains(&Instruction::Undo));
        if is_about_undo && self.list.settings.wants(check) {
            self.undo_scripts.extend_from_slice(scripts);
        }
    }

    /// Settles a part that the program lacks: `first` fails, and the rest of the part and the
    /// `others` that need it earn nothing.
    fn do_without(
        &mut self,
        part: &str,
        first: &'static Check,
        others: &[&'static Check],
    ) -> Result<(), Stop> {
        let stage = self.stage();
        self.list.run(first, &[], || {
            let run = self.trial.run(&[stage.set(stage.board(room(1), &[], &[]))])?;
            let problem = format!(
                "The program has no {part}: its r takes only {}.",
                listed(&stage.0.order, "and")
            );
            let mut failure = self.trial.runner.failure(
                &run,
                problem,
                &format!("An r that places the {part} too."),
            );
            failure.cause = Some(format!(
                "It is not written yet. If your course leaves it out, add --skip {part}."
            ));
            Ok(failure.into())
        })?;
        let items = PARTS.iter().filter(|it| it.name == part).flat_map(|it| it.items);
        for check in items.map(|item| item.0).chain(others.iter().copied()) {
            self.list.record(check, Finding::RestsOn(first));
        }
        Ok(())
    }
}

#[cfg(any(test, fuzzing))]
pub fn read_any(run: &super::transcript::Transcript) {
    let Ok(settings) = super::Settings::new(Game::Wumpus, &[], &[], &[]) else { return };
    let wording = screen::Wording::of(&run.stdout, run.stdout.lines().last().unwrap_or_default());
    let habits = Habits { wording, ..Habits::default() };
    let script = stage::game(&habits, &settings, &mut settings.dice());
    assert!(screen::screens(&run.stdout, script.len(), &habits.wording).len() <= script.len() + 1);
    assert!(habits::order_named_in(&run.stdout).is_none_or(|order| order.len() <= 7));
    judge::judge(&script, run, &habits, &Focus::everything());
}
