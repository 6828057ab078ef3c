//! Runs recorded sessions again: to resume, show, check or export them.

mod assembly;
mod export;
mod frame;
pub mod import;
mod log_events;
#[cfg(test)]
mod log_tests;
#[cfg(test)]
pub(crate) mod tests;
mod timeline;

use std::fmt;

use crate::exercise::always_tested;
use crate::game::Outcome;
use crate::game::rules::ConceptResult;
use crate::model::SessionId;
use crate::session::{Action, Recording, Session};
use crate::text::quoted;
pub use export::{write_cast, write_json_lines};
pub use frame::{Frame, FrameData, TranscriptLine};
pub use log_events::{SECRET_SEEDS, SessionLog};
pub use timeline::{Cursor, Timeline, frames, pause};

/// The first place where running a session again gives another result than was recorded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Mismatch {
    pub session: SessionId,
    pub difference: Difference,
}

/// Where a replay parts from its recording.
#[derive(Clone, Debug, PartialEq)]
pub enum Difference {
    Start,
    Entry { number: usize, action: Action },
    Ending { recorded: Option<Outcome>, reached: Option<Outcome> },
}

/// Runs a session to its last entry, checking every digest on the way.
pub fn rebuild(recording: &Recording) -> Result<Session, Mismatch> {
    let mismatch = |difference| Err(Mismatch { session: recording.id, difference });
    let (mut session, _) = Session::start(recording.setup);
    if session.digest() != recording.start_digest {
        return mismatch(Difference::Start);
    }
    for (entry, number) in recording.entries.iter().zip(1..) {
        let had_ended = session.outcome().is_some();
        session.perform(&entry.action);
        if had_ended || session.digest() != entry.digest {
            return mismatch(Difference::Entry { number, action: entry.action.clone() });
        }
    }
    match (recording.outcome, session.outcome()) {
        (recorded, reached) if recorded != reached => {
            mismatch(Difference::Ending { recorded, reached })
        }
        _ => Ok(session),
    }
}

/// Each concept that the attempt tested, once, in the order of their keys.
///
/// A concept is missed if any turn or answer missed it. A question that was never answered tests
/// nothing, and neither does a hunt without a turn. Digests are not checked: `rebuild` does that.
pub fn concepts(recording: &Recording) -> Vec<ConceptResult> {
    let Some(parameters) = recording.setup.options.exercise else { return Vec::new() };
    let (mut session, _) = Session::start(recording.setup);
    let mut findings: Vec<ConceptResult> = Vec::new();
    for (entry, line) in recording.entries.iter().zip(1..) {
        session.perform(&entry.action);
        let with_line =
            |it: &ConceptResult| ConceptResult { line: it.missed.then_some(line), ..*it };
        findings.extend(session.notes().findings.iter().map(with_line));
    }
    if session.standing().turns > 0 {
        let tested = always_tested(parameters).iter();
        findings.extend(tested.map(|&concept| ConceptResult::new(concept, false)));
    }
    // The earliest miss sorts first, and so is the one that is kept.
    findings.sort_by_key(|finding| (finding.concept.key, !finding.missed));
    findings.dedup_by_key(|finding| finding.concept.key);
    findings
}

/// An outcome, or the word for having none yet.
pub fn outcome_name(outcome: Option<Outcome>) -> &'static str {
    outcome.map_or("unfinished", <&str>::from)
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "session {} differs ", self.session)?;
        match &self.difference {
            Difference::Start => {
                f.write_str("from line 0, its start: the seed or options are not those played")
            }
            Difference::Entry { number, action } => {
                let what = match action {
                    Action::Line(line) => quoted(line),
                    Action::Stop(outcome) => format!("the ending '{outcome}'"),
                };
                write!(f, "at line {number}: {what} does not lead to the recorded state")
            }
            Difference::Ending { recorded, reached } => write!(
                f,
                "after its last line: it is recorded as {}, and replays as {}",
                outcome_name(*recorded),
                outcome_name(*reached)
            ),
        }
    }
}
