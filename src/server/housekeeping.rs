//! The tasks that belong to no player. They keep time, end the sessions that a race has left
//! behind, and follow what other programs change: the lab files and the class list.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::{Server, marking};
use crate::game::Outcome;
use crate::lab::timetable::Timetable;
use crate::lab::{Course, CourseEdit, Facts, Lab, LabFiles, check_attempts, note_served};
use crate::model::{CodeHash, Identity, SessionId};
use crate::protocol::ServerEvent;
use crate::protocol::records::GoodbyeReason;
use crate::replay::SessionLog;
use crate::session::{Action, Entry, elapsed_ms};
use crate::store::{self, Store, Trouble};
use crate::world::{arrivals, labs};

const INTERVAL: Duration = Duration::from_secs(1);

/// Returns `false` once the server is stopping.
async fn wait_for_next_round(server: &Server) -> bool {
    server.stopping.run_until_cancelled(tokio::time::sleep(INTERVAL)).await.is_some()
}

/// This has a task of its own, so that a slow disk delays no warning and no race's end.
pub async fn keep_time(server: Arc<Server>) {
    while wait_for_next_round(&server).await {
        server.world.with(|world, now| world.tick(now));
        report_disk(&server);
    }
}

/// Tells staff when the disk runs low or full, and when it has room again.
fn report_disk(server: &Server) {
    let warning = server.store.trouble().map(|trouble| match trouble {
        Trouble::DiskLow => {
            "the server's disk is nearly full, so free play has stopped. Make room on it soon, \
             for instance with `wumpd prune`."
        }
        Trouble::CommitsFailing => {
            "the server cannot save, so every move is refused. Its disk is probably full."
        }
    });
    server.world.with(|world, _| {
        if std::mem::replace(&mut world.classroom.disk_warning, warning) != warning {
            let text = warning.map_or("The server's disk is in order again.".to_owned(), |it| {
                format!("Warning: {it}")
            });
            world.inform_staff(ServerEvent::Info { text });
        }
    });
}

pub async fn tend_store(server: Arc<Server>) {
    let mut roster_changes = 0;
    let mut removals = 0;
    while wait_for_next_round(&server).await {
        stop_abandoned(&server).await;
        // Whoever next uses the store reports its failure, and the next round tries again.
        roster_changes = follow_class_list(&server, roster_changes).await.unwrap_or(roster_changes);
        removals = follow_removals(&server, removals).await.unwrap_or(removals);
    }
}

/// `wumpd prune` runs in another process, and raises a count for us to notice. Returns the count.
async fn follow_removals(server: &Server, seen: i64) -> store::Result<i64> {
    let removals = server.store.look_up(|db| db.removals()).await?;
    if removals != seen {
        // Taken first, so that an attempt which begins during the read is not thought gone.
        let mut gone: HashSet<_> =
            server.world.with(|world, _| world.classroom.under_way().collect());
        for (_, session, _) in server.store.report(|db| db.unfinished_attempts()).await? {
            gone.remove(&session);
        }
        server.world.with(|world, _| world.classroom.note_removed(&gone));
    }
    Ok(removals)
}

/// The same for `wumpd roster`.
async fn follow_class_list(server: &Server, seen: i64) -> store::Result<i64> {
    let changes = server.store.look_up(|db| db.roster_changes()).await?;
    if changes == seen {
        return Ok(seen);
    }
    let hashes: Vec<CodeHash> =
        server.world.with(|world, _| world.identities().filter_map(|who| who.code_hash).collect());
    let accounts = server.store.report(move |db| {
        hashes.into_iter().map(|hash| Ok((hash, db.account_with_code(&hash)?))).collect()
    });
    let accounts: HashMap<_, _> = accounts.await?;
    let stored = |who: &Identity| accounts.get(&who.code_hash?);
    server.world.with(|world, now| {
        arrivals::dismiss(
            world,
            |who| stored(who).is_some_and(Option::is_none),
            GoodbyeReason::Revoked,
        );
        for who in world.identities().cloned().collect::<Vec<_>>() {
            if let Some(Some(account)) = stored(&who) {
                // Only the server changes a handle, and may have since that was read.
                let handle = who.handle.clone();
                labs::follow_class_list(world, Identity { handle, ..account.clone().into() }, now);
            }
        }
    });
    renew_warnings(server).await?;
    Ok(changes)
}

/// An edit is taken in by the second poll that finds it.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// It is a task of its own, so that a slow network drive holds up nothing else.
pub async fn follow_lab_files(server: Arc<Server>, mut files: LabFiles) {
    while server.stopping.run_until_cancelled(tokio::time::sleep(POLL_INTERVAL)).await.is_some() {
        let poll = tokio::task::spawn_blocking(move || (files.poll(), files));
        let Some(Ok((is_edited, polled))) = server.stopping.run_until_cancelled(poll).await else {
            return;
        };
        files = polled;
        // The store logs a failure, and the next poll finds the edit again.
        if is_edited && let Ok(applied) = apply_edit(&server, files.clone()).await {
            files = applied;
        }
    }
}

/// The labs with what staff have changed. What an edit has overtaken is removed from the store.
pub async fn load_course(store: &Store, labs: Vec<Arc<Lab>>) -> store::Result<Course> {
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

async fn apply_edit(server: &Arc<Server>, mut files: LabFiles) -> store::Result<LabFiles> {
    let _one_at_a_time = server.classroom_change.lock().await;
    let now = server.world.now().time;
    let check = server.store.report(move |db| {
        files.apply(|lab| check_attempts(db, lab, now))?;
        Ok((files, Facts::read(db)?))
    });
    let (files, facts) = check.await?;
    let course = load_course(&server.store, files.labs()).await?;
    marking::try_sandbox(server, &course).await;
    server.world.with(|world, now| {
        let had_mistakes = !world.classroom.mistakes.is_empty();
        world.classroom.mistakes = files.mistakes().to_vec();
        world.classroom.warnings = facts.warnings(&course, now.time);
        let old = labs::change_course(world, course, None, now);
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

pub async fn stop_abandoned(server: &Server) {
    stop_sessions(server, server.world.with(|world, _| world.take_abandoned())).await;
}

/// A failure is tried again at the next start.
pub async fn stop_sessions(server: &Server, sessions: Vec<SessionId>) {
    for session in sessions {
        if let Err(error) = stop_session(server, session).await {
            tracing::error!(session = session.0, %error, "cannot end a finished race's session");
        }
    }
}

async fn stop_session(server: &Server, id: SessionId) -> store::Result<()> {
    let now = server.world.now().time;
    let Some((row, mut session)) = server.rebuild(id, None).await? else { return Ok(()) };
    if session.outcome().is_some() {
        return Ok(());
    }
    let action = Action::Stop(Outcome::Stopped);
    let number = session.lines() + 1;
    session.perform(&action);
    let entry =
        Entry { elapsed_ms: elapsed_ms(row.started, now), action, digest: session.digest() };
    server.store.append(id, number, [&entry], Some((session.standing(), now)))?.committed().await?;
    let log = SessionLog { session: id, player: &row.player, game: row.setup.game };
    log.entry(number, &entry, Outcome::Stopped.into());
    log.ended(number, Outcome::Stopped);
    Ok(())
}
