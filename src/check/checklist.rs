//! What each check found, and which rest on which.
//!
//! A check earns its points only by passing. One that another failure keeps from being tried earns
//! nothing, so a second bug can never hide a first. One that lacks evidence for any other reason
//! leaves the program with no mark.

use serde::{Deserialize, Serialize};

use super::report::ListEvidence;
use super::rubric::{Check, Settings};
use super::runner::Stop;

#[derive(Debug)]
pub enum Finding {
    Passed,
    Failed(Box<Failure>),
    /// Skipped, because this other check failed.
    RestsOn(&'static Check),
    /// Skipped for this reason, which is no fault of the program.
    CouldNotCheck(String),
}

/// The evidence that a rule is broken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    /// What is wrong, in a sentence.
    pub problem: String,
    pub input: String,
    pub expected: String,
    pub got: String,
    pub drawing: Option<String>,
    /// The likely cause, which is empty if nothing points to one. A report fills in `None` with the
    /// usual cause for its check.
    pub cause: Option<String>,
    /// A command that shows the failure again.
    pub repeat: String,
}

/// The findings so far. Each game's checker fills it in, running a check after those it rests on.
pub struct Checklist<'a> {
    pub settings: &'a Settings,
    findings: Vec<(&'static Check, Finding)>,
    /// Habits, which are neither right nor wrong.
    pub learnt: Vec<String>,
    /// Faults and observations that cost no marks.
    pub notes: Vec<String>,
    pub list_evidence: Option<ListEvidence>,
    on_progress: &'a dyn Fn(&str),
}

impl Finding {
    /// For a program that cannot be got past a question of its own.
    pub fn unanswered(question: &str) -> Self {
        let question = crate::text::shortened(question, 200);
        Self::CouldNotCheck(format!("the program asks \"{question}\", and no answer got past that"))
    }
}

impl From<Failure> for Finding {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

impl<'a> Checklist<'a> {
    pub fn new(settings: &'a Settings, on_progress: &'a dyn Fn(&str)) -> Self {
        Self {
            settings,
            findings: Vec::new(),
            learnt: Vec::new(),
            notes: Vec::new(),
            list_evidence: None,
            on_progress,
        }
    }

    /// Runs `test`, unless a check that it rests on has failed, so that a pass would prove nothing.
    pub fn run(
        &mut self,
        check: &'static Check,
        rests_on: &[&'static Check],
        test: impl FnOnce() -> Result<Finding, Stop>,
    ) -> Result<(), Stop> {
        self.attempt(check, rests_on, &[], test)
    }

    /// The same for a test that may well pass although one of `suspects` has failed. If it fails
    /// too, that is put down to the suspect: one bug is reported once.
    pub fn attempt(
        &mut self,
        check: &'static Check,
        rests_on: &[&'static Check],
        suspects: &[&'static Check],
        test: impl FnOnce() -> Result<Finding, Stop>,
    ) -> Result<(), Stop> {
        if !self.is_open(check) {
            return Ok(());
        }
        if let Some(failed) = self.failure_under(rests_on) {
            self.record(check, Finding::RestsOn(failed));
            return Ok(());
        }
        self.show_progress(check.name);
        let finding = match (test()?, self.failure_under(suspects)) {
            (Finding::Passed, _) => Finding::Passed,
            (_, Some(suspect)) => Finding::RestsOn(suspect),
            (finding, None) => finding,
        };
        self.record(check, finding);
        Ok(())
    }

    /// Does nothing if the check is left out, or has its finding already.
    pub fn record(&mut self, check: &'static Check, finding: Finding) {
        if self.is_open(check) {
            self.findings.push((check, finding));
        }
    }

    /// Gives every check that has no finding yet the one that `finding` makes.
    pub fn record_rest(&mut self, finding: impl Fn() -> Finding) {
        for item in self.settings.checker.parts.iter().flat_map(|part| part.items) {
            self.record(item.0, finding());
        }
    }

    /// Settles the whole check, for a program with which nothing can be tried. `finding` says why.
    pub fn give_up(&mut self, check: &'static Check, finding: Finding) {
        let reason = match &finding {
            Finding::CouldNotCheck(reason) => Some(reason.clone()),
            Finding::Failed(it) if !self.settings.wants(check) => Some(it.problem.clone()),
            Finding::Passed | Finding::Failed(_) | Finding::RestsOn(_) => None,
        };
        self.record(check, finding);
        self.record_rest(|| reason.clone().map_or(Finding::RestsOn(check), Finding::CouldNotCheck));
    }

    pub fn has_passed(&self, check: &Check) -> bool {
        matches!(self.finding(check), Some(Finding::Passed))
    }

    /// The failed check that is one of `checks`, or that one of them rests on.
    pub fn failure_under(&self, checks: &[&'static Check]) -> Option<&'static Check> {
        checks.iter().find_map(|check| match self.finding(check)? {
            Finding::Failed(_) => Some(*check),
            Finding::RestsOn(failed) => Some(*failed),
            Finding::Passed | Finding::CouldNotCheck(_) => None,
        })
    }

    pub fn show_progress(&self, activity: &str) {
        (self.on_progress)(activity);
    }

    pub fn finding(&self, check: &Check) -> Option<&Finding> {
        self.findings.iter().find(|(it, _)| it.name == check.name).map(|(_, finding)| finding)
    }

    fn is_open(&self, check: &Check) -> bool {
        self.finding(check).is_none() && self.settings.wants(check)
    }
}
