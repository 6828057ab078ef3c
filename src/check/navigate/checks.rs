//! The checks of `navigate` as the report words them, and the queries that try each.

use crate::check::rubric::{Check, Item, Part};
use crate::game::dice::Dice;
use crate::game::navigate::grid::{Direction, Grid, Orientation, Query, SQUARES, Square};

pub const PARTS: &[Part] = &[
    Part {
        name: "basics",
        weight: 20,
        is_optional: false,
        items: &[Item(&ANSWERS, 1, &[]), Item(&LEAVING, 1, &[]), Item(&FREE, 2, &[])],
    },
    Part {
        name: "blocks",
        weight: 20,
        is_optional: false,
        items: &[Item(&INTO_BLOCKED, 3, &[]), Item(&OUT_OF_BLOCKED, 1, &[])],
    },
    Part {
        name: "turns",
        weight: 25,
        is_optional: false,
        items: &[Item(&ORIENTATION, 2, &[]), Item(&TURNS, 2, &[]), Item(&BACK, 1, &[])],
    },
    Part {
        name: "edges",
        weight: 30,
        is_optional: false,
        items: &[
            Item(&NORTH, 1, &[]),
            Item(&SOUTH, 1, &[]),
            Item(&WEST, 1, &[]),
            Item(&EAST, 1, &[]),
            Item(&WRAP, 1, &[]),
            Item(&CORNERS, 1, &[]),
        ],
    },
    Part {
        name: "together",
        weight: 5,
        is_optional: false,
        items: &[Item(&EVERY, 1, &["blocks", "turns", "edges"])],
    },
];

pub const NEVER_CHECKED: &[&str] = &[
    "Whether the grid is kept without a multidimensional array.",
    "Numbers that are out of range, and input that is not a number.",
    "Spacing, letter case, banners and the wording of prompts.",
    "The style of the code, its comments and who wrote it.",
];

pub const ANSWERS: Check = Check {
    name: "an answer to each query",
    rule: "After the blocked squares and a 0, each query of three numbers gets `That move is \
           legal.` or `That move is not legal.`",
    cause: "The answer is worded differently, the list does not end at 0, there is no loop around \
            the query, or the program plays another game than the one named.",
};
pub const LEAVING: Check = Check {
    name: "leaving with 0",
    rule: "A 0 in place of the position ends the program at once.",
    cause: "All three numbers are read before the first is tested. Read the position, test it, and \
            then read the other two.",
};
pub const FREE: Check = Check {
    name: "free squares",
    rule: "A move to a free square inside the grid is legal.",
    cause: "The two answers are swapped, or the array of blocked squares is not cleared at the \
            start.",
};
pub const INTO_BLOCKED: Check = Check {
    name: "into a blocked square",
    rule: "A move that lands on a blocked square is not legal.",
    cause: "The list is not all stored, the square that you leave is tested instead, or an index \
            is off by one.",
};
pub const ORIENTATION: Check = Check {
    name: "orientations",
    rule: "Straight on is 10 less facing north (0), 1 less facing west (1), 10 more facing south \
           (2) and 1 more facing east (3).",
    cause: "The orientations are numbered in another order. They go N, W, S, E.",
};
pub const TURNS: Check = Check {
    name: "left and right",
    rule: "The heading is (orientation + direction) mod 4, so left of north is west, and left of \
           south is east.",
    cause: "Left and right are swapped or do not depend on the way you face, or the sum is not \
            taken mod 4.",
};
pub const BACK: Check = Check {
    name: "back",
    rule: "Back (2) is the opposite of the way you face.",
    cause: "The case for Back is missing, or the sum is not taken mod 4.",
};
pub const OUT_OF_BLOCKED: Check = Check {
    name: "out of a blocked square",
    rule: "Leaving a blocked square is legal. Only the square that you land on counts.",
    cause: "The current position is tested against the list too.",
};
pub const NORTH: Check = Check {
    name: "north edge",
    rule: "You may move into and along the top row (1 to 10), but not north out of it.",
    cause: "The test for a square below 1 is missing or off by one.",
};
pub const SOUTH: Check = Check {
    name: "south edge",
    rule: "You may move into and along the bottom row (91 to 100), but not south out of it.",
    cause: "The test for a square above 100 is missing or off by one.",
};
pub const WEST: Check = Check {
    name: "west edge",
    rule: "You may move into and along the first column (1, 11, ... 91), but not west out of it.",
    cause: "The move wraps around to the row above. A square is in the first column if square % 10 \
            == 1.",
};
pub const EAST: Check = Check {
    name: "east edge",
    rule: "You may move into and along the last column (10, 20, ... 100), but not east out of it.",
    cause: "The move wraps around to the row below. A square is in the last column if square % 10 \
            == 0.",
};
pub const WRAP: Check = Check {
    name: "wrap-around",
    rule: "Rows do not wrap around: 11 is not east of 10, and 10 is not west of 11.",
    cause: "Only the range 1 to 100 is tested. Going east or west, test the column too, with % 10.",
};
pub const CORNERS: Check = Check {
    name: "corners",
    rule: "Squares 1, 10, 91 and 100 are on the grid, and 0 and 101 are not.",
    cause: "A < stands where <= should, or the other way round.",
};
pub const EVERY: Check = Check {
    name: "all 1,600 queries on each grid",
    rule: "A move is legal unless it leaves the grid or lands on a blocked square.",
    cause: "Each rule works alone, so look at how they combine: an edge tested by the way you \
            face, not the way you go, or an array too short for square 100.",
};

