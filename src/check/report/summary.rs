//! Everything that a check found.

use crate::check::checklist::{Check, Finding};
use crate::game::Game;

pub struct CheckReport {
    pub(in crate::check) game: Game,
    pub(in crate::check) program: String,
    /// The program's habits, a sentence each.
    pub(in crate::check) learnt: Vec<String>,
    pub(in crate::check) findings: Vec<(&'static Check, Finding)>,
    /// Why the check stopped early, if it did.
    pub error: Option<String>,
}

impl CheckReport {
    /// 0 if nothing failed, 1 if a check failed, and 2 if the check could not run to its end.
    pub fn exit_code(&self) -> u8 {
        if self.count("failed") > 0 {
            1
        } else if self.error.is_some() {
            2
        } else {
            0
        }
    }

    pub(super) fn count(&self, status: &str) -> usize {
        self.findings.iter().filter(|(_, finding)| finding.status() == status).count()
    }

    pub(super) fn totals(&self) -> String {
        let counts = ["passed", "failed", "skipped"].map(|it| format!("{} {it}", self.count(it)));
        counts.join(", ") + "."
    }
}

impl Finding {
    pub(super) fn status(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed(_) => "failed",
            Self::RestsOn(_) | Self::NotWanted | Self::CouldNotCheck(_) | Self::NotReached => {
                "skipped"
            }
        }
    }

    pub(super) fn reason_for_skipping(&self) -> Option<String> {
        match self {
            Self::Passed | Self::Failed(_) => None,
            Self::RestsOn(failed) => Some(format!("mend \"{}\" first", failed.name)),
            Self::NotWanted => Some("left out by --skip".into()),
            Self::CouldNotCheck(reason) => Some(format!("could not check: {reason}")),
            Self::NotReached => Some("could not check: the check stopped early".into()),
        }
    }
}
