//! The lab at a glance: a student's scores, the staff's board, and the projector.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::sessions::owned_by;
use crate::lab::report::{ClassWork, Report};
use crate::lab::schedule::Access;
use crate::lab::{Exercise, round_points, sections};
use crate::model::{Code, Identity, Owner, Refusal, Role};
use crate::protocol::Scope;
use crate::protocol::lab_records::{
    Choices, ClassBoard, ExerciseCounts, ExerciseRow, LabOverview, LabScores, Projection,
};
use crate::protocol::timetable_records::{ExtensionRow, FullTimetable, LabTimes, WindowRow};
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
                start: exercise.name.clone(),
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
    let current = LabScores {
        lab: lab.id.clone(),
        open: exercises.iter().any(|row| row.open),
        status: exercises
            .iter()
            .max_by_key(|row| row.open)
            .map(|row| row.status.clone())
            .unwrap_or_default(),
        title: lab.title.clone(),
        total: round_points(exercises.iter().filter_map(|row| row.score).sum()),
        points: round_points(lab.total_points()),
        exercises,
    };
    Ok(LabOverview { labs: vec![current.clone()], current })
}

async fn class(
    server: &Server,
    scope: &Scope,
) -> Result<(Vec<Account>, Vec<Progress>, Choices), Refusal> {
    let lab = server.world.with(|world, _| world.classroom.lab.clone());
    let id = lab.map(|lab| lab.id.clone());
    let lab = id.clone().unwrap_or_default();
    let (mut roster, mut progress) =
        server.store.report(move |db| Ok((db.roster()?, db.progress(&lab)?))).await?;
    roster.retain(|account| account.role == Role::Student);
    let names = sections::names([], &roster);
    let section = scope.section.as_ref().map(|typed| sections::find(typed, &names)).transpose();
    let section = section.map_err(|why| Code::NotFound.because(why))?;
    roster.retain(|account| sections::is_in(&account.person.sections, section.as_deref()));
    let members: HashSet<_> = roster.iter().map(|account| account.id).collect();
    progress.retain(|it| members.contains(&it.player));
    Ok((
        roster,
        progress,
        Choices { labs: Vec::from_iter(id.clone()), lab: id, section, sections: names },
    ))
}

pub async fn board(server: &Server, scope: &Scope) -> Result<ClassBoard, Refusal> {
    let (roster, progress, choices) = class(server, scope).await?;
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
            row.sections.clone_from(&account.person.sections);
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
            choices,
            warnings: Vec::new(),
        }
    }))
}

pub async fn report(server: &Server, scope: &Scope) -> Result<Report, Refusal> {
    let lab = server.world.with(|world, _| world.classroom.lab())?;
    let key = Arc::clone(&lab);
    let read =
        async { Ok(Arc::new(server.store.report(move |db| ClassWork::read(db, &lab)).await?)) };
    let work = server.class_work.get(&server.world, key, read).await?;
    work.report(scope.section.as_deref()).map_err(|why| Code::NotFound.because(why))
}

pub async fn timetable(server: &Server, scope: &Scope) -> Result<FullTimetable, Refusal> {
    let (roster, _, Choices { section, sections, .. }) = class(server, scope).await?;
    server.world.with(|world, now| {
        let lab = world.classroom.lab()?;
        let schedule = &world.classroom.schedule;
        let is_open = |access| matches!(access, Access::Open { .. });
        let windows = lab.exercises.iter().map(|exercise| {
            let by_staff = schedule.windows.get(&exercise.name);
            let window = by_staff.unwrap_or(&exercise.window);
            let from = if by_staff.is_some() { "staff" } else { "file" };
            WindowRow {
                exercise: exercise.name.clone(),
                section: None,
                opens: window.opens.map(|time| lab.show_time(time)),
                closes: window.closes.map(|time| lab.show_time(time)),
                offset: lab.time_zone.to_offset(window.closes.unwrap_or(now.time)).to_string(),
                opens_from: from.to_owned(),
                closes_from: from.to_owned(),
                open: is_open(schedule.access(exercise, None, now.time)),
            }
        });
        let extensions = schedule.extensions.iter().filter_map(|((name, player), extension)| {
            let account = roster.iter().find(|account| account.id == *player)?;
            let access = schedule.access(lab.exercise(name)?, Some(*player), now.time);
            Some(ExtensionRow {
                name: account.person.name.clone(),
                player: account.handle.clone(),
                exercise: name.clone(),
                minutes: extension.minutes,
                extra_attempts: 0,
                status: world.classroom.describe(access),
                open: is_open(access),
            })
        });
        let labs = vec![LabTimes {
            lab: lab.id.clone(),
            title: lab.title.clone(),
            zone: lab.time_zone.iana_name().unwrap_or("UTC").to_owned(),
            timed: false,
            windows: windows.collect(),
            extensions: extensions.collect(),
        }];
        Ok(FullTimetable { labs, extra_time: Vec::new(), section, sections, warnings: Vec::new() })
    })
}

pub async fn projection(server: &Server, scope: &Scope) -> Result<Projection, Refusal> {
    server.projections.get(&server.world, scope.clone(), work_out_projection(server, scope)).await
}

async fn work_out_projection(server: &Server, scope: &Scope) -> Result<Projection, Refusal> {
    let (roster, progress, choices) = class(server, scope).await?;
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
            choices,
            race_seconds_left: race_seconds_left.flatten(),
        }
    }))
}
