//! Follows a run screen by screen, keeping the possibilities that fit what the program printed.

use super::difference::{Aspect, Comparison};
use super::habits::Habits;
use super::instruction::Instruction;
use super::model::{Effect, Flights, Possibility};
use super::piece::Piece;
use super::screen::{Screen, screens};
use crate::check::program::{Termination, Transcript};
use crate::game::wumpus::cave::Rooms;

/// Each flight that no `c` follows multiplies the possibilities. Past this many, judging stops.
const MOST_BEFORE_A_TURN: usize = 16;

/// What a check looks at. Facts outside its focus are left to other checks.
#[derive(Clone)]
pub struct Focus {
    pub aspects: Vec<Aspect>,
    pub flights: Flights,
}

pub enum Judgement {
    Right,
    /// Right up to the instruction at this index, which is an open case.
    OpenAt(usize),
    Wrong(Box<Fault>),
}

/// The first place where a run fits no possibility.
pub struct Fault {
    /// The index of the instruction. One past the last is the `x`.
    pub at: usize,
    pub aspect: Aspect,
    pub screen: Screen,
    pub first_room: Option<i64>,
    /// The possibilities that came closest to fitting. Empty if the fault is not about the rules.
    pub closest: Vec<Possibility>,
    /// A possibility before each instruction, up to the one at fault.
    pub trail: Vec<Possibility>,
}

impl Focus {
    pub fn on(aspects: &[Aspect]) -> Self {
        let mut aspects = aspects.to_vec();
        aspects.sort();
        Self { aspects, flights: Flights::Harmless }
    }

    pub fn everything() -> Self {
        use Aspect::{Arrow, Bats, MoveNumber, Pits, Senses, Wumpus};
        Self::on(&[Wumpus, Bats, Pits, Arrow, Senses, MoveNumber]).with(Flights::All)
    }

    pub fn with(self, flights: Flights) -> Self {
        Self { flights, ..self }
    }
}

pub fn judge(
    script: &[Instruction],
    run: &Transcript,
    habits: &Habits,
    focus: &Focus,
) -> Judgement {
    let mut screens = screens(&run.stdout, script.len() + 1).into_iter();
    let mut possibilities = vec![Possibility::start()];
    let mut trail = Vec::new();
    let Some(opening) = screens.next() else { return Judgement::OpenAt(0) };
    let first_room = opening.room;
    let wrong = |at, aspect, screen, closest, trail| {
        Judgement::Wrong(Box::new(Fault { at, aspect, screen, first_room, closest, trail }))
    };
    if !opening.is_prompted {
        return wrong(0, Aspect::Conduct, opening, Vec::new(), trail);
    }

    for (at, screen) in screens.enumerate() {
        if !screen.is_prompted && has_misbehaved(run, &screen) {
            return wrong(at, Aspect::Conduct, screen, Vec::new(), trail);
        }
        let Some(instruction) = script.get(at) else {
            if screen.is_prompted {
                return wrong(at, Aspect::Prompts, screen, Vec::new(), trail);
            }
            break;
        };
        trail.extend(possibilities.first().cloned());
        let comparison = Comparison::new(&screen, instruction, habits, &focus.aspects, first_room);
        let Some(futures) = futures(&possibilities, &comparison, focus.flights) else {
            return Judgement::OpenAt(at);
        };
        let difference;
        (possibilities, difference) = closest(futures, &comparison);
        if let Some(aspect) = difference {
            return wrong(at, aspect, screen, possibilities, trail);
        }
        if possibilities.iter().any(|it| it.effect == Effect::NoArrow) {
            break;
        }
    }
    Judgement::Right
}

/// The futures that fit the screen. If none does: those that fit longest, and where they differ.
fn closest(futures: Vec<Possibility>, to: &Comparison) -> (Vec<Possibility>, Option<Aspect>) {
    let differences: Vec<_> = futures.iter().map(|future| to.difference(future)).collect();
    let least = if differences.contains(&None) { None } else { differences.iter().flatten().max() };
    let least = least.copied();
    let pairs = futures.into_iter().zip(differences);
    (
        pairs.filter(|(_, difference)| *difference == least).map(|(future, _)| future).collect(),
        least,
    )
}

/// All that may follow from any of `possibilities`, or `None` if the case is open for one.
fn futures(
    possibilities: &[Possibility],
    comparison: &Comparison,
    flights: Flights,
) -> Option<Vec<Possibility>> {
    let Comparison { screen, instruction, habits, .. } = comparison;
    let is_turn = matches!(instruction, Instruction::Move(_) | Instruction::Shoot(_));
    if is_turn && possibilities.len() > MOST_BEFORE_A_TURN {
        return None;
    }
    if flights != Flights::Typical && possibilities.iter().any(|it| flies_twice(it, comparison)) {
        return None;
    }
    let landings = if let Instruction::Move(room) = instruction {
        screen.landings(*room)
    } else {
        Rooms::NONE
    };
    // These overwrite the newest node, so possibilities that differed only there become one.
    let merges = matches!(instruction, Instruction::Set(_) | Instruction::Undo);
    let mut futures: Vec<Possibility> = Vec::new();
    for possibility in possibilities {
        for future in possibility.after(instruction, habits, flights, landings)? {
            if !(merges && futures.iter().any(|known| known.is_same_as(&future))) {
                futures.push(future);
            }
        }
    }
    Some(futures)
}

/// Bats may settle where they drop the player, and some programs then fly again.
fn flies_twice(before: &Possibility, comparison: &Comparison) -> bool {
    let screen = comparison.screen;
    if let (Instruction::Move(room), Some(board)) = (comparison.instruction, before.board()) {
        // The first flight ended at the Wumpus or the arrow, and may have moved them.
        let stopovers = screen.rooms_named & !screen.landings(*room) & !Rooms::from(*room);
        let movable: Rooms = board.arrow.into_iter().chain([board.wumpus]).collect();
        return board.bats.contains(room) && stopovers.meets(movable);
    }
    // The second flight may come after any command, even this `c`.
    let player = comparison.shown(Piece::Player);
    let is_among_bats =
        [Piece::Bats1, Piece::Bats2].iter().any(|it| comparison.shown(*it) == player);
    before.effect == Effect::Flown && player.is_some() && is_among_bats
}

/// Whether the run ended in a way that no game does, given its last screen.
fn has_misbehaved(run: &Transcript, last: &Screen) -> bool {
    match run.termination {
        Termination::Exited => false,
        Termination::Crashed(_) => true,
        // The script has no answer for "Play again?" or "Press Enter", and that may do anything.
        Termination::Threw
        | Termination::RanOutOfInput
        | Termination::Hung
        | Termination::NeverStopped => {
            let text = last.text.to_lowercase();
            !["play again", "y/n", "press enter"].iter().any(|question| text.contains(question))
        }
    }
}
