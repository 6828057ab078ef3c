//! Follows a run screen by screen, keeping the possibilities that fit what the program printed.

use super::habits::{Habits, Instruction, Piece};
use super::model::{Effect, Flights, Possibility, hazards_in};
use super::screen::{Screen, screens};
use crate::check::transcript::{Termination, Transcript};
use crate::check::typist::has_a_question;
use crate::game::wumpus::board::Board;
use crate::game::wumpus::cave::{Room, Rooms};

/// Each flight that no `c` follows multiplies the possibilities. Past this many, judging stops.
const MOST_BEFORE_A_TURN: usize = 16;

/// What a check looks at. Facts outside its focus are left to other checks.
#[derive(Clone)]
pub struct Focus {
    pub aspects: Vec<Aspect>,
    pub flights: Flights,
    /// The aspects count only after `u`, so that a bug in the turn itself is no bug in undo.
    pub is_only_after_undo: bool,
    /// Whether a crash at the closing `x` counts.
    pub includes_exit: bool,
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
        Self {
            aspects,
            flights: Flights::Harmless,
            is_only_after_undo: false,
            includes_exit: false,
        }
    }

    pub fn everything() -> Self {
        use Aspect::{Arrow, Bats, MoveNumber, Pits, Senses, SensesAgain, Wumpus};
        let aspects = [Wumpus, Bats, Pits, Arrow, Senses, SensesAgain, MoveNumber];
        Self { includes_exit: true, ..Self::on(&aspects).with(Flights::All) }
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
    let mut screens =
        screens(&run.stdout, script.len() + usize::from(!habits.ignores_x), &habits.wording)
            .into_iter();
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
        let counts = at < script.len() || focus.includes_exit;
        if !screen.is_prompted && counts && has_misbehaved(run, &screen, habits) {
            return wrong(at, Aspect::Conduct, screen, Vec::new(), trail);
        }
        let Some(instruction) = script.get(at) else {
            if screen.is_prompted {
                return wrong(at, Aspect::Prompts, screen, Vec::new(), trail);
            }
            break;
        };
        trail.extend(possibilities.first().cloned());
        let is_after_undo = script[cause_of(script, at)] == Instruction::Undo;
        let aspects =
            if focus.is_only_after_undo && !is_after_undo { &[] } else { &focus.aspects[..] };
        let comparison = Comparison::new(&screen, instruction, habits, aspects, first_room);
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

/// The instruction that the screen at `at` tells of: `c` only shows what the one before it did.
pub fn cause_of(script: &[Instruction], at: usize) -> usize {
    script[..=at].iter().rposition(|it| *it != Instruction::Look).unwrap_or(at)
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
fn has_misbehaved(run: &Transcript, last: &Screen, habits: &Habits) -> bool {
    match run.termination {
        Termination::Exited => false,
        Termination::Crashed(_) | Termination::Threw if habits.ends_badly => false,
        // A question that comes too late to be answered, such as "Play again?", may do anything.
        Termination::Threw | Termination::RanOutOfInput | Termination::NeverStopped => {
            !has_a_question(&last.text) && !last.text.to_lowercase().contains("play again")
        }
        _ => true,
    }
}

/// A kind of fact, in the order in which they are compared. The first four always are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    /// The program neither crashes nor hangs nor floods.
    Conduct,
    /// It asks for a move once for each instruction.
    Prompts,
    /// It ends when the game does, and not before.
    Ending,
    Room,
    Wumpus,
    Bats,
    Pits,
    Arrow,
    Senses,
    /// The senses after a command that changed nothing.
    SensesAgain,
    MoveNumber,
}

/// One screen, and what is needed to read it.
pub struct Comparison<'a> {
    pub screen: &'a Screen,
    pub instruction: &'a Instruction,
    pub habits: &'a Habits,
    aspects: &'a [Aspect],
    /// Where the program's own deal put the player.
    first_room: Option<i64>,
    /// Whether the Wumpus, a pit and bats are told of, in each reading of the screen.
    pub told: Vec<[bool; 3]>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        screen: &'a Screen,
        instruction: &'a Instruction,
        habits: &'a Habits,
        aspects: &'a [Aspect],
        first_room: Option<i64>,
    ) -> Self {
        let senses_in = |words: &String| habits.senses.each_ref().map(|it| words.contains(it));
        let told = screen.sense_words.iter().map(senses_in).collect();
        Self { screen, instruction, habits, aspects, first_room, told }
    }

    /// The first aspect in which the screen does not fit `expected`.
    pub fn difference(&self, expected: &Possibility) -> Option<Aspect> {
        let should_end = matches!(expected.effect, Effect::Ended(_));
        if should_end == self.screen.is_prompted {
            return Some(Aspect::Ending);
        }
        if should_end || expected.effect == Effect::NoArrow {
            return None;
        }
        let mut aspects = std::iter::once(&Aspect::Room).chain(self.aspects);
        aspects.find(|aspect| !self.fits(**aspect, expected)).copied()
    }

    /// What `c` shows for a piece, if this screen is the answer to `c`.
    pub fn shown(&self, piece: Piece) -> Option<i64> {
        if *self.instruction != Instruction::Look {
            return None;
        }
        let column = self.habits.column(piece)?;
        Some(self.screen.numbers.get(column).copied().unwrap_or(-1))
    }

    pub fn expected_room(&self, expected: &Possibility) -> Option<i64> {
        expected.board().map(|board| board.player.number().into()).or(self.first_room)
    }

    fn fits(&self, aspect: Aspect, expected: &Possibility) -> bool {
        match (aspect, expected.board()) {
            (Aspect::Room, _) => {
                let room = self.expected_room(expected);
                let may_be_silent = expected.effect != Effect::Arrived;
                (self.screen.room == room || (self.screen.room.is_none() && may_be_silent))
                    && self.shown(Piece::Player).is_none_or(|shown| Some(shown) == room)
            }
            (Aspect::MoveNumber, _) => self.screen.move_number == Some(expected.move_number()),
            (Aspect::Conduct | Aspect::Prompts | Aspect::Ending, _) | (_, None) => true,
            (Aspect::Wumpus, Some(board)) => self.shows(&[Piece::Wumpus], &board),
            (Aspect::Bats, Some(board)) => self.shows(&[Piece::Bats1, Piece::Bats2], &board),
            (Aspect::Pits, Some(board)) => self.shows(&[Piece::Pit1, Piece::Pit2], &board),
            (Aspect::Arrow, Some(board)) => expected.is_arrow_unsure || self.shows_arrow(&board),
            (Aspect::Senses, Some(board)) => {
                expected.effect == Effect::Nothing || self.tells_senses(&board)
            }
            // The map may come with a room line and nothing more.
            (Aspect::SensesAgain, Some(board)) => {
                expected.effect != Effect::Nothing
                    || *self.instruction == Instruction::Map
                    || self.tells_senses(&board)
            }
        }
    }

    /// The two of a pair may stand in either order.
    fn shows(&self, pieces: &[Piece], board: &Board) -> bool {
        let shown: Vec<_> = pieces.iter().filter_map(|piece| self.shown(*piece)).collect();
        shown.is_empty() || pieces.iter().all(|piece| shown.contains(&piece.number_on(board)))
    }

    fn shows_arrow(&self, board: &Board) -> bool {
        let Some(shown) = self.shown(Piece::Arrow).map(Room::new) else { return true };
        match board.arrow {
            Some(_) => shown == board.arrow,
            None => !self.habits.hides_held_arrow || shown.is_none_or(|it| it == board.player),
        }
    }

    fn tells_senses(&self, board: &Board) -> bool {
        let due = senses(board, self.habits);
        let next_door = board.player.exits().map(|room| hazards_in(board, room, self.habits));
        let is_right = |told: [bool; 3]| {
            // Of hazards that share a room, a program may tell of only one.
            let is_masked = |sense: usize| {
                let is_told_of = |room: &[bool; 3]| (0..3).any(|other| room[other] && told[other]);
                next_door.iter().filter(|room| room[sense]).all(is_told_of)
            };
            (0..if self.habits.ignores_bats { 2 } else { 3 })
                .all(|sense| told[sense] == due[sense] || (due[sense] && is_masked(sense)))
        };
        self.told.is_empty()
            || are_senses_in_doubt(board, self.habits)
            || self.told.iter().copied().any(is_right)
    }
}

/// Whether the Wumpus, a pit and bats are adjacent.
pub fn senses(board: &Board, habits: &Habits) -> [bool; 3] {
    let senses = board.senses();
    [senses.stench, senses.draft, senses.bats && habits.has(Piece::Bats1)]
}

/// Whether a hazard lies behind a tunnel about which the program's map is wrong.
pub fn are_senses_in_doubt(board: &Board, habits: &Habits) -> bool {
    habits
        .doubted_from(board.player)
        .iter()
        .any(|room| hazards_in(board, room, habits) != [false; 3])
}
