//! Running a program that may misbehave in any way.

mod command_line;
mod feed;
mod process;
mod runner;
mod stop;
mod transcript;

pub use command_line::Program;
pub use feed::Feed;
pub use runner::Runner;
pub use stop::Stop;
#[cfg(any(test, fuzzing))]
pub use transcript::plain_text;
pub use transcript::{Termination, Transcript};
