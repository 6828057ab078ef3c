//! The path of a move: play it, commit it, and only then let anyone know.

use smallvec::SmallVec;

use super::{Live, Player};
use crate::game::Outcome;
use crate::model::Refusal;
use crate::replay::SessionLog;
use crate::server::message::{Message, Reply, json};
use crate::server::seat::Activity;
use crate::session::{Action, Entry, Response, Session, elapsed_ms};
use crate::store::{self, Ticket};

pub struct Batch {
    /// The session as last committed. If the commit fails, play goes on from here.
    checkpoint: Session,
    /// Usually one, which then needs no allocation.
    moves: SmallVec<[Move; 1]>,
}

struct Move {
    entry: Entry,
    step: Response,
    /// The handout's output, prompt included.
    output: String,
    activity: Activity,
}

impl Player {
    /// Plays a line. Its reply waits for [`Self::commit`].
    pub(super) fn play(&mut self, line: String) {
        self.perform(Action::Line(line));
    }

    fn perform(&mut self, action: Action) {
        let Some(live) = &mut self.live else { return };
        let batch = self.batch.get_or_insert_with(|| {
            Box::new(Batch { checkpoint: live.session.clone(), moves: SmallVec::new() })
        });
        let step = live.session.perform(&action);
        let now = self.server.clock.now();
        let entry = Entry {
            elapsed_ms: elapsed_ms(live.started, now),
            action,
            digest: live.session.digest(),
        };
        let output = live.session.output(&step);
        self.seat.status().last_input = now;
        self.output_bytes += output.len();
        batch.moves.push(Move { entry, step, output, activity: live.activity() });
    }

    /// Stores the lines played since the last commit, and answers them.
    pub async fn commit(&mut self) {
        let Some(mut batch) = self.batch.take() else { return };
        match self.store(&batch).await {
            Ok(()) => self.publish(&mut batch, |player, activity, mut reply| {
                if activity.is_none() {
                    reply.text += &player.prompt(None);
                }
                player.reply_from(activity, reply);
            }),
            Err(refusal) => {
                let Batch { checkpoint, moves } = *batch;
                if let Some(live) = &mut self.live {
                    live.session = checkpoint;
                }
                moves.iter().for_each(|_| self.reply(refusal.clone().into()));
            }
        }
    }

    /// Ends the session from outside, and returns what to tell the player.
    pub async fn stop_session(&mut self, outcome: Outcome) -> Reply {
        self.perform(Action::Stop(outcome));
        let mut told = Reply::default();
        if let Some(mut batch) = self.batch.take()
            && self.store(&batch).await.is_ok()
        {
            self.publish(&mut batch, |_, _, reply| told = reply);
        }
        told.then(self.set_aside())
    }

    async fn store(&self, batch: &Batch) -> Result<(), Refusal> {
        let Some(live) = &self.live else { return Ok(()) };
        let ticket = self.queue(live, batch)?;
        Ok(ticket.committed().await?)
    }

    /// Not `async`, so that its variables take no room in every player's task.
    fn queue(&self, live: &Live, batch: &Batch) -> store::Result<Ticket> {
        let (before, after) = (batch.checkpoint.standing(), live.session.standing());
        let has_result = (before.outcome, before.share) != (after.outcome, after.share);
        let result = has_result.then(|| (after, self.server.clock.now()));
        let entries = batch.moves.iter().map(|played| &played.entry);
        self.server.store.append(live.id, batch.checkpoint.lines() + 1, entries, result)
    }

    /// Passes committed moves to the log, the watchers, the race and, through `answer`, the player.
    fn publish(
        &mut self,
        batch: &mut Batch,
        mut answer: impl FnMut(&mut Self, Option<&Activity>, Reply),
    ) {
        let Some(live) = &self.live else { return };
        let (me, standing) = (self.me(), live.session.standing());
        let log =
            SessionLog { session: live.id, player: &me.handle, game: live.session.setup().game };
        if let Some(race) = &live.race {
            self.server.note_progress(race, live.id, standing);
        }
        let is_watched = !self.seat.status().watchers.is_empty();
        let wants_events = self.speaks_json || is_watched;
        let first = batch.checkpoint.lines() + 1;
        let last = first + batch.moves.len() as u32 - 1;
        for (Move { entry, step, output, activity }, seq) in batch.moves.iter_mut().zip(first..) {
            let ending = standing.outcome.filter(|_| seq == last);
            let refused = step.refusal.as_ref().map(|refusal| refusal.code);
            let usual = if refused.is_some() { "refused" } else { "ok" };
            log.entry(seq, entry, ending.map_or(usual, <&str>::from));

            let events = step.events.iter().filter(|_| wants_events).map(json).collect();
            let mut reply = Reply { text: std::mem::take(output), events, refused };
            if let Some(outcome) = ending {
                log.ended(seq, outcome);
                reply = reply.then(self.conclude());
            }
            let input = match &entry.action {
                Action::Line(line) => Some(line.as_str()),
                Action::Stop(_) => None,
            };
            if is_watched {
                self.show_watchers(input, &reply, activity);
            }
            answer(self, Some(&*activity).filter(|_| ending.is_none()), reply);
            if seq == last && ending.is_none() {
                self.seat.status().activity = Some(activity.clone());
            }
        }
    }

    pub(super) fn show_watchers(&self, input: Option<&str>, reply: &Reply, activity: &Activity) {
        self.seat.show_watchers(|me| {
            let typed = input.map(|line| format!("{} types: {line}\n", me.handle));
            Message::new("watched", typed.unwrap_or_default() + &reply.text)
                .with("player", &me.handle)
                .with("input", input)
                .with("events", &reply.events)
                .with("view", activity)
        });
    }
}
