//! A message that nobody asked for.

use std::sync::OnceLock;

use serde::Serialize;

use super::event::ServerEvent;

/// It is worded once, however many get it: a race's result is a long table for a long list.
pub struct News {
    event: ServerEvent,
    text: String,
    /// All but the reader's own state. The first reader of JSON writes it.
    json: OnceLock<String>,
}

#[derive(Serialize)]
struct NewsObject<'a> {
    #[serde(flatten)]
    event: &'a ServerEvent,
    text: &'a str,
}

impl News {
    pub fn new(event: ServerEvent) -> Self {
        Self { text: event.to_string(), event, json: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// One line, with `state_json` as the object's last field.
    pub(super) fn json_line(&self, state_json: &str) -> String {
        let Self { event, text, json } = self;
        let shared = json.get_or_init(|| to_json(&NewsObject { event, text }));
        let unclosed = shared.strip_suffix('}').unwrap_or(shared);
        [unclosed, ",\"state\":", state_json, "}\n"].concat()
    }
}

pub(super) fn to_json(object: &impl Serialize) -> String {
    // Our own types always serialize.
    serde_json::to_string(object).unwrap_or_default()
}
