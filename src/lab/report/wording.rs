//! The report as words, for a shell and for telnet alike.

use std::fmt;

use super::records::{ConceptRow, Report, Spread};
use crate::text::{counted, listed, table};

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let section = self.section.as_ref().map(|it| format!(", section {it}")).unwrap_or_default();
        let students = counted(self.students, "student");
        writeln!(f, "{}{section}: {} of {students} started.\n", self.title, self.total.started)?;
        if self.concepts.is_empty() {
            writeln!(f, "No first attempt has tested a concept yet.\n")?;
        } else {
            let titles = ["Concept, on first attempts", "Missed", "Of", "Session"];
            writeln!(f, "{}", table(&titles, self.concepts.iter().map(concept_cells)))?;
        }
        let titles = [
            "Exercise", "Points", "Started", "Low", "Median", "High", "<20%", "<40%", "<60%",
            "<80%", "More",
        ];
        let spreads = self.exercises.iter().chain([&self.total]);
        write!(f, "{}", table(&titles, spreads.map(spread_cells)))?;
        if !self.not_started.is_empty() {
            let names: Vec<_> = self.not_started.iter().map(|it| it.name.as_str()).collect();
            writeln!(f, "\nNot started: {}", names.join("; "))?;
        }
        if !self.unreadable.is_empty() {
            writeln!(f, "\nCould not be read: session {}.", listed(&self.unreadable, "and"))?;
        }
        Ok(())
    }
}

fn concept_cells(row: &ConceptRow) -> Vec<String> {
    vec![
        row.title.clone(),
        format!("{:.0}%", row.percent_missed),
        row.tested.to_string(),
        row.session.map(|session| session.to_string()).unwrap_or_default(),
    ]
}

fn spread_cells(spread: &Spread) -> Vec<String> {
    let start = [spread.name.clone(), spread.points.to_string(), spread.started.to_string()];
    let figures = [spread.lowest, spread.median, spread.highest];
    let figures = figures.map(|score| score.map_or("-".to_owned(), |it| it.to_string()));
    start.into_iter().chain(figures).chain(spread.bands.map(|it| it.to_string())).collect()
}
