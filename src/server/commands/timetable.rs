//! Staff commands that change when exercises are open, for the class or for a section.

use jiff::Timestamp;

use crate::lab::timetable::{Access, Audience, Change, Timetable};
use crate::lab::{Course, Exercise};
use crate::model::{Identity, Refusal, RefusalCode};
use crate::protocol::{Extent, Reply, Scope, ServerEvent, exercise_is};
use crate::server::Server;
use crate::server::player::Player;
use crate::server::queries::students::Students;
use crate::store::Db;
use crate::text::listed;
use crate::world::{Gift, labs};

/// `/open`. A last word is a span only if it is not the name of a lab or an exercise.
pub async fn open(player: &Player, scope: &Scope) -> Result<Reply, Refusal> {
    let is_all_name =
        player.world(|world, _, _| world.classroom.course().select(&scope.what).is_ok());
    match scope.split_off_span() {
        Some((scope, Extent::Minutes(minutes))) if !is_all_name => {
            change(player, &scope, Change::Open { minutes: Some(minutes) }).await
        }
        Some(_) | None => change(player, scope, Change::Open { minutes: None }).await,
    }
}

/// The students whom a command for a lab is meant for. `line` is the command without a section.
pub async fn students_meant(
    player: &Player,
    scope: &Scope,
    line: &str,
) -> Result<Students, Refusal> {
    let students = Students::read(&player.server, Some(&player.me()), &scope.section).await?;
    let lab = player.world(|world, _, _| world.classroom.course().select(&scope.what))?.lab;
    let sections: Vec<_> = lab.section_names().cloned().collect();
    students.check_section_is_said(&scope.section, &sections, line)?;
    Ok(students)
}

pub async fn change(player: &Player, scope: &Scope, change: Change) -> Result<Reply, Refusal> {
    let span = match change {
        Change::Open { minutes: Some(minutes) } | Change::Extend { minutes } => {
            format!(" {minutes}")
        }
        Change::Unextend => " off".to_owned(),
        Change::Open { minutes: None } | Change::Close | Change::Reset => String::new(),
    };
    let line = format!("{} {}{span}", change.command(), scope.what_or_all());
    let students = students_meant(player, scope, &line).await?;
    let section = students.section.as_ref();
    let changed =
        change_timetable(&player.server, &scope.what, None, |timetable, exercise, now| {
            if timetable.slots_of(exercise, Audience::of_section(section)).is_empty() {
                let lab = &timetable.lab;
                let known = listed(lab.section_names(), "and");
                let message =
                    format!("The lab {} is not for that section. It lists {known}.", lab.id);
                return Err(RefusalCode::NotFound.because(message));
            }
            timetable.change(exercise, section.map(String::as_str), change, now);
            match timetable.endless_section(exercise, section.map(String::as_str)) {
                Some(name) if change == (Change::Open { minutes: None }) => {
                    Err(RefusalCode::NeedsEnd.because(format!(
                        "Nothing was changed: the time of section {name} has passed, so it would \
                     never close. Say for how many minutes, like this:\n  {line} 30 section {name}"
                    )))
                }
                Some(_) | None => Ok(()),
            }
        });
    let changed = changed.await?;
    let is_unchanged = changed.before.schedule == changed.after.schedule;
    let afterword = match change {
        Change::Extend { .. } if is_unchanged => {
            return Err(RefusalCode::WrongState.because("There is no closing time to move."));
        }
        Change::Unextend if is_unchanged => {
            return Err(
                RefusalCode::WrongState.because("No closing time is later than the file's.")
            );
        }
        Change::Open { .. } => Reply::default(),
        Change::Extend { .. } => reopened(&changed, section),
        Change::Close | Change::Unextend => still_playing(&changed, section, &students.members),
        Change::Reset => {
            reopened(&changed, section).then(still_playing(&changed, section, &students.members))
        }
    };
    let statuses = statuses(&changed, section);
    let times = ServerEvent::Timetable { statuses, extended_by_minutes: None };
    Ok(Reply::from(times).then(afterword).about(students.subject(scope)))
}

/// Each window that the command was for.
fn slots<'a>(
    changed: &'a Changed,
    section: Option<&String>,
) -> Vec<(Option<&'a str>, &'a Exercise)> {
    let mut slots = Vec::new();
    for exercise in &changed.exercises {
        let own = changed.after.slots_of(exercise, Audience::of_section(section));
        slots.extend(own.into_iter().map(|slot| (slot, exercise)));
    }
    let lab = &changed.after.lab;
    slots.sort_by_key(|(slot, _)| (lab.section_names().position(|it| Some(&**it) == *slot), *slot));
    slots
}

