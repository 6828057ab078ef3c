//! Finds what a player can do without risk, and judges what they did instead.

use std::collections::VecDeque;

use serde::Serialize;

use super::board::ARROW_RANGE;
use super::cave::{Room, Rooms};
use super::knowledge::Knowledge;
use crate::game::verdict::Verdict;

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

    pub fn judge_move(self, to: Room) -> Verdict {
        self.judge(self.knowledge.safe_rooms().contains(to))
    }

    pub fn judge_shot(self, aim: &[Room]) -> Verdict {
        self.judge(self.knowledge.is_sure_shot(self.room, aim))
    }

    /// Only a risky turn pays for the search.
    fn judge(self, is_safe: bool) -> Verdict {
        if is_safe {
            return Verdict::Safe;
        }
        if self.advise().is_some() { Verdict::NeedlessRisk } else { Verdict::ForcedGuess }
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
            let is_sure = |aim: &[Room; 3]| self.knowledge.is_sure_shot(from, &aim[..length]);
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
