//! What the server says, in words for people and in fields for programs.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::game;
use crate::model::{Code, Refusal};

/// One thing said. It is an event of a reply, or arrives unasked.
#[derive(Clone, Debug, Serialize)]
pub struct Message {
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Whole lines.
    #[serde(skip)]
    pub text: String,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

/// The answer to one line.
#[derive(Debug, Default)]
pub struct Reply {
    pub text: String,
    pub events: Vec<Value>,
    pub refused: Option<Code>,
}

/// Our own types always serialize.
pub fn json(value: impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

impl Message {
    pub fn new(kind: &'static str, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        Self { kind, text, fields: Map::new() }
    }

    /// Words that a program has no use for.
    pub fn info(text: impl Into<String>) -> Self {
        Self::new("info", text)
    }

    /// The last thing said before the server hangs up.
    pub fn goodbye(reason: &str, text: &str) -> Self {
        Self::new("goodbye", text).with("reason", reason)
    }

    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.fields.insert(name.to_owned(), json(value));
        self
    }

    pub fn with_fields_of(mut self, value: impl Serialize) -> Self {
        if let Value::Object(fields) = json(value) {
            self.fields.extend(fields);
        }
        self
    }
}

impl Reply {
    pub fn info(text: impl Into<String>) -> Self {
        Message::info(text).into()
    }

    pub fn from_game(events: &[game::Event]) -> Self {
        let text = events.iter().map(ToString::to_string).collect();
        Self { text, events: events.iter().map(json).collect(), refused: None }
    }

    pub fn then(mut self, next: impl Into<Self>) -> Self {
        let next = next.into();
        self.text += &next.text;
        self.events.extend(next.events);
        self
    }

    /// The same words and events, for when they come unasked.
    pub fn into_message(self, kind: &'static str) -> Message {
        Message::new(kind, self.text).with("events", self.events)
    }
}

impl From<Message> for Reply {
    fn from(message: Message) -> Self {
        Self { events: vec![json(&message)], text: message.text, refused: None }
    }
}

impl From<Option<Message>> for Reply {
    fn from(message: Option<Message>) -> Self {
        message.map(Self::from).unwrap_or_default()
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Self { text: refusal.message + "\n", events: Vec::new(), refused: Some(refusal.code) }
    }
}
