//! What one connection's task owns. It knows no socket, so telnet and the web share it.

use std::sync::Arc;

use jiff::Timestamp;

use super::listener::Peer;
use super::queries::replays::Replay;
use super::shared::Server;
use crate::game::rules::Secrets;
use crate::model::{ConnectionId, Identity, Now, Refusal, SessionId};
use crate::protocol::records::GoodbyeReason;
use crate::protocol::{Activity, BaseState, ModeName, News, Output, Reply, ServerEvent, State};
use crate::replay::Cursor;
use crate::session::Session;
use crate::world::{Leaving, Terms, World};

/// One connection's state. Only its own task touches it, so it needs no lock.
///
/// It is in the `World` from `SharedWorld::admit` until it is dropped, however the task ends. The
/// functions in `lines`, `notices`, `playing`, `sessions` and `commands` act on it, and leave what
/// they have to say in `output`.
pub struct Player {
    pub server: Arc<Server>,
    pub id: ConnectionId,
    pub mode: Mode,
    pub output: Output,
    /// Whether its comings and goings are logged. In a storm of connections, not all are.
    pub is_logged: bool,
    /// Why their last session was taken from them, until they have done something else. What they
    /// type next is most likely meant for it.
    pub lost_session: Option<Refusal>,
    pub peer: Peer,
    /// How often the meaning of the next line may have changed.
    changes: u64,
    departure: Option<Departure>,
}

/// What a line without a slash goes to.
#[derive(Default)]
pub enum Mode {
    #[default]
    Lobby,
    Playing(ActiveSession),
    /// The lobby, with another player's moves arriving. The world knows whose.
    Watching,
    /// Leaving the replay leads back to the session that was `paused` for it, if there was one.
    Replaying {
        replay: Replay,
        at: Cursor,
        paused: Option<ActiveSession>,
    },
}

/// The session being played, with its undo history.
pub struct ActiveSession {
    pub id: SessionId,
    pub session: Session,
    pub started: Timestamp,
    pub terms: Terms,
    /// Whether their last line would have given up an attempt before its first move.
    pub was_asked_to_confirm: bool,
}

/// Why a connection ends.
#[derive(Clone, Copy)]
pub enum Departure {
    Goodbye(GoodbyeReason),
    /// The client has ended its input.
    Closed,
    Lost,
    Stalled,
}

impl ActiveSession {
    pub fn is_untouched_attempt(&self) -> bool {
        self.terms.attempt.is_some() && self.session.standing().turns == 0
    }

    /// The undo list is left out for a player who reads words, and so would never see it.
    pub fn activity(&self, with_history: bool) -> Activity {
        let attempt = self.terms.attempt.as_ref();
        Activity {
            session: self.id,
            game: self.session.setup().game,
            lab: attempt.map(|attempt| attempt.lab.clone()),
            exercise: attempt.map(|attempt| attempt.exercise.clone()),
            race: self.terms.race,
            history: if with_history { self.session.history_with(Secrets::Withheld) } else { None },
            prompt: self.session.prompt(),
        }
    }
}

impl Mode {
    /// The session that the player holds, whether or not a replay is in front of it.
    pub fn session(&self) -> Option<&ActiveSession> {
        match self {
            Self::Playing(active) => Some(active),
            Self::Replaying { paused, .. } => paused.as_ref(),
            Self::Lobby | Self::Watching => None,
        }
    }

    /// Takes that session out. A replay stays open.
    pub fn take_session(&mut self) -> Option<ActiveSession> {
        match std::mem::take(self) {
            Self::Playing(active) => Some(active),
            Self::Replaying { replay, at, paused } => {
                *self = Self::Replaying { replay, at, paused: None };
                paused
            }
            other @ (Self::Lobby | Self::Watching) => {
                *self = other;
                None
            }
        }
    }

    pub fn close_replay(&mut self) {
        if let Self::Replaying { paused, .. } = self {
            *self = paused.take().map_or(Self::Lobby, Self::Playing);
        }
    }
}

