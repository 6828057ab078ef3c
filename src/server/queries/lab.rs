//! A student's exercises and scores, and the timetable in force.

use super::sessions::owned_by;
use super::students::Students;
use crate::lab::Exercise;
use crate::lab::marks::{AttemptResult, Marks};
use crate::lab::timetable::{Audience, Timetable};
use crate::model::{Identity, Now, Owner, Refusal, RefusalCode};
use crate::protocol::Scope;
use crate::protocol::lab_records::{ExerciseRow, LabOverview, LabScores};
use crate::protocol::timetable_records::{ExtraTimeRow, FullTimetable, LabTimes};
use crate::server::Server;
use crate::store::Filter;

/// With `lab`, that one comes first, and is shown whole.
pub async fn overview(server: &Server, me: &Identity, lab: &str) -> Result<LabOverview, Refusal> {
    let (ids, wanted) = server.world.with(|world, _| {
        let course = world.classroom.course();
        course.check_has_lab()?;
        let wanted = if lab.is_empty() { None } else { Some(course.find_lab(lab)?.lab.id.clone()) };
        Ok::<_, Refusal>((Vec::from_iter(course.labs().flat_map(|lab| lab.ids()).cloned()), wanted))
    })?;
    let mine = Filter { labs: ids, ..owned_by(me) };
    let attempts = server.store.look_up(move |db| {
        let mut attempts: Vec<_> =
            db.sessions(&mine)?.iter().filter_map(AttemptResult::of).collect();
        if let Some(player) = mine.owner.and_then(Owner::player) {
            attempts.extend(db.submissions_of(player)?.iter().map(AttemptResult::from));
        }
        Ok(attempts)
    });
    let attempts = attempts.await?;
    let mut labs: Vec<_> = server.world.with(|world, now| {
        let timetables = world.classroom.course().by_relevance(Audience::of(me), now.time);
        timetables.into_iter().map(|timetable| scores(timetable, me, &attempts, now)).collect()
    });
    labs.sort_by_key(|scores| Some(&scores.lab) != wanted.as_ref());
    let current = labs.first().cloned();
    let current =
        current.ok_or_else(|| RefusalCode::NotFound.because("The lab has just been withdrawn."))?;
    Ok(LabOverview { current, labs })
}

fn scores(timetable: &Timetable, me: &Identity, results: &[AttemptResult], now: Now) -> LabScores {
    let lab = &timetable.lab;

    // Staff may try an exercise as often as they like, and are shown their latest tries.
    let order: Vec<_> =
        if me.is_staff() { results.iter().rev().collect() } else { results.iter().collect() };
    let marks = Marks::new(timetable, order.into_iter().cloned());
    let row = |(index, exercise): (usize, &Exercise)| {
        let own: Vec<_> =
            results.iter().filter(|it| lab.index_of(&it.attempt) == Some(index)).collect();
        let session = own.iter().find(|it| !it.is_finished).and_then(|it| it.session());
        let access = timetable.access(exercise, Audience::of(me), now.time);
        ExerciseRow {
            name: exercise.name.clone(),
            start: format!("{}/{}", lab.id, exercise.name),
            game: exercise.game,
            is_program: exercise.is_program(),
            points: exercise.points,
            score: marks.score(me.owner, index),
            attempts: timetable.attempts_allowed(exercise, me.owner),
            attempts_used: marks.attempts_used(me.owner, index),
            unfinished: session.is_some(),
            session,
            open: access.is_open(),
            status: access.describe(lab),
            changes_in_seconds: access.next_change().map(|time| now.seconds_until(time)),
        }
    };
    let exercises: Vec<_> = lab.exercises.iter().enumerate().map(row).collect();
    let access = timetable.lab_access(Audience::of(me), now.time);
    LabScores {
        lab: lab.id.clone(),
        title: lab.title.clone(),
        total: marks.total(me.owner).unwrap_or(0.0),
        points: lab.total_points(),
        open: access.is_open(),
        status: access.describe(lab),
        exercises,
    }
}

/// It names students with extra time, so it is for staff alone.
pub async fn timetable(
    server: &Server,
    me: &Identity,
    scope: &Scope,
) -> Result<FullTimetable, Refusal> {
    let Students { members, section, all_sections, .. } =
        Students::read(server, Some(me), &scope.section).await?;
    let (course, warnings) = server
        .world
        .with(|world, _| (world.classroom.course().clone(), world.classroom.problems()));
    course.check_has_lab()?;
    let timetables = match scope.what.as_str() {
        "" | "all" => course.timetables.iter().collect(),
        id => vec![course.find_lab(id)?],
    };
    let now = server.world.now().time;
    let labs = timetables.iter().map(|it| LabTimes::new(it, section.as_ref(), &members, now));
    let extra_time = members.iter().filter(|it| it.time_factor > 1.0).map(|student| ExtraTimeRow {
        name: student.name.clone(),
        player: student.handle.clone(),
        factor: student.time_factor,
    });
    Ok(FullTimetable {
        labs: labs.collect(),
        extra_time: extra_time.collect(),
        section,
        sections: all_sections,
        warnings,
    })
}

/// For the start-up banner.
pub fn timetable_without_names(server: &Server) -> FullTimetable {
    server.world.with(|world, now| {
        FullTimetable::without_names(world.classroom.course(), world.classroom.problems(), now.time)
    })
}
