//! The stored class list: changing it, finding someone on it, and writing it out.

mod accounts;
mod csv;
mod error;
mod find;
mod import;
mod merging;
mod settings;
mod slips;

pub use super::profile::describe;
pub use accounts::{Issued, add, is_given_handle, remarks_on_adding, reset};
pub use csv::{Details, codes_csv, list_csv};
pub use error::Error;
pub use find::{find, find_leading};
pub use import::{Import, ImportOptions};
pub use settings::{describe_sections, move_to, time_factor};
pub use slips::slips_html;
