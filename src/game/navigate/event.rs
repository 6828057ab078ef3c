//! What `navigate` tells its player. `Serialize` gives the JSON, and `wording.rs` the words.

use serde::Serialize;

use super::grid::{Grid, Marker, MoveCheck, Square};

/// Something that happened in `navigate`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "NavigateEvent"))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// Part of the opening list of blocked squares was taken.
    Listed { squares: Vec<Square> },
    /// A query was answered.
    Verdict(MoveCheck),
    /// The last query, as `why` explains it.
    Why(MoveCheck),
    /// These squares were blocked, or freed.
    GridChanged { squares: Vec<Square>, blocked: bool },
    /// The grid, as `map` draws it.
    Grid { blocked: Grid, marker: Option<Marker> },
    /// Where an undo left the marker.
    Restored { marker: Option<Marker> },
}

/// The state of `navigate`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "NavigateView"))]
pub struct View {
    /// The number of the next turn, from 1.
    #[serde(rename = "move")]
    pub move_number: u32,
    /// Whether the opening list of blocked squares still lacks its closing 0.
    pub listing: bool,
    pub blocked: Grid,
    /// Null before the first query.
    pub marker: Option<Marker>,
}

/// One state in the undo history of `navigate`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "NavigateNode"))]
pub struct Node {
    /// The starting state is 1.
    #[serde(rename = "move")]
    pub move_number: u32,
    pub blocked: Grid,
    /// Null before the first query.
    pub marker: Option<Marker>,
}
