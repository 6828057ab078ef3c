//! Writes replies and unasked messages in a connection's form: words, or JSON.

use serde::Serialize;

use super::event::{Event, ServerEvent};
use super::reply::Reply;
use super::state::State;
use crate::model::Code;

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
    code: Option<Code>,
    text: &'a str,
    events: &'a [Event],
    state: State<'a>,
}

#[derive(Serialize)]
struct NewsObject<'a> {
    #[serde(flatten)]
    event: &'a ServerEvent,
    text: String,
    state: &'a State<'a>,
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
        self.push_json(&ReplyObject {
            ok: reply.refused.is_none(),
            code: reply.refused,
            text: &reply.narration.text,
            events: &reply.narration.events,
            state,
        });
    }

    /// Adds messages that nobody asked for. As words, they start on a line of their own, and the
    /// prompt follows them.
    pub fn news(&mut self, events: &[&ServerEvent], state: &State) {
        if self.is_json {
            for event in events {
                self.push_json(&NewsObject { event, text: event.to_string(), state });
            }
        } else if !events.is_empty() {
            let text: String = events.iter().map(ToString::to_string).collect();
            self.text(format!("\n{text}{}", state.base.prompt));
        }
    }

    pub fn telnet(&mut self, command: [u8; 3]) {
        self.pieces.push(Outgoing::Telnet(command));
    }

    pub fn take(&mut self) -> Vec<Outgoing> {
        std::mem::take(&mut self.pieces)
    }

    fn push_json(&mut self, object: &impl Serialize) {
        // Our own types always serialize.
        self.text(serde_json::to_string(object).unwrap_or_default() + "\n");
    }

    pub fn text(&mut self, text: String) {
        self.pieces.push(Outgoing::Text(text));
    }
}
