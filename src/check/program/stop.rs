//! Why the whole check cannot go on. None of these says that the program is wrong.

#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("{0}")]
    CannotRun(String),
    #[error("The check was interrupted.")]
    Interrupted,
    #[error(
        "The check has used up its {0} seconds. If the program pauses on purpose, take the pauses \
         out. If the command compiles it each time, compile it first."
    )]
    OutOfTime(u64),
    #[error(
        "The program is too slow to check: it was still answering one input after {0} seconds. If \
         it pauses on purpose, take the pauses out."
    )]
    TooSlow(u64),
    #[error("The program has printed over {0} MB in all. Take out what it prints for debugging.")]
    TooMuchOutput(usize),
}
