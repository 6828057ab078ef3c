//! The world's rules, with no runtime, socket or store.

mod limits;
mod presence;
mod races;
mod test_world;
