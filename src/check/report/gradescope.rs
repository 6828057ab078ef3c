//! The report as Gradescope's `results.json`.

use serde_json::{Value, json};

use super::summary::CheckReport;
use super::text::explain;
use crate::check::checklist::{Check, Finding};

impl CheckReport {
    /// Shares `points` equally among the checks that apply to the program.
    pub fn to_gradescope(&self, points: f64) -> Value {
        let (graded, ungraded): (Vec<_>, Vec<_>) =
            self.findings.iter().partition(|(_, finding)| is_graded(finding));
        let share = points / graded.len().max(1) as f64;
        let tests: Vec<_> = graded.iter().map(|(check, it)| test(check, it, share)).collect();

        let mut output: Vec<_> = self.error.iter().cloned().collect();
        if ungraded.iter().any(|(_, finding)| matches!(finding, Finding::CouldNotCheck(_))) {
            output.push(format!(
                "This score covers only {} of the {} checks.",
                graded.len(),
                self.findings.len()
            ));
        }
        output.extend(self.learnt.iter().cloned());
        for (check, finding) in ungraded {
            let reason = finding.reason_for_skipping().unwrap_or_default();
            output.push(format!("Not graded: {} ({reason})", check.name));
        }
        output.push(self.totals());
        json!({
            "score": rounded(share * self.count("passed") as f64),
            "output": output.join("\n"),
            "output_format": "text",
            "tests": tests,
        })
    }
}

fn is_graded(finding: &Finding) -> bool {
    match finding {
        Finding::Passed | Finding::Failed(_) | Finding::RestsOn(_) | Finding::NotReached => true,
        Finding::NotWanted | Finding::CouldNotCheck(_) => false,
    }
}

fn test(check: &Check, finding: &Finding, share: f64) -> Value {
    let has_passed = matches!(finding, Finding::Passed);
    let output = match (finding, finding.reason_for_skipping()) {
        (Finding::Failed(failure), _) => explain(check, failure),
        (_, Some(reason)) => format!("Skipped: {reason}."),
        (_, None) => check.rule.to_owned(),
    };
    json!({
        "name": check.name,
        "score": if has_passed { rounded(share) } else { 0.0 },
        "max_score": rounded(share),
        "status": if has_passed { "passed" } else { "failed" },
        "output": output,
        "output_format": "text",
        "visibility": "visible",
    })
}

/// Fine enough that the rounded shares still add up to the points.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}
