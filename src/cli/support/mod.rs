//! What the subcommands share.

pub mod console;
pub mod dates;
pub mod inputs;
pub mod labs;
pub mod logging;
pub mod network;
pub mod output;
pub mod signals;
pub mod source;
pub mod stepper;
