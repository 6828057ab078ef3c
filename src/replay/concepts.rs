//! What an attempt shows that its student has or has not understood.

use crate::exercise::always_tested;
use crate::game::rules::ConceptResult;
use crate::session::{Recording, Session};

/// Each concept that the attempt tested, once, in the order of their keys.
///
/// A concept is missed if any turn or answer missed it. A question that was never answered tests
/// nothing, and neither does a hunt without a turn. Digests are not checked: `rebuild` does that.
pub fn concepts(recording: &Recording) -> Vec<ConceptResult> {
    let Some(parameters) = recording.setup.options.exercise else { return Vec::new() };
    let (mut session, _) = Session::start(recording.setup);
    let mut findings: Vec<ConceptResult> = Vec::new();
    for entry in &recording.entries {
        session.perform(&entry.action);
        findings.extend(&session.notes().findings);
    }
    if session.standing().turns > 0 {
        let tested = always_tested(parameters).iter();
        findings.extend(tested.map(|&concept| ConceptResult { concept, missed: false }));
    }
    // A miss sorts first, and so is the one that is kept.
    findings.sort_by_key(|finding| (finding.concept.key, !finding.missed));
    findings.dedup_by_key(|finding| finding.concept.key);
    findings
}
