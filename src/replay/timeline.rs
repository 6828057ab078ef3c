//! A recorded session as a row of frames: its start, then one for each entry.

use std::time::Duration;

use crate::game::Verdict;
use crate::session::{Action, Recording, Response, Session, first_line};

/// A seek replays at most this many entries, and 100,000 entries need 1,600 keyframes.
const KEYFRAME_INTERVAL: usize = 64;
/// Pauses are cut to this when a session is played in time.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub struct Frame {
    pub number: usize,
    pub elapsed_ms: u64,
    /// The line typed. The start and an ending from outside have none.
    pub input: Option<String>,
    pub step: Response,
    /// What the player was sent, with the prompt that follows.
    pub output: String,
    /// The state after this frame.
    pub session: Session,
    explanation: Option<String>,
}

impl Frame {
    fn new(recording: &Recording, number: usize, step: Response, session: Session) -> Self {
        let entry = number.checked_sub(1).and_then(|index| recording.entries.get(index));
        let (lead_in, input) = match entry.map(|entry| &entry.action) {
            None => (first_line(recording.id, &recording.setup), None),
            Some(Action::Line(line)) => (String::new(), Some(line.clone())),
            Some(Action::Stop(_)) => ("\n".to_owned(), None),
        };
        let last_line = session.last_line(recording.id).unwrap_or_default();
        let output = lead_in + &session.output(&step) + &last_line;
        Self {
            number,
            elapsed_ms: entry.map_or(0, |it| it.elapsed_ms),
            input,
            step,
            output,
            session,
            explanation: None,
        }
    }

    fn first(recording: &Recording) -> Self {
        let (session, step) = Session::start(recording.setup);
        Self::new(recording, 0, step, session)
    }

    fn after(recording: &Recording, number: usize, mut session: Session) -> Option<Self> {
        let action = &recording.entries.get(number)?.action;
        let explanation = match action {
            Action::Line(line) => session.explain(line),
            Action::Stop(_) => None,
        };
        let step = session.perform(action);
        Some(Self { explanation, ..Self::new(recording, number + 1, step, session) })
    }

    /// The typed line and its reply, as they stood on the player's screen.
    pub fn transcript(&self, explain: bool) -> String {
        let typed = self.input.as_ref().map(|line| format!("{line}\n")).unwrap_or_default();
        let remark = self.explanation().filter(|_| explain).map(|words| format!("[{words}]\n"));
        typed + &remark.unwrap_or_default() + &self.output
    }

    /// Whether a Wumpus move or shot was safe, a forced guess or a needless risk.
    pub fn explanation(&self) -> Option<String> {
        self.explanation.clone()
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.step.notes.verdict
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
