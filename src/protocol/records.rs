//! The rows and small values that events are made of. Their doc comments are for whoever writes a
//! client: the reference is generated from them.

use jiff::Timestamp;
use serde::Serialize;

use crate::game::{Game, Outcome};
use crate::model::{RaceId, Role, SessionId};

/// Why the server hangs up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::IntoStaticStr)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum GoodbyeReason {
    Quit,
    Shutdown,
    Idle,
    Evicted,
    Kicked,
    Revoked,
    Replaced,
    Foreign,
    Full,
}

/// What was given up while a player was away for too long.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Lost {
    Race,
    Watch,
    Private,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SessionSummary {
    pub session: SessionId,
    pub game: Game,
    /// Null while it is unfinished.
    pub outcome: Option<Outcome>,
    #[cfg_attr(test, ts(type = "string"))]
    pub started: Timestamp,
    pub player: String,
    /// The player's real name. Only staff get it.
    pub name: Option<String>,
    pub lab: Option<String>,
    pub exercise: Option<String>,
    /// Which of the player's attempts at the exercise it is, from 1.
    pub attempt: Option<usize>,
    /// The share of the exercise's points earned, from 0 to 1.
    pub share: Option<f64>,
    /// That share in points, and what the exercise is worth, if its lab is being served.
    pub score: Option<f64>,
    pub points: Option<f64>,
    pub race: Option<RaceId>,
    /// Whether you could `/resume` it, and `/replay` it, just now.
    pub may_resume: bool,
    pub may_replay: bool,
    #[serde(skip)]
    pub age_seconds: u64,
}

/// One connection.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WhoRow {
    pub player: String,
    pub role: Role,
    /// Their real name. Only staff get a student's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub name: Option<String>,
    pub game: Option<Game>,
    pub r#move: Option<u32>,
    pub idle_seconds: u64,
    /// Whether you could `/watch` them just now.
    pub may_watch: bool,
    #[serde(skip)]
    pub doing: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LeaderRow {
    pub rank: usize,
    pub player: String,
    /// Their real name, if they are staff.
    pub staff: Option<String>,
    /// Wins without a needless risk.
    pub clean_wins: u32,
    pub wins: u32,
    pub played: u32,
    /// Over the wins.
    pub average_turns: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RacePhase {
    Open,
    Running,
    Over,
}

/// How far one racer has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Placing {
    pub player: String,
    /// Their real name, if they are staff.
    pub staff: Option<String>,
    pub outcome: Option<Outcome>,
    pub turns: u32,
    /// Null until they have finished, since it would be a hint.
    pub needless_risks: Option<u32>,
    /// From the start of the race to their finish.
    pub ms: Option<u64>,
    /// Whether they left the race before their game had ended.
    pub left: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Standings"))]
pub struct RaceTable {
    pub race: RaceId,
    pub phase: RacePhase,
    /// Null until the race is over.
    pub seed: Option<u64>,
    /// Winners from the best, then those still hunting, then the rest, each from the furthest on.
    pub standings: Vec<Placing>,
}

/// What the lobby can offer you, so that a page needs no button that would be refused.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offers {
    /// Those that you may play freely just now.
    pub games: Vec<Game>,
    /// Whether you may use `/name`, and `/say`.
    pub naming: bool,
    pub chat: bool,
    /// As `/who` lists them.
    pub players: Vec<WhoRow>,
    pub total: usize,
    /// The class's first, then the newest.
    pub races: Vec<RaceRow>,
}

/// A race that is not over, and that is open to people like you.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RaceRow {
    pub race: RaceId,
    pub phase: RacePhase,
    /// Null for the class's.
    pub host: Option<String>,
    pub for_class: bool,
    pub section: Option<String>,
    pub minutes: u32,
    pub racers: usize,
    pub may_join: bool,
}
