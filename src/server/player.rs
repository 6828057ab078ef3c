//! What one connection's task owns, and what it does with each line and each notice. It knows no
//! socket, so telnet and the web share it.

use std::sync::Arc;

use jiff::Timestamp;
use tracing::Span;

use super::listener::Peer;
use super::queries::replays::ReplayPermit;
use super::reader::Reader;
use super::{Server, commands, playing, sessions};
use crate::game::rules::Secrets;
use crate::model::{ConnectionId, Identity, LoginCode, Now, Refusal, RefusalCode, SessionId};
use crate::protocol::records::GoodbyeReason;
use crate::protocol::table::{self, has_slash};
use crate::protocol::{Activity, BaseState, ModeName, Reply, ServerEvent, State, news_to_json};
use crate::replay::Cursor;
use crate::session::{Action, Session};
use crate::wire::Input;
use crate::world::{Leaving, Stakes, World};

/// Enough rounds to empty a full mailbox, and no more, since others may keep filling it.
const ROUNDS_TO_CATCH_UP: usize = 16;

/// One connection's state. Only its own task touches it, so it needs no lock.
///
/// It is in the `World` from `SharedWorld::admit` until it is dropped, however the task ends. The
/// functions in `playing`, `sessions` and `commands` act on it. Nothing here writes to the socket:
/// what is to be said is collected, and the task's loop sends it.
pub struct Player {
    pub server: Arc<Server>,
    pub id: ConnectionId,
    pub mode: Mode,
    /// Whether it has asked for JSON in place of words.
    pub is_json: bool,
    output: Vec<String>,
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
#[expect(clippy::large_enum_variant, reason = "each connection has only one")]
pub enum Mode {
    #[default]
    Lobby,
    Playing(ActiveSession),
    /// The lobby, with another player's moves arriving. The world knows whose.
    Watching,
    /// Leaving the replay leads back to the session that was `paused` for it, if there was one.
    Replaying {
        replay: ReplayPermit,
        at: Cursor,
        paused: Option<ActiveSession>,
    },
}

/// The session being played, with its undo history.
pub struct ActiveSession {
    pub id: SessionId,
    pub session: Session,
    pub started: Timestamp,
    pub stakes: Stakes,
    /// Whether their last line would have given up an attempt before its first move.
    pub was_asked_to_confirm: bool,
    /// Marks what is logged while its lines are played. It lies inside the connection's span.
    pub span: Span,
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
    pub fn new(id: SessionId, session: Session, started: Timestamp, stakes: Stakes) -> Self {
        let span = tracing::debug_span!("session", id = id.0);
        Self { id, session, started, stakes, was_asked_to_confirm: false, span }
    }

    pub fn is_untouched_attempt(&self) -> bool {
        self.stakes.attempt.is_some() && self.session.standing().turns == 0
    }

