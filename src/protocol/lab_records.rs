//! What students, staff and the projector are shown of a lab. The doc comments are for whoever
//! writes a client: the reference is generated from them.

use std::net::{IpAddr, SocketAddr};

use serde::Serialize;

use super::records::RaceTable;
use super::submissions::HandInRow;
use crate::game::Game;
use crate::model::SessionId;

/// One student's view of the labs. The fields of the first of `labs` are repeated beside it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LabOverview {
    #[serde(flatten)]
    pub current: LabScores,
    /// Those that are open come first, the soonest to close leading. The rest follow, nearest first.
    pub labs: Vec<LabScores>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LabScores {
    /// Its id.
    pub lab: String,
    pub title: String,
    pub exercises: Vec<ExerciseRow>,
    /// The sum of the scores, out of `points`.
    pub total: f64,
    pub points: f64,
    /// Whether any exercise is open for you, and the same in words.
    pub open: bool,
    pub status: String,
}

/// What an answer is limited to, and what it could be limited to.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choices {
    /// The id of the lab that is shown.
    pub lab: Option<String>,
    pub labs: Vec<String>,
    /// Null for the whole class.
    pub section: Option<String>,
    pub sections: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExerciseRow {
    pub name: String,
    /// What follows `/start ` to begin it, like `lab-1/walk`.
    pub start: String,
    pub game: Game,
    /// Whether a program is handed in for it. Otherwise it is played.
    pub is_program: bool,
    pub points: f64,
    /// Of the best attempt. Null before the first.
    pub score: Option<f64>,
    pub attempts: u32,
    pub attempts_used: usize,
    pub unfinished: bool,
    /// The attempt that is unfinished. Unlike `/start`, `/resume` with it cannot begin another.
    pub session: Option<SessionId>,
    pub open: bool,
    /// When it is open, in words.
    pub status: String,
    /// Until it next opens or closes.
    pub changes_in_seconds: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ClassBoard {
    /// Those who are present: raised hands first, longest raised first, then the stuck.
    pub students: Vec<StudentRow>,
    /// Everyone who has handed in a program, present or not. Those who need a look come first.
    pub programs: Vec<HandInRow>,
    /// Of those who are due.
    pub absent: usize,
    /// Connections of people who are not on the list, or not logged in yet.
    pub guests: usize,
    pub points: f64,
    #[serde(flatten)]
    pub choices: Choices,
    /// Mistakes in lab files, and whatever else needs a look.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudentRow {
    pub name: String,
    pub player: String,
    pub sections: Vec<String>,
    /// The exercise or game that they are in, `lobby`, or `reconnecting`.
    pub doing: String,
    /// Null until they start an exercise.
    pub score: Option<f64>,
    pub idle_seconds: u64,
    /// The question, perhaps empty, while their hand is up.
    pub hand: Option<String>,
    pub hand_seconds: Option<u64>,
    pub stuck: bool,
}

/// What anyone may see: counts and handles.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Projection {
    pub title: Option<String>,
    pub online: usize,
    pub enrolled: usize,
    pub present: usize,
    pub exercises: Vec<ExerciseCounts>,
    /// It lists every racer, and those with an `outcome` have finished. In a lab, one who has
    /// chosen their own name is shown like `racer 7`.
    pub race: Option<RaceTable>,
    /// Until that race's time limit, while it runs.
    pub race_seconds_left: Option<u64>,
    #[serde(flatten)]
    pub choices: Choices,
}

/// Each count is of students.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExerciseCounts {
    pub name: String,
    pub status: String,
    /// If no section was asked for, those for which it is open just now.
    pub open_sections: Vec<SectionStatus>,
    pub started: usize,
    /// In the exercise just now.
    pub working: usize,
    pub finished: usize,
    pub full_marks: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SectionStatus {
    pub section: String,
    pub status: String,
}

/// The answer to `GET /api/projector`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProjectorPage {
    #[serde(flatten)]
    pub projection: Projection,
    pub join: JoinAddresses,
}

/// How others reach the server: the page, and the line protocol.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct JoinAddresses {
    pub url: String,
    pub host: String,
    /// For telnet and netcat. Null if the plain port is off.
    pub port: Option<u16>,
    /// For a client such as `openssl s_client`. Null without TLS.
    pub tls_port: Option<u16>,
}

impl JoinAddresses {
    /// What a player types to connect with TLS. Unless it is told to, openssl takes any
    /// certificate, and would send a login code to whoever answers.
    pub fn tls_command(&self) -> Option<String> {
        let (host, port) = (&self.host, self.tls_port?);
        let (kind, address) = match host.parse::<IpAddr>() {
            Ok(ip) => ("ip", SocketAddr::new(ip, port).to_string()),
            Err(_) => ("hostname", format!("{host}:{port}")),
        };
        let checks = format!("-verify_return_error -verify_{kind} {host}");
        Some(format!("openssl s_client -quiet {checks} -connect {address}"))
    }
}
