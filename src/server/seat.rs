//! What the rest of the server can see of one connection. Its session is not here.

use std::net::IpAddr;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;

use super::mailbox::{Channel, Mailbox};
use super::message::Message;
use crate::game::Game;
use crate::model::{ConnectionId, Identity, SessionId};
use crate::session::Prompt;

pub struct Seat {
    pub id: ConnectionId,
    pub address: IpAddr,
    pub mailbox: Mailbox,
    status: Mutex<Status>,
}

/// The session that a player is in, as far as they can see it themselves.
#[derive(Clone, Debug, Serialize)]
pub struct Activity {
    pub session: SessionId,
    pub game: Game,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exercise: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub race: Option<crate::model::RaceId>,
    #[serde(flatten)]
    pub prompt: Prompt,
}

pub struct Status {
    pub identity: Arc<Identity>,
    pub activity: Option<Activity>,
    /// The session that this connection alone may add to. The hub can take it away.
    pub lease: Option<SessionId>,
    pub last_input: Timestamp,
    pub refusals_in_a_row: u32,
    pub is_muted: bool,
    pub is_private: bool,
    pub watchers: Vec<Watcher>,
}

pub struct Watcher {
    pub seat: Arc<Seat>,
    pub is_staff: bool,
}

impl Activity {
    /// Whether a peer could gain by seeing it.
    pub fn is_contest(&self) -> bool {
        self.exercise.is_some() || self.race.is_some()
    }

    /// The prompt, after a drawing for the games whose prompt does not say where things are.
    pub fn standing(&self) -> String {
        let drawing = self.prompt.view.drawing().map(|event| event.to_string());
        format!("{}{}", drawing.unwrap_or_default(), self.prompt)
    }

    pub fn describe(&self) -> String {
        match (&self.exercise, self.race) {
            (Some(exercise), _) => format!("exercise {exercise}"),
            (_, Some(race)) => format!("{} race {race}", self.game),
            _ => self.game.to_string(),
        }
    }
}

impl Status {
    /// Of one player's connections, the liveliest is in a game and was used last.
    pub fn liveliness(&self) -> (bool, Timestamp) {
        (self.activity.is_some(), self.last_input)
    }
}

impl Seat {
    pub fn new(id: ConnectionId, address: IpAddr, identity: Identity, now: Timestamp) -> Self {
        let status = Status {
            identity: Arc::new(identity),
            activity: None,
            lease: None,
            last_input: now,
            refusals_in_a_row: 0,
            is_muted: false,
            is_private: false,
            watchers: Vec::new(),
        };
        Self { id, address, mailbox: Mailbox::default(), status: Mutex::new(status) }
    }

    pub fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock()
    }

    pub fn identity(&self) -> Arc<Identity> {
        Arc::clone(&self.status().identity)
    }

    pub fn tell(&self, channel: Channel, message: Message) {
        self.mailbox.send(channel, &Arc::new(message));
    }

    /// Sends the watchers a message, which is only made if there are any.
    pub fn show_watchers(&self, message: impl FnOnce(&Identity) -> Message) {
        let status = self.status();
        if !status.watchers.is_empty() {
            let message = Arc::new(message(&status.identity));
            status.watchers.iter().for_each(|it| it.seat.mailbox.send(Channel::Feed, &message));
        }
    }

    /// Where the player stands, in the game's own words, for a watcher to start from.
    pub fn snapshot(&self, kind: &'static str, preface: &str) -> Message {
        let Status { identity, activity, .. } = &*self.status();
        let place = match activity {
            Some(activity) => {
                format!(
                    "session {}, {}:\n{}",
                    activity.session,
                    activity.describe(),
                    activity.standing()
                )
            }
            None => "the lobby.".to_owned(),
        };
        let text = format!("{preface}\n{} is in {place}", identity.handle);
        Message::new(kind, text).with("player", &identity.handle).with("view", activity)
    }

    /// Each watcher's own task notices, and tells them.
    pub fn shed_watchers(&self, goes: impl Fn(&Watcher) -> bool) {
        let mut status = self.status();
        status.watchers.extract_if(.., |it| goes(it)).for_each(|it| it.seat.mailbox.ring());
    }
}

pub fn broadcast<'a>(
    seats: impl IntoIterator<Item = &'a Arc<Seat>>,
    channel: Channel,
    message: Message,
) {
    let message = Arc::new(message);
    seats.into_iter().for_each(|seat| seat.mailbox.send(channel, &message));
}
