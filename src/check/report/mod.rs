//! The result of a check, and its three forms.

mod gradescope;
mod json;
mod summary;
mod text;

pub use summary::CheckReport;
