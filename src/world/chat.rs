//! Who is on, and talk between them. Chat is neither stored nor logged.

use std::cmp::Reverse;
use std::sync::Arc;

use super::mailbox::Channel;
use super::state::World;
use crate::model::{ConnectionId, Identity, Now, Owner, Refusal, RefusalCode};
use crate::protocol::records::WhoRow;
use crate::protocol::table::Permission;
use crate::protocol::{Activity, ServerEvent};

const WHO_SHOWN: usize = 40;

impl World {
    /// In any letter case.
    pub fn find_handle(&self, handle: &str) -> Option<Arc<Identity>> {
        self.identities().find(|who| who.handle.eq_ignore_ascii_case(handle)).cloned()
    }

    /// Staff come first, then whoever was active last. Also returns how many there are in all.
    pub fn who(&self, asker: &Identity, now: Now) -> (Vec<WhoRow>, usize) {
        let with_identity =
            self.presence.connections().map(|it| (it, self.presence.identity_at(it.id)));
        let mut all: Vec<_> = with_identity.collect();
        all.sort_by_key(|(connection, who)| {
            Reverse((who.is_staff(), connection.last_input, connection.id))
        });
        let rows = all.iter().take(WHO_SHOWN).map(|(connection, who)| {
            let is_secret = !asker.is_staff()
                && asker.owner != who.owner
                && self.is_in_overtime(connection.id, now);
            let activity = if is_secret { None } else { connection.activity.as_ref() };
            WhoRow {
                player: who.handle.clone(),
                role: who.role,
                name: (asker.is_staff() || who.is_staff()).then(|| who.name.clone()),
                game: activity.map(|it| it.game),
                r#move: activity.map(|it| it.prompt.view.move_number()),
                idle_seconds: now.seconds_since(connection.last_input),
                may_watch: asker.owner != who.owner
                    && self.check_may_watch(asker, who.owner, now).is_ok(),
                doing: activity.map_or("lobby".to_owned(), Activity::describe),
            }
        });
        (rows.collect(), all.len())
    }

    pub fn check_may_chat(&self, who: &Identity) -> Result<(), Refusal> {
        if !self.classroom.allows(who, |lab| lab.allows_chat) {
            return Err(RefusalCode::Disabled
                .because("Chat is off in this lab. Students can ask staff with /hand."));
        }
        if self.presence.visitor(who.owner).is_some_and(|visitor| visitor.is_muted) {
            return Err(RefusalCode::Forbidden.because("Staff have muted you."));
        }
        Ok(())
    }

    fn chat(&self, speaker: ConnectionId, message: &str, private: bool) -> ServerEvent {
        let me = self.presence.identity_at(speaker);
        let staff = me.staff_name();
        ServerEvent::Chat { from: me.handle.clone(), message: message.to_owned(), private, staff }
    }

    pub fn say(&mut self, speaker: ConnectionId, message: &str) -> Result<(), Refusal> {
        self.check_may_chat(self.presence.identity_at(speaker))?;
        let chat = self.chat(speaker, message, false);
        let may_hear =
            |who: &Identity| self.classroom.check_permission(who, Permission::Players).is_ok();
        self.presence.broadcast(speaker, may_hear, Channel::Chatter, chat);
        Ok(())
    }

    pub fn tell(
        &mut self,
        speaker: ConnectionId,
        to: &Identity,
        message: &str,
    ) -> Result<(), Refusal> {
        self.check_may_chat(self.presence.identity_at(speaker))?;
        let handle = to.shown();
        // A student who asked for help must hear the answer.
        let is_staff = self.presence.identity_at(speaker).is_staff();
        let channel = if is_staff { Channel::Official } else { Channel::Chatter };
        if self.presence.connections_of(to.owner).next().is_none() {
            return Err(RefusalCode::NotFound.because(format!("{handle} is not on just now.")));
        }
        if !is_staff && self.presence.connections_of(to.owner).all(|it| it.mailbox.is_quiet) {
            return Err(RefusalCode::Forbidden
                .because(format!("{handle} is quiet, and would not hear it.")));
        }
        let chat = self.chat(speaker, message, true);
        self.presence.tell(to.owner, channel, chat);
        Ok(())
    }

    /// Returns the announcement, for the speaker's own reply.
    pub fn announce(&mut self, speaker: ConnectionId, message: String) -> ServerEvent {
        let me = self.identity(speaker);
        let announcement =
            ServerEvent::Announcement { from: me.handle.clone(), message, staff: me.name.clone() };
        self.presence.broadcast(speaker, |_| true, Channel::Official, announcement.clone());
        announcement
    }

    /// Sends one player something that they must not miss.
    pub fn inform(&mut self, owner: Owner, event: ServerEvent) {
        self.presence.tell(owner, Channel::Official, event);
    }

    /// `None` turns the setting to its opposite. Returns the new one.
    pub fn set_quiet(&mut self, connection: ConnectionId, setting: Option<bool>) -> bool {
        let mailbox = &mut self.presence.connection_mut(connection).mailbox;
        mailbox.is_quiet = setting.unwrap_or(!mailbox.is_quiet);
        mailbox.is_quiet
    }

    pub fn set_muted(&mut self, owner: Owner, is_on: bool) {
        if let Some(visitor) = self.presence.visitor_mut(owner) {
            visitor.is_muted = is_on;
        }
        self.inform(owner, ServerEvent::Muted { on: is_on });
    }
}
