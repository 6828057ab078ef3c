//! Who may replay which session, and what they are shown of it.

use std::sync::Arc;

use super::sessions::{newest, one, owned_by, summary};
use crate::game::rules::Secrets;
use crate::model::{Identity, Refusal, RefusalCode, SessionId};
use crate::protocol::ServerEvent;
use crate::replay::{Cursor, Timeline};
use crate::server::Server;
use crate::store::{Filter, SessionRow};
use crate::world::racing;

const LINES_LISTED: usize = 50;

/// Permission to look at one session. The frames are in the server's cache.
#[derive(Clone)]
pub struct ReplayPermit {
    row: SessionRow,
    secrets: Secrets,
}

impl ReplayPermit {
    /// Without `id`, it is of the session that `me` finished last.
    pub async fn open(
        server: &Server,
        me: &Identity,
        id: Option<SessionId>,
    ) -> Result<Self, Refusal> {
        let row = match id {
            Some(id) if me.is_staff() => one(server, id, Filter::default()).await?,
            Some(id) => one(server, id, owned_by(me)).await?,
            None => {
                let finished = Filter { is_finished: Some(true), ..owned_by(me) };
                newest(server, 1, finished).await?.pop().ok_or_else(|| {
                    RefusalCode::NotFound.because("You have no finished session to replay yet.")
                })?
            }
        };
        Ok(Self { secrets: secrets_for(server, me, &row)?, row })
    }

    /// Says what the replay is of. An unfinished session is read afresh, as it may have grown.
    pub async fn introduce(&self, server: &Server, me: &Identity) -> Result<ServerEvent, Refusal> {
        let timeline = match self.row.standing.outcome {
            Some(_) => self.timeline(server, me).await?,
            None => self.load(server, me).await?,
        };
        let summary = summary(server, me, SessionRow::clone(&self.row)).await?;
        Ok(ServerEvent::ReplayOpened {
            session: summary.session,
            game: summary.game,
            player: summary.player.clone(),
            name: summary.name.clone(),
            outcome: timeline.recording().outcome,
            lines: timeline.last(),
            summary: Box::new(summary),
        })
    }

    pub async fn timeline(&self, server: &Server, me: &Identity) -> Result<Arc<Timeline>, Refusal> {
        // An attempt may have begun, or been reopened, since the replay was opened.
        secrets_for(server, me, &self.row)?;
        if let Some(timeline) = server.replays.get(&self.row) {
            return Ok(timeline);
        }
        self.load(server, me).await
    }

    async fn load(&self, server: &Server, me: &Identity) -> Result<Arc<Timeline>, Refusal> {
        let (row, cache) = (self.row.clone(), Arc::clone(&server.replays));
        let loaded = server.load_for(me, move |db| {
            // Whoever was ahead in the queue may have wanted the same one.
            if let Some(timeline) = row.standing.outcome.and_then(|_| cache.get(&row)) {
                return Ok(Some(timeline));
            }
            let timeline = db.recording(row.id)?.map(|(_, it)| Arc::new(Timeline::new(it)));
            Ok(timeline.inspect(|timeline| cache.put(timeline)))
        });
        let gone =
            || RefusalCode::NotFound.because(format!("Session {} has been removed.", self.row.id));
        loaded.await?.ok_or_else(gone)
    }

    pub fn secrets(&self) -> Secrets {
        self.secrets
    }

    pub fn frame(&self, timeline: &Timeline, at: Cursor) -> ServerEvent {
        let frame = timeline.frame_at(at);
        ServerEvent::Frame {
            frame: Box::new(frame.data(self.secrets)),
            words: frame.text(self.secrets),
        }
    }

    pub fn transcript(&self, timeline: &Timeline, from: usize) -> ServerEvent {
        let frames: Vec<_> = timeline.frames_from(from).take(LINES_LISTED).collect();
        ServerEvent::Transcript {
            frames: frames.iter().map(|frame| frame.transcript_line(self.secrets)).collect(),
            words: frames.iter().map(|frame| frame.transcript_text(self.secrets)).collect(),
        }
    }
}

/// Whether `me` may see a session at all and, if so, whether with what was hidden from its player.
pub fn secrets_for(server: &Server, me: &Identity, row: &SessionRow) -> Result<Secrets, Refusal> {
    let id = row.id;
    let is_finished = row.standing.outcome.is_some();
    if me.is_staff() {
        // A race that is still being run may well be on the projector.
        let is_shown = is_finished || row.attempt.is_some();
        return Ok(if is_shown { Secrets::Shown } else { Secrets::Withheld });
    }
    server.world.with(|world, now| {
        if row.attempt.is_none() {
            world.classroom.check_free_play(me, row.setup.game, now.time)?;
        }
        let is_out_of_time = |attempt| world.classroom.check_open(attempt, me, now.time).is_err();
        if row.race.is_some_and(|race| racing::is_race_on(world, race)) && is_finished {
            Err(RefusalCode::Disabled.because("That race is still on. Replay it once it is over."))
        } else if is_finished {
            Ok(Secrets::Shown)
        } else if row.attempt.as_ref().is_some_and(is_out_of_time) {
            // Staff may yet give them more time.
            Ok(Secrets::Withheld)
        } else {
            Err(RefusalCode::WrongState.because(format!(
                "Session {id} is not finished, and a replay would give it away. To go on, type \
                 /resume {id}"
            )))
        }
    })
}
