//! How a session becomes a player's, and stops being theirs.

use std::sync::Arc;

use jiff::Timestamp;

use super::Player;
use crate::game::setup::Setup;
use crate::model::{Code, Refusal, SessionId};
use crate::replay::SessionLog;
use crate::server::message::{Message, Reply};
use crate::server::race::Race;
use crate::server::seat::Activity;
use crate::session::{Response, Session, first_line};
use crate::store::{Attempt, NewSession, SessionRow};

pub struct Live {
    pub id: SessionId,
    pub session: Session,
    pub started: Timestamp,
    pub exercise: Option<Arc<str>>,
    pub race: Option<Arc<Race>>,
}

/// A new session that is not stored yet.
pub struct Dealt {
    pub row: NewSession,
    session: Session,
    opening: Response,
    race: Option<Arc<Race>>,
}

impl Live {
    pub fn activity(&self) -> Activity {
        Activity {
            session: self.id,
            game: self.session.setup().game,
            exercise: self.exercise.clone(),
            race: self.race.as_ref().map(|race| race.id),
            prompt: self.session.prompt(),
        }
    }

    fn announce(&self, kind: &'static str) -> Message {
        let setup = self.session.setup();
        Message::new(kind, first_line(self.id, setup))
            .with("session", self.id)
            .with("game", setup.game)
    }
}

impl Player {
    pub fn deal(&self, setup: Setup, attempt: Option<Attempt>, race: Option<Arc<Race>>) -> Dealt {
        let (session, opening) = Session::start(setup);
        let row = NewSession {
            owner: self.me().owner,
            setup,
            digest: session.digest(),
            started: self.server.clock.now(),
            attempt,
            race: race.as_ref().map(|race| race.id),
            standing: session.standing(),
        };
        Dealt { row, session, opening, race }
    }

    /// Stores a new session and enters it.
    pub async fn start(&mut self, dealt: Dealt) -> Result<Reply, Refusal> {
        let row = dealt.row.clone();
        let id = self.server.store.write(move |db| db.add_session(&row)).await?;
        Ok(self.enter_new(id, dealt))
    }

    /// Enters a session that has just been stored.
    pub fn enter_new(&mut self, id: SessionId, dealt: Dealt) -> Reply {
        let Dealt { row, session, opening, race } = dealt;
        let me = self.me();
        let log = SessionLog { session: id, player: &me.handle, game: row.setup.game };
        log.started(&row.setup, row.digest);
        if let Some(outcome) = session.outcome() {
            log.ended(0, outcome);
        }
        let left = self.clear_desk();
        self.server.hub.lease(id, &self.seat);
        let exercise = row.attempt.map(|attempt| attempt.exercise.into());
        let live = Live { id, session, started: row.started, exercise, race };
        let opening =
            Reply::from(live.announce("session_started")).then(Reply::from_game(&opening.events));
        left.then(self.enter(live, opening))
    }

    /// Why one of the player's own sessions cannot be resumed, if it cannot.
    pub fn check_resumable(&self, row: &SessionRow) -> Result<(), Refusal> {
        let id = row.id;
        if let Some(outcome) = row.standing.outcome {
            return Err(Code::WrongState.because(format!(
                "Session {id} has ended ({outcome}). To see it, type /replay {id}"
            )));
        }
        if row.race.is_some_and(|race| self.server.races.unfinished(race).is_none()) {
            return Err(Code::Closed.because(format!("The race of session {id} is over.")));
        }
        match &row.attempt {
            Some(attempt) => {
                self.server.classroom.check_attempt(attempt, &self.me(), self.server.clock.now())
            }
            None => Ok(()),
        }
    }

