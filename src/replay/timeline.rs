//! A recorded session as a row of frames: its start, then one for each entry.

use std::time::Duration;

use super::frame::Frame;
use crate::session::{Recording, Session};

/// A seek replays at most this many entries, and 100,000 entries need 1,600 keyframes.
const KEYFRAME_INTERVAL: usize = 64;
/// Pauses are cut to this when a session is played in time.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A place that a viewer can stop at: a line, or a step within a line that took several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    pub line: usize,
    /// `None` is the whole line, which is also its last step.
    step: Option<usize>,
}

impl Cursor {
    pub fn whole(line: usize) -> Self {
        Self { line, step: None }
    }
}

/// How long to wait between two frames when playing `speed` times as fast.
pub fn pause(from_ms: u64, to_ms: u64, speed: f64) -> Duration {
    Duration::from_millis(to_ms.saturating_sub(from_ms)).min(LONGEST_PAUSE).div_f64(speed)
}

/// Every frame, in order.
pub fn frames(recording: &Recording) -> impl Iterator<Item = Frame> {
    following(recording, Frame::first(recording))
}

fn following(recording: &Recording, first: Frame) -> impl Iterator<Item = Frame> {
    std::iter::successors(Some(first), |frame| {
        Frame::after(recording, frame.number, frame.session.clone())
    })
}

/// Gives any frame quickly, in any order.
pub struct Timeline {
    recording: Recording,
    /// The state before entries 0, 64, 128 and so on. They share their undo histories.
    keyframes: Vec<Session>,
}

impl Timeline {
    pub fn new(recording: Recording) -> Self {
        let (mut session, _) = Session::start(recording.setup);
        let mut keyframes = Vec::new();
        for entries in recording.entries.chunks(KEYFRAME_INTERVAL) {
            keyframes.push(session.clone());
            entries.iter().for_each(|entry| drop(session.perform(&entry.action)));
        }
        Self { recording, keyframes }
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    pub fn last(&self) -> usize {
        self.recording.entries.len()
    }

    pub fn frames_from(&self, number: usize) -> impl Iterator<Item = Frame> {
        following(&self.recording, self.frame(number))
    }

    /// Where stepping through starts.
    pub fn start(&self) -> Cursor {
        self.cursor(0, 1)
    }

    /// The next step or line, unless this is the end.
    pub fn next(&self, at: Cursor) -> Option<Cursor> {
        match at.step {
            Some(step) => Some(self.cursor(at.line, step + 1)),
            None => (at.line < self.last()).then(|| self.cursor(at.line + 1, 1)),
        }
    }

    /// The step or line before, unless this is the start.
    pub fn previous(&self, at: Cursor) -> Option<Cursor> {
        match at.step.unwrap_or_else(|| self.frame(at.line).steps()) {
            1 => at.line.checked_sub(1).map(Cursor::whole),
            step => Some(self.cursor(at.line, step - 1)),
        }
    }

    fn cursor(&self, line: usize, step: usize) -> Cursor {
        Cursor { line, step: (step < self.frame(line).steps()).then_some(step) }
    }

    pub fn frame_at(&self, at: Cursor) -> Frame {
        let frame = self.frame(at.line);
        match at.step {
            Some(step) => frame.after_step(step),
            None => frame,
        }
    }

    /// A number past the end gives the last frame.
    pub fn frame(&self, number: usize) -> Frame {
        let later_frame = number.min(self.last()).checked_sub(1).and_then(|index| {
            let mut session = self.keyframes.get(index / KEYFRAME_INTERVAL)?.clone();
            let skipped = &self.recording.entries[index - index % KEYFRAME_INTERVAL..index];
            skipped.iter().for_each(|entry| drop(session.perform(&entry.action)));
            Frame::after(&self.recording, index, session)
        });
        later_frame.unwrap_or_else(|| Frame::first(&self.recording))
    }
}