/// A kind of query. Each needs as few other ideas as it can: all but the turns go straight on,
/// those about blocked squares keep off the edges, and those about edges use the empty grid.
#[derive(Clone, Copy)]
pub enum QueryKind {
    /// Every neighbour is free, so the heading does not matter.
    Free,
    /// Every neighbour is blocked, so the heading does not matter.
    IntoBlocked,
    Straight,
    Sideways,
    Back,
    OutOfBlocked,
    /// Along the edges of the empty grid, for a program whose blocked squares do not work.
    AtEdges(&'static [Direction]),
    Edge(Orientation),
    Wrap(Orientation),
    Corner,
    Any,
}

/// The empty grid, one with walled-in squares, the handout's, one with blocked corners, and some
/// at random.
pub fn grids(random: u16, dice: &mut Dice) -> Vec<Grid> {
    let walled_in = [24, 33, 35, 44, 57, 66, 68, 77];
    let handout: Vec<_> = (11..=20).collect();
    let fixed = [&[][..], &walled_in, &handout, &[1, 10, 91, 100]];
    let mut grids: Vec<_> =
        fixed.map(|numbers| grid(numbers.iter().filter_map(|it| Square::new(*it)))).into();
    grids.extend((0..random).map(|_| grid((0..20).map(|_| Square::nth(dice.draw(SQUARES))))));
    grids
}

pub fn grid(blocked: impl IntoIterator<Item = Square>) -> Grid {
    let mut grid = Grid::default();
    blocked.into_iter().for_each(|square| grid.set(square, true));
    grid
}

impl QueryKind {
    pub fn queries(self, grid: Grid) -> Vec<Query> {
        let mut queries = Vec::new();
        for square in Square::all() {
            for orientation in Orientation::ALL {
                queries.extend(Direction::ALL.map(|direction| Query {
                    square,
                    orientation,
                    direction,
                }));
            }
        }
        queries.retain(|query| self.covers(*query, grid));
        queries
    }

    fn covers(self, query: Query, grid: Grid) -> bool {
        let from = query.square;
        let answer = grid.judge(query);
        let ends = || std::iter::once(from).chain(answer.destination);
        let is_straight = query.direction == Direction::Straight;
        let is_inside = ends().all(|square| edges(square).next().is_none());
        let is_plain = is_inside && !grid.is_blocked(from);
        let is_empty = grid == Grid::default();
        let has_corner = ends().any(|square| edges(square).count() == 2);
        let mut around = Orientation::ALL.into_iter().filter_map(|way| next_to(from, way));
        match self {
            Self::Free => is_straight && is_plain && is_empty,
            Self::IntoBlocked => is_straight && is_plain && around.all(|it| grid.is_blocked(it)),
            Self::Straight => is_straight && is_plain && !is_empty,
            Self::Sideways => {
                matches!(query.direction, Direction::Left | Direction::Right) && is_plain
            }
            Self::Back => query.direction == Direction::Back && is_plain,
            Self::OutOfBlocked => is_straight && is_inside && grid.is_blocked(from),
            Self::AtEdges(ways) => {
                ways.contains(&query.direction) && is_empty && !is_inside && !has_corner
            }
            Self::Edge(side) => {
                let touches = ends().any(|square| edges(square).any(|edge| edge == side));
                is_straight && is_empty && touches && !has_corner
            }
            Self::Wrap(side) => {
                let wraps = answer.heading == side && answer.wrapped_destination().is_some();
                is_straight && is_empty && wraps && !has_corner
            }
            Self::Corner => is_straight && is_empty && has_corner,
            Self::Any => true,
        }
    }
}

fn next_to(square: Square, orientation: Orientation) -> Option<Square> {
    Grid::default().judge(Query { square, orientation, direction: Direction::Straight }).destination
}

/// The edges of the grid that a square lies on.
fn edges(square: Square) -> impl Iterator<Item = Orientation> {
    Orientation::ALL.into_iter().filter(move |way| next_to(square, *way).is_none())
}
