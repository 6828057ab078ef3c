//! What `navigate` tells its player. `Serialize` gives the JSON, and `Display` the words.

use std::fmt::{self, Display};

use serde::Serialize;

use super::grid::{Direction, Grid, Marker, MoveCheck, Orientation, SIDE, Square};
use crate::text::{counted, listed};

pub const HELP: &str = "\
The grid is 10 by 10, numbered 1 to 100 in rows from the north-west corner.
First list the blocked squares, ending with 0. Then ask about moves. A move is
legal unless it leaves the grid or lands on a blocked square.
  55 south left   on square 55, facing south, go left (also 55 2 1, or 55 s l)
  left            move on from the marker (also straight, back, right)
  why             explain the last verdict
  map             draw the grid and the marker
  block 7 8       block squares (unblock frees them)
  u               undo a query or a change
  0               end the session
";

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

impl Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.listing {
            "Enter the positions that it is invalid to travel to. \
             Enter 0 to indicate that you are done entering values:\n"
        } else {
            "Enter current position (1-100), orientation (N=0,W=1,S=2,E=3), and desired direction \
             (Straight=0,Left=1,Back=2,Right=3).\nOr enter 0 to exit.\n"
        })
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: ", self.move_number)?;
        if let Some(Marker { square, facing }) = self.marker {
            write!(f, "{square} {facing}, ")?;
        }
        write!(f, "{} blocked", counted(self.blocked.blocked().count(), "square"))
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Listed { .. } => Ok(()),
            Self::Verdict(MoveCheck { legal: true, .. }) => writeln!(f, "That move is legal."),
            Self::Verdict(_) => writeln!(f, "That move is not legal."),
            Self::Why(verdict) => writeln!(f, "{}", explain(*verdict)),
            Self::GridChanged { squares, blocked } => {
                let change = if *blocked { "Blocked" } else { "Unblocked" };
                writeln!(f, "{change} {}.", listed(squares, "and"))
            }
            Self::Grid { blocked, marker } => f.write_str(&draw(*blocked, *marker)),
            Self::Restored { marker: None } => writeln!(f, "Undone."),
            Self::Restored { marker: Some(Marker { square, facing }) } => {
                writeln!(f, "Undone. The marker is on {square}, facing {facing}.")
            }
        }
    }
}

pub fn explain(verdict: MoveCheck) -> String {
    let MoveCheck { query, heading, .. } = verdict;
    let (from, facing) = (query.square, query.orientation);
    let going = match query.direction {
        Direction::Straight => "straight on".to_owned(),
        direction => direction.to_string(),
    };
    let result = match (verdict.destination, verdict.wrapped_destination()) {
        (Some(to), _) if verdict.legal => format!("{to}, which is free, so the move is legal"),
        (Some(to), _) => format!("{to}, which is blocked, so the move is not legal"),
        (None, None) => "off the grid, so the move is not legal".to_owned(),
        (None, Some(wrapped)) => {
            format!("off the grid, so the move is not legal: rows do not wrap round to {wrapped}")
        }
    };
    format!("Facing {facing}, {going} is {heading}.\nOne square {heading} of {from} is {result}.")
}

pub fn draw(grid: Grid, marker: Option<Marker>) -> String {
    let mut map = String::new();
    for square in Square::all() {
        let arrow = match marker.filter(|marker| marker.square == square) {
            None => ' ',
            Some(marker) => arrow(marker.facing),
        };
        let label = if grid.is_blocked(square) { "##".to_owned() } else { square.to_string() };
        map += &format!("{label:>4}{arrow}");
        if square.number().is_multiple_of(SIDE) {
            map.truncate(map.trim_end().len());
            map.push('\n');
        }
    }
    map += "North is up. ## is blocked.";
    if let Some(Marker { square, facing }) = marker {
        map += &format!(" {} is the marker, on {square} and facing {facing}.", arrow(facing));
    }
    map + "\n"
}

fn arrow(facing: Orientation) -> char {
    ['^', '<', 'v', '>'][facing as usize]
}
