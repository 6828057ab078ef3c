//! A group commit: the writes of many players that share one transaction.

use std::sync::Arc;

use tokio::sync::SetOnce;

use super::db::Db;
use super::error::{Error, Result};
use super::journal::JournalRow;
use crate::model::SessionId;

/// A write other than lines. Its error fails the whole commit.
pub type Mutation = Box<dyn FnOnce(&Db) -> Result<()> + Send>;

/// What goes into one transaction: the lines, and then the changes in their order.
#[derive(Default)]
pub struct Commit {
    pub lines: JournalRow,
    pub changes: Vec<Mutation>,
}

/// Where everyone in a commit learns how it went: which sessions' lines were left out because the
/// sessions are gone, or else why nothing was stored.
#[derive(Clone, Default)]
pub struct Receipt(Arc<SetOnce<Result<Vec<SessionId>>>>);

/// The claim to an answer for lines that are queued.
///
/// `Store::append` gives one to a player's task, which must show the lines' results to nobody until
/// [`Self::committed`] succeeds. The lines are stored whether or not anyone waits.
#[derive(Clone)]
pub struct Ticket {
    pub(super) session: SessionId,
    pub(super) receipt: Receipt,
}

impl Commit {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.changes.is_empty()
    }
}

impl Receipt {
    /// Whoever takes a commit from the queue does this, once.
    pub fn settle(self, result: Result<Vec<SessionId>>) {
        let _ = self.0.set(result);
    }

    /// Waits for the commit. Returns the sessions that are gone.
    pub async fn wait(&self) -> Result<&[SessionId]> {
        match self.0.wait().await {
            Ok(gone) => Ok(gone),
            Err(Error::Failed(reason)) => Err(Error::Failed(reason.clone())),
            Err(cause) => Err(Error::Commit(cause.to_string())),
        }
    }
}

impl Ticket {
    /// After an error, none of the ticket's lines is stored. It is safe to cancel.
    pub async fn committed(&self) -> Result<()> {
        let gone = self.receipt.wait().await?;
        if gone.contains(&self.session) { Err(Error::SessionGone) } else { Ok(()) }
    }
}
