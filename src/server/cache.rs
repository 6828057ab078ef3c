//! Answers that many ask for and that take long to work out, kept for a moment.

use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use super::shared_world::SharedWorld;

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
