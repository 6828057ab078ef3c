//! What every request handler is given.

use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::time::Instant;

use super::guard::Guard;
use crate::protocol::lab_records::{JoinAddresses, Projection};
use crate::server::Server;

pub struct Site {
    pub server: Arc<Server>,
    pub guard: Arc<Guard>,
    pub join: JoinAddresses,
    /// The projector's figures, and when they were worked out.
    pub projection: Mutex<Option<(Instant, Projection)>>,
}

impl Site {
    pub fn new(server: Arc<Server>, guard: Guard, join: JoinAddresses) -> Self {
        Self { server, guard: Arc::new(guard), join, projection: Mutex::default() }
    }
}