    /// The undo list is left out for a player who reads words, and so would never see it.
    pub fn activity(&self, with_history: bool) -> Activity {
        let attempt = self.stakes.attempt.as_ref();
        Activity {
            session: self.id,
            game: self.session.setup().game,
            lab: attempt.map(|attempt| attempt.lab.clone()),
            exercise: attempt.map(|attempt| attempt.exercise.clone()),
            race: self.stakes.race,
            terms_left: self.session.terms_left(),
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
        Self {
            server,
            id,
            mode: Mode::Lobby,
            is_json: false,
            output: Vec::new(),
            is_logged,
            lost_session: None,
            peer,
            changes: 0,
            departure: None,
        }
    }

    /// Deals with one input and, if that is a move, with the moves that came with it.
    pub async fn handle_input(&mut self, input: Input, reader: &mut Reader) {
        let info = |text: &str| ServerEvent::Info { text: text.to_owned() };
        match input {
            Input::Line(line) => {
                if let Err(refusal) = self.handle_line(line, reader).await {
                    self.reply(Reply::refusal(refusal));
                }
            }
            Input::Unreadable(refusal) => self.reply(Reply::refusal(refusal)),
            // Whoever presses Ctrl-C may be trying to get out, so a person is told how.
            Input::Interrupt(_) if !self.is_json => self.notify(info("To leave, type /quit")),
            Input::AreYouThere => self.notify(info("wumpd is here.")),
            Input::Interrupt(_) | Input::Negotiation(_) | Input::Noise => {}
            Input::End => {
                self.catch_up().await;
                self.leave(Departure::Closed);
            }
            Input::Foreign(why) => {
                let reason = GoodbyeReason::Foreign;
                self.leave(Departure::Goodbye(reason));
                self.notify(ServerEvent::Goodbye { reason, why: Some(why.to_owned()) });
            }
        }
    }

    /// In a game, a line without a slash is a move. Any other line is a command.
    async fn handle_line(&mut self, line: String, reader: &mut Reader) -> Result<(), Refusal> {
        // A click on the page carries a stamp of the state that it was made in. The second half of
        // a double click carries an old one, and is refused below.
        let (stamp, line) =
            table::split_stamp(&line).map_or((None, &*line), |(it, rest)| (Some(it), rest));
        let is_move = matches!(self.mode, Mode::Playing(_)) && !has_slash(line);
        let line = commands::screen_for_codes(self, line, is_move).await?;
        if !is_move {
            // News that came before a command precedes its reply.
            self.catch_up().await;
        }
        if stamp.is_some_and(|stamp| stamp != self.stamp()) {
            return Err(RefusalCode::Stale
                .because("Things had changed since that click, so it did nothing."));
        }
        if is_move {
            playing::confirm_giving_up(self, &line)?;
            self.handle_moves(line, reader).await;
        } else if self.is_staying() {
            commands::run(self, &line).await;
        }
        Ok(())
    }

    /// A person sends one move at a time. A script may send hundreds, which then share a commit.
    async fn handle_moves(&mut self, first: String, reader: &mut Reader) {
        // Until an attempt has begun, each line must be looked at by itself.
        let may_batch = !self.mode.session().is_some_and(ActiveSession::is_untouched_attempt);
        let is_plain_move =
            |line: &str| may_batch && !has_slash(line) && LoginCode::leak_in(line).is_none();
        let rest = std::iter::from_fn(|| reader.next_line_if(is_plain_move));
        let actions = std::iter::once(first).chain(rest).map(Action::Line);
        match playing::make_moves(self, actions).await {
            Ok(played) => {
                for line in played {
                    self.change_stamp();
                    if line.is_ending {
                        self.reply(line.reply);
                    } else {
                        self.reply_from(line.reply, Some(&line.activity));
                    }
                }
            }
            Err(playing::NotPlayed { lines, refusal }) => {
                // If the session is no longer theirs to play, they hear why first.
                self.handle_notices().await;
                (0..lines).for_each(|_| self.reply(Reply::refusal(refusal.clone())));
            }
        }
    }

    /// Acts on what has changed around the player: a lost lease, a deadline, a race, mail. If much
    /// mail is waiting, this takes some, and the task is woken again for the rest.
    pub async fn handle_notices(&mut self) {
        let notices = self.world(|world, me, now| world.take_notices(me, now));
        if matches!(self.mode, Mode::Watching) && !notices.is_watching {
            self.mode = Mode::Lobby;
        }
        if let Some(interruption) = notices.interruption
            && let Some(event) = sessions::let_go(self, interruption).await
        {
            self.change_stamp();
            self.notify(event);
        }
        if let Some(start) = notices.race_start {
            let event = match sessions::enter_race(self, start).await {
                Ok(reply) => ServerEvent::RaceStarted { reply },
                Err(refusal) => {
                    ServerEvent::RaceLeft { race: start.race, why: Some(refusal.message) }
                }
            };
            self.change_stamp();
            self.notify(event);
        }
        let mut mail = notices.mail;
        if let Some(reason) = notices.dismissal {
            self.leave(Departure::Goodbye(reason));
            mail.push(Arc::new(ServerEvent::Goodbye { reason, why: None }));
        }
        self.deliver(&mail);
    }

    /// The same, for all the mail that is waiting now.
    async fn catch_up(&mut self) {
        for _ in 0..ROUNDS_TO_CATCH_UP {
            self.handle_notices().await;
            if !self.is_staying() || !self.world(|world, me, _| world.has_mail(me)) {
                break;
            }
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
        reply.text += &self.prompt(activity.as_ref());
        self.reply_from(reply, activity.as_ref());
    }

    /// Answers a line that left the player at `activity`. The text has its prompt already.
    fn reply_from(&mut self, reply: Reply, activity: Option<&Activity>) {
        let message = if self.is_json { reply.to_json(&self.state(activity)) } else { reply.text };
        self.output.push(message);
    }

    /// Says something that nobody asked for.
    pub fn notify(&mut self, event: ServerEvent) {
        self.deliver(&[Arc::new(event)]);
    }

    /// As words, news starts on a line of its own, and the prompt follows it again.
    fn deliver(&mut self, mail: &[Arc<ServerEvent>]) {
        if mail.is_empty() {
            return;
        }
        let activity = self.activity();
        let state = self.state(activity.as_ref());
        if self.is_json {
            self.output.extend(mail.iter().map(|event| news_to_json(event, &state)));
        } else {
            let words: String = mail.iter().map(ToString::to_string).collect();
            self.output.push(format!("\n{words}{}", state.base.prompt));
        }
    }

    pub fn switch_to_json(&mut self) {
        if !self.is_json {
            // The last prompt left its line open.
            self.output.push("\n".to_owned());
            self.is_json = true;
        }
    }

    /// All that has been said since the last call.
    pub fn take_output(&mut self) -> Vec<String> {
        std::mem::take(&mut self.output)
    }

    fn activity(&self) -> Option<Activity> {
        match &self.mode {
            Mode::Playing(active) => Some(active.activity(self.is_json)),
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
