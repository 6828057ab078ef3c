//! `wumpd check`, run on the programs in `tests/programs`.

mod marks;
mod misbehaviour;
mod navigate;
mod reports;
mod sources;
mod student;
mod walk;
mod wumpus;
