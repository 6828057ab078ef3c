//! Who is here, on which connections, and how to reach them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::mailbox::{self, Channel, Mailbox};
use crate::model::{CodeHash, ConnectionId, Identity, Now, Owner, SessionId};
use crate::protocol::records::GoodbyeReason;
use crate::protocol::{Activity, ServerEvent};

/// How long a player's place outlasts a lost connection.
pub const GRACE: Duration = Duration::from_secs(60);

/// What a connection's task must be told at once. The rest waits in its mailbox.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// There are notices to fetch.
    Wake,
    /// There are notices, and the connection is to close even if its reader has stalled.
    Dismiss,
}

/// What others can see of one connection. Its session is not here, but in its task.
pub struct Connection {
    pub id: ConnectionId,
    pub address: IpAddr,
    pub owner: Owner,
    pub activity: Option<Activity>,
    /// The session that it claimed last, and may not have entered yet.
    pub claimed: Option<SessionId>,
    pub last_input: Instant,
    pub watching: Option<Owner>,
    pub mailbox: Mailbox,
    /// Set once the server has decided to hang up. It then no longer counts as present.
    pub dismissal: Option<GoodbyeReason>,
}

/// What belongs to a player rather than to one connection of theirs.
pub struct Visitor {
    pub identity: Arc<Identity>,
    /// Oldest first.
    pub connections: Vec<ConnectionId>,
    /// The hash of the code with which a guest can come back.
    pub guest_key: Option<CodeHash>,
    pub is_muted: bool,
    pub is_private: bool,
    pub watchers: Vec<ConnectionId>,
    /// When they last typed something themselves.
    pub last_effort: Instant,
    pub refusals_in_a_row: u32,
    /// Whom a connection that was lost had been watching, and until when that is remembered.
    pub lost_watch: Option<(Owner, Instant)>,
    /// The end of their last race, in case it went to a dead connection, and until when.
    pub race_result: Option<(Arc<ServerEvent>, Instant)>,
}

/// Every connection's owner has a `Visitor`, and a `Visitor` lists only connections that exist. A
/// connection exists for as long as its task does, so a task's own id is always good.
#[derive(Default)]
pub struct Presence {
    connections: HashMap<ConnectionId, Connection>,
    visitors: HashMap<Owner, Visitor>,
    /// The visitors who have no connection, and when each is forgotten.
    pub away: HashMap<Owner, Instant>,
    /// Of connections that are present, by address.
    counts: HashMap<IpAddr, usize>,
    count: usize,
    pub signals: Vec<(ConnectionId, Signal)>,
}

impl Visitor {
    pub fn new(identity: Identity, now: Now) -> Self {
        Self {
            identity: Arc::new(identity),
            connections: Vec::new(),
            guest_key: None,
            is_muted: false,
            is_private: false,
            watchers: Vec::new(),
            last_effort: now.instant,
            refusals_in_a_row: 0,
            lost_watch: None,
            race_result: None,
        }
    }

    pub fn can_return(&self) -> bool {
        self.identity.code_hash.is_some() || self.guest_key.is_some()
    }
}

impl Presence {
    pub fn add(&mut self, id: ConnectionId, address: IpAddr, identity: Identity, now: Now) {
        let connection = Connection {
            id,
            address,
            owner: identity.owner,
            activity: None,
            claimed: None,
            last_input: now.instant,
            watching: None,
            mailbox: Mailbox::default(),
            dismissal: None,
        };
        self.connections.insert(id, connection);
        self.count += 1;
        *self.counts.entry(address).or_default() += 1;
        self.assign(id, identity, now);
    }

    /// Makes a connection someone else's. Whose it was stays a `Visitor` until forgotten.
    pub fn assign(&mut self, id: ConnectionId, identity: Identity, now: Now) -> &mut Visitor {
        self.detach(id);
        self.connection_mut(id).owner = identity.owner;
        self.away.remove(&identity.owner);
        let visitor = self.visitors.entry(identity.owner);
        let visitor = visitor.or_insert_with(|| Visitor::new(identity.clone(), now));
        visitor.identity = Arc::new(identity);
        visitor.connections.push(id);
        visitor
    }

    pub fn remove(&mut self, id: ConnectionId) {
        self.stop_counting(id);
        self.detach(id);
        self.connections.remove(&id);
    }

