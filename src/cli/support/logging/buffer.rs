//! Where events wait for the log's thread.

use std::io::{self, Write};

use parking_lot::Mutex;

/// About 50,000 events: far more than come between two flushes.
const MAX_BYTES: usize = 8 << 20;

/// Formatted events that are not written yet. Any thread adds to it, and never waits for I/O.
#[derive(Default)]
pub struct Buffer(Mutex<Waiting>);

#[derive(Default)]
struct Waiting {
    bytes: Vec<u8>,
    dropped_lines: usize,
}

impl Buffer {
    /// Moves the events into `bytes`, whose memory the next ones reuse. Returns how many did not
    /// fit since the last call.
    pub fn take(&self, bytes: &mut Vec<u8>) -> usize {
        bytes.clear();
        let mut waiting = self.0.lock();
        std::mem::swap(bytes, &mut waiting.bytes);
        std::mem::take(&mut waiting.dropped_lines)
    }
}

/// The subscriber writes each event whole, in one call.
impl Write for &Buffer {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let mut waiting = self.0.lock();
        if waiting.bytes.len() + event.len() > MAX_BYTES {
            waiting.dropped_lines += 1;
        } else {
            waiting.bytes.extend_from_slice(event);
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
