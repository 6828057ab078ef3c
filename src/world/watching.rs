//! Following another player's games. A watch is of the player, so it outlasts their reload.

use std::sync::Arc;

use super::mailbox::{Channel, Letter};
use super::state::World;
use crate::model::{ConnectionId, Identity, Now, Owner, Refusal, RefusalCode};
use crate::protocol::records::Lost;
use crate::protocol::{Activity, Narration, ServerEvent};

impl World {
    /// Returns what the watcher has left, then where the target stands. Every later move follows.
    pub fn watch(
        &mut self,
        connection: ConnectionId,
        target: Owner,
        now: Now,
    ) -> Result<Vec<ServerEvent>, Refusal> {
        if self.presence.visitor(target).is_some_and(|it| it.connections == [connection]) {
            return Err(RefusalCode::BadArgument.because("You cannot watch yourself."));
        }
        let them = self.check_may_watch(self.presence.identity_at(connection), target, now)?;
        let mut events = self.return_to_lobby(connection, now);
        self.presence.connection_mut(connection).watching = Some(target);
        if let Some(visitor) = self.presence.visitor_mut(target) {
            visitor.watchers.push(connection);
        }
        let me = self.identity(connection);
        let news = ServerEvent::WatcherJoined { player: me.handle.clone(), staff: me.staff_name() };
        self.presence.tell(target, Channel::Official, news);
        events.push(ServerEvent::Watching {
            player: them.handle.clone(),
            staff: them.staff_name(),
            view: self.view_of(target),
        });
        Ok(events)
    }

    pub fn check_watching_allowed(&self, who: &Identity) -> Result<(), Refusal> {
        if !self.classroom.allows(who, |lab| lab.allows_watching) {
            return Err(RefusalCode::Disabled.because("Watching is off in this lab."));
        }
        Ok(())
    }

    /// Returns who the target is.
    pub(super) fn check_may_watch(
        &self,
        me: &Identity,
        target: Owner,
        now: Now,
    ) -> Result<Arc<Identity>, Refusal> {
        self.check_watching_allowed(me)?;
        let Some(visitor) = self.presence.visitor(target) else {
            return Err(RefusalCode::NotFound.because("They are not on. Type /who to see who is."));
        };

        let handle = visitor.identity.shown();
        let is_in_overtime = visitor.connections.iter().any(|id| self.is_in_overtime(*id, now));
        if !me.is_staff() && (visitor.is_private || is_in_overtime) {
            return Err(RefusalCode::Forbidden
                .because(format!("{handle} plays in private, and cannot be watched.")));
        }
        if !me.is_staff() && self.is_in_contest(target) {
            return Err(RefusalCode::Disabled.because(format!(
                "{handle} is in a race or an exercise, which cannot be watched."
            )));
        }
        Ok(Arc::clone(&visitor.identity))
    }

    fn is_in_contest(&self, owner: Owner) -> bool {
        let mut activities = self.presence.connections_of(owner).flat_map(|it| &it.activity);
        activities.any(Activity::is_contest)
    }

    pub(super) fn view_of(&self, owner: Owner) -> Option<Box<Activity>> {
        self.presence.main_connection(owner)?.activity.clone().map(Box::new)
    }

    pub fn stop_watching(&mut self, connection: ConnectionId) -> Option<ServerEvent> {
        let watcher = self.presence.connection_mut(connection);
        let target = watcher.watching.take()?;
        watcher.mailbox.drop_feed();
        let visitor = self.presence.visitor_mut(target)?;
        visitor.watchers.retain(|other| *other != connection);
        let ended =
            ServerEvent::WatchEnded { player: visitor.identity.handle.clone(), by_choice: true };
        let me = self.presence.identity_at(connection);
        let news = ServerEvent::WatcherLeft { player: me.handle.clone(), staff: me.staff_name() };
        self.presence.tell(target, Channel::Chatter, news);
        Some(ended)
    }

    /// `None` turns the setting to its opposite. Returns the new one.
    pub fn set_private(&mut self, connection: ConnectionId, setting: Option<bool>) -> bool {
        let visitor = self.presence.visitor_at_mut(connection);
        let is_private = setting.unwrap_or(!visitor.is_private);
        visitor.is_private = is_private;
        let owner = visitor.identity.owner;
        self.remove_watchers(owner, |watcher| is_private && !watcher.is_staff());
        is_private
    }

    pub(super) fn remove_watchers(&mut self, owner: Owner, must_go: impl Fn(&Identity) -> bool) {
        let Some(visitor) = self.presence.visitor(owner) else { return };
        let (going, staying): (Vec<_>, _) =
            visitor.watchers.iter().partition(|id| must_go(self.presence.identity_at(**id)));
        let player = visitor.identity.handle.clone();
        if let Some(visitor) = self.presence.visitor_mut(owner) {
            visitor.watchers = staying;
        }
        for id in going {
            self.presence.connection_mut(id).watching = None;
            let news = ServerEvent::WatchEnded { player: player.clone(), by_choice: false };
            self.presence.tell_connection(id, Channel::Official, news);
        }
    }

    /// A guest has taken a name or logged in, and their watchers follow if they may.
    pub(super) fn move_watchers(&mut self, guest: Owner, to: Owner) {
        let Some(visitor) = self.presence.visitor_mut(guest) else { return };
        let watchers = std::mem::take(&mut visitor.watchers);
        watchers.iter().for_each(|id| self.presence.connection_mut(*id).watching = Some(to));
        let Some(visitor) = self.presence.visitor_mut(to) else { return };
        visitor.watchers.extend(watchers);
        if visitor.is_private || self.is_in_contest(to) {
            self.remove_watchers(to, |watcher| !watcher.is_staff());
        }
    }

    pub(super) fn restore_watch(&mut self, connection: ConnectionId, now: Now) -> Vec<ServerEvent> {
        if self.presence.connection(connection).activity.is_some() {
            return Vec::new();
        }
        let lost = vec![ServerEvent::NotRestored { what: Lost::Watch }];
        match self.presence.visitor_at_mut(connection).lost_watch.take() {
            Some((target, until)) if now.instant < until => {
                self.watch(connection, target, now).unwrap_or(lost)
            }
            Some(_) => lost,
            None => Vec::new(),
        }
    }

    /// Passes on what a connection's game has just said. `view` is `None` once it has left it.
    pub fn show_watchers(
        &mut self,
        connection: ConnectionId,
        input: Option<&str>,
        narration: &Narration,
        view: Option<&Activity>,
    ) {
        let visitor = self.presence.visitor_at(connection);
        if visitor.watchers.is_empty() {
            return;
        }
        let event = ServerEvent::Watched {
            player: visitor.identity.handle.clone(),
            input: input.map(str::to_owned),
            narration: narration.clone(),
            view: view.cloned().map(Box::new),
        };
        self.presence.send(visitor.watchers.clone(), &Letter::new(Channel::Feed, event));
    }
}