    fn detach(&mut self, id: ConnectionId) {
        if let Some(visitor) = self.visitors.get_mut(&self.connections[&id].owner) {
            visitor.connections.retain(|other| *other != id);
        }
    }

    pub fn forget(&mut self, owner: Owner) {
        self.visitors.remove(&owner);
        self.away.remove(&owner);
    }

    pub fn dismiss(&mut self, id: ConnectionId, reason: GoodbyeReason) {
        self.stop_counting(id);
        self.connection_mut(id).dismissal.get_or_insert(reason);
        self.signals.push((id, Signal::Dismiss));
    }

    fn stop_counting(&mut self, id: ConnectionId) {
        let connection = &self.connections[&id];
        if connection.dismissal.is_none()
            && let Some(count) = self.counts.get_mut(&connection.address)
        {
            self.count -= 1;
            *count -= 1;
            if *count == 0 {
                self.counts.remove(&connection.address);
            }
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn count_from(&self, address: IpAddr) -> usize {
        self.counts.get(&address).copied().unwrap_or(0)
    }

    pub fn connection(&self, id: ConnectionId) -> &Connection {
        &self.connections[&id]
    }

    pub fn connection_mut(&mut self, id: ConnectionId) -> &mut Connection {
        self.connections.get_mut(&id).expect("a connection exists as long as its task")
    }

    /// Those that are present, in no order.
    pub fn connections(&self) -> impl Iterator<Item = &Connection> {
        self.connections.values().filter(|it| it.dismissal.is_none())
    }

    pub fn connections_of(&self, owner: Owner) -> impl Iterator<Item = &Connection> {
        let ids = self.visitor(owner).into_iter().flat_map(|visitor| &visitor.connections);
        ids.map(|id| self.connection(*id)).filter(|it| it.dismissal.is_none())
    }

    /// Of a player's connections, the one that speaks for them: in a game, and used last.
    pub fn main_connection(&self, owner: Owner) -> Option<&Connection> {
        self.connections_of(owner).max_by_key(|it| (it.activity.is_some(), it.last_input))
    }

    pub fn visitor(&self, owner: Owner) -> Option<&Visitor> {
        self.visitors.get(&owner)
    }

    pub fn visitor_mut(&mut self, owner: Owner) -> Option<&mut Visitor> {
        self.visitors.get_mut(&owner)
    }

    /// Those who are here, or have only just lost their connection.
    pub fn visitors(&self) -> impl Iterator<Item = &Visitor> {
        self.visitors.values()
    }

    pub fn visitor_at(&self, id: ConnectionId) -> &Visitor {
        &self.visitors[&self.connection(id).owner]
    }

    pub fn visitor_at_mut(&mut self, id: ConnectionId) -> &mut Visitor {
        let owner = self.connection(id).owner;
        self.visitor_mut(owner).expect("every connection's owner is a visitor")
    }

    pub fn identity_at(&self, id: ConnectionId) -> &Arc<Identity> {
        &self.visitor_at(id).identity
    }

    pub fn wake(&mut self, id: ConnectionId) {
        self.signals.push((id, Signal::Wake));
    }

    /// Leaves an event in these connections' mailboxes, and wakes their tasks.
    pub fn send(
        &mut self,
        readers: impl IntoIterator<Item = ConnectionId>,
        channel: Channel,
        event: impl Into<Arc<ServerEvent>>,
    ) {
        let event = event.into();
        let bytes = mailbox::size_of(&event);
        for id in readers {
            if self.connection_mut(id).mailbox.put(channel, &event, bytes) {
                self.wake(id);
            }
        }
    }

    /// Sends to each connection of these players.
    pub fn tell(
        &mut self,
        owners: impl IntoIterator<Item = Owner>,
        channel: Channel,
        event: impl Into<Arc<ServerEvent>>,
    ) {
        let connections = owners.into_iter().flat_map(|owner| self.connections_of(owner));
        let readers: Vec<_> = connections.map(|it| it.id).collect();
        self.send(readers, channel, event);
    }

    /// Tells every connection but `sender` whose player `is_meant`.
    pub fn broadcast(
        &mut self,
        sender: ConnectionId,
        is_meant: impl Fn(&Identity) -> bool,
        channel: Channel,
        event: ServerEvent,
    ) {
        let others = self.connections().map(|it| it.id).filter(|id| *id != sender);
        let readers: Vec<_> = others.filter(|id| is_meant(self.identity_at(*id))).collect();
        self.send(readers, channel, event);
    }
}
