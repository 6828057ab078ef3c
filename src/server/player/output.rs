//! Puts replies and unasked messages into the connection's form: text or JSON.

use serde::Serialize;
use serde_json::Value;

use super::Player;
use crate::model::{Code, ConnectionId, Role};
use crate::server::message::{Message, Reply};
use crate::server::seat::Activity;
use crate::server::{Outgoing, Output};

#[derive(Serialize)]
struct ReplyObject<'a> {
    r#type: &'static str,
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<Code>,
    text: &'a str,
    events: &'a [Value],
    state: State<'a>,
}

#[derive(Serialize)]
struct MessageObject<'a> {
    #[serde(flatten)]
    message: &'a Message,
    text: &'a str,
    state: State<'a>,
}

/// All that the player may know of where they stand.
#[derive(Serialize)]
struct State<'a> {
    player: String,
    role: Role,
    connection: ConnectionId,
    mode: &'static str,
    prompt: String,
    #[serde(flatten)]
    activity: Option<&'a Activity>,
}

impl Player {
    pub fn take_output(&mut self) -> Output {
        self.output_bytes = 0;
        std::mem::take(&mut self.output)
    }

    pub fn write(&mut self, text: String) {
        self.output_bytes += text.len();
        self.output.push(Outgoing::Text(text));
    }

    fn activity(&self) -> Option<Activity> {
        self.live.as_ref().filter(|_| self.viewer.is_none()).map(super::Live::activity)
    }

    pub(super) fn prompt(&self, activity: Option<&Activity>) -> String {
        match activity {
            _ if !self.is_staying() => String::new(),
            Some(activity) => activity.prompt.to_string(),
            None if self.viewer.is_some() => "replay> ".to_owned(),
            None => "lobby> ".to_owned(),
        }
    }

    fn state<'a>(&self, activity: Option<&'a Activity>) -> State<'a> {
        let me = self.me();
        let mode = match activity {
            Some(_) => "game",
            None if self.viewer.is_some() => "replay",
            None if self.watching.is_some() => "watching",
            None => "lobby",
        };
        let (player, prompt) = (me.handle.clone(), self.prompt(activity));
        State { player, role: me.role, connection: self.seat.id, mode, prompt, activity }
    }

    /// Answers a line, and adds the current prompt.
    pub(super) fn reply(&mut self, mut reply: Reply) {
        let activity = self.activity();
        reply.text += &self.prompt(activity.as_ref());
        self.reply_from(activity.as_ref(), reply);
    }

    /// Answers a line that left the player at `activity`. The text is complete.
    pub(super) fn reply_from(&mut self, activity: Option<&Activity>, reply: Reply) {
        let Reply { text, events, refused } = reply;
        let mut status = self.seat.status();
        status.refusals_in_a_row =
            refused.map_or(0, |_| status.refusals_in_a_row.saturating_add(1));
        drop(status);
        if !self.speaks_json {
            return self.write(text);
        }
        self.write(json_line(&ReplyObject {
            r#type: "reply",
            ok: refused.is_none(),
            code: refused,
            text: &text,
            events: &events,
            state: self.state(activity),
        }));
    }

    /// Passes on messages that nobody asked for. As text, they start on a line of their own, and
    /// the prompt follows them.
    pub(super) fn notify(&mut self, messages: &[&Message]) {
        let activity = self.activity();
        if self.speaks_json {
            for message in messages {
                let state = self.state(activity.as_ref());
                self.write(json_line(&MessageObject { message, text: &message.text, state }));
            }
        } else if !messages.is_empty() {
            let text: String = messages.iter().map(|message| message.text.as_str()).collect();
            self.write(format!("\n{text}{}", self.prompt(activity.as_ref())));
        }
    }

    /// Whoever presses Ctrl-C may be trying to get out.
    pub(super) fn say_how_to_leave(&mut self) {
        if !self.speaks_json {
            self.notify(&[&Message::info("To leave, type /quit")]);
        }
    }
}

fn json_line(object: &impl Serialize) -> String {
    serde_json::to_string(object).unwrap_or_default() + "\n"
}
