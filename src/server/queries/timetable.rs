//! The times in force, where each comes from, and every exception to them.

use super::students::Students;
use crate::model::{Identity, Refusal};
use crate::protocol::Scope;
use crate::protocol::timetable_records::{ExtraTimeRow, FullTimetable, LabTimes};
use crate::server::shared::Server;

/// It names students with extra time, so it is for staff alone.
pub async fn full(server: &Server, me: &Identity, scope: &Scope) -> Result<FullTimetable, Refusal> {
    let Students { members, section, all_sections } =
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
pub fn without_names(server: &Server) -> FullTimetable {
    server.world.with(|world, now| {
        FullTimetable::without_names(world.classroom.course(), world.classroom.problems(), now.time)
    })
}
