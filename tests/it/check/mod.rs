//! `wumpd check`, run on the programs in `tests/programs/student`.

mod misbehaviour;
mod navigate;
mod reports;
mod student;
mod walk;
mod wumpus;
