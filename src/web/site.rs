//! What every request handler is given.

use std::sync::Arc;

use super::guard::Guard;
use crate::protocol::lab_records::JoinAddresses;
use crate::server::Server;

pub struct Site {
    pub server: Arc<Server>,
    pub guard: Arc<Guard>,
    pub join: JoinAddresses,
}

impl Site {
    pub fn new(server: Arc<Server>, guard: Guard, join: JoinAddresses) -> Self {
        Self { server, guard: Arc::new(guard), join }
    }
}
