//! One moment of a replay: the start of a session, or one entry and what came of it.

use crate::game::Verdict;
use crate::session::{Action, Recording, Response, Session, first_line};

/// Made by `frames` or a `Timeline`. It knows everything, so a viewer passes on only what
/// `Frame::data` and `Frame::text` give it.
#[derive(Clone)]
pub struct Frame {
    /// 0 for the start, and then the number of the entry.
    pub number: usize,
    /// The number of the recording's last frame.
    pub last: usize,
    /// Which step this is, of how many, if it shows only part of its line.
    pub part: Option<(usize, usize)>,
    pub elapsed_ms: u64,
    /// The line typed. The start and an ending from outside have none.
    pub input: Option<String>,
    pub response: Response,
    /// What the player was sent, with the prompt that follows.
    pub output: String,
    /// The state after this frame.
    pub session: Session,
    /// The part of `output` that comes before the events, such as a session's first line.
    lead_in: String,
    /// Where in `output` the prompt starts.
    prompt_start: usize,
    /// The state before this frame, which its explanation is worked out from when asked for.
    before: Option<Session>,
}

impl Frame {
    pub(super) fn first(recording: &Recording) -> Self {
        let (session, response) = Session::start(recording.setup);
        Self::new(recording, first_line(recording.id, &recording.setup), response, session)
    }

    /// The frame that follows frame `number`, whose state was `before`.
    pub(super) fn after(recording: &Recording, number: usize, before: Session) -> Option<Self> {
        let entry = recording.entries.get(number)?;
        let (lead_in, input) = match &entry.action {
            Action::Line(line) => (String::new(), Some(line.clone())),
            Action::Stop(_) => ("\n".to_owned(), None),
        };
        let mut session = before.clone();
        let response = session.perform(&entry.action);
        Some(Self {
            number: number + 1,
            elapsed_ms: entry.elapsed_ms,
            input,
            before: Some(before),
            ..Self::new(recording, lead_in, response, session)
        })
    }

    fn new(recording: &Recording, lead_in: String, response: Response, session: Session) -> Self {
        let last_line = session.last_line(recording.id).unwrap_or_default();
        Self {
            number: 0,
            last: recording.entries.len(),
            part: None,
            elapsed_ms: 0,
            input: None,
            output: format!("{lead_in}{}{last_line}", session.output(&response)),
            prompt_start: lead_in.len() + response.to_string().len() + last_line.len(),
            response,
            session,
            lead_in,
            before: None,
        }
    }

    /// `output` without its prompt.
    pub fn reply(&self) -> &str {
        &self.output[..self.prompt_start]
    }

    /// The prompt at the end of `output`, if there is one.
    pub fn prompt(&self) -> &str {
        &self.output[self.prompt_start..]
    }

    /// How many steps the line has. It is 1, unless the line took many turns, as `run` does.
    pub fn steps(&self) -> usize {
        self.session.notes().events_per_turn.len() + 1
    }

    /// This frame as it stood after a step, counted from 1. After its last step it is whole.
    pub fn after_step(&self, step: usize) -> Self {
        let steps = self.steps();
        if step >= steps {
            return self.clone();
        }
        let events = self.session.notes().events_per_turn[..step].iter().sum();
        let response =
            Response { events: self.response.events[..events].to_vec(), ..Response::default() };
        let output = format!("{}{response}", self.lead_in);
        Self {
            part: Some((step, steps)),
            prompt_start: output.len(),
            output,
            response,
            session: self.session.turns_ago(steps - step),
            ..self.clone()
        }
    }

    /// What a move or a shot was worth, in a game that judges them.
    pub fn verdict(&self) -> Option<Verdict> {
        self.session.notes().verdict
    }

    /// The verdict in words, with its reasons.
    pub fn explanation(&self) -> Option<String> {
        self.verdict()?;
        self.before.as_ref()?.explain(self.input.as_ref()?)
    }

    /// The typed line and its reply, as they stood on the player's screen.
    pub fn transcript(&self, explain: bool) -> String {
        self.typed_line(explain) + &self.output
    }

    /// What a transcript has before `output`.
    pub fn typed_line(&self, explain: bool) -> String {
        let mut text = self.input.as_ref().map(|line| format!("{line}\n")).unwrap_or_default();
        if explain && let Some(explanation) = self.explanation() {
            text += &format!("[{explanation}]\n");
        }
        text
    }
}
