//! Writes replies and unasked messages in a connection's form: words, or JSON.

use std::sync::Arc;

use serde::Serialize;

use super::event::Event;
use super::news::{News, to_json};
use super::reply::Reply;
use super::state::State;
use crate::model::RefusalCode;

pub enum Outgoing {
    /// With LF for line ends.
    Text(String),
    Telnet([u8; 3]),
}

/// What is ready to be sent to one connection. A player's task fills it, then sends all of it.
#[derive(Default)]
pub struct Output {
    is_json: bool,
    pieces: Vec<Outgoing>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "reply")]
struct ReplyObject<'a> {
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<RefusalCode>,
    text: &'a str,
    events: &'a [Event],
    state: State<'a>,
}

impl Output {
    pub fn is_json(&self) -> bool {
        self.is_json
    }

    pub fn switch_to_json(&mut self) {
        if !self.is_json {
            // The last prompt left its line open.
            self.text("\n".to_owned());
            self.is_json = true;
        }
    }

    pub fn json_reply(&mut self, reply: &Reply, state: State) {
        let object = ReplyObject {
            ok: reply.refused.is_none(),
            code: reply.refused,
            text: &reply.narration.text,
            events: &reply.narration.events,
            state,
        };
        self.text(to_json(&object) + "\n");
    }

    /// Adds messages that nobody asked for. As words, they start on a line of their own, and the
    /// prompt follows them.
    pub fn news(&mut self, messages: &[Arc<News>], state: &State) {
        if self.is_json {
            let state_json = to_json(state);
            for message in messages {
                self.text(message.json_line(&state_json));
            }
        } else if !messages.is_empty() {
            let text: String = messages.iter().map(|message| message.text()).collect();
            self.text(format!("\n{text}{}", state.base.prompt));
        }
    }

    pub fn telnet(&mut self, command: [u8; 3]) {
        self.pieces.push(Outgoing::Telnet(command));
    }

    pub fn take(&mut self) -> Vec<Outgoing> {
        std::mem::take(&mut self.pieces)
    }

    pub fn text(&mut self, text: String) {
        self.pieces.push(Outgoing::Text(text));
    }
}
