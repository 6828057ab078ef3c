//! The world's rules, with no runtime, socket or store.

mod limits;
mod presence;
mod races;
mod stage;
