//! Finds what a player can do without risk. That gives the hints, and it finds the *fair* caves:
//! those in which safe rooms alone lead to a sure shot.

use std::collections::VecDeque;
use std::fmt::{self, Display};

use serde::Serialize;

use super::board::{ARROW_RANGE, Board, is_sure_shot};
use super::cave::{Room, Rooms};
use super::knowledge::Knowledge;
use crate::game::dice::{Dice, DiceKind};
use crate::text::listed;

/// A way forward that takes no risk.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Advice {
    #[serde(flatten)]
    pub goal: Goal,
    /// The safe rooms to walk through, ending at the goal. Empty if the player is there.
    pub route: Vec<Room>,
}

/// What the advice leads to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "goal", rename_all = "snake_case")]
pub enum Goal {
    /// Shoot through the rooms of `aim`, which pass every room where the Wumpus could be.
    Shoot { aim: Vec<Room>, wumpus: Rooms },
    /// Pick the arrow up.
    FetchArrow,
    /// Enter a safe room that has something to tell.
    Explore { room: Room, evidence: Evidence },
}

/// For each hazard, a room next to the safe one in which nothing of it was sensed. Without such a
/// room, the hazard is ruled out by everything sensed taken together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Evidence {
    pub no_stench_in: Option<Room>,
    pub no_draft_in: Option<Room>,
    pub no_bats_in: Option<Room>,
}

/// The player's own situation, all of which they can see.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub knowledge: &'a Knowledge,
    pub room: Room,
    /// Where the arrow lies, unless it is held.
    pub arrow: Option<Room>,
}

impl Outlook<'_> {
    /// The nearest sure shot, or else the arrow, or else the nearest room with something to learn.
    pub fn advise(self) -> Option<Advice> {
        match self.arrow {
            None => self.nearest(|room| self.sure_shot_from(room)),
            Some(arrow) => self.nearest(|room| (room == arrow).then_some(Goal::FetchArrow)),
        }
        .or_else(|| self.nearest(|room| self.worth_exploring(room)))
    }

    /// Searches the safe rooms, breadth first, for one that has a goal.
    fn nearest(self, goal_in: impl Fn(Room) -> Option<Goal>) -> Option<Advice> {
        let mut unseen = self.knowledge.safe_rooms() & !Rooms::from(self.room);
        let mut routes = VecDeque::from([Vec::new()]);
        while let Some(route) = routes.pop_front() {
            let room = route.last().copied().unwrap_or(self.room);
            if let Some(goal) = goal_in(room) {
                return Some(Advice { goal, route });
            }
            let next_rooms = room.neighbours() & unseen;
            routes.extend(next_rooms.iter().map(|next| [&route[..], &[next]].concat()));
            unseen = unseen & !next_rooms;
        }
        None
    }

    /// The shortest aim from `from` that cannot miss.
    fn sure_shot_from(self, from: Room) -> Option<Goal> {
        let wumpus = self.knowledge.wumpus.places;
        if wumpus.count() > ARROW_RANGE {
            return None;
        }
        (1..=ARROW_RANGE).find_map(|length| {
            let is_sure = |aim: &[Room; 3]| is_sure_shot(from, &aim[..length], wumpus);
            let aim = flights(from).find(is_sure)?;
            Some(Goal::Shoot { aim: aim[..length].to_vec(), wumpus })
        })
    }

    fn worth_exploring(self, room: Room) -> Option<Goal> {
        let Knowledge { pits, bats, wumpus, .. } = self.knowledge;
        let witness = |calm: Rooms| (calm & room.neighbours()).iter().next();
        self.knowledge.would_learn_in(room).then(|| Goal::Explore {
            room,
            evidence: Evidence {
                no_stench_in: witness(wumpus.calm),
                no_draft_in: witness(pits.calm),
                no_bats_in: witness(bats.calm),
            },
        })
    }
}

