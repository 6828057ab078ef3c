//! The answer to one line.

use std::fmt::Write;

use super::event::{Event, Narration, ServerEvent};
use super::remark::Remark;
use crate::model::{Refusal, RefusalCode};
use crate::session;

/// Built up event by event. Each adds its words to the text, so the two forms cannot disagree.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub narration: Narration,
    pub refused: Option<RefusalCode>,
    /// Whom or what a staff command acted on, for the log. A handle, since no real name goes there.
    pub subject: Option<String>,
    /// What it did, if the command's name does not say it all.
    pub action: Option<String>,
}

impl Reply {
    /// For events of a game whose words have been put together already.
    pub fn from_game(text: String, events: Vec<session::Event>) -> Self {
        let events = events.into_iter().map(Event::Game).collect();
        Self { narration: Narration { text, events }, ..Self::default() }
    }

    pub fn then(mut self, next: impl Into<Self>) -> Self {
        let Narration { text, events } = next.into().narration;
        self.narration.text += &text;
        self.narration.events.extend(events);
        self
    }

    pub fn about(self, subject: impl ToString) -> Self {
        Self { subject: Some(subject.to_string()), ..self }
    }
}

impl From<ServerEvent> for Reply {
    fn from(event: ServerEvent) -> Self {
        let narration =
            Narration { text: event.to_string(), events: vec![Event::Server(Box::new(event))] };
        Self { narration, ..Self::default() }
    }
}

impl From<Vec<session::Event>> for Reply {
    fn from(events: Vec<session::Event>) -> Self {
        let mut text = String::new();
        // Writing to a `String` cannot fail.
        let _ = events.iter().try_for_each(|event| write!(text, "{event}"));
        Self::from_game(text, events)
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

impl From<Remark> for Reply {
    fn from(remark: Remark) -> Self {
        ServerEvent::Info { remark }.into()
    }
}

impl From<Refusal> for Reply {
    fn from(Refusal { code, message }: Refusal) -> Self {
        let narration = Narration { text: message + "\n", events: Vec::new() };
        Self { narration, refused: Some(code), ..Self::default() }
    }
}
