//! What must hold for any bytes that a program prints. The fuzzer calls this.

use super::program::{Termination, Transcript, plain_text};
use super::{navigate, walk, wumpus};
use crate::text::is_printable;

/// Every reader of a program's output takes any bytes, and leaves nothing for a terminal to obey.
pub fn read(bytes: &[u8]) {
    let stdout = plain_text(bytes);
    let run = Transcript { stderr: stdout.clone(), stdout, termination: Termination::Exited };
    assert!(run.last_words(&run.stdout).chars().all(|it| it == '\n' || is_printable(it)));
    navigate::read_any(&run);
    wumpus::read_any(&run);
    walk::read_any(run);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    const PIECES: &str = "(You are in room |1\\. Enter your move|Enter current position|Up \\(|exit\\.\
        |not |legal|Player Wumpus Pit |-?[0-9]{1,2}|[0-9]{20}|\x1b\\[|[ ,.:)\né]){0,60}";

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn any_output_is_read(output in PIECES) {
            super::read(output.as_bytes());
        }
    }
}
