//! The class at a glance: the staff's board, and the projector's view without names.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::Server;
use super::clock::seconds_between;
use super::seat::Status;
use crate::lab::{Exercise, round_points};
use crate::model::{Owner, Role};
use crate::store::{self, Account, Progress};

/// A student counts as stuck after this many refused lines in a row,
const STUCK_AFTER_REFUSALS: u32 = 5;
/// or this long without a line in an exercise.
const STUCK_AFTER_SECONDS: u64 = 180;

#[derive(Serialize)]
pub struct Board {
    /// Those who are present: raised hands first, longest raised first, then the stuck.
    pub students: Vec<Student>,
    pub absent: usize,
    /// Connections of people who are not on the list, or not logged in yet.
    pub guests: usize,
    pub points: f64,
}

#[derive(Serialize)]
pub struct Student {
    pub name: String,
    pub player: String,
    /// The exercise or game that they are in, or `lobby`.
    pub doing: String,
    /// `None` until they start an exercise.
    pub score: Option<f64>,
    pub idle_seconds: u64,
    /// Their question, which may be empty.
    pub hand: Option<String>,
    pub hand_seconds: Option<u64>,
    pub stuck: bool,
}

impl Server {
    async fn class(&self) -> store::Result<(Vec<Account>, Vec<Progress>)> {
        let lab = self.classroom.lab.as_ref().map(|lab| lab.id.clone()).unwrap_or_default();
        let (mut roster, progress) =
            self.store.report(move |db| Ok((db.roster()?, db.progress(&lab)?))).await?;
        roster.retain(|account| account.role == Role::Student);
        Ok((roster, progress))
    }

    pub(super) async fn board(&self) -> store::Result<Board> {
        let (roster, progress) = self.class().await?;
        let lab = self.classroom.lab.as_ref();
        let mut scores: HashMap<_, f64> = HashMap::new();
        for Progress { player, exercise, best_share, .. } in progress {
            if let Some(exercise) = lab.and_then(|lab| lab.exercise(&exercise)) {
                *scores.entry(player).or_default() += exercise.score(best_share);
            }
        }
        // Of a student's connections, the one that is in a game and was used last speaks for them.
        let mut seats = self.hub.seats_where(|it| it.role == Role::Student);
        seats.sort_by_key(|seat| seat.status().liveliness());
        let seats: HashMap<_, _> = seats.iter().map(|seat| (seat.identity().owner, seat)).collect();
        let present = roster.iter().filter_map(|account| {
            let status = seats.get(&Owner::Player(account.id))?.status();
            Some(self.student(account, &status, scores.get(&account.id).copied()))
        });
        let mut students: Vec<_> = present.collect();
        students.sort_by_cached_key(|it| {
            (std::cmp::Reverse((it.hand_seconds, it.stuck)), it.name.to_lowercase())
        });
        Ok(Board {
            absent: roster.len() - students.len(),
            guests: self.hub.seats_where(|it| !it.is_listed()).len(),
            points: lab.map_or(0.0, |lab| round_points(lab.total_points())),
            students,
        })
    }

    fn student(&self, account: &Account, status: &Status, score: Option<f64>) -> Student {
        let now = self.clock.now();
        let idle_seconds = seconds_between(status.last_input, now);
        let in_exercise = status.activity.as_ref().is_some_and(|it| it.exercise.is_some());
        let hand = self.classroom.hands.lock().get(&status.identity.owner).cloned();
        Student {
            name: account.person.name.clone(),
            player: account.handle.clone(),
            doing: status.activity.as_ref().map_or("lobby".to_owned(), |it| it.describe()),
            score: score.map(round_points),
            idle_seconds,
            hand_seconds: hand.as_ref().map(|hand| seconds_between(hand.since, now)),
            hand: hand.map(|hand| hand.question),
            stuck: status.refusals_in_a_row >= STUCK_AFTER_REFUSALS
                || (in_exercise && idle_seconds >= STUCK_AFTER_SECONDS),
        }
    }

    /// What anyone may see: counts and handles.
    pub async fn projector(&self) -> store::Result<Value> {
        let (roster, progress) = self.class().await?;
        let lab = self.classroom.lab.as_ref();
        let summary = |exercise: &Exercise| {
            let begun = || progress.iter().filter(|it| it.exercise == exercise.name);
            let access = self.classroom.access(exercise, None, self.clock.now());
            json!({
                "name": exercise.name,
                "status": self.classroom.describe(access),
                "started": begun().count(),
                "finished": begun().filter(|it| it.has_finished).count(),
                "full_marks": begun().filter(|it| it.best_share >= 1.0).count(),
            })
        };
        let seats = self.hub.seats();
        let online: std::collections::HashSet<_> =
            seats.iter().map(|it| it.identity().owner).collect();
        Ok(json!({
            "title": lab.map(|lab| &lab.title),
            "online": online.len(),
            "enrolled": roster.len(),
            "present": roster.iter().filter(|it| online.contains(&Owner::Player(it.id))).count(),
            "exercises": lab.iter().flat_map(|lab| &lab.exercises).map(summary).collect::<Vec<_>>(),
            "race": self.races.featured().map(|race| race.standings()),
        }))
    }
}
