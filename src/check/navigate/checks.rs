//! The checks of `navigate`, as the report words them.

use crate::check::checklist::Check;

/// Simplest first.
pub const CHECKS: &[&Check] = &[
    &ANSWERS,
    &LEAVING,
    &FREE,
    &INTO_BLOCKED,
    &ORIENTATION,
    &TURNS,
    &BACK,
    &OUT_OF_BLOCKED,
    &NORTH,
    &SOUTH,
    &WEST,
    &EAST,
    &WRAP,
    &CORNERS,
    &EVERY,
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
