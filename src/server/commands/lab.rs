//! A student's commands in a lab, and raised hands.

use std::sync::Arc;

use crate::exercise;
use crate::lab::Task;
use crate::lab::timetable::Audience;
use crate::model::{PlayerId, Refusal, RefusalCode, SessionId, SubmissionId};
use crate::protocol::{Reply, ServerEvent};
use crate::server::player::Player;
use crate::server::queries::{self, people};
use crate::server::sessions;
use crate::store::{Filter, SessionRow};
use crate::world::{Stakes, labs};

pub async fn overview(player: &Player, lab: &str) -> Result<Reply, Refusal> {
    Ok(ServerEvent::Lab(queries::lab::overview(&player.server, &player.me(), lab).await?).into())
}

enum Start {
    New { id: SessionId, number: usize },
    Unfinished(Box<SessionRow>),
    NoneLeft,
}

pub async fn start(player: &mut Player, name: &str) -> Result<Reply, Refusal> {
    let me = player.me();
    let (lab, exercise, label, allowed) = player.world(|world, _, now| {
        let course = world.classroom.course();
        course.find_to_start(name, Audience::of(&me), now.time).map(|(timetable, exercise)| {
            let label = course.label(&timetable.lab, exercise);
            let allowed = timetable.attempts_allowed(exercise, me.owner);
            (Arc::clone(&timetable.lab), exercise.clone(), label, allowed)
        })
    })?;
    let Task::Played(parameters) = exercise.task else {
        let hand_in =
            queries::submissions::hand_in(&player.server, &me, (&lab.id, &exercise.name), None)
                .await?;
        let directions = hand_in.directions(player.server.page.get().map(String::as_str));
        return Ok(ServerEvent::HandIn {
            lab: hand_in.lab,
            exercise: hand_in.exercise,
            directions,
        }
        .into());
    };
    let stakes = Stakes { attempt: Some(lab.attempt_at(&exercise)), race: None };
    player.world(|world, _, now| world.check_stakes(&me, &stakes, now))?;
    let setup = exercise::deal(exercise.game, parameters, rand::random());
    let pending = sessions::deal(player, setup, stakes);

    // Counted and added in one commit, so that two connections cannot both take the last attempt.
    let mine = Filter { owner: Some(me.owner), ..lab.filter() };
    let limit = if me.is_staff() { usize::MAX } else { allowed as usize };
    let row = pending.row.clone();
    let wanted = exercise.clone();
    let start = player.server.store.write(move |db| {
        let mut attempts = db.sessions(&mine)?;
        attempts.retain(|row| wanted.counts(row));
        let used = attempts.len();
        // One past the cap, as after the cap was lowered, would earn nothing.
        Ok(match attempts.into_iter().take(limit).find(|row| row.standing.outcome.is_none()) {
            Some(unfinished) => Start::Unfinished(Box::new(unfinished)),
            None if used >= limit => Start::NoneLeft,
            None => Start::New { id: db.add_session(&row)?, number: used + 1 },
        })
    });
    match start.await? {
        Start::Unfinished(row) => sessions::resume(player, &row, None).await,
        Start::New { id, number } => {
            let introduction = ServerEvent::Attempt {
                exercise: label,
                attempt: number,
                task: parameters,
                attempts: allowed,
                points: exercise.points,
                instructions: exercise::instructions(parameters),
            };
            sessions::enter_new(player, id, pending, introduction.into())
        }
        Start::NoneLeft => Err(RefusalCode::NoAttemptsLeft.because(format!(
            "You have no attempts left at {label}: it allows {allowed}. Type /lab for your scores."
        ))),
    }
}

pub async fn submission(player: &Player, id: Option<SubmissionId>) -> Result<Reply, Refusal> {
    let detail = queries::submissions::detail(&player.server, &player.me(), id).await?;
    Ok(ServerEvent::Submission(Box::new(detail)).into())
}

pub async fn raise_hand(player: &Player, question: String) -> Reply {
    if let Some(student) = player.me().owner.player() {
        player.world(|world, me, now| labs::raise_hand(world, me, student, question, now));
        save_hand(player, student).await;
    }
    Reply::info("Your hand is up, and staff can see it. To lower it, type /hand down")
}

pub async fn hand_down(player: &Player) -> Reply {
    if let Some(student) = player.me().owner.player() {
        player.world(|world, _, _| labs::lower_hand(world, student, false));
        save_hand(player, student).await;
    }
    Reply::info("Your hand is down.")
}

pub async fn lower(player: &Player, name: &str) -> Result<Reply, Refusal> {
    let them = people::find(&player.server, &player.me(), name).await?;
    if let Some(student) = them.owner.player() {
        player.world(|world, _, _| labs::lower_hand(world, student, true));
        save_hand(player, student).await;
    }
    Ok(Reply::info(format!("The hand of {} is down.", them.in_full())).about(&them.handle))
}

/// Stores a hand as it is now, so that it outlasts a restart. A student must be able to ask for
/// help when the store fails, above all then, so that is no refusal. The store logs it.
async fn save_hand(player: &Player, student: PlayerId) {
    let _one_at_a_time = player.server.classroom_change.lock().await;
    let hand = player.world(|world, _, _| world.classroom.hands.get(&student).cloned());
    let _ = player.server.store.write(move |db| db.set_hand(student, hand.as_ref())).await;
}
