//! The checks of `walk`, as the report words them.

use crate::check::checklist::Check;

/// Simplest first.
pub const CHECKS: &[&Check] =
    &[&PRINTS, &STEPS, &ORIGIN, &BOUNDARY, &ENDING, &DIRECTIONS, &INDEPENDENT];

pub const PRINTS: Check = Check {
    name: "prints a walk",
    rule: "The program prints each step as a direction and a position, like `Down (0,-1)`, and \
           then ends.",
    cause: "The steps are printed in another form, the program waits for input, its loop never \
            ends, or it plays another game than the one named.",
};
pub const STEPS: Check = Check {
    name: "each step follows from the last",
    rule: "From (0,0), Down takes 1 from y, Right adds 1 to x, Up adds 1 to y, and Left takes 1 \
           from x.",
    cause: "One case changes the wrong variable or lacks a break, or the position is printed \
            before it is changed.",
};
pub const ORIGIN: Check = Check {
    name: "stops at the origin",
    rule: "The walk stops when the robot is back at (0,0).",
    cause: "The test is missing, uses || where it needs &&, or does not end the loop.",
};
pub const BOUNDARY: Check = Check {
    name: "stops at the boundary",
    rule: "The walk stops when x or y reaches 5 or -5, and not before.",
    cause: "One of the four walls is not tested, or a > stands where >= should.",
};
pub const ENDING: Check = Check {
    name: "the right ending",
    rule: "The walk ends with `Back to the origin!` or `Hit the boundary!`, whichever is so.",
    cause: "The messages are swapped or one is missing, or the loop has a limit of its own.",
};
pub const DIRECTIONS: Check = Check {
    name: "all four directions, equally often",
    rule: "Each direction comes one time in four.",
    cause: "The random number is not taken mod 4, or the cases do not cover 0 to 3 once each.",
};
pub const INDEPENDENT: Check = Check {
    name: "each step is a new random draw",
    rule: "A step does not depend on the step before it.",
    cause: "srand is called inside the loop, so every draw in the same second is the same. Call it \
            once, at the start.",
};
