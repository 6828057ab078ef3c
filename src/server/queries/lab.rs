//! The lab at a glance: a student's scores, the staff's board, and the projector.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::sessions::owned_by;
use crate::lab::schedule::Access;
use crate::lab::{Exercise, round_points};
use crate::model::{Identity, Owner, Refusal, Role};
use crate::protocol::lab_records::{
    ClassBoard, ExerciseCounts, ExerciseRow, LabOverview, Projection,
};
use crate::server::shared::Server;
use crate::store::{Account, Filter, Progress};

pub async fn overview(server: &Server, me: &Identity) -> Result<LabOverview, Refusal> {
    let lab = server.world.with(|world, _| world.classroom.lab())?;
    let filter = Filter { lab: Some(lab.id.clone()), ..owned_by(me) };
    let attempts = server.store.look_up(move |db| db.sessions(&filter)).await?;
    let row = |exercise: &Exercise| {
        let mut own: Vec<_> = attempts.iter().collect();
        own.retain(|row| row.attempt.as_ref().is_some_and(|it| it.exercise == exercise.name));
        let best_share = own.iter().filter_map(|row| row.standing.share).reduce(f64::max);
        server.world.with(|world, now| {
            let access = world.classroom.access(exercise, Some(me), now.time);
            let next_change = match access {
                Access::NotBefore(opens) => Some(opens),
                Access::Open { until } => until,
                Access::Closed { .. } => None,
            };
            ExerciseRow {
                name: exercise.name.clone(),
                game: exercise.game,
                points: exercise.points,
                score: best_share.map(|share| exercise.score(share)),
                attempts: exercise.attempts,
                attempts_used: own.len(),
                unfinished: own.iter().any(|row| row.standing.outcome.is_none()),
                open: matches!(access, Access::Open { .. }),
                status: world.classroom.describe(access),
                changes_in_seconds: next_change.map(|time| now.seconds_until(time)),
            }
        })
    };
    let exercises: Vec<_> = lab.exercises.iter().map(row).collect();
    Ok(LabOverview {
        title: lab.title.clone(),
        total: round_points(exercises.iter().filter_map(|row| row.score).sum()),
        points: round_points(lab.total_points()),
        exercises,
    })
}

async fn class(server: &Server) -> Result<(Vec<Account>, Vec<Progress>), Refusal> {
    let lab = server.world.with(|world, _| world.classroom.lab.clone());
    let lab = lab.map(|lab| lab.id.clone()).unwrap_or_default();
    let (mut roster, progress) =
        server.store.report(move |db| Ok((db.roster()?, db.progress(&lab)?))).await?;
    roster.retain(|account| account.role == Role::Student);
    Ok((roster, progress))
}

pub async fn board(server: &Server) -> Result<ClassBoard, Refusal> {
    let (roster, progress) = class(server).await?;
    Ok(server.world.with(|world, now| {
        let lab = world.classroom.lab.as_deref();
        let mut scores: HashMap<_, f64> = HashMap::new();
        for Progress { player, exercise, best_share, .. } in progress {
            if let Some(exercise) = lab.and_then(|lab| lab.exercise(&exercise)) {
                *scores.entry(player).or_default() += exercise.score(best_share);
            }
        }
        let present = roster.iter().filter_map(|account| {
            let mut row = world.student_row(account.id, now)?;
            row.score = scores.get(&account.id).copied().map(round_points);
            Some(row)
        });
        let mut students: Vec<_> = present.collect();
        students.sort_by_cached_key(|it| {
            (Reverse((it.hand_seconds, it.stuck)), it.name.to_lowercase())
        });
        ClassBoard {
            absent: roster.len() - students.len(),
            guests: world.guest_connections(),
            points: lab.map_or(0.0, |lab| round_points(lab.total_points())),
            students,
        }
    }))
}

pub async fn projection(server: &Server) -> Result<Projection, Refusal> {
    let (roster, progress) = class(server).await?;
    Ok(server.world.with(|world, now| {
        let lab = world.classroom.lab.as_deref();
        let counts = |exercise: &Exercise| {
            let begun = || progress.iter().filter(|it| it.exercise == exercise.name);
            let at_work = world.students_at_work();
            let working =
                at_work.filter(|(_, doing)| doing.exercise.as_ref() == Some(&exercise.name));
            ExerciseCounts {
                name: exercise.name.clone(),
                status: world.classroom.describe(world.classroom.access(exercise, None, now.time)),
                started: begun().count(),
                working: working.map(|(who, _)| who.owner).collect::<HashSet<_>>().len(),
                finished: begun().filter(|it| it.has_finished).count(),
                full_marks: begun().filter(|it| it.best_share >= 1.0).count(),
            }
        };
        let online: HashSet<_> = world.identities().map(|who| who.owner).collect();
        let (race, race_seconds_left) = world.featured_race(now).unzip();
        Projection {
            title: lab.map(|lab| lab.title.clone()),
            online: online.len(),
            enrolled: roster.len(),
            present: roster.iter().filter(|it| online.contains(&Owner::Player(it.id))).count(),
            exercises: lab.iter().flat_map(|lab| &lab.exercises).map(counts).collect(),
            race,
            race_seconds_left: race_seconds_left.flatten(),
        }
    }))
}
