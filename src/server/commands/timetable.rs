//! Staff commands that change when exercises are open. Each is stored before it takes effect.

use super::{Answer, find_player, staff};
use crate::game::words::{is_separator, wrong};
use crate::lab::Exercise;
use crate::lab::schedule::Schedule;
use crate::model::{Code, Identity, Refusal, Role, Window};
use crate::server::Server;
use crate::server::mailbox::Channel;
use crate::server::message::{Message, Reply};
use crate::server::player::Player;
use crate::server::seat::broadcast;

/// Thirty days.
const MOST_MINUTES: u32 = 43_200;

fn chosen<'a>(server: &'a Server, name: &str) -> Result<Vec<&'a Exercise>, Refusal> {
    if name.is_empty() || name.eq_ignore_ascii_case("all") {
        return Ok(server.classroom.lab()?.exercises.iter().collect());
    }
    Ok(vec![server.classroom.exercise(name)?])
}

pub async fn open(player: &mut Player, name: &str) -> Answer {
    let now = player.server.clock.now();
    change_windows(player, "open", name, |schedule, it| Some(schedule.opened(it, now))).await
}

pub async fn close(player: &mut Player, name: &str) -> Answer {
    let now = player.server.clock.now();
    change_windows(player, "close", name, |schedule, it| Some(schedule.closed(it, now))).await
}

async fn change_windows(
    player: &Player,
    action: &str,
    name: &str,
    change: impl Fn(&Schedule, &Exercise) -> Option<Window>,
) -> Answer {
    let (server, classroom) = (&player.server, &player.server.classroom);
    let exercises = chosen(server, name)?;
    let changed = |it: &&Exercise| Some((it.name.clone(), change(&classroom.schedule.lock(), it)?));
    let windows: Vec<_> = exercises.iter().filter_map(changed).collect();
    if windows.is_empty() {
        return Err(Code::WrongState.because("There is no closing time to move."));
    }
    let (lab, stored) = (classroom.lab()?.id.clone(), windows.clone());
    server
        .store
        .write(move |db| stored.iter().try_for_each(|(name, it)| db.set_window(&lab, name, *it)))
        .await?;
    classroom.schedule.lock().windows.extend(windows);
    staff::log(&player.me(), action, if name.is_empty() { "all" } else { name });

    for seat in server.hub.seats_where(|it| it.role == Role::Student) {
        seat.tell(Channel::Official, timetable(server, &exercises, Some(&seat.identity())));
    }
    Ok(timetable(server, &exercises, None).into())
}

fn timetable(server: &Server, exercises: &[&Exercise], whose: Option<&Identity>) -> Message {
    let line = |exercise: &&Exercise| {
        let access = server.classroom.access(exercise, whose, server.clock.now());
        format!("The exercise {} is {}.\n", exercise.name, server.classroom.describe(access))
    };
    Message::new("timetable", exercises.iter().map(line).collect::<String>())
}

pub async fn extend(player: &mut Player, arguments: &str) -> Answer {
    let (name, minutes) = arguments.rsplit_once(is_separator).ok_or_else(|| {
        Code::BadArgument.because("Something is missing. Type: /extend NAME MINUTES")
    })?;
    let name = name.trim_end_matches(is_separator);
    let minutes = (minutes.parse().ok().filter(|it| (1..=MOST_MINUTES).contains(it)))
        .ok_or_else(|| wrong(minutes, &format!("a number of minutes from 1 to {MOST_MINUTES}")))?;
    let (server, now, action) =
        (&player.server, player.server.clock.now(), format!("extend {minutes}"));
    let exercises = chosen(server, "all")?;
    if chosen(server, name).is_ok() {
        return change_windows(player, &action, name, |schedule, it| {
            schedule.prolonged(it, minutes, now)
        })
        .await;
    }

    let them = find_player(player, name).await?;
    let Some(id) = them.owner.player().filter(|_| them.role == Role::Student) else {
        return Err(Code::BadArgument
            .because(format!("{} is not a student on the class list.", them.handle)));
    };
    let extend = |it: &&Exercise| {
        ((it.name.clone(), id), server.classroom.schedule.lock().extended(it, id, minutes, now))
    };
    let extensions: Vec<_> = exercises.iter().map(extend).collect();
    let (lab, stored) = (server.classroom.lab()?.id.clone(), extensions.clone());
    server
        .store
        .write(move |db| {
            stored.iter().try_for_each(|((name, _), it)| db.set_extension(&lab, name, id, *it))
        })
        .await?;
    server.classroom.schedule.lock().extensions.extend(extensions);
    staff::log(&player.me(), &action, &them.handle);

    let times = timetable(server, &exercises, Some(&them));
    let news = Message::new(
        "timetable",
        format!("Staff have extended your time by {minutes} minutes.\n{}", times.text),
    );
    broadcast(&server.hub.seats_of(them.owner), Channel::Official, news);
    Ok(Reply::info(format!("Extended {} by {minutes} minutes. For them:", them.in_full()))
        .then(times))
}