    /// Takes over a stored session. The reply also says what was left for it.
    pub async fn resume(&mut self, row: &SessionRow) -> Result<Reply, Refusal> {
        if self.live.as_ref().is_some_and(|live| live.id == row.id) {
            self.viewer = None;
            return Ok(Reply::info(format!("You are in session {} already.", row.id)));
        }
        self.check_resumable(row)?;
        let left = self.clear_desk();
        self.server.hub.lease(row.id, &self.seat);
        match self.load(row.id).await {
            Ok(live) => {
                tracing::info!(session = live.id.0, player = self.me().handle, "session resumed");
                let drawing = Reply::from_game(live.session.prompt().view.drawing().as_slice());
                let opening = Reply::from(live.announce("session_resumed")).then(drawing);
                Ok(left.then(self.enter(live, opening)))
            }
            Err(refusal) => {
                self.server.hub.release(&self.seat);
                Err(refusal.code.because(left.text + &refusal.message))
            }
        }
    }

    async fn load(&mut self, id: SessionId) -> Result<Live, Refusal> {
        let rebuilt = self.server.reload(id).await?;
        let gone = || Code::NotFound.because(format!("Session {id} has been removed."));
        let (row, session) = rebuilt.ok_or_else(gone)?;
        self.check_resumable(&row)?;
        if self.seat.status().lease != Some(id) {
            return Err(
                Code::WrongState.because(format!("Another connection took session {id} first."))
            );
        }
        let race = row.race.and_then(|race| self.server.races.unfinished(race));
        let exercise = row.attempt.map(|attempt| attempt.exercise.into());
        Ok(Live { id, session, started: row.started, exercise, race })
    }

    fn enter(&mut self, live: Live, mut opening: Reply) -> Reply {
        let (activity, is_over) = (live.activity(), live.session.outcome().is_some());
        if let Some(race) = &live.race {
            if self.race.as_ref().is_some_and(|joined| joined.id != race.id) {
                self.leave_race();
            }
            race.take_part(&self.seat, live.id);
            self.race = Some(Arc::clone(race));
        }
        if activity.is_contest() {
            self.seat.shed_watchers(|watcher| !watcher.is_staff);
        }
        self.live = Some(live);
        self.seat.status().activity = Some(activity.clone());
        if is_over {
            opening = opening.then(self.conclude());
        }
        let prompt = if is_over { String::new() } else { activity.prompt.to_string() };
        let seen = Reply {
            text: opening.text.clone() + &prompt,
            events: opening.events.clone(),
            refused: None,
        };
        self.show_watchers(None, &seen, &activity);
        opening
    }

    /// Lets go of a session that has ended, and returns its last line.
    pub(super) fn conclude(&mut self) -> Reply {
        let Some(live) = self.let_go() else { return Reply::default() };
        let standing = live.session.standing();
        let last_line = live.session.last_line(live.id).unwrap_or_default();
        let ended = Message::new("session_ended", last_line).with("session", live.id);
        let exercise =
            live.exercise.and_then(|name| self.server.classroom.lab.as_ref()?.exercise(&name));
        let score = exercise.zip(standing.share).map(|(exercise, share)| {
            let (score, points) = (exercise.score(share), exercise.points);
            let text = format!(
                "This attempt earns {score} of {points} points. Type /lab for all your scores."
            );
            Message::new("scored", text).with("score", score).with("points", points)
        });
        Reply::from(ended.with_fields_of(standing)).then(score)
    }

    pub(super) fn let_go(&mut self) -> Option<Live> {
        self.server.hub.release(&self.seat);
        self.seat.status().activity = None;
        self.live.take()
    }

    /// Leaves the session unfinished in the store.
    pub fn set_aside(&mut self) -> Option<Message> {
        let is_still_ours = self.seat.status().lease.is_some();
        let Live { id, race, .. } = self.let_go()?;
        if let Some(race) = race.filter(|_| is_still_ours) {
            self.server.note_absence(&race, &self.seat, Some(id));
        }
        self.seat.show_watchers(|me| {
            let text = format!("{} has left session {id}.", me.handle);
            Message::new("watched", text).with("player", &me.handle).with("view", ())
        });
        let text = format!("Your session {id} is set aside. To go on with it, type /resume {id}");
        Some(Message::new("session_set_aside", text).with("session", id))
    }

    /// Returns to the lobby from wherever the player is.
    pub fn clear_desk(&mut self) -> Reply {
        self.viewer = None;
        Reply::from(self.stop_watching()).then(self.set_aside())
    }
}
