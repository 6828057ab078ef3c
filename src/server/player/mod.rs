//! One connection's state, and its answers. It knows no socket, so telnet and the web share it.

mod live;
mod moves;
mod output;
mod surroundings;

use std::sync::Arc;
use std::time::Duration;

use super::limits::{Meters, Ration};
use super::message::{Message, Reply};
use super::race::Race;
use super::seat::Seat;
use super::{Outgoing, Output, Server, commands};
use crate::model::{Code, Identity, Leak, LoginCode, Refusal, SessionId};
use crate::wire::Input;
use live::Live;
use moves::Batch;

/// A round ends early once this much output waits, so that none holds much memory.
const OUTPUT_BYTES_PER_ROUND: usize = 32 * 1024;
/// Once an address has used up a shared ration, each connection still gets this many, slowly. So a
/// runaway loop does not shut out the guests beside it.
const OVERDRAFTS: u8 = 3;

pub struct Player {
    pub server: Arc<Server>,
    pub seat: Arc<Seat>,
    /// The session being played, with its undo history.
    pub live: Option<Live>,
    /// Lines that the session has played, and the store has yet to commit.
    batch: Option<Box<Batch>>,
    pub viewer: Option<Box<commands::Viewer>>,
    pub watching: Option<Arc<Seat>>,
    pub race: Option<Arc<Race>>,
    pub speaks_json: bool,
    output: Output,
    output_bytes: usize,
    meters: Meters,
    overdrafts: u8,
    /// Why the connection is ending, once it is.
    leaving: Option<&'static str>,
}

impl Player {
    pub fn new(server: Arc<Server>, seat: Arc<Seat>) -> Self {
        let mut player = Self {
            server,
            seat,
            live: None,
            batch: None,
            viewer: None,
            watching: None,
            race: None,
            speaks_json: false,
            output: Output::new(),
            output_bytes: 0,
            meters: Meters::default(),
            overdrafts: 0,
            leaving: None,
        };
        player.reply(commands::greeting(&player));
        player
    }

    pub fn me(&self) -> Arc<Identity> {
        self.seat.identity()
    }

    pub fn is_staying(&self) -> bool {
        self.leaving.is_none()
    }

    pub fn leave(&mut self, reason: &'static str) {
        self.leaving.get_or_insert(reason);
    }

    /// Whether this round can take another line.
    pub fn has_room(&self) -> bool {
        self.is_staying() && self.output_bytes < OUTPUT_BYTES_PER_ROUND
    }

    /// Plays an ordinary game line at once. Anything else is handed back, for [`Self::handle`].
    pub fn try_play(&mut self, input: Input) -> Option<Input> {
        match input {
            Input::Line(line)
                if self.is_for_session(&line)
                    && self.may_play_on()
                    && LoginCode::leak_in(&line) == Leak::Possible(Vec::new()) =>
            {
                self.play(line);
                None
            }
            other => Some(other),
        }
    }

    fn is_for_session(&self, line: &str) -> bool {
        self.live.is_some() && self.viewer.is_none() && !commands::has_slash(line)
    }

    pub async fn handle(&mut self, input: Input) {
        // Replies keep the order of their lines, and news that came before a line precedes it.
        self.commit().await;
        let session = match &input {
            Input::Line(line) if self.is_for_session(line) => {
                self.live.as_ref().map(|live| live.id)
            }
            _ => None,
        };
        self.attend().await;
        match input {
            _ if !self.is_staying() => {}
            Input::Line(line) => self.handle_line(line, session).await,
            Input::Unreadable(refusal) => self.reply(refusal.into()),
            Input::Negotiation(answer) => self.output.push(Outgoing::Telnet(answer)),
            Input::Interrupt(answer) => {
                // Telnet throws away whatever precedes this answer, replies and news included.
                self.output.insert(0, Outgoing::Telnet(answer));
                self.say_how_to_leave();
            }
            Input::Noise => {}
            Input::End => self.leave("closed"),
            Input::Foreign(text) => {
                self.leave("foreign");
                self.notify(&[&Message::goodbye("foreign", text)]);
            }
        }
    }

    /// `session` is the one that the line was typed for, if any.
    async fn handle_line(&mut self, line: String, session: Option<SessionId>) {
        self.seat.status().last_input = self.server.clock.now();
        let is_login = session.is_none() && commands::is_login(&line);
        if !is_login && let Err(refusal) = self.check_for_code(&line).await {
            return self.reply(refusal.into());
        }
        self.let_go_if_lost().await;
        if session.is_none() {
            let reply = commands::run(self, &line).await.unwrap_or_else(Reply::from);
            self.reply(reply);
        } else if self.live.as_ref().map(|live| live.id) == session {
            self.play(line);
            self.commit().await;
        } else {
            let too_late = "That line came too late for the session, and was not played.";
            self.reply(Code::Closed.because(too_late).into());
        }
    }

    /// Keeps a login code out of the log, the store and other players' sight.
    async fn check_for_code(&mut self, line: &str) -> Result<(), Refusal> {
        let holds_code = match LoginCode::leak_in(line) {
            Leak::Plain => true,
            Leak::Possible(runs) if runs.is_empty() => false,
            Leak::Possible(runs) => {
                self.server.store.look_up(move |db| db.knows_any_code(&runs)).await?
            }
        };
        if holds_code {
            return Err(Code::HoldsSecret.because(
                "That line holds a login code, so it was dropped. Keep your code secret. \
                 To log in, type /login and then the code.",
            ));
        }
        Ok(())
    }

    /// Takes one of a ration, or says that it is used up.
    pub async fn spend(&mut self, ration: Ration) -> Result<(), Refusal> {
        let me = self.me();
        let is_lifted = ration.takes_disk_space() && self.server.limits.lines_per_second.is_none();
        if is_lifted || (me.is_staff() && !ration.takes_disk_space()) {
            return Ok(());
        }
        let too_many = |whence| {
            let what = ration.plural();
            Code::RateLimited
                .because(format!("Too many {what} {whence}. Slow down, and try again shortly."))
        };
        if !self.meters.take(ration, ration.own_rate()) {
            return Err(too_many("in a short time"));
        }
        if !me.is_listed() && !self.server.hub.take_shared(self.seat.address, ration) {
            if !ration.takes_disk_space() || self.overdrafts == OVERDRAFTS {
                return Err(too_many("from your address"));
            }
            self.overdrafts += 1;
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        Ok(())
    }
}

/// Runs however the task ends, a panic included.
impl Drop for Player {
    fn drop(&mut self) {
        self.set_aside();
        self.stop_watching();
        self.leave_race();
        self.server.hub.leave(&self.seat);
        self.seat.shed_watchers(|_| true);
        let reason = self.leaving.unwrap_or("fault");
        tracing::info!(player = self.me().handle, reason, "disconnected");
    }
}
