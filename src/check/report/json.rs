//! The report for a script.

use serde_json::{Value, json};

use super::summary::CheckReport;
use super::text::abridged;
use crate::check::checklist::{Check, Finding};

impl CheckReport {
    pub fn to_json(&self) -> Value {
        let checks: Vec<_> = self.findings.iter().map(|(check, it)| entry(check, it)).collect();
        json!({
            "game": self.game,
            "program": self.program,
            "passed": self.count("passed"),
            "failed": self.count("failed"),
            "skipped": self.count("skipped"),
            "error": self.error,
            "learnt": self.learnt,
            "checks": checks,
        })
    }
}

fn entry(check: &Check, finding: &Finding) -> Value {
    let mut entry = json!({ "name": check.name, "status": finding.status() });
    if let Some(reason) = finding.reason_for_skipping() {
        entry["reason"] = json!(reason);
    }
    if let Finding::Failed(failure) = finding {
        entry["rule"] = json!(check.rule);
        entry["problem"] = json!(failure.problem);
        entry["input"] = json!(failure.input);
        entry["expected"] = json!(abridged(&failure.expected));
        entry["got"] = json!(abridged(&failure.got));
        entry["cause"] = json!(check.cause);
        entry["repeat"] = json!(failure.repeat);
    }
    entry
}
