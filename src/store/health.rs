//! What the store's threads have found out, for the server to act on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::SetOnce;

use super::error::{Error, Result};

/// Shared by the store and its threads. A failure is for good, and the first reason stands.
#[derive(Default)]
pub struct Health {
    failure: SetOnce<String>,
    is_disk_low: AtomicBool,
}

impl Health {
    pub fn fail(&self, reason: String) -> Error {
        if self.failure.set(reason.clone()).is_ok() {
            tracing::error!(reason, "the store has failed");
        }
        Error::Failed(reason)
    }

    /// An error once the store has failed.
    pub fn check(&self) -> Result<()> {
        match self.failure.get() {
            Some(reason) => Err(Error::Failed(reason.clone())),
            None => Ok(()),
        }
    }

    pub async fn failed(&self) -> String {
        self.failure.wait().await.clone()
    }

    /// Runs the whole work of a thread that the store cannot do without.
    pub fn fail_on_panic(&self, thread: &str, work: impl FnOnce() -> Result<()>) -> Result<()> {
        // Nothing that `work` has left half done is used again.
        catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|_| Err(self.fail(format!("the database's {thread} has panicked"))))
    }

    pub fn is_disk_low(&self) -> bool {
        self.is_disk_low.load(Ordering::Relaxed)
    }

    /// Says in the log when it changes.
    pub fn set_disk_low(&self, is_low: bool) {
        match (self.is_disk_low.swap(is_low, Ordering::Relaxed), is_low) {
            (false, true) => tracing::warn!("the disk is low: keeping the rest for graded work"),
            (true, false) => tracing::warn!("the disk has room again"),
            (false, false) | (true, true) => {}
        }
    }
}
