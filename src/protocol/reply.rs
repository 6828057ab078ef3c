//! The answer to one line, and the two forms in which anything is sent: words, or JSON.

use serde::Serialize;

use super::event::{Event, ServerEvent};
use super::state::State;
use crate::model::{Refusal, RefusalCode};
use crate::session;

// It is built up event by event, and each adds its words to `text`, so a person and a program learn
// the same. A refusal is no event: it has a code, and a sentence of its own.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Events"))]
pub struct Reply {
    pub events: Vec<Event>,
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub refused: Option<RefusalCode>,
    /// Whom or what a staff command acted on, for the log. A handle, since no real name goes there.
    #[serde(skip)]
    pub subject: Option<String>,
    /// What it did, if the command's name does not say it all.
    #[serde(skip)]
    pub action: Option<String>,
}

impl Reply {
    /// Words for a person. A program sees an `info` event, and needs nothing from it.
    pub fn info(text: impl Into<String>) -> Self {
        ServerEvent::Info { text: text.into() }.into()
    }

    pub fn refusal(Refusal { code, message }: Refusal) -> Self {
        Self { text: message + "\n", refused: Some(code), ..Self::default() }
    }

    /// For events of a game whose words have been put together already.
    pub fn from_game(text: String, events: Vec<session::Event>) -> Self {
        Self { text, events: events.into_iter().map(Event::Game).collect(), ..Self::default() }
    }

    /// One after the other. If either is a refusal, so is the whole.
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        let next = next.into();
        self.text += &next.text;
        self.events.extend(next.events);
        self.refused = self.refused.or(next.refused);
        self
    }

    pub fn about(self, subject: impl ToString) -> Self {
        Self { subject: Some(subject.to_string()), ..self }
    }

    /// One line of JSON, for a player who is now in `state`.
    pub fn to_json(&self, state: &State) -> String {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "reply")]
        struct Object<'a> {
            ok: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            code: Option<RefusalCode>,
            text: &'a str,
            events: &'a [Event],
            state: &'a State<'a>,
        }
        let Self { text, events, refused, .. } = self;
        json_line(&Object { ok: refused.is_none(), code: *refused, text, events, state })
    }
}

/// One line of JSON for an event that nobody asked for.
pub fn news_to_json(event: &ServerEvent, state: &State) -> String {
    #[derive(Serialize)]
    struct Object<'a> {
        #[serde(flatten)]
        event: &'a ServerEvent,
        text: String,
        state: &'a State<'a>,
    }
    json_line(&Object { event, text: event.to_string(), state })
}

fn json_line(object: &impl Serialize) -> String {
    serde_json::to_string(object).expect("our own types have only text as keys") + "\n"
}

impl From<ServerEvent> for Reply {
    fn from(event: ServerEvent) -> Self {
        let text = event.to_string();
        Self { text, events: vec![Event::Server(Box::new(event))], ..Self::default() }
    }
}

impl From<Vec<session::Event>> for Reply {
    fn from(events: Vec<session::Event>) -> Self {
        Self::from_game(events.iter().map(ToString::to_string).collect(), events)
    }
}

impl From<Vec<ServerEvent>> for Reply {
    fn from(events: Vec<ServerEvent>) -> Self {
        events.into_iter().fold(Self::default(), Self::then)
    }
}

impl From<Option<ServerEvent>> for Reply {
    fn from(event: Option<ServerEvent>) -> Self {
        event.map(Self::from).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_survives_being_joined_to_anything() {
        let refusal = || Reply::refusal(RefusalCode::Closed.because("No."));
        for joined in [Reply::info("Hello.").then(refusal()), refusal().then(Reply::info("Bye."))] {
            assert_eq!(joined.refused, Some(RefusalCode::Closed), "{}", joined.text);
        }
    }
}
