//! What a connection's task finds when it is woken, and what comes due with time.
//!
//! Nobody gives a task orders. Others change the world and wake it, and it asks how things stand.
//! So there is no queue of orders to overflow, and none that arrives too late to be true.

use std::sync::Arc;

use super::leases::Interruption;
use super::race_hosting::may_start;
use super::race_progress::RaceStart;
use super::state::World;
use crate::model::{ConnectionId, Now};
use crate::protocol::records::GoodbyeReason;
use crate::protocol::{News, Racing, ServerEvent, Situation};

/// What a task must act on, in this order.
pub struct Notices {
    /// Why it must let go of its session.
    pub interruption: Option<Interruption>,
    pub race_start: Option<RaceStart>,
    pub is_watching: bool,
    pub mail: Vec<Arc<News>>,
    pub dismissal: Option<GoodbyeReason>,
}

impl World {
    pub fn take_notices(&mut self, id: ConnectionId, now: Now) -> Notices {
        let session = self.presence.connection(id).activity.as_ref().map(|it| it.session);
        let interruption = session.and_then(|session| self.interruption(id, session, now));
        let mail = self.take_mail(id);
        let connection = self.presence.connection(id);
        let notices = Notices {
            interruption,
            race_start: self.due_race(id),
            is_watching: connection.watching.is_some(),
            mail,
            dismissal: connection.dismissal,
        };
        if self.has_mail(id) {
            self.presence.wake(id);
        }
        notices
    }

    pub fn has_mail(&self, id: ConnectionId) -> bool {
        !self.presence.connection(id).mailbox.is_empty()
    }

    fn take_mail(&mut self, id: ConnectionId) -> Vec<Arc<News>> {
        let connection = self.presence.connection_mut(id);
        let has_missed_moves = connection.mailbox.has_missed_moves;
        if has_missed_moves {
            connection.mailbox.drop_feed();
        }
        let mut mail = connection.mailbox.take_some();
        let count = std::mem::take(&mut connection.mailbox.missed_messages);
        if count > 0 {
            mail.push(Arc::new(News::new(ServerEvent::Missed { count })));
        }
        if has_missed_moves
            && let Some(target) = connection.watching
            && let Some(visitor) = self.presence.visitor(target)
        {
            let player = visitor.identity.handle.clone();
            let event = ServerEvent::FellBehind { player, view: self.view_of(target) };
            mail.push(Arc::new(News::new(event)));
        }
        mail
    }

    pub fn situation(&self, connection: ConnectionId, now: Now) -> Situation {
        let visitor = self.presence.visitor_at(connection);
        let me = &visitor.identity;
        let hand = me.owner.player().and_then(|player| self.classroom.hands.get(&player));
        Situation {
            name: me.is_listed().then(|| me.name.clone()),
            private: visitor.is_private,
            hand: hand.map(|hand| hand.question.clone()),
            seconds_left: self.seconds_left(connection, now),
            racing: self.races.joined_by(me.owner).map(|race| Racing {
                race: race.id,
                phase: race.phase(),
                is_host: may_start(race, me),
                seconds_left: race.seconds_left(now.instant),
            }),
        }
    }

    /// Does what time alone brings about. One timer serves all, so no player needs their own.
    pub fn tick(&mut self, now: Now) {
        self.classroom.update_rules(now.time);
        self.tick_races(now);
        self.close_idle(now);
        self.forget_overdue(now);
        self.tick_deadlines(now);
        self.rates.forget_rested(now.instant);
    }
}
