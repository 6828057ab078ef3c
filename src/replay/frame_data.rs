//! What a viewer is given of a frame: as data, and as text.
//!
//! With `Secrets::Withheld` they hold only what would not help with an attempt that may yet go on.
//! That leaves out the hidden pieces, the verdicts, and each question until it has been answered.

use serde::Serialize;

use super::frame::Frame;
use crate::exercise::quiz::AnsweredQuestion;
use crate::game::rules::Secrets;
use crate::game::{Hidden, HistoryView, Verdict};
use crate::session::{Event, Prompt};

/// The width that a frame's text keeps its list to.
const COLUMNS: usize = 79;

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

impl Frame {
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
