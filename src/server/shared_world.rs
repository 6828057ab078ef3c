//! The one lock, around the `World`, and the wake-up calls that leave it.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use tokio::sync::Notify;

use super::lock;
use crate::model::{ConnectionId, Identity, Now};
use crate::world::{Leaving, Signal, World, arrivals};

/// Lets every task use the `World`, one at a time.
///
/// The mutex is a blocking one, not tokio's, because it is only ever held for a short call that
/// does not wait. The compiler keeps it so: the `World` is lent to a closure, which cannot `await`,
/// and no guard leaves this file.
pub struct SharedWorld {
    locked: Mutex<Locked>,
    clock: Clock,
}

struct Locked {
    world: World,
    wakers: HashMap<ConnectionId, Arc<Wakers>>,
}

/// What a connection's task waits on, besides its socket. A `Notify` keeps a call that comes while
/// the task is busy, and merges many into one.
#[derive(Default)]
pub struct Wakers {
    pub notices: Notify,
    pub dismissal: Notify,
}

impl SharedWorld {
    pub fn new(world: World, clock: Clock) -> Self {
        Self { locked: Mutex::new(Locked { world, wakers: HashMap::new() }), clock }
    }

    pub fn now(&self) -> Now {
        self.clock.now()
    }

    /// Runs `call` with the world to itself, then wakes the tasks that it concerned.
    pub fn with<T>(&self, call: impl FnOnce(&mut World, Now) -> T) -> T {
        let mut locked = lock(&self.locked);
        let result = call(&mut locked.world, self.now());
        locked.pass_on_signals();
        result
    }

    pub fn identity(&self, id: ConnectionId) -> Arc<Identity> {
        lock(&self.locked).world.identity(id)
    }

    pub fn admit(&self, address: IpAddr) -> Result<(ConnectionId, Arc<Wakers>), String> {
        let mut locked = lock(&self.locked);
        let admitted = arrivals::admit(&mut locked.world, address, self.now());
        locked.pass_on_signals();
        admitted.map(|id| (id, Arc::clone(locked.wakers.entry(id).or_default())))
    }

    pub fn depart(&self, id: ConnectionId, leaving: Leaving) {
        self.with(|world, now| arrivals::depart(world, id, leaving, now));
        lock(&self.locked).wakers.remove(&id);
    }
}

impl Locked {
    fn pass_on_signals(&mut self) {
        for (id, signal) in self.world.take_signals() {
            let Some(wakers) = self.wakers.get(&id) else { continue };
            wakers.notices.notify_one();
            if signal == Signal::Dismiss {
                wakers.dismissal.notify_one();
            }
        }
    }
}

/// The server's clock, which tests can set.
#[derive(Clone)]
pub enum Clock {
    System,
    #[cfg(test)]
    Manual(std::sync::Arc<std::sync::Mutex<Now>>),
}

impl Clock {
    pub fn now(&self) -> Now {
        match self {
            Self::System => Now::read(),
            #[cfg(test)]
            Self::Manual(now) => *lock(now),
        }
    }
}
