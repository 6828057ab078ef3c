//! Who is here, who may come in, and which connection owns which session.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::limits::{Limits, Meters, Ration};
use super::mailbox::Dismissal;
use super::seat::Seat;
use crate::model::{ConnectionId, Identity, Owner, Role, SessionId};

/// Logged-in connections never make room for newcomers, so one code must not fill the server.
const CONNECTIONS_PER_STUDENT: usize = 16;

pub struct Hub(Mutex<Tables>);

struct Tables {
    seats: BTreeMap<ConnectionId, Arc<Seat>>,
    addresses: HashMap<IpAddr, Address>,
    leases: HashMap<SessionId, Arc<Seat>>,
    last_connection: ConnectionId,
    last_guest: crate::model::GuestId,
}

#[derive(Default)]
struct Address {
    connections: usize,
    meters: Meters,
}

impl Hub {
    pub fn new(last_guest: crate::model::GuestId, now: Timestamp) -> Self {
        Self(Mutex::new(Tables {
            seats: BTreeMap::new(),
            addresses: HashMap::new(),
            leases: HashMap::new(),
            // A page names its old connection after a restart, so ids must not start over.
            last_connection: ConnectionId(now.as_microsecond()),
            last_guest,
        }))
    }

    /// Seats a newcomer as a guest, making room if need be. An error says which limit is reached.
    pub fn admit(
        &self,
        address: IpAddr,
        limits: &Limits,
        now: Timestamp,
    ) -> Result<Arc<Seat>, String> {
        let guest = self.new_guest();
        let mut tables = self.0.lock();
        let from_address = tables.addresses.get(&address).map_or(0, |it| it.connections);
        if let Some(limit) = limits.per_address.filter(|limit| from_address >= *limit)
            && !tables.evict(|seat| seat.address == address)
        {
            return Err(format!("Too many connections from your address: the limit is {limit}."));
        }
        if let Some(limit) = limits.connections.filter(|limit| tables.seats.len() >= *limit)
            && !tables.evict(|_| true)
        {
            return Err(format!("The server is full: its limit is {limit} connections."));
        }
        tables.last_connection.0 += 1;
        let seat = Arc::new(Seat::new(tables.last_connection, address, guest, now));
        tables.addresses.entry(address).or_default().connections += 1;
        tables.seats.insert(seat.id, Arc::clone(&seat));
        Ok(seat)
    }

    pub fn make_room(&self) {
        self.0.lock().evict(|_| true);
    }

    /// Closes a student's idlest connection if they have too many.
    pub fn trim_connections_of(&self, owner: Owner) {
        let seats = self.seats_of(owner);
        let idlest = seats.iter().min_by_key(|seat| seat.status().last_input);
        if let Some(idlest) = idlest.filter(|_| seats.len() > CONNECTIONS_PER_STUDENT) {
            self.0.lock().unseat(idlest);
            idlest.mailbox.dismiss(Dismissal::Evicted);
        }
    }

    pub fn leave(&self, seat: &Seat) {
        self.0.lock().unseat(seat);
    }

    pub fn new_guest(&self) -> Identity {
        let mut tables = self.0.lock();
        tables.last_guest.0 += 1;
        Identity::guest(tables.last_guest)
    }

    /// In order of arrival.
    pub fn seats(&self) -> Vec<Arc<Seat>> {
        self.0.lock().seats.values().cloned().collect()
    }

    /// The next few, for going through all without holding the others up.
    pub fn seats_after(&self, connection: ConnectionId, most: usize) -> Vec<Arc<Seat>> {
        self.0
            .lock()
            .seats
            .range(ConnectionId(connection.0 + 1)..)
            .take(most)
            .map(|(_, seat)| Arc::clone(seat))
            .collect()
    }

    pub fn seats_where(&self, test: impl Fn(&Identity) -> bool) -> Vec<Arc<Seat>> {
        self.0.lock().seats.values().filter(|seat| test(&seat.status().identity)).cloned().collect()
    }

    pub fn seats_of(&self, owner: Owner) -> Vec<Arc<Seat>> {
        self.seats_where(|identity| identity.owner == owner)
    }

    pub fn holder_of(&self, session: SessionId) -> Option<ConnectionId> {
        self.0.lock().leases.get(&session).map(|seat| seat.id)
    }

    /// Makes `seat` the session's one owner, without waiting for the last, who may be long dead.
    pub fn lease(&self, session: SessionId, seat: &Arc<Seat>) {
        self.release(seat);
        if let Some(last_owner) = self.0.lock().leases.insert(session, Arc::clone(seat)) {
            last_owner.status().lease = None;
            last_owner.mailbox.ring();
        }
        seat.status().lease = Some(session);
    }

    pub fn release(&self, seat: &Seat) {
        let session = seat.status().lease.take();
        if let Some(session) = session {
            self.0.lock().leases.remove(&session);
        }
    }

    /// Takes from what all guests at an address share.
    pub fn take_shared(&self, address: IpAddr, ration: Ration) -> bool {
        let mut tables = self.0.lock();
        tables.addresses.entry(address).or_default().meters.take(ration, ration.shared_rate())
    }

    pub fn forget_rested_addresses(&self) {
        let now = Instant::now();
        self.0.lock().addresses.retain(|_, it| it.connections > 0 || !it.meters.are_rested(now));
    }
}

impl Tables {
    fn unseat(&mut self, seat: &Seat) {
        if self.seats.remove(&seat.id).is_some()
            && let Some(address) = self.addresses.get_mut(&seat.address)
        {
            address.connections -= 1;
        }
    }

    /// Dismisses the longest-idle guest. Anyone can claim a name, so named players are next.
    fn evict(&mut self, is_eligible: impl Fn(&Seat) -> bool) -> bool {
        let ranked = self.seats.values().filter(|seat| is_eligible(seat)).map(|seat| {
            let status = seat.status();
            ((status.identity.role, status.last_input), seat)
        });
        let idlest = ranked.filter(|((role, _), _)| *role < Role::Student).min_by_key(|it| it.0);
        let Some(seat) = idlest.map(|(_, seat)| Arc::clone(seat)) else { return false };
        self.unseat(&seat);
        seat.mailbox.dismiss(Dismissal::Evicted);
        true
    }
}
