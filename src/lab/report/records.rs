//! The report as data. The doc comments are for whoever writes a client: the reference is generated
//! from them.

use serde::Serialize;

use crate::model::SessionId;

/// What to teach again, for one lab.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LabReport"))]
pub struct Report {
    pub lab: String,
    pub title: String,
    /// The section that it is limited to.
    pub section: Option<String>,
    pub students: usize,
    /// Those that a first attempt has tested, the most missed first.
    pub concepts: Vec<ConceptRow>,
    /// Of each exercise, in the lab's order.
    pub exercises: Vec<Spread>,
    pub total: Spread,
    /// Those with no attempt at any exercise.
    pub not_started: Vec<StudentName>,
    /// Attempts that could not be read, and are left out.
    pub unreadable: Vec<SessionId>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ConceptRow {
    /// It never changes.
    pub key: String,
    pub title: String,
    /// How many first attempts tested it, and how many of those missed it.
    pub tested: usize,
    pub missed: usize,
    pub percent_missed: f64,
    /// One that missed it, to show.
    pub session: Option<SessionId>,
}

/// The best scores of the students who have started. Each figure is null if there are none.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Spread {
    /// The exercise, or `total`.
    pub name: String,
    pub points: f64,
    pub started: usize,
    pub lowest: Option<f64>,
    pub median: Option<f64>,
    pub mean: Option<f64>,
    pub highest: Option<f64>,
    /// How many have under 20% of the points, under 40%, and so on. The fifth has the rest.
    pub bands: [usize; 5],
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudentName {
    pub name: String,
    pub player: String,
}
