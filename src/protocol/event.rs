//! Every event of the server's own. `Serialize` gives the JSON, and `wording` the words.
//!
//! The doc comments are for whoever writes a client: the reference is generated from them. A field
//! that is skipped serves the words alone.

use serde::Serialize;

use super::lab_records::{ClassBoard, LabOverview};
use super::records::{GoodbyeReason, LeaderRow, Lost, Placing, RaceTable, SessionSummary, WhoRow};
use super::reply::Reply;
use super::state::Activity;
use super::submissions::{SubmissionDetail, SubmissionSummary};
use super::timetable_records::FullTimetable;
use crate::game::options::ExerciseParameters;
use crate::game::setup::Setup;
use crate::game::{Game, HistoryView, Outcome};
use crate::lab::report::Report;
use crate::model::{RaceId, Role, SessionId};
use crate::replay::{FrameData, TranscriptLine};
use crate::session::{self, Standing};

/// An event of a reply.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "AnyEvent"))]
#[serde(untagged)]
pub enum Event {
    Game(session::Event),
    Server(Box<ServerEvent>),
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[rustfmt::skip]
pub enum ServerEvent {
    // Words alone
    Info { #[serde(skip)] text: String },
    Help { #[serde(skip)] text: String },
    Goodbye { reason: GoodbyeReason, #[serde(skip)] why: Option<String> },

    // Names
    Named { player: String, code: String },
    Renamed { player: String },
    GuestKey { code: String },
    LoggedIn {
        player: String,
        role: Role,
        #[serde(skip)] in_full: String,
        #[serde(skip)] about_labs: String,
    },
    LoggedOut { #[serde(skip)] guest: String },
    NotRestored { what: Lost },

    // Sessions
    SessionStarted { session: SessionId, game: Game, #[serde(skip)] setup: Setup },
    SessionResumed { session: SessionId, game: Game, #[serde(skip)] setup: Setup },
    SessionSetAside { session: SessionId, #[serde(skip)] can_resume: bool },
    SessionEnded {
        session: SessionId,
        #[serde(flatten)] standing: Standing,
        #[serde(skip)] last_line: String,
    },
    SessionTaken { session: SessionId },
    /// The session is set aside, because an attempt at the same game is under way.
    FreePlayStopped { session: SessionId, #[serde(skip)] why: String },
    SessionStopped { session: SessionId, #[serde(flatten)] reply: Reply },
    Resumable {
        session: SessionId,
        count: usize,
        #[serde(skip)] game: Game,
        #[serde(skip)] exercise: Option<String>,
    },
    Sessions {
        sessions: Vec<SessionSummary>,
        /// Whether there are older ones.
        more: bool,
        #[serde(skip)] command: String,
    },
    History(HistoryView),
    Top { leaders: Vec<LeaderRow> },

    // Replays
    ReplayOpened {
        session: SessionId,
        game: Game,
        player: String,
        /// The player's real name. Only staff get it.
        name: Option<String>,
        outcome: Option<Outcome>,
        /// The number of the last frame.
        lines: usize,
        summary: Box<SessionSummary>,
    },
    Frame { #[serde(flatten)] frame: Box<FrameData>, #[serde(skip)] words: String },
    Transcript { frames: Vec<TranscriptLine>, #[serde(skip)] words: String },
    ReplayClosed,

    // Company
    Who { players: Vec<WhoRow>, total: usize },
    Said { #[serde(skip)] to: Option<String>, #[serde(skip)] message: String },
    Chat {
        from: String,
        message: String,
        private: bool,
        /// The speaker's real name, if they are staff.
        staff: Option<String>,
    },
    Announcement {
        from: String,
        message: String,
        /// The speaker's real name.
        staff: String,
    },
    Quiet { on: bool },
    Muted { on: bool },
    Missed { count: u32 },

    // Watching
    Private { on: bool },
    Watching {
        player: String,
        /// Their real name, if they are staff.
        staff: Option<String>,
        /// Null while they are in the lobby.
        view: Option<Box<Activity>>,
    },
    Watched {
        player: String,
        /// Null when a session starts, is left, or is ended from outside.
        input: Option<String>,
        #[serde(flatten)] reply: Reply,
        /// Null once they have left the session.
        view: Option<Box<Activity>>,
    },
    FellBehind { player: String, view: Option<Box<Activity>> },
    WatchEnded { player: String, #[serde(skip)] by_choice: bool },
    WatcherJoined { player: String, staff: Option<String> },
    WatcherLeft { player: String, staff: Option<String> },

    // Races
    RaceOpened {
        race: RaceId,
        minutes: u32,
        for_class: bool,
        /// The section that a class's race is limited to.
        section: Option<String>,
        #[serde(skip)] yours: bool,
    },
    RaceJoined {
        race: RaceId,
        player: String,
        staff: Option<String>,
        /// How many have joined.
        racers: usize,
        #[serde(skip)] host: Option<String>,
        #[serde(skip)] yours: bool,
    },
    RaceRejoined { race: RaceId },
    /// You have left it, or your session of it could not be started.
    RaceLeft { race: RaceId, #[serde(skip)] why: Option<String> },
    RaceHost { race: RaceId, player: String, staff: Option<String> },
    RaceStarted { #[serde(flatten)] reply: Reply },
    RaceProgress { race: RaceId, #[serde(flatten)] placing: Placing, hunting: usize },
    RaceFinish { race: RaceId, #[serde(flatten)] placing: Placing, hunting: usize },
    RaceDropout { race: RaceId, player: String, staff: Option<String>, hunting: usize },
    RaceOver { #[serde(flatten)] standings: RaceTable, #[serde(skip)] setup: Setup },
    RaceCancelled { race: RaceId },

    // Labs
    Lab(LabOverview),
    Attempt {
        exercise: String,
        /// Its number, from 1.
        attempt: usize,
        task: ExerciseParameters,
        #[serde(skip)] attempts: u32,
        #[serde(skip)] points: f64,
        #[serde(skip)] instructions: String,
    },
    Scored { score: f64, points: f64 },
    /// The exercise is not played here. A program is handed in for it, over HTTP.
    HandIn { lab: String, exercise: String, #[serde(skip)] directions: String },
    SubmissionChecked { submission: SubmissionSummary },
    Submission(Box<SubmissionDetail>),
    TimeLeft { exercise: String, seconds: u64 },
    ExerciseClosed { session: SessionId, #[serde(skip)] why: String },
    Timetable {
        #[serde(skip)] statuses: Vec<String>,
        #[serde(skip)] extended_by_minutes: Option<u32>,
    },
    Hand { player: String, name: String, message: String },
    HandLowered,
    ClassBoard(ClassBoard),
    FullTimetable(FullTimetable),
    Report(Box<Report>),
    AttemptGranted { exercise: String },
    CodeIssued { player: String, name: String, code: String },
    /// For staff: a lab file has been edited, or needs a look.
    LabsEdited { changes: Vec<String>, warnings: Vec<String> },
}