impl Advice {
    /// The line to type now.
    pub fn command(&self) -> String {
        match (self.route.first(), &self.goal) {
            (Some(room), _) => format!("m {room}"),
            (None, Goal::Shoot { aim, .. }) => shot_command(aim),
            // The player has already sensed their own room, and picked up what lay in it.
            (None, Goal::FetchArrow | Goal::Explore { .. }) => String::new(),
        }
    }

    /// Why it is safe. `here` is what to call the player's own room.
    pub fn reasons(&self, here: &str) -> String {
        let goal_room = self.route.last().map_or(here.to_owned(), |room| format!("room {room}"));
        let reason = match &self.goal {
            Goal::Shoot { aim, wumpus } => format!(
                "What you know leaves only room {} for the Wumpus, so from {goal_room} the shot \
                 '{}' cannot miss.",
                listed(wumpus.iter(), "or"),
                shot_command(aim)
            ),
            Goal::FetchArrow => {
                format!("You can fetch your arrow from {goal_room} through safe rooms.")
            }
            Goal::Explore { room, evidence } => format!("Room {room} is safe: {evidence}."),
        };
        match &self.route[..] {
            [] | [_] => reason,
            route => format!("{reason} The safe way there is {}.", listed(route, "then")),
        }
    }
}

impl Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let hazards = [
            (self.no_stench_in, "no stench", "the Wumpus"),
            (self.no_draft_in, "no draft", "both pits"),
            (self.no_bats_in, "no rustling", "both colonies of bats"),
        ];
        let witnesses: Rooms = hazards.iter().filter_map(|hazard| hazard.0).collect();
        let mut reasons = Vec::new();
        for room in witnesses.iter() {
            let signs = hazards.iter().filter(|hazard| hazard.0 == Some(room));
            let signs = listed(signs.map(|hazard| hazard.1), "and");
            reasons.push(format!("next door in room {room} there was {signs}"));
        }
        let placed = hazards.iter().filter(|hazard| hazard.0.is_none());
        let placed = listed(placed.map(|hazard| hazard.2), "and");
        if !placed.is_empty() {
            reasons.push(format!("what you know puts {placed} elsewhere"));
        }
        f.write_str(&reasons.join("; "))
    }
}

/// Every way for an arrow to fly its whole range along the tunnels.
pub fn flights(from: Room) -> impl Iterator<Item = [Room; 3]> {
    from.exits().into_iter().flat_map(|first| {
        first.exits().into_iter().flat_map(move |second| {
            second.exits().into_iter().map(move |third| [first, second, third])
        })
    })
}

pub fn shot_command(aim: &[Room]) -> String {
    aim.iter().fold(format!("s {}", aim.len()), |command, room| format!("{command} {room}"))
}

/// The lowest cap on turns that an exercise may set. See `first_fair_seed` for what a cap means.
pub const LOWEST_TURN_CAP: u32 = 10;

/// How many turns a player who follows the hints takes to win, if the cave is fair.
pub fn careful_turns(mut board: Board) -> Option<u32> {
    let mut knowledge = Knowledge::dealt(board.player);
    let mut turns = 0;
    // Each step nears a room that rules something out, and there is only so much to rule out.
    loop {
        turns += 1;
        knowledge.sensed(board.player, board.senses());
        let advice = Outlook { knowledge: &knowledge, room: board.player, arrow: None }.advise()?;
        match advice.route.first() {
            Some(room) => board.player = *room,
            None => return Some(turns),
        }
    }
}

/// The first seed from `seed` on that deals a fair cave.
///
/// With a cap on turns, the hints must win in half of them. The other half is room for a careful
/// player who explores in another order.
pub fn first_fair_seed(dice: DiceKind, mut seed: u64, max_turns: Option<u32>) -> u64 {
    let most_turns = max_turns.map_or(u32::MAX, |cap| cap.max(LOWEST_TURN_CAP) / 2);
    // Even at the lowest cap, about one deal in twenty qualifies.
    loop {
        let board = Board::deal(&mut Dice::new(dice, seed));
        if careful_turns(board).is_some_and(|turns| turns <= most_turns) {
            return seed;
        }
        seed = if seed == dice.largest_seed() { 0 } else { seed + 1 };
    }
}
