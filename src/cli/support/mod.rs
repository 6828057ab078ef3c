//! What the subcommands share.

pub mod addresses;
pub mod console;
pub mod dates;
pub mod inputs;
pub mod logging;
pub mod output;
pub mod source;
pub mod stepper;
