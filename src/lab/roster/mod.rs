//! The stored class list: changing it, finding someone on it, and writing it out.

mod accounts;
mod csv;
mod error;
mod find;
mod import;

pub use super::profile::describe;
pub use accounts::{Issued, add, reset};
pub use csv::{codes_csv, list_csv};
pub use error::Error;
pub use find::{find, find_leading};
pub use import::Import;
