//! Staff commands that change when exercises are open. Each is stored before it takes effect.

use jiff::Timestamp;

use super::lab::find_exercise;
use crate::lab::schedule::Schedule;
use crate::lab::{Exercise, Lab};
use crate::model::{Code, Identity, Now, Refusal, Role, Window};
use crate::protocol::{Remark, Reply, ServerEvent};
use crate::server::player::Player;
use crate::server::queries::people;
use crate::world::World;

fn chosen<'a>(lab: &'a Lab, name: &str) -> Result<Vec<&'a Exercise>, Refusal> {
    if name.is_empty() || name.eq_ignore_ascii_case("all") {
        return Ok(lab.exercises.iter().collect());
    }
    Ok(vec![find_exercise(lab, name)?])
}

pub async fn open(player: &Player, name: &str) -> Result<Reply, Refusal> {
    change_windows(player, name, |schedule, it, now| Some(schedule.opened(it, now))).await
}

pub async fn close(player: &Player, name: &str) -> Result<Reply, Refusal> {
    change_windows(player, name, |schedule, it, now| Some(schedule.closed(it, now))).await
}

async fn change_windows(
    player: &Player,
    name: &str,
    change: impl Fn(&Schedule, &Exercise, Timestamp) -> Option<Window>,
) -> Result<Reply, Refusal> {
    let _one_at_a_time = player.server.classroom_change.lock().await;
    let lab = player.world(|world, _, _| world.classroom.lab())?;
    let exercises = chosen(&lab, name)?;
    let windows: Vec<_> = player.world(|world, _, now| {
        let schedule = &world.classroom.schedule;
        let changed = |it: &&Exercise| Some((it.name.clone(), change(schedule, it, now.time)?));
        exercises.iter().filter_map(changed).collect()
    });
    if windows.is_empty() {
        return Err(Code::WrongState.because("There is no closing time to move."));
    }
    let id = lab.id.clone();
    let stored = player.server.store.write(move |db| {
        windows.iter().try_for_each(|(name, window)| db.set_window(&id, name, *window))?;
        Ok(windows)
    });
    let windows = stored.await?;
    let times = player.world(|world, _, now| {
        world.classroom.schedule.windows.extend(windows);
        let students = world.identities().filter(|who| who.role == Role::Student);
        for student in students.cloned().collect::<Vec<_>>() {
            world.inform(student.owner, timetable(world, &exercises, Some(&student), None, now));
        }
        timetable(world, &exercises, None, None, now)
    });
    Ok(Reply::from(times).about(if name.is_empty() { "all" } else { name }))
}

fn timetable(
    world: &World,
    exercises: &[&Exercise],
    whose: Option<&Identity>,
    extended_by_minutes: Option<u32>,
    now: Now,
) -> ServerEvent {
    let status = |exercise: &&Exercise| {
        let access = world.classroom.access(exercise, whose, now.time);
        (exercise.name.clone(), world.classroom.describe(access))
    };
    ServerEvent::Timetable { statuses: exercises.iter().map(status).collect(), extended_by_minutes }
}

pub async fn extend(player: &Player, name: &str, minutes: u32) -> Result<Reply, Refusal> {
    let lab = player.world(|world, _, _| world.classroom.lab())?;
    if chosen(&lab, name).is_ok() {
        let prolong =
            |schedule: &Schedule, it: &Exercise, now| schedule.prolonged(it, minutes, now);
        return Ok(change_windows(player, name, prolong).await?.about(format!("{name} {minutes}")));
    }
    let them = people::find(&player.server, &player.me(), name).await?;
    let (Role::Student, Some(student)) = (them.role, them.owner.player()) else {
        return Err(Code::BadArgument
            .because(format!("{} is not a student on the class list.", them.handle)));
    };
    let _one_at_a_time = player.server.classroom_change.lock().await;
    let exercises = chosen(&lab, "all")?;
    let extensions: Vec<_> = player.world(|world, _, now| {
        let extended = |it| world.classroom.schedule.extended(it, student, minutes, now.time);
        exercises.iter().map(|it| ((it.name.clone(), student), extended(it))).collect()
    });
    let id = lab.id.clone();
    let stored = player.server.store.write(move |db| {
        extensions
            .iter()
            .try_for_each(|((name, _), it)| db.set_extension(&id, name, student, *it))?;
        Ok(extensions)
    });
    let extensions = stored.await?;
    let times = player.world(|world, _, now| {
        world.classroom.schedule.extensions.extend(extensions);
        world.inform(them.owner, timetable(world, &exercises, Some(&them), Some(minutes), now));
        timetable(world, &exercises, Some(&them), None, now)
    });
    let reply = Reply::from(Remark::Extended { who: them.in_full(), minutes }).then(times);
    Ok(reply.about(format!("{} {minutes}", them.handle)))
}