/// A section whose exercises all stand alike gets one line.
fn statuses(changed: &Changed, section: Option<&String>) -> Vec<String> {
    let lab = &changed.after.lab;
    let status = |(slot, exercise): &(Option<&str>, &Exercise)| {
        Access::to(changed.after.window_at(exercise, *slot, changed.now), changed.now).describe(lab)
    };
    let mut lines = Vec::new();
    for group in slots(changed, section).chunk_by(|a, b| a.0 == b.0) {
        let is_whole_lab = group.len() == lab.exercises.len();
        match group {
            [first @ (Some(name), _), _, ..]
                if is_whole_lab && group.iter().all(|it| status(it) == status(first)) =>
            {
                lines.push(format!("For section {name}, all of {} is {}.", lab.id, status(first)));
            }
            _ => lines.extend(group.iter().map(|window @ (slot, exercise)| {
                let exercise = changed.label(exercise);
                match slot {
                    Some(name) => format!(
                        "For section {name}, the exercise {exercise} is {}.",
                        status(window)
                    ),
                    None => exercise_is(&exercise, &status(window)),
                }
            })),
        }
    }
    lines
}

fn reopened(changed: &Changed, section: Option<&String>) -> Reply {
    let mut windows = slots(changed, section);
    windows.retain(|(slot, exercise)| {
        let [before, after] = [&changed.before, &changed.after].map(|timetable| {
            Access::to(timetable.window_at(exercise, *slot, changed.now), changed.now)
        });
        before.is_over() && !after.is_over()
    });
    let names = windows.chunk_by(|a, b| a.0 == b.0).map(|group| {
        let exercises = listed(group.iter().map(|(_, exercise)| changed.label(exercise)), "and");
        group[0].0.map_or(exercises.clone(), |name| format!("{exercises}, for section {name}"))
    });
    Reply::info(names.map(|what| format!("This reopens {what}.\n")).collect::<String>())
}

/// Those for whom an exercise is open, although the command has left it closed for their section.
fn still_playing(changed: &Changed, section: Option<&String>, students: &[Identity]) -> Reply {
    let Changed { after, now, .. } = changed;
    let line = |student: &Identity| {
        let theirs = Audience::Sections(section.map_or(&student.sections, std::slice::from_ref));
        let closed =
            changed.exercises.iter().filter(|it| !after.access(it, theirs, *now).is_open());
        let access =
            Access::best(closed.map(|it| after.access(it, Audience::Student(student), *now)));
        access.is_open().then(|| {
            format!("{} has more time: {}.\n", student.in_full(), access.describe(&after.lab))
        })
    };
    Reply::info(students.iter().filter_map(line).collect::<String>())
}

/// A change that is stored and in force.
pub struct Changed {
    course: Course,
    pub before: Timetable,
    pub after: Timetable,
    pub exercises: Vec<Exercise>,
    pub now: Timestamp,
}

/// Runs `edit` on a copy of the timetable for each exercise that `what` selects, stores the copy,
/// and then puts it in force. Of two changes at once, the second builds on the first.
pub async fn change_timetable(
    server: &Server,
    what: &str,
    gift: Option<Gift>,
    edit: impl Fn(&mut Timetable, &Exercise, Timestamp) -> Result<(), Refusal>,
) -> Result<Changed, Refusal> {
    let _one_at_a_time = server.classroom_change.lock().await;
    let (mut course, now) =
        server.world.with(|world, now| (world.classroom.course().clone(), now.time));
    // The store keeps milliseconds, and what is in force must not differ from what is stored.
    let now = Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now);
    let selection = course.select(what)?;
    let before = course.find_lab(&selection.lab.id)?.clone();
    let mut after = before.clone();
    selection.exercises.iter().try_for_each(|exercise| edit(&mut after, exercise, now))?;
    let Timetable { lab, schedule } = after.clone();
    // Under former ids too, or what is taken back now would return from them.
    let save = move |db: &Db| lab.ids().try_for_each(|id| db.set_schedule(id, &schedule));
    server.store.write(save).await?;
    course.replace(after.clone());
    server.world.with(|world, now| labs::change_course(world, course.clone(), gift, now));
    Ok(Changed { course, before, after, exercises: selection.exercises, now })
}

impl Changed {
    pub fn label(&self, exercise: &Exercise) -> String {
        self.course.label(&self.after.lab, exercise)
    }
}
