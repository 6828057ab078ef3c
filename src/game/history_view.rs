//! The undo history as people are shown it.

use std::fmt;

use serde::Serialize;

use super::catalog::{AnyGame, HistoryNode};
use super::rules::Secrets;
use crate::text::counted;

/// How many nodes a player's list shows.
const MOST_NODES: usize = 12;
/// Whole nodes take a line each, and come with every frame of a replay.
const MOST_WHOLE_NODES: usize = 5;

/// The linked list behind undo. A turn pushes a node, and `u` pops one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HistoryView {
    /// Newest first. Of a long list, only the newest.
    pub nodes: Vec<HistoryNode>,
    /// How many nodes the list has, with any that `nodes` leaves out.
    pub length: u32,
}

impl HistoryView {
    pub fn of(game: &AnyGame, secrets: Secrets) -> Self {
        let most = match secrets {
            Secrets::Shown => MOST_WHOLE_NODES,
            Secrets::Withheld => MOST_NODES,
        };
        Self { nodes: game.nodes(secrets, most), length: game.view().move_number() }
    }

    /// The same list, showing at most this many nodes.
    pub fn shortened(mut self, most: usize) -> Self {
        self.nodes.truncate(most);
        self
    }

    /// The same drawing as `Display` gives, in whole lines. A list that is wider than `columns`
    /// has one node a line.
    pub fn fitted(&self, columns: usize) -> String {
        let line = self.to_string();
        if line.len() <= columns {
            return line + "\n";
        }
        format!("head -> {} -> null\n", self.boxes().join("\n     -> "))
    }

    fn boxes(&self) -> Vec<String> {
        let mut boxes: Vec<String> = self.nodes.iter().map(|node| format!("[{node}]")).collect();
        let left_out = (self.length as usize).saturating_sub(boxes.len());
        if left_out > 0 {
            boxes.push(format!("... {} ...", counted(left_out, "more node")));
        }
        boxes
    }
}

/// Like `head -> [2: room 8] -> [1: room 1] -> null`, with no line end.
impl fmt::Display for HistoryView {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "head -> {} -> null", self.boxes().join(" -> "))
    }
}
