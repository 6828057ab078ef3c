//! What the instructor asks of `grades --into`.

use crate::lab::matching::MatchBy;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub title: String,
    /// What the lab is out of.
    pub lab_points: f64,
    /// Add the column even though another has a similar title.
    pub adds_anyway: bool,
    /// `None` refuses a column whose maximum is not the lab's.
    pub scaling: Option<Scaling>,
    pub when_filled: WhenFilled,
    pub match_by: Option<MatchBy>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    ToTheColumn,
    AsTheyAre,
}

/// What happens to a cell that holds a grade. One that holds text, such as `EX`, always stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum WhenFilled {
    Keep,
    #[default]
    Raise,
    Replace,
}
