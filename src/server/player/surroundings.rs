//! Reacts to what changes around a player: mail, a lost lease, a deadline, a race.
//!
//! Others never order this task about. They change shared state and ring its bell, and the task
//! looks for itself. So there is no queue of orders to overflow, and none to arrive too late.

use std::sync::Arc;

use super::Player;
use crate::game::Outcome;
use crate::model::Refusal;
use crate::server::mailbox::Channel;
use crate::server::message::{Message, Reply};

/// Why the session in hand can take no more lines.
enum Loss {
    Taken,
    Closed(Refusal),
    RaceOver(Outcome),
}

impl Player {
    fn loss(&self) -> Option<Loss> {
        let live = self.live.as_ref()?;
        if self.seat.status().lease != Some(live.id) {
            return Some(Loss::Taken);
        }
        if let Some(race) = &live.race {
            self.server.end_if_due(race);
            return race.ending().map(Loss::RaceOver);
        }
        let (name, now) = (live.exercise.as_ref()?, self.server.clock.now());
        self.server.classroom.check_open(name, &self.me(), now).err().map(Loss::Closed)
    }

    /// Nothing is awaited between this check and queueing the line for the store, so a new owner's
    /// first write always comes after it.
    pub(super) fn may_play_on(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.session.outcome().is_none())
            && self.loss().is_none()
    }

    pub(super) async fn let_go_if_lost(&mut self) {
        let (Some(loss), Some(id)) = (self.loss(), self.live.as_ref().map(|live| live.id)) else {
            return;
        };
        let message = match loss {
            Loss::Taken => {
                self.set_aside();
                let text = format!(
                    "Another connection of yours has resumed session {id}, so it is no longer here."
                );
                Message::new("session_taken", text)
            }
            Loss::Closed(refusal) => {
                self.set_aside();
                Message::new(
                    "exercise_closed",
                    format!("{refusal} Your attempt keeps its score so far."),
                )
            }
            Loss::RaceOver(outcome) => {
                self.stop_session(outcome).await.into_message("session_stopped")
            }
        };
        self.notify(&[&message.with("session", id)]);
    }

    /// Deals with whatever the bell was rung for.
    pub async fn attend(&mut self) {
        self.let_go_if_lost().await;
        if let Some(started) = self.start_race_if_due().await {
            self.notify(&[&started.into_message("race_started")]);
        }

        let mut mail = self.seat.mailbox.take();
        let mut own_messages = Vec::new();
        if mail.missed_messages > 0 {
            let text = format!("You fell behind, and missed {} messages.", mail.missed_messages);
            own_messages.push(Message::new("missed", text).with("count", mail.missed_messages));
        }
        if let Some(target) = self.watching.clone() {
            let is_welcome = target.status().watchers.iter().any(|it| it.seat.id == self.seat.id);
            if !is_welcome {
                self.watching = None;
                let handle = &target.identity().handle;
                let text = format!(
                    "You are no longer watching {handle}, who has left or is now playing in \
                     private."
                );
                own_messages.push(Message::new("watch_ended", text).with("player", handle));
            } else if mail.missed_moves {
                mail.messages.retain(|(channel, _)| *channel != Channel::Feed);
                own_messages.push(
                    target.snapshot("fell_behind", "You fell behind, so some moves are skipped."),
                );
            }
        }
        if let Some(dismissal) = mail.dismissal {
            self.leave(dismissal.into());
            own_messages.push(dismissal.message());
        }
        let messages = mail.messages.iter().map(|(_, message)| message.as_ref());
        self.notify(&messages.chain(&own_messages).collect::<Vec<_>>());
    }

    /// Enters the race that the player has joined, if it has just begun.
    pub async fn start_race_if_due(&mut self) -> Option<Reply> {
        let race = Arc::clone(self.race.as_ref()?);
        let setup = race.setup_if_due(&self.seat)?;
        let dealt = self.deal(setup, None, Some(Arc::clone(&race)));
        Some(match self.start(dealt).await {
            Ok(opening) => Reply::info(race.starting_words()).then(opening),
            Err(refusal) => {
                self.leave_race();
                refusal.into()
            }
        })
    }

    /// Gives up the player's place in a race. A session of it that is in hand is not affected.
    pub fn leave_race(&mut self) {
        if let Some(race) = self.race.take() {
            self.server.note_absence(&race, &self.seat, None);
        }
    }

    pub fn stop_watching(&mut self) -> Option<Message> {
        let target = self.watching.take()?;
        target.status().watchers.retain(|watcher| watcher.seat.id != self.seat.id);
        self.seat.mailbox.drop_feed();
        let (me, handle) = (self.me(), &target.identity().handle);
        let gone = Message::new("watcher_left", format!("{} has stopped watching you.", me.handle));
        target.tell(Channel::Chatter, gone.with("player", &me.handle));
        Some(
            Message::new("watch_ended", format!("You stop watching {handle}."))
                .with("player", handle),
        )
    }
}
