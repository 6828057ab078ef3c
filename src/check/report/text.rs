//! The report as a student reads it.

use unicode_width::UnicodeWidthStr;

use super::summary::CheckReport;
use crate::check::checklist::{Check, Failure, Finding};
use crate::text::shortened;

const PAGE_WIDTH: usize = 80;
const LEFT_WIDTH: usize = 29;
/// Wide enough for the prompt and the header of `c`.
const RIGHT_WIDTH: usize = 46;
/// Longer inputs and outputs are shown without their middle.
const MOST_LINES: usize = 14;

impl CheckReport {
    pub fn to_text(&self) -> String {
        let mut text = format!("Checking {} against the rules of {}.\n\n", self.program, self.game);
        if !self.learnt.is_empty() {
            for sentence in &self.learnt {
                text += &paragraph("- ", sentence);
            }
            text += "\n";
        }
        // Of a program that never started there is nothing to list.
        if self.findings.iter().any(|(_, finding)| !matches!(finding, Finding::NotReached)) {
            for (check, finding) in &self.findings {
                let status = finding.status().replace("failed", "FAILED");
                let reason = finding.reason_for_skipping().map(|reason| format!(" ({reason})"));
                text += &format!("{status:8} {}{}\n", check.name, reason.unwrap_or_default());
            }
            text += "\n";
        }
        for (check, finding) in &self.findings {
            if let Finding::Failed(failure) = finding {
                text += &format!("FAILED: {}\n\n{}\n", check.name, explain(check, failure));
            }
        }
        text + &self.totals() + "\n"
    }
}

pub(super) fn explain(check: &Check, failure: &Failure) -> String {
    let mut parts =
        vec![paragraph("  Rule: ", check.rule) + &paragraph("  But:  ", &failure.problem)];
    if !failure.input.is_empty() {
        parts.push(format!("  Input:\n{}", indented(&abridged(&failure.input))));
    }
    parts.push(side_by_side(&failure.expected, &failure.got));
    parts.extend(failure.drawing.as_deref().map(indented));
    parts.push(paragraph("  Likely cause: ", check.cause));
    parts.push(format!("  See it again:\n{}", indented(&failure.repeat)));
    parts.join("\n")
}

fn side_by_side(expected: &str, got: &str) -> String {
    let column = |text: &str, width| -> Vec<String> {
        abridged(text).lines().flat_map(|line| wrapped(line, width)).collect()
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
pub(super) fn abridged(text: &str) -> String {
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

fn paragraph(label: &str, text: &str) -> String {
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
