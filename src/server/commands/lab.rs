//! A student's commands in a lab.

use std::sync::Arc;

use serde::Serialize;

use super::Answer;
use crate::game::Game;
use crate::game::setup::Task;
use crate::lab::schedule::Access;
use crate::lab::{Exercise, round_points};
use crate::model::{Code, Identity, SessionId};
use crate::server::classroom::Hand;
use crate::server::limits::Ration;
use crate::server::mailbox::Channel;
use crate::server::message::{Message, Reply};
use crate::server::player::Player;
use crate::server::seat::broadcast;
use crate::store::{Attempt, Filter, SessionRow};
use crate::text::{counted, shortened, table};

const QUESTION_CHARACTERS: usize = 200;

#[derive(Serialize)]
struct Overview<'a> {
    name: &'a str,
    game: Game,
    points: f64,
    /// `None` before the first attempt.
    score: Option<f64>,
    attempts: u32,
    attempts_used: usize,
    unfinished: bool,
    open: bool,
    status: String,
}

fn my_attempts(player: &Player, lab: &str) -> Filter {
    Filter { lab: Some(lab.to_owned()), ..super::sessions::mine(player) }
}

fn is_at(row: &SessionRow, exercise: &str) -> bool {
    row.attempt.as_ref().is_some_and(|attempt| attempt.exercise == exercise)
}

pub async fn overview(player: &mut Player, _: &str) -> Answer {
    let (classroom, me) = (&player.server.classroom, player.me());
    let lab = classroom.lab()?;
    let filter = my_attempts(player, &lab.id);
    let attempts = player.server.store.look_up(move |db| db.sessions(&filter)).await?;
    let mut exercises = Vec::new();
    for exercise in &lab.exercises {
        let own = || attempts.iter().filter(|row| is_at(row, &exercise.name));
        let access = classroom.access(exercise, Some(&me), player.server.clock.now());
        exercises.push(Overview {
            name: &exercise.name,
            game: exercise.game,
            points: exercise.points,
            score: own()
                .filter_map(|row| row.standing.share)
                .reduce(f64::max)
                .map(|it| exercise.score(it)),
            attempts: exercise.attempts,
            attempts_used: own().count(),
            unfinished: own().any(|row| row.standing.outcome.is_none()),
            open: matches!(access, Access::Open { .. }),
            status: classroom.describe(access),
        });
    }
    let rows = exercises.iter().map(|it| {
        vec![
            it.name.to_owned(),
            it.game.to_string(),
            format!("{}/{}", it.score.map_or("-".to_owned(), |score| score.to_string()), it.points),
            format!(
                "{} of {}{}",
                it.attempts_used,
                it.attempts,
                if it.unfinished { ", under way" } else { "" }
            ),
            it.status.clone(),
        ]
    });
    let total = round_points(exercises.iter().filter_map(|it| it.score).sum());
    let text = format!(
        "{}\n{}Total: {total}/{}. Your best attempt counts. To begin or resume one, type \
         /start NAME",
        lab.title,
        table(&["Exercise", "Game", "Score", "Attempts", "Status"], rows),
        round_points(lab.total_points())
    );
    Ok(Message::new("lab", text)
        .with("title", &lab.title)
        .with("exercises", exercises)
        .with("total", total)
        .into())
}

enum Start {
    New { id: SessionId, number: usize },
    Unfinished(Box<SessionRow>),
    NoneLeft,
}

pub async fn start(player: &mut Player, name: &str) -> Answer {
    let (server, me) = (Arc::clone(&player.server), player.me());
    let (lab, exercise) = (server.classroom.lab()?, server.classroom.exercise(name)?);
    server.classroom.check_open(&exercise.name, &me, server.clock.now())?;
    let attempt = Attempt { lab: lab.id.clone(), exercise: exercise.name.clone() };
    let dealt = player.deal(exercise.deal(rand::random()), Some(attempt), None);

    // Counted and added in one commit, so that two connections cannot both take the last attempt.
    let (filter, row, name) =
        (my_attempts(player, &lab.id), dealt.row.clone(), exercise.name.clone());
    let allowed = if me.is_staff() { usize::MAX } else { exercise.attempts as usize };
    let start = server.store.write(move |db| {
        let mut attempts = db.sessions(&filter)?;
        attempts.retain(|row| is_at(row, &name));
        let used = attempts.len();
        Ok(match attempts.into_iter().find(|row| row.standing.outcome.is_none()) {
            Some(unfinished) => Start::Unfinished(Box::new(unfinished)),
            None if used >= allowed => Start::NoneLeft,
            None => Start::New { id: db.add_session(&row)?, number: used + 1 },
        })
    });
    match start.await? {
        Start::Unfinished(row) => player.resume(&row).await,
        Start::New { id, number } => {
            let left = player.clear_desk();
            Ok(left.then(terms(exercise, number)).then(player.enter_new(id, dealt)))
        }
        Start::NoneLeft => Err(Code::NoAttemptsLeft.because(format!(
            "You have no attempts left at {}: it allows {}. Type /lab for your scores.",
            exercise.name, exercise.attempts
        ))),
    }
}

fn terms(exercise: &Exercise, attempt: usize) -> Message {
    let Exercise { name, points, attempts, .. } = exercise;
    let mut text = format!(
        "Exercise {name}, attempt {attempt} of {attempts}, for {}.\n",
        counted(points, "point")
    );
    if let Task::Hunt(caps) = exercise.task {
        text += &format!(
            "Win without guessing: this cave can be solved from what you sense. A move\n\
             that is not provably safe, or a shot that could miss, is a needless risk.\n\
             Each costs {}% of the points, even if you undo it.\n",
            caps.risk_cost_percent
        );
        if let Some(turns) = caps.max_turns {
            text += &format!("You have {}, undone ones included. ", counted(turns, "turn"));
        }
        if let Some(undos) = caps.max_undos {
            text += &format!("You have {}.", counted(undos, "undo"));
        }
    }
    Message::new("attempt", text.trim_end())
        .with("exercise", name)
        .with("attempt", attempt)
        .with("task", exercise.task)
}

pub async fn hand(player: &mut Player, question: &str) -> Answer {
    let me = player.me();
    if question.eq_ignore_ascii_case("down") {
        player.server.classroom.hands.lock().remove(&me.owner);
        return Ok(Reply::info("Your hand is down."));
    }
    player.spend(Ration::Nudge).await?;
    let (now, question) = (player.server.clock.now(), shortened(question, QUESTION_CHARACTERS));
    let mut hands = player.server.classroom.hands.lock();
    // Asking again does not cost a student their place in the queue.
    let since = hands.get(&me.owner).map_or(now, |hand| hand.since);
    let text = format!("{} has raised a hand. {question}", me.in_full());
    let news =
        Message::new("hand", text.trim_end()).with("player", &me.handle).with("message", &question);
    hands.insert(me.owner, Hand { since, question });
    broadcast(&player.server.hub.seats_where(Identity::is_staff), Channel::Chatter, news);
    Ok(Reply::info("Your hand is up, and staff can see it. To lower it, type /hand down"))
}
