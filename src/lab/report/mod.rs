//! What to teach again: the concepts that a class missed, and how its scores are spread.

mod records;
mod wording;
mod work;

pub use records::Report;
pub use work::ClassWork;
