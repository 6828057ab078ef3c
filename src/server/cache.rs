//! What takes long to work out and is asked for again and again, kept for a while.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use super::lock;
use super::shared_world::SharedWorld;
use crate::replay::Timeline;
use crate::session::Action;
use crate::store::SessionRow;

/// Room for every section of a few labs.
const CAPACITY: usize = 64;
/// An answer is kept for at least this many times as long as it took, so that asking again and
/// again keeps a reader busy for only a small part of its time.
const KEPT_PER_COST: u32 = 10;

/// It works out one answer at a time, so a crowd of askers costs no more than one does.
pub struct Cache<Key, Value> {
    freshness: Duration,
    /// Oldest first, each with the moment at which it goes stale. It is tokio's mutex, since the
    /// holder awaits the store.
    answers: Mutex<Vec<(Key, Value, Instant)>>,
}

impl<Key: PartialEq, Value: Clone> Cache<Key, Value> {
    pub fn new(freshness: Duration) -> Self {
        Self { freshness, answers: Mutex::default() }
    }

    /// `world` gives the time. `work_out` is awaited only if there is no fresh answer.
    pub async fn get(
        &self,
        world: &SharedWorld,
        key: Key,
        work_out: impl Future<Output = Value>,
    ) -> Value {
        let mut answers = self.answers.lock().await;
        let start = world.now().instant;
        answers.retain(|(_, _, stale_at)| start < *stale_at);
        if let Some((_, value, _)) = answers.iter().find(|(known, _, _)| *known == key) {
            return value.clone();
        }
        let value = work_out.await;
        let end = world.now().instant;
        if answers.len() == CAPACITY {
            answers.remove(0);
        }
        answers.push((key, value.clone(), end + self.freshness.max((end - start) * KEPT_PER_COST)));
        value
    }
}

/// Room for every replay of a class, or for two of the longest sessions.
const CAPACITY_BYTES: usize = 64 << 20;
/// An entry, its node in the undo history, and its share of the keyframes.
const BYTES_PER_LINE: usize = 200;
const BYTES_PER_REPLAY: usize = 16 * 1024;

/// The replays that people are looking at. Sharing them, and keeping only so many, bounds their
/// memory however many connections have one open. The one used last is at the back.
#[derive(Default)]
pub struct ReplayCache(std::sync::Mutex<VecDeque<Cached>>);

struct Cached {
    timeline: Arc<Timeline>,
    bytes: usize,
}

impl ReplayCache {
    /// The replay of a session, if it is here and the session has not ended since.
    pub fn get(&self, row: &SessionRow) -> Option<Arc<Timeline>> {
        let mut all = lock(&self.0);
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
        let mut all = lock(&self.0);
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
