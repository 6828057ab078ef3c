//! What staff give to one student: more time, another attempt, a new code.

use std::sync::Arc;

use super::timetable::{self, Changed, change_timetable};
use crate::lab::timetable::{Audience, Change};
use crate::model::{Extension, Identity, LoginCode, PlayerId, Refusal, RefusalCode, Role};
use crate::protocol::records::GoodbyeReason;
use crate::protocol::{Extent, Reply, Scope, SectionChoice, ServerEvent, exercise_is, span};
use crate::server::player::Player;
use crate::server::queries::people;
use crate::text::{counted, listed};
use crate::world::arrivals;

async fn find_student(player: &Player, name: &str) -> Result<(Arc<Identity>, PlayerId), Refusal> {
    let them = people::find(&player.server, &player.me(), name).await?;
    match (them.role, them.owner.player()) {
        (Role::Student, Some(id)) => Ok((them, id)),
        _ => Err(RefusalCode::BadArgument
            .because(format!("{} is not a student on the class list.", them.handle))),
    }
}

/// Reads a student's name, with a lab or an exercise after or before it, or neither. The whole is
/// tried as a name first, since someone may be called Ada Walk.
async fn student_and_rest<'a>(
    player: &Player,
    text: &'a str,
) -> Result<(Arc<Identity>, &'a str), Refusal> {
    let mut refusal = match find_student(player, text).await {
        Ok((them, _)) => return Ok((them, "")),
        Err(refusal) => refusal,
    };
    let name_first = text.rsplit_once(char::is_whitespace);
    let name_last = text.split_once(char::is_whitespace).map(|(what, name)| (name, what));
    for (name, what) in [name_first, name_last].into_iter().flatten() {
        if player.world(|world, _, _| world.classroom.course().knows(what)) {
            match find_student(player, name.trim().trim_end_matches(',')).await {
                Ok((them, _)) => return Ok((them, what)),
                Err(nearer) => refusal = nearer,
            }
        }
    }
    Err(refusal)
}

/// `/extend`, which is for the class if it names only a lab, an exercise or a section.
pub async fn extend(player: &Player, scope: &Scope, extent: Extent) -> Result<Reply, Refusal> {
    let is_for_class = player.world(|world, _, _| {
        let course = world.classroom.course();
        course.check_has_lab()?;
        let is_one_word = !scope.what.contains(char::is_whitespace);
        let is_lab =
            course.select(&scope.what).is_ok() || (is_one_word && course.knows(&scope.what));
        Ok::<_, Refusal>(is_lab || scope.what.is_empty() || scope.section != SectionChoice::Unsaid)
    })?;
    let (change, action) = match extent {
        Extent::Minutes(minutes) => (Change::Extend { minutes }, format!("extend {minutes}")),
        Extent::Off => (Change::Unextend, "extend off".to_owned()),
    };
    let reply = match is_for_class {
        true => timetable::change(player, scope, change).await?,
        false => extend_student(player, &scope.what, extent).await?,
    };
    Ok(Reply { action: Some(action), ..reply })
}

async fn extend_student(player: &Player, text: &str, extent: Extent) -> Result<Reply, Refusal> {
    let (them, what) = student_and_rest(player, text).await?;
    let gift = match extent {
        Extent::Minutes(minutes) => Some((them.owner, minutes)),
        Extent::Off => None,
    };
    let changed = change_timetable(&player.server, what, gift, |timetable, exercise, now| {
        match extent {
            Extent::Minutes(minutes) => timetable.extend(exercise, &them, minutes, now),
            Extent::Off => timetable.unextend(exercise, &them),
        }
        Ok(())
    });
    let changed = changed.await?;
    let who = them.in_full();
    let remark = match extent {
        Extent::Minutes(minutes) => format!("Extended {who} by {}. For them:", span(minutes)),
        Extent::Off if changed.before.schedule == changed.after.schedule => {
            return Err(RefusalCode::WrongState.because(format!("{who} has no extension there.")));
        }
        Extent::Off => format!("The extension of {who} is off. For them:"),
    };
    let reply = Reply::info(remark).then(times_for(&them, &changed));
    Ok(reply.then(reopened_for(&them, &changed)).about(subject(&them, what)))
}

