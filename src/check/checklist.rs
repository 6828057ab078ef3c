//! Named checks, what each found, and which rest on which.

use super::program::Stop;

/// One rule that a program must follow.
#[derive(Debug, PartialEq, Eq)]
pub struct Check {
    pub name: &'static str,
    pub rule: &'static str,
    /// The mistake that most often breaks the rule.
    pub cause: &'static str,
}

#[derive(Debug)]
pub enum Finding {
    Passed,
    Failed(Box<Failure>),
    /// Skipped, because this other check failed.
    RestsOn(&'static Check),
    /// Skipped by `--skip`.
    NotWanted,
    /// Skipped for this reason, which is no fault of the program.
    CouldNotCheck(String),
    /// The whole check stopped before it came to this one.
    NotReached,
}

/// The evidence that a rule is broken.
#[derive(Debug)]
pub struct Failure {
    /// What is wrong, in a sentence.
    pub problem: String,
    pub input: String,
    pub expected: String,
    pub got: String,
    pub drawing: Option<String>,
    /// A command that shows the failure again.
    pub repeat: String,
}

/// The findings so far. Each game's checker fills it in, running a check after those it rests on.
pub struct Checklist<'a> {
    findings: Vec<(&'static Check, Finding)>,
    learnt: Vec<String>,
    on_progress: &'a dyn Fn(&str),
}

impl From<Failure> for Finding {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

impl<'a> Checklist<'a> {
    pub fn new(on_progress: &'a dyn Fn(&str)) -> Self {
        Self { findings: Vec::new(), learnt: Vec::new(), on_progress }
    }

    /// Runs `test`, unless a check that it rests on has failed: one bug is reported once.
    pub fn run(
        &mut self,
        check: &'static Check,
        rests_on: &[&'static Check],
        test: impl FnOnce() -> Result<Finding, Stop>,
    ) -> Result<(), Stop> {
        let finding = match self.failure_under(rests_on) {
            Some(failed) => Finding::RestsOn(failed),
            None => {
                self.show_progress(check.name);
                test()?
            }
        };
        self.record(check, finding);
        Ok(())
    }

    pub fn record(&mut self, check: &'static Check, finding: Finding) {
        self.findings.push((check, finding));
    }

    /// Gives each of `checks` that has no finding yet the one that `finding` makes.
    pub fn record_rest(&mut self, checks: &[&'static Check], finding: impl Fn() -> Finding) {
        for check in checks {
            if self.finding(check).is_none() {
                self.record(check, finding());
            }
        }
    }

    pub fn has_passed(&self, check: &Check) -> bool {
        matches!(self.finding(check), Some(Finding::Passed))
    }

    /// The failed check that is one of `checks`, or that one of them rests on.
    pub fn failure_under(&self, checks: &[&'static Check]) -> Option<&'static Check> {
        checks.iter().find_map(|check| match self.finding(check)? {
            Finding::Failed(_) => Some(*check),
            Finding::RestsOn(failed) => Some(*failed),
            Finding::Passed
            | Finding::NotWanted
            | Finding::CouldNotCheck(_)
            | Finding::NotReached => None,
        })
    }

    /// Notes something about the program that is neither right nor wrong.
    pub fn learn(&mut self, sentence: impl Into<String>) {
        self.learnt.push(sentence.into());
    }

    pub fn show_progress(&self, activity: &str) {
        (self.on_progress)(activity);
    }

    /// What was learnt, and a finding for each of `checks`, in their order.
    pub fn close(
        mut self,
        checks: &[&'static Check],
    ) -> (Vec<String>, Vec<(&'static Check, Finding)>) {
        self.record_rest(checks, || Finding::NotReached);
        self.findings.sort_by_key(|(check, _)| checks.iter().position(|it| it == check));
        (self.learnt, self.findings)
    }

    fn finding(&self, check: &Check) -> Option<&Finding> {
        self.findings.iter().find(|(it, _)| *it == check).map(|(_, finding)| finding)
    }
}