impl Player {
    pub fn new(server: Arc<Server>, id: ConnectionId, peer: Peer, is_logged: bool) -> Self {
        let output = Output::default();
        Self {
            server,
            id,
            mode: Mode::Lobby,
            output,
            is_logged,
            lost_session: None,
            peer,
            changes: 0,
            departure: None,
        }
    }

    /// Makes one call on the world, as this connection.
    pub fn world<T>(&self, call: impl FnOnce(&mut World, ConnectionId, Now) -> T) -> T {
        self.server.world.with(|world, now| call(world, self.id, now))
    }

    pub fn me(&self) -> Arc<Identity> {
        self.server.world.identity(self.id)
    }

    pub fn is_staying(&self) -> bool {
        self.departure.is_none()
    }

    pub fn leave(&mut self, departure: Departure) {
        self.departure.get_or_insert(departure);
    }

    /// Names the state that the player is in, for a click to say that it was made there.
    pub fn stamp(&self) -> String {
        format!("{}-{}", self.id, self.changes)
    }

    /// Makes every click that is still on its way stale.
    pub fn change_stamp(&mut self) {
        self.changes += 1;
    }

    /// Answers a line, and adds the current prompt.
    pub fn reply(&mut self, mut reply: Reply) {
        let activity = self.activity();
        reply.narration.text += &self.prompt(activity.as_ref());
        self.reply_from(reply, activity.as_ref());
    }

    /// Answers a line that left the player at `activity`. The text has its prompt already.
    pub fn reply_from(&mut self, reply: Reply, activity: Option<&Activity>) {
        if self.output.is_json() {
            self.output.json_reply(&reply, self.state(activity));
        } else {
            self.output.text(reply.narration.text);
        }
    }

    /// Says something that nobody asked for.
    pub fn notify(&mut self, event: ServerEvent) {
        self.deliver(&[Arc::new(News::new(event))]);
    }

    pub fn deliver(&mut self, mail: &[Arc<News>]) {
        if !mail.is_empty() {
            let activity = self.activity();
            self.output.news(mail, &self.state(activity.as_ref()));
        }
    }

    fn activity(&self) -> Option<Activity> {
        match &self.mode {
            Mode::Playing(active) => Some(active.activity(self.output.is_json())),
            Mode::Lobby | Mode::Watching | Mode::Replaying { .. } => None,
        }
    }

    fn prompt(&self, activity: Option<&Activity>) -> String {
        match activity {
            _ if !self.is_staying() => String::new(),
            Some(activity) => activity.prompt.to_string(),
            None if matches!(self.mode, Mode::Replaying { .. }) => "replay> ".to_owned(),
            None => "lobby> ".to_owned(),
        }
    }

    fn state<'a>(&self, activity: Option<&'a Activity>) -> State<'a> {
        let me = self.me();
        let base = BaseState {
            player: me.handle.clone(),
            role: me.role,
            connection: self.id,
            mode: match self.mode {
                _ if activity.is_some() => ModeName::Game,
                Mode::Lobby | Mode::Playing(_) => ModeName::Lobby,
                Mode::Watching => ModeName::Watching,
                Mode::Replaying { .. } => ModeName::Replay,
            },
            prompt: self.prompt(activity),
            stamp: self.stamp(),
            situation: self.world(|world, id, now| world.situation(id, now)),
        };
        State { base, activity }
    }
}

/// Runs however the task ends, a panic included.
impl Drop for Player {
    fn drop(&mut self) {
        use GoodbyeReason::{Evicted, Foreign, Replaced};
        let (reason, leaving) = match self.departure {
            Some(Departure::Goodbye(reason @ (Evicted | Foreign | Replaced))) => {
                (reason.into(), Leaving::ByAccident)
            }
            Some(Departure::Goodbye(reason)) => (reason.into(), Leaving::ForGood),
            Some(Departure::Closed) => ("closed", Leaving::ByAccident),
            Some(Departure::Lost) => ("lost", Leaving::ByAccident),
            Some(Departure::Stalled) => ("stalled", Leaving::ByAccident),
            None => ("fault", Leaving::ByAccident),
        };
        if self.is_logged {
            tracing::info!(player = self.me().handle, reason, "disconnected");
        }
        self.server.world.depart(self.id, leaving);
    }
}
