//! Staff commands that change when exercises are open, for the class or for a section.

use super::change::{self, Changed};
use crate::lab::Exercise;
use crate::lab::timetable::{Access, Audience, Change};
use crate::model::{Identity, Refusal, RefusalCode};
use crate::protocol::details::{OpenTimes, TimesOf};
use crate::protocol::{Extent, Remark, Reply, Scope, ServerEvent};
use crate::server::player::Player;
use crate::server::queries::students::Students;
use crate::text::listed;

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
    let changed = change::apply(&player.server, &scope.what, None, |timetable, exercise, now| {
        if timetable.slots_of(exercise, Audience::of_section(section)).is_empty() {
            let lab = &timetable.lab;
            let known = listed(lab.section_names(), "and");
            let message = format!("The lab {} is not for that section. It lists {known}.", lab.id);
            return Err(RefusalCode::NotFound.because(message));
        }
        timetable.change(exercise, section.map(String::as_str), change, now);
        match timetable.endless_section(exercise, section.map(String::as_str)) {
            Some(name) if change == (Change::Open { minutes: None }) => Err(RefusalCode::NeedsEnd
                .because(format!(
                    "Nothing was changed: the time of section {name} has passed, so it would \
                     never close. Say for how many minutes, like this:\n  {line} 30 section {name}"
                ))),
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
fn statuses(changed: &Changed, section: Option<&String>) -> Vec<OpenTimes> {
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
                let of = TimesOf::LabForSection { lab: lab.id.clone(), section: name.to_string() };
                lines.push(OpenTimes { of, status: status(first) });
            }
            _ => lines.extend(group.iter().map(|window @ (slot, exercise)| {
                let exercise = changed.label(exercise);
                let of = match slot {
                    Some(name) => {
                        TimesOf::ExerciseForSection { exercise, section: name.to_string() }
                    }
                    None => TimesOf::Exercise(exercise),
                };
                OpenTimes { of, status: status(window) }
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
    Remark::Reopened(names.collect()).into()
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
        access.is_open().then(|| (student.in_full(), access.describe(&after.lab)))
    };
    Remark::StillPlaying(students.iter().filter_map(line).collect()).into()
}
