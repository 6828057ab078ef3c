//! Where a player stands. In JSON, every message ends with it.

use serde::Serialize;

use super::records::RacePhase;
use crate::game::options::Caps;
use crate::game::{Game, HistoryView};
use crate::model::{ConnectionId, RaceId, Role, SessionId};
use crate::session::Prompt;

/// All that the player may know of where they stand, and nothing hidden.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BaseState {
    /// Your handle.
    pub player: String,
    pub role: Role,
    pub connection: ConnectionId,
    pub mode: ModeName,
    pub prompt: String,
    /// Changes whenever a line could come to mean something else. `/at` takes it.
    pub stamp: String,
    #[serde(flatten)]
    pub situation: Situation,
}

#[derive(Serialize)]
pub struct State<'a> {
    #[serde(flatten)]
    pub base: BaseState,
    #[serde(flatten)]
    pub activity: Option<&'a Activity>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ModeName {
    Lobby,
    Game,
    Watching,
    Replay,
}

/// The part of the state that the rest of the server knows better than the player's own task.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Situation {
    /// Your real name, if you are on the class list.
    pub name: Option<String>,
    pub private: bool,
    /// The question, perhaps empty, while your hand is up.
    pub hand: Option<String>,
    /// Until the exercise that you are in closes for you.
    pub seconds_left: Option<u64>,
    /// The race that you have joined, until it is over or you leave it.
    pub racing: Option<Racing>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Racing {
    pub race: RaceId,
    pub phase: RacePhase,
    /// Whether `/go` is yours to type.
    pub is_host: bool,
    /// Until its time limit or, before the start, until it is called off.
    pub seconds_left: u64,
}

/// A session under way, as far as its player can see it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Activity {
    pub session: SessionId,
    pub game: Game,
    /// The lab's id, in an exercise.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub lab: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub exercise: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub race: Option<RaceId>,
    /// In a graded hunt, its terms, with the turns and the undos that are still left.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub terms_left: Option<Caps>,
    /// The undo list. Null in a quiz, and in the view of a watched player who is not in JSON mode.
    pub history: Option<HistoryView>,
    #[serde(flatten)]
    pub prompt: Prompt,
}

impl Activity {
    /// Whether a peer could gain by seeing it.
    pub fn is_contest(&self) -> bool {
        self.exercise.is_some() || self.race.is_some()
    }

    /// Like `walk`, `exercise walk` or `wumpus race 3`.
    pub fn describe(&self) -> String {
        match (&self.exercise, self.race) {
            (Some(exercise), _) => format!("exercise {exercise}"),
            (None, Some(race)) => format!("{} race {race}", self.game),
            (None, None) => self.game.to_string(),
        }
    }
}
