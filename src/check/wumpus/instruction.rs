//! What the checker tells a program to do.

use crate::game::wumpus::board::Board;
use crate::game::wumpus::cave::Room;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// `r`
    Set(Board),
    Move(Room),
    Shoot(Vec<Room>),
    Undo,
    /// `c`
    Look,
    /// `p`
    Map,
}

/// The input of one run, without the `x` that ends it.
pub type Script = Vec<Instruction>;
