//! The result of a check. It is plain data that can be stored as JSON and read back, and its text
//! and its form for Gradescope are made from that data alone.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::checklist::{Checklist, Failure, Finding};
use super::rubric::{Item, figure};
use crate::game::Game;
use crate::text::shortened;

const PAGE_WIDTH: usize = 80;
const LEFT_WIDTH: usize = 29;
/// Wide enough for the prompt and the header of `c`.
const RIGHT_WIDTH: usize = 46;
/// Longer inputs and outputs are shown without their middle.
const MOST_LINES: usize = 14;

const NO_MARK: &str = "No mark: the check could not finish, so a person must look at this program.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "CheckReport"))]
pub struct Report {
    pub game: Game,
    pub program: String,
    pub conclusion: Conclusion,
    /// Out of 100. `None` means that a person must look.
    pub mark: Option<f64>,
    pub parts: Vec<PartMark>,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    /// Why the check did not begin or stopped early, such as the compiler's errors.
    pub error: Option<String>,
    /// The program's habits, a sentence each.
    pub learnt: Vec<String>,
    /// What is worth knowing but costs no marks.
    pub notes: Vec<String>,
    /// What the heap showed of a linked list, if it could be counted.
    pub list: Option<ListEvidence>,
    pub checks: Vec<CheckResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Conclusion {
    Marked,
    /// Some check could not finish, so there is no mark.
    NeedsAPerson,
    /// There is no source, or more than one program, or it does not compile. The mark is 0.
    DidNotBuild,
    /// The machine could not run the check, as when it has no compiler. There is no mark.
    OurFault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ListEvidence {
    /// Each turn allocates a node, and undo frees it.
    Seen,
    NeverFreed,
    NotSeen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PartMark {
    pub name: String,
    /// `None` if one of its checks could not finish.
    pub mark: Option<f64>,
    pub out_of: f64,
}

/// One that has failed also has the fields of a `Failure`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckResult {
    pub name: String,
    pub part: String,
    pub status: Status,
    /// What passing it earns. One that is left out has 0.
    pub out_of: f64,
    pub rule: String,
    /// Why it was skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    pub failure: Option<Failure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "CheckStatus"))]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

impl Report {
    /// `stop` tells why the check ended early, and what follows from that.
    pub(super) fn new(
        program: String,
        list: Checklist,
        stop: Option<(Conclusion, String)>,
    ) -> Self {
        let rubric = list.settings.rubric();
        let is_unbuilt = matches!(stop, Some((Conclusion::DidNotBuild, _)));
        let mut parts = Vec::new();
        let mut checks = Vec::new();
        for part in list.settings.checker.parts {
            let weighed = rubric.parts.iter().find(|it| it.name == part.name);
            let mut mark = Some(0.0);
            for Item(check, ..) in
                part.items.iter().filter(|_| weighed.is_some() || !part.is_optional)
            {
                let worth =
                    weighed.and_then(|part| part.checks.iter().find(|it| it.name == check.name));
                let out_of = worth.map_or(0.0, |it| it.out_of);
                let mut result = CheckResult {
                    name: check.name.into(),
                    part: part.name.into(),
                    status: Status::Skipped,
                    out_of: rounded(out_of),
                    rule: check.rule.into(),
                    reason: None,
                    failure: None,
                };
                let mut lacks_evidence = |reason: &str| {
                    mark = None;
                    Some(format!("could not check: {reason}"))
                };
                match list.finding(check) {
                    Some(Finding::Passed) => {
                        result.status = Status::Passed;
                        mark = mark.map(|it| it + out_of);
                    }
                    Some(Finding::Failed(failure)) => {
                        result.status = Status::Failed;
                        result.failure = Some(failure.for_report(check.cause));
                    }
                    Some(Finding::RestsOn(failed)) => {
                        result.reason = Some(format!("mend \"{}\" first", failed.name));
                    }
                    Some(Finding::CouldNotCheck(reason)) => result.reason = lacks_evidence(reason),
                    None if worth.is_none() => result.reason = Some("left out by --skip".into()),
                    None if is_unbuilt => result.reason = Some("the program was not built".into()),
                    None => result.reason = lacks_evidence("the check stopped early"),
                }
                checks.push(result);
            }
            parts.extend(weighed.map(|it| PartMark {
                name: it.name.clone(),
                mark,
                out_of: it.out_of,
            }));
        }

        let mark = parts.iter().map(|part| part.mark).sum::<Option<f64>>().map(rounded);
        for part in &mut parts {
            (part.mark, part.out_of) = (part.mark.map(rounded), rounded(part.out_of));
        }
        let count = |status| checks.iter().filter(|it| it.status == status).count();
        Self {
            game: rubric.game,
            program,
            conclusion: match (&stop, mark) {
                _ if is_unbuilt => Conclusion::DidNotBuild,
                (_, Some(_)) => Conclusion::Marked,
                (Some((conclusion, _)), None) => *conclusion,
                (None, None) => Conclusion::NeedsAPerson,
            },
            mark,
            parts,
            passed: count(Status::Passed),
            failed: count(Status::Failed),
            skipped: count(Status::Skipped),
            error: stop.map(|(_, error)| error),
            learnt: list.learnt,
            notes: list.notes,
            list: list.list_evidence,
            checks,
        }
    }

    /// The share of the points that the program has earned, from 0 to 1.
    pub fn share(&self) -> Option<f64> {
        self.mark.map(|mark| mark / 100.0)
    }

    /// 0 if nothing failed, 1 if a check or the build failed, and 2 if the check could not finish.
    pub fn exit_code(&self) -> u8 {
        match self.conclusion {
            _ if self.failed > 0 => 1,
            Conclusion::Marked => 0,
            Conclusion::DidNotBuild => 1,
            Conclusion::NeedsAPerson | Conclusion::OurFault => 2,
        }
    }

    pub fn to_text(&self) -> String {
        let mut text = format!("Checking {} against the rules of {}.\n\n", self.program, self.game);
        if !self.learnt.is_empty() {
            self.learnt.iter().for_each(|sentence| text += &paragraph("- ", sentence));
            text += "\n";
        }
        // Of a program that never started there is nothing to list.
        if self.passed + self.failed > 0 {
            for check in &self.checks {
                let status = match check.status {
                    Status::Passed => "passed",
                    Status::Failed => "FAILED",
                    Status::Skipped => "skipped",
                };
                // The reasons for a missing mark stand once, at the end.
                let reason = check.reason.as_ref().and_then(|reason| reason.split(':').next());
                let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
                text += &format!("{status:8} {}{reason}\n", check.name);
            }
            text += &format!("\n{}\n\n", self.totals());
        }
        for check in &self.checks {
            if let Some(failure) = &check.failure {
                text += &format!("FAILED: {}\n\n{}\n", check.name, failure.explain(&check.rule));
            }
        }
        text + &self.summary()
    }

    /// Gradescope's `results.json`, in which a right program earns `points`.
    pub fn to_gradescope(&self, points: f64) -> Value {
        let scaled = |share: f64| rounded(share * points / 100.0);
        let test = |name: &str, score: f64, max_score: f64, has_passed: bool, output: &str| {
            json!({
                "name": name,
                "score": score,
                "max_score": max_score,
                "status": if has_passed { "passed" } else { "failed" },
                "output": output,
                "output_format": "text",
                "visibility": "visible",
            })
        };
        let Some(mark) = self.mark else {
            // Gradescope needs a score in the whole or in every test. This gives none of the
            // points.
            let tests = [test(NO_MARK, 0.0, 0.0, false, &self.to_text())];
            return json!({ "output": self.summary(), "output_format": "text", "tests": tests });
        };
        let graded =
            self.checks.iter().filter(|it| it.out_of > 0.0 || it.status != Status::Skipped);
        let tests = graded.map(|check| {
            let output = match (&check.failure, &check.reason) {
                (Some(failure), _) => failure.explain(&check.rule),
                (None, Some(reason)) => format!("Skipped: {reason}."),
                (None, None) => check.rule.clone(),
            };
            let (has_passed, most) = (check.status == Status::Passed, scaled(check.out_of));
            test(&check.name, if has_passed { most } else { 0.0 }, most, has_passed, &output)
        });
        let mut output = self.summary();
        self.learnt.iter().for_each(|sentence| output += &paragraph("- ", sentence));
        json!({
            "score": scaled(mark),
            "output": output + &self.totals(),
            "output_format": "text",
            "tests": tests.collect::<Vec<_>>(),
        })
    }

    fn totals(&self) -> String {
        format!("{} passed, {} failed, {} skipped.", self.passed, self.failed, self.skipped)
    }

    /// The notes, whatever went wrong, and the mark by part.
    fn summary(&self) -> String {
        let mut text: String = self.notes.iter().map(|it| paragraph("Note: ", it) + "\n").collect();
        if let Some(error) = &self.error {
            text += &format!("{error}\n\n");
        } else {
            let reasons = self.checks.iter().filter_map(|check| check.reason.as_ref());
            let mut reasons: Vec<_> =
                reasons.filter_map(|it| it.strip_prefix("could not check: ")).collect();
            reasons.sort_unstable();
            reasons.dedup();
            text.extend(reasons.iter().map(|it| paragraph("Could not check: ", it) + "\n"));
        }
        for part in &self.parts {
            let mark = part.mark.map_or("?".into(), figure);
            text += &format!("  {:8} {mark:>5} of {}\n", part.name, figure(part.out_of));
        }
        text + &match self.mark {
            Some(mark) => format!("Mark: {} of 100.\n", figure(mark)),
            None => format!("{NO_MARK}\n"),
        }
    }
}

/// Fine enough that the rounded shares still add up to the points.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

impl Failure {
    fn for_report(&self, usual_cause: &str) -> Self {
        Self {
            expected: abridged(&self.expected),
            got: abridged(&self.got),
            cause: self.cause.clone().or_else(|| Some(usual_cause.into())),
            ..self.clone()
        }
    }

    /// The failure as a student reads it.
    pub fn explain(&self, rule: &str) -> String {
        let mut parts = vec![paragraph("  Rule: ", rule) + &paragraph("  But:  ", &self.problem)];
        if !self.input.is_empty() {
            // A blank line is an answer too.
            let lines = self.input.lines().map(|it| if it.is_empty() { "(Enter)" } else { it });
            let input = lines.collect::<Vec<_>>().join("\n");
            parts.push(format!("  Input:\n{}", indented(&abridged(&input))));
        }
        parts.push(side_by_side(&self.expected, &self.got));
        parts.extend(self.drawing.as_deref().map(indented));
        let cause = self.cause.as_ref().filter(|cause| !cause.is_empty());
        parts.extend(cause.map(|cause| paragraph("  Likely cause: ", cause)));
        parts.push(format!("  See it again:\n{}", indented(&self.repeat)));
        parts.join("\n")
    }
}

fn side_by_side(expected: &str, got: &str) -> String {
    let column = |text: &str, width| -> Vec<String> {
        text.lines().flat_map(|line| wrapped(line, width)).collect()
    };
    let left = column(expected, LEFT_WIDTH);
    let right = column(got, RIGHT_WIDTH);
    let row = |left: &str, right: &str| {
        let padding = " ".repeat(LEFT_WIDTH.saturating_sub(left.width()));
        format!("  {left}{padding} | {right}").trim_end().to_owned() + "\n"
    };
    let rule = "-".repeat(LEFT_WIDTH);
    let mut table = row("What should follow", "What your program printed") + &row(&rule, &rule);
    for index in 0..left.len().max(right.len()) {
        table += &row(left.get(index).map_or("", |it| it), right.get(index).map_or("", |it| it));
    }
    table
}

/// The text without blank lines, and cut down if it is long.
fn abridged(text: &str) -> String {
    let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let mut lines: Vec<_> = lines.map(|line| shortened(line, 200)).collect();
    if lines.len() > MOST_LINES {
        let middle = MOST_LINES / 2 - 1..lines.len() - MOST_LINES / 2;
        let note = format!("... {} more lines ...", middle.len());
        lines.splice(middle, [note]);
    }
    lines.join("\n")
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect()
}

pub(super) fn paragraph(label: &str, text: &str) -> String {
    let lines = wrapped(text, PAGE_WIDTH - label.len());
    format!("{label}{}\n", lines.join(&format!("\n{}", " ".repeat(label.len()))))
}

/// Breaks a line at spaces. A line that fits keeps its spacing, as a table needs.
fn wrapped(line: &str, width: usize) -> Vec<String> {
    if line.width() <= width {
        return vec![line.to_owned()];
    }
    let mut lines: Vec<String> = Vec::new();
    for word in line.split_whitespace() {
        match lines.last_mut() {
            Some(last) if last.width() + 1 + word.width() <= width => *last += &format!(" {word}"),
            Some(_) | None => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Settings;

    #[test]
    fn a_report_reads_back_from_its_json() {
        let settings = Settings::new(Game::Walk, &[], &[], &[]).unwrap();
        let mut list = Checklist::new(&settings, &|_| {});
        let [prints, steps] = [0, 1].map(|index| settings.checker.parts[0].items[index].0);
        let text = String::from("text");
        let failure = Failure {
            problem: text.clone(),
            input: text.clone(),
            expected: text.clone(),
            got: text.clone(),
            drawing: None,
            cause: None,
            repeat: text,
        };
        list.record(prints, Finding::Passed);
        list.give_up(steps, failure.into());
        let report = Report::new("walk.c".into(), list, None);
        assert_eq!((report.share(), report.failed), (Some(0.1), 1));
        let stored = serde_json::to_string(&report).unwrap();
        assert_eq!(serde_json::from_str::<Report>(&stored).unwrap(), report);
    }
}
