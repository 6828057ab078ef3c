//! The replays that people are looking at. Sharing them, and keeping only so many, bounds their
//! memory however many connections have one open.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::replay::Timeline;
use crate::session::Action;
use crate::store::SessionRow;

/// Room for every replay of a class, or for two of the longest sessions.
const CAPACITY_BYTES: usize = 64 << 20;
/// An entry, its node in the undo history, and its share of the keyframes.
const BYTES_PER_LINE: usize = 200;
const BYTES_PER_REPLAY: usize = 16 * 1024;

/// The one used last is at the back.
#[derive(Default)]
pub struct ReplayCache(Mutex<VecDeque<Cached>>);

struct Cached {
    timeline: Arc<Timeline>,
    bytes: usize,
}

impl ReplayCache {
    /// The replay of a session, if it is here and the session has not ended since.
    pub fn get(&self, row: &SessionRow) -> Option<Arc<Timeline>> {
        let mut all = self.0.lock();
        let index = all.iter().position(|cached| {
            let recording = cached.timeline.recording();
            recording.id == row.id && recording.outcome == row.standing.outcome
        })?;
        let cached = all.remove(index)?;
        let timeline = Arc::clone(&cached.timeline);
        all.push_back(cached);
        Some(timeline)
    }

    pub fn put(&self, timeline: &Arc<Timeline>) {
        let recording = timeline.recording();
        let line_bytes = recording.entries.iter().map(|entry| match &entry.action {
            Action::Line(line) => BYTES_PER_LINE + line.len(),
            Action::Stop(_) => BYTES_PER_LINE,
        });
        let bytes = BYTES_PER_REPLAY + line_bytes.sum::<usize>();
        let mut all = self.0.lock();
        all.retain(|cached| cached.timeline.recording().id != recording.id);
        let mut total = bytes + all.iter().map(|cached| cached.bytes).sum::<usize>();
        while total > CAPACITY_BYTES
            && let Some(oldest) = all.pop_front()
        {
            total -= oldest.bytes;
        }
        all.push_back(Cached { timeline: Arc::clone(timeline), bytes });
    }
}
