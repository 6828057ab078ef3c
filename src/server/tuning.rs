//! How the players' tasks are scheduled and stored. None of it changes what they do.
//!
//! A move has four stages: read, play, publish and write. A task that runs straight from one into
//! the next finds that a system call has pushed its code out of the processor's cache. So a group of
//! tasks goes through each stage together. The commit ends the second stage, and [`end_stage`] the
//! first and third. `docs/performance.md` says what this is worth.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::Poll;

use tokio::runtime::{Builder, Runtime};

const STAGES: u32 = 4;
/// How many ready sockets the runtime takes at a look, and so how many tasks go through the stages
/// together. Smaller groups need more commits. Tokio would take 1,024, whose data outgrows the cache.
const GROUP_SIZE: u32 = 64;
/// One group waits for its commit while the next plays. Both finish before the runtime looks at
/// the sockets again, or at what other threads have woken.
const TURNS_PER_ROUND: u32 = 2 * STAGES * GROUP_SIZE;

/// One thread runs every task, and others do all that waits for the disk. A second thread for tasks
/// pays only with far more busy players than a class has.
pub fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread()
        .max_io_events_per_tick(GROUP_SIZE as usize)
        .event_interval(TURNS_PER_ROUND)
        .global_queue_interval(TURNS_PER_ROUND)
        .enable_all()
        .build()
}

/// Goes to the back of the queue of tasks that are ready. Tokio's `yield_now` would also wait for
/// the next look at the sockets.
pub async fn end_stage() {
    let mut has_waited = false;
    poll_fn(|context| {
        if std::mem::replace(&mut has_waited, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}

/// Keeps a future outside its task. A task is as large as the largest future that it can await, all
/// the time. Doing this for all but moves saves each player 3 kB.
pub fn boxed<F: Future>(future: F) -> Pin<Box<F>> {
    Box::pin(future)
}
