//! What every request handler is given.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use tokio::sync::Semaphore;

use super::guard::Guard;
use super::submissions::MOST_BYTES_IN_HAND;
use crate::model::{Owner, Refusal, RefusalCode};
use crate::protocol::lab_records::JoinAddresses;
use crate::server::{Server, lock};

pub struct Site {
    pub server: Arc<Server>,
    pub guard: Arc<Guard>,
    pub join: JoinAddresses,
    /// A permit for each byte that uploads may hold in memory.
    pub upload_room: Semaphore,
    pub uploading: Uploading,
}

/// Who is sending files just now.
#[derive(Default)]
pub struct Uploading(Mutex<HashSet<Owner>>);

/// Lasts as long as one upload, however that ends.
pub struct UploadTurn<'a>(&'a Uploading, Owner);

impl Uploading {
    pub fn begin(&self, who: Owner) -> Result<UploadTurn<'_>, Refusal> {
        if !lock(&self.0).insert(who) {
            return Err(RefusalCode::InUse
                .because("Another upload of yours is under way, so this one was not taken."));
        }
        Ok(UploadTurn(self, who))
    }
}

impl Drop for UploadTurn<'_> {
    fn drop(&mut self) {
        lock(&self.0.0).remove(&self.1);
    }
}

impl Site {
    pub fn new(server: Arc<Server>, guard: Guard, join: JoinAddresses) -> Self {
        let upload_room = Semaphore::new(MOST_BYTES_IN_HAND);
        Self { server, guard: Arc::new(guard), join, upload_room, uploading: Uploading::default() }
    }
}
