//! Follows the lab files, so that an edit applies with nobody disconnected.

use std::sync::Arc;
use std::time::Duration;

use super::shared::Server;
use crate::lab::timetable::Timetable;
use crate::lab::{Course, CourseEdit, Facts, Lab, LabFiles, check_attempts, note_served};
use crate::protocol::ServerEvent;
use crate::store::{self, Store};

/// An edit is taken in by the second poll that finds it.
const INTERVAL: Duration = Duration::from_millis(500);

/// It is a task of its own, so that a slow network drive holds up nothing else.
pub async fn follow(server: Arc<Server>, mut files: LabFiles) {
    while server.stopping.run_until_cancelled(tokio::time::sleep(INTERVAL)).await.is_some() {
        let poll = tokio::task::spawn_blocking(move || (files.poll(), files));
        let Some(Ok((is_edited, polled))) = server.stopping.run_until_cancelled(poll).await else {
            return;
        };
        files = polled;
        // The store logs a failure, and the next poll finds the edit again.
        if is_edited && let Ok(applied) = apply(&server, files.clone()).await {
            files = applied;
        }
    }
}

/// The labs with what staff have changed. What an edit has overtaken is removed from the store.
pub async fn load(store: &Store, labs: Vec<Arc<Lab>>) -> store::Result<Course> {
    let (course, overtaken) = store.report(move |db| Course::load(db, labs)).await?;
    for Timetable { lab, schedule } in overtaken {
        store.write(move |db| db.set_schedule(&lab.id, &schedule)).await?;
    }
    let labs: Vec<_> = course.labs().cloned().collect();
    if !labs.is_empty() {
        // A full disk must not keep a lab from being served. The store logs the failure.
        let _ = store.write(move |db| labs.iter().try_for_each(|it| note_served(db, it))).await;
    }
    Ok(course)
}

async fn apply(server: &Server, mut files: LabFiles) -> store::Result<LabFiles> {
    let _one_at_a_time = server.classroom_change.lock().await;
    let now = server.world.now().time;
    let check = server.store.report(move |db| {
        files.apply(|lab, replaces| check_attempts(db, lab, replaces, now))?;
        Ok((files, Facts::read(db)?))
    });
    let (files, facts) = check.await?;
    let course = load(&server.store, files.labs()).await?;
    server.world.with(|world, now| {
        let had_mistakes = !world.classroom.mistakes.is_empty();
        world.classroom.mistakes = files.mistakes().to_vec();
        world.classroom.warnings = facts.warnings(&course, now.time);
        let old = world.change_course(course, None, now);
        let mut changes = CourseEdit::between(&old, world.classroom.course());
        if had_mistakes && files.mistakes().is_empty() {
            changes.push(CourseEdit::MistakesMended);
        }
        let changes: Vec<_> = changes.iter().map(CourseEdit::to_string).collect();
        let warnings = world.classroom.problems();
        changes.iter().for_each(|change| tracing::info!(change, "lab edited"));
        warnings.iter().for_each(|warning| tracing::warn!(warning, "check the lab"));
        if !changes.is_empty() || !warnings.is_empty() {
            world.inform_staff(ServerEvent::LabsEdited { changes, warnings });
        }
    });
    Ok(files)
}

/// For when the class list has changed. Staff are told of the warnings that are new.
pub async fn renew_warnings(server: &Server) -> store::Result<()> {
    if !server.world.with(|world, _| world.classroom.has_lab()) {
        return Ok(());
    }
    let facts = server.store.report(Facts::read).await?;
    server.world.with(|world, now| {
        let mut warnings = facts.warnings(world.classroom.course(), now.time);
        let known = std::mem::replace(&mut world.classroom.warnings, warnings.clone());
        warnings.retain(|warning| !known.contains(warning));
        if !warnings.is_empty() {
            world.inform_staff(ServerEvent::LabsEdited { changes: Vec::new(), warnings });
        }
    });
    Ok(())
}