fn subject(student: &Identity, what: &str) -> String {
    format!("{} {what}", student.handle).trim_end().to_owned()
}

fn times_for(student: &Identity, changed: &Changed) -> ServerEvent {
    let statuses = changed.exercises.iter().map(|exercise| {
        let access = changed.after.access(exercise, Audience::Student(student), changed.now);
        exercise_is(&changed.label(exercise), &access.describe(&changed.after.lab))
    });
    ServerEvent::Timetable { statuses: statuses.collect(), extended_by_minutes: None }
}

fn reopened_for(student: &Identity, changed: &Changed) -> Reply {
    let reopened = changed.exercises.iter().filter(|exercise| {
        let [before, after] = [&changed.before, &changed.after]
            .map(|timetable| timetable.access(exercise, Audience::Student(student), changed.now));
        before.is_over() && after.is_open()
    });
    let labels: Vec<_> = reopened.map(|exercise| changed.label(exercise)).collect();
    if labels.is_empty() {
        Reply::default()
    } else {
        Reply::info(format!("This reopens {}.", listed(labels, "and")))
    }
}

pub async fn retry(player: &Player, text: &str) -> Result<Reply, Refusal> {
    let (them, what) = student_and_rest(player, text).await?;
    let count = player.world(|world, _, _| world.classroom.course().select(what))?.exercises.len();
    if count > 1 {
        return Err(
            RefusalCode::BadArgument.because("Name one exercise. Type: /retry NAME EXERCISE")
        );
    }
    let changed = change_timetable(&player.server, what, None, |timetable, exercise, _| {
        timetable.add_attempt(exercise, &them);
        Ok(())
    });
    let changed = changed.await?;
    let mut reply = Reply::default();
    for exercise in &changed.exercises {
        let label = changed.label(exercise);
        let news = ServerEvent::AttemptGranted { exercise: label.clone() };
        player.world(|world, _, _| world.inform(them.owner, news));
        let attempts = changed.after.attempts_allowed(exercise, them.owner);
        let (who, attempts) = (them.in_full(), counted(attempts, "attempt"));
        reply = Reply::info(format!("{who} now has {attempts} in all at {label}. For them:"));
    }
    Ok(reply.then(times_for(&them, &changed)).about(subject(&them, what)))
}

/// Takes back every extension and extra attempt in a scope.
pub async fn reset_all(player: &Player, scope: &Scope) -> Result<Reply, Refusal> {
    let line = format!("/timetable reset extensions {}", scope.what_or_all());
    let students = timetable::students_meant(player, scope, &line).await?;
    let members = &students.members;
    let changed = change_timetable(&player.server, &scope.what, None, |timetable, exercise, _| {
        members.iter().for_each(|it| timetable.set_extension(exercise, it, Extension::default()));
        Ok(())
    });
    let Changed { before, exercises, .. } = changed.await?;
    let had_one = |student: &&Identity| {
        exercises.iter().any(|it| before.extension(it, student.owner) != Extension::default())
    };
    let names = listed(members.iter().filter(had_one).map(Identity::in_full), "and");
    let text = match names.is_empty() {
        true => "Nobody had an extension there.".to_owned(),
        false => format!("Took back the extensions and extra attempts of {names}."),
    };
    Ok(Reply::info(text).about(students.subject(scope)))
}

/// Only for students, so that a stolen staff code cannot lock the other staff out.
pub async fn new_code(player: &Player, name: &str) -> Result<Reply, Refusal> {
    let (them, id) = find_student(player, name).await?;
    let code = LoginCode::random();
    let is_enrolled = player.server.store.write(move |db| {
        let is_enrolled = db.roster()?.iter().any(|account| account.id == id);
        if is_enrolled {
            db.replace_code(id, &code)?;
        }
        Ok(is_enrolled)
    });
    if !is_enrolled.await? {
        let who = them.in_full();
        return Err(
            RefusalCode::WrongState.because(format!("{who} has been dropped from the class."))
        );
    }
    player.world(|world, _, _| {
        arrivals::dismiss(world, |who| who.owner == them.owner, GoodbyeReason::Revoked)
    });
    let issued = ServerEvent::CodeIssued {
        player: them.handle.clone(),
        name: them.name.clone(),
        code: code.to_string(),
    };
    Ok(Reply::from(issued).about(&them.handle))
}
