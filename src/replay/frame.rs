//! One moment of a replay, and what a viewer is given of it: as data, and as text.
//!
//! With `Secrets::Withheld` those hold only what would not help with an attempt that may yet go on.
//! That leaves out the hidden pieces, the verdicts, and each question until it has been answered.

use serde::Serialize;

use crate::exercise::quiz::AnsweredQuestion;
use crate::game::rules::Secrets;
use crate::game::{Hidden, HistoryView, Verdict};
use crate::session::{Action, Event, Prompt, Recording, Response, Session, first_line};

/// The width that a frame's text keeps its list to.
const COLUMNS: usize = 79;

/// The start of a session, or one entry and what came of it.
///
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

    pub fn transcript_line(&self, secrets: Secrets) -> TranscriptLine {
        let (verdict, explanation) = match secrets {
            Secrets::Shown => (self.verdict(), self.explanation()),
            Secrets::Withheld => (None, None),
        };
        TranscriptLine {
            line: self.number,
            ms: self.elapsed_ms,
            input: self.input.clone(),
            output: self.output_with(secrets).to_owned(),
            verdict,
            explanation,
        }
    }

    pub fn data(&self, secrets: Secrets) -> FrameData {
        FrameData {
            transcript: self.transcript_line(secrets),
            events: self.response.events.clone(),
            view: self.view(secrets),
            hidden: match secrets {
                Secrets::Shown => self.session.hidden(),
                Secrets::Withheld => None,
            },
            history: self.session.history_with(secrets),
            answered: self.response.answered().cloned(),
            steps: if self.steps() > 1 { self.step_data(secrets) } else { Vec::new() },
        }
    }

    /// A heading, the drawing, the list and the transcript, with no line end.
    pub fn text(&self, secrets: Secrets) -> String {
        let list = self.session.history_with(secrets).map(|list| list.fitted(COLUMNS));
        format!(
            "--- line {} ---\n{}{}{}",
            self.position(),
            self.drawing(secrets),
            list.unwrap_or_default(),
            self.transcript_text(secrets).trim_end()
        )
    }

    /// The words of `transcript_line`.
    pub fn transcript_text(&self, secrets: Secrets) -> String {
        self.typed_line(secrets == Secrets::Shown) + self.output_with(secrets)
    }

    /// Like `3 of 9`, or `0 of 0, step 4 of 14`.
    pub fn position(&self) -> String {
        let step = self.part.map(|(step, steps)| format!(", step {step} of {steps}"));
        format!("{} of {}{}", self.number, self.last, step.unwrap_or_default())
    }

    /// The question that this line answered, with both answers, or else the state after it.
    pub fn drawing(&self, secrets: Secrets) -> String {
        self.response.answered().map_or_else(|| self.session.draw(secrets), ToString::to_string)
    }

    fn view(&self, secrets: Secrets) -> Prompt {
        match secrets {
            Secrets::Shown => self.session.prompt(),
            Secrets::Withheld => self.session.prompt().without_question(),
        }
    }

    fn output_with(&self, secrets: Secrets) -> &str {
        if self.view(secrets) == self.session.prompt() { &self.output } else { self.reply() }
    }

    fn step_data(&self, secrets: Secrets) -> Vec<FrameStep> {
        let mut steps = Vec::new();
        let mut shown = 0;
        for frame in (1..=self.steps()).map(|step| self.after_step(step)) {
            steps.push(FrameStep {
                output: frame.output[shown..].to_owned(),
                view: frame.view(secrets),
                history: frame.session.history_with(secrets),
            });
            shown = frame.output.len();
        }
        steps
    }
}

/// One line of a replay's transcript.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TranscriptLine {
    /// 0 for the start, and then 1 for the first line typed.
    pub line: usize,
    /// Milliseconds since the session started.
    #[cfg_attr(test, ts(type = "number"))]
    pub ms: u64,
    /// The line typed. Null for the start, and for an ending from outside.
    pub input: Option<String>,
    /// What the player was sent.
    pub output: String,
    /// For a Wumpus move or shot.
    pub verdict: Option<Verdict>,
    /// The verdict in words: the danger, its clue, its chance and the better move.
    pub explanation: Option<String>,
}

/// Everything that a viewer draws for one line of a replay.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FrameData {
    #[serde(flatten)]
    pub transcript: TranscriptLine,
    pub events: Vec<Event>,
    /// The state after the line.
    pub view: Prompt,
    /// Null if the game hides nothing, or if you may not see it yet.
    pub hidden: Option<Hidden>,
    /// The undo list after the line. Null in a quiz.
    pub history: Option<HistoryView>,
    /// The question that this line answered. Draw it in place of `view`, which has the next one.
    pub answered: Option<AnsweredQuestion>,
    /// Each step of a line that took several, as a plain `walk` and `run` do. Otherwise empty.
    pub steps: Vec<FrameStep>,
}

/// One of several steps that one line took.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FrameStep {
    /// This step's part of the line's `output`.
    pub output: String,
    /// The state after the step.
    pub view: Prompt,
    /// The undo list after the step.
    pub history: Option<HistoryView>,
}
