//! What `walk` tells its player. `Serialize` gives the JSON, and `wording.rs` the words.

use serde::Serialize;

use super::robot::{Position, Step, Trail};

/// Something that happened in `walk`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WalkEvent"))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The robot stepped to this position.
    Stepped {
        direction: Step,
        #[serde(flatten)]
        position: Position,
    },
    BackAtOrigin,
    HitBoundary,
    /// The robot and its trail, as `map` draws them.
    Trail {
        #[serde(flatten)]
        position: Position,
        trail: Trail,
    },
    /// Where an undo left the robot.
    Restored {
        #[serde(flatten)]
        position: Position,
    },
}

/// The state of `walk`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WalkView"))]
pub struct View {
    /// The number of the next step, from 1.
    #[serde(rename = "move")]
    pub move_number: u32,
    #[serde(flatten)]
    pub position: Position,
    pub trail: Trail,
}

/// One state in the undo history of `walk`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WalkNode"))]
pub struct Node {
    /// The starting state is 1.
    #[serde(rename = "move")]
    pub move_number: u32,
    #[serde(flatten)]
    pub position: Position,
}
