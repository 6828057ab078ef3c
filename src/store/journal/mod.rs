//! How lines are kept. The rest of the store appends and reads, and this module hides the rest.
//!
//! A commit appends one row to the table `journal`, with the new lines of all its sessions and no
//! index to update. *Compaction* later moves them to the table `runs`, which is indexed by session.
//! The unit of both tables is a *run*: consecutive entries of one session, encoded end to end.
//! Compaction only joins runs. It may be cut short or done twice without harm, because a reader
//! takes each entry from the first run that has it.

mod append;
mod compaction;
mod encoding;
mod read;
#[cfg(test)]
mod tests;

pub use append::JournalWriter;
pub use compaction::compact_all;
pub use encoding::JournalRow;
pub use read::JournalReader;
