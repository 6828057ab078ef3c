//! The class at a glance: the staff's board and report, the projector, and a race.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::students::Students;
use super::submissions::board_row;
use crate::lab::Exercise;
use crate::lab::marks::{AttemptResult, Marks};
use crate::lab::report::{ClassWork, Report};
use crate::lab::timetable::{Access, Audience, Timetable};
use crate::model::{Identity, Now, RaceId, Refusal, RefusalCode};
use crate::protocol::Scope;
use crate::protocol::lab_records::{
    Choices, ClassBoard, ExerciseCounts, Projection, SectionStatus,
};
use crate::protocol::records::RaceTable;
use crate::protocol::submissions::HandInRow;
use crate::server::Server;
use crate::store::SubmissionRow;
use crate::world::{labs, racing};

/// Some students, and how far they have come with one lab.
struct Class {
    members: Vec<Identity>,
    timetable: Option<Timetable>,
    choices: Choices,
    marks: Option<Marks>,
    submissions: Vec<SubmissionRow>,
}

impl Class {
    async fn read(server: &Server, me: Option<&Identity>, scope: &Scope) -> Result<Self, Refusal> {
        let students = Students::read(server, me, &scope.section).await?;
        let (timetable, choices) = students.lab(server, scope)?;
        let mut class = Self {
            members: students.members,
            timetable,
            choices,
            marks: None,
            submissions: Vec::new(),
        };
        if let Some(timetable) = class.timetable.clone() {
            let read = server.store.report(move |db| {
                let filter = timetable.lab.filter();
                let (sessions, submissions) =
                    (db.sessions(&filter)?, db.submissions_in(&filter.labs)?);
                let played = sessions.iter().filter_map(AttemptResult::of);
                let marks = Marks::new(
                    &timetable,
                    played.chain(submissions.iter().map(AttemptResult::from)),
                );
                Ok((Some(marks), submissions))
            });
            (class.marks, class.submissions) = read.await?;
        }
        Ok(class)
    }

    fn programs(&self) -> Vec<HandInRow> {
        let Some(marks) = &self.marks else { return Vec::new() };
        let mut rows = Vec::new();
        for exercise in self.exercises().iter().enumerate() {
            rows.extend(
                self.members
                    .iter()
                    .filter_map(|it| board_row(it, exercise, marks, &self.submissions)),
            );
        }
        rows.sort_by_cached_key(|row| (row.needs_look.is_none(), row.name.to_lowercase()));
        rows
    }

    fn exercises(&self) -> &[Exercise] {
        self.timetable.as_ref().map_or(&[], |timetable| &timetable.lab.exercises)
    }

    fn attempts(&self, student: &Identity, exercise: usize) -> &[AttemptResult] {
        self.marks.as_ref().map_or(&[], |marks| marks.attempts(student.owner, exercise))
    }

    /// Where sections have times of their own, only those are due for whom the lab is open.
    /// Otherwise everyone is, as is a section that was asked for.
    fn is_due(&self, audience: Audience, now: Now) -> bool {
        let Some(timetable) = &self.timetable else { return true };
        let is_one_sitting = self.exercises().iter().all(|it| timetable.slots(it) == [None]);
        is_one_sitting
            || self.choices.section.is_some()
            || timetable.lab_access(audience, now.time).is_open()
    }
}

pub async fn board(server: &Server, me: &Identity, scope: &Scope) -> Result<ClassBoard, Refusal> {
    let class = Class::read(server, Some(me), scope).await?;
    let programs = class.programs();
    Ok(server.world.with(|world, now| {
        let mut students = Vec::new();
        let mut absent = 0;
        for member in &class.members {
            match member.owner.player().and_then(|player| labs::student_row(world, player, now)) {
                Some(mut row) => {
                    row.score = class.marks.as_ref().and_then(|marks| marks.total(member.owner));
                    students.push(row);
                }
                None => absent += usize::from(class.is_due(Audience::Student(member), now)),
            }
        }
        students.sort_by_cached_key(|it| {
            (Reverse((it.hand_seconds, it.stuck)), it.name.to_lowercase())
        });
        ClassBoard {
            students,
            programs,
            absent,
            guests: labs::guest_connections(world),
            points: class.timetable.as_ref().map_or(0.0, |it| it.lab.total_points()),
            choices: class.choices.clone(),
            warnings: world.classroom.problems(),
        }
    }))
}

pub async fn report(server: &Server, me: &Identity, scope: &Scope) -> Result<Report, Refusal> {
    let students = Students::read(server, Some(me), &scope.section).await?;
    let (timetable, _) = students.lab(server, scope)?;
    let Some(Timetable { lab, .. }) = timetable else {
        return Err(RefusalCode::NotFound.because("This server is not running a lab."));
    };
    let key = Arc::clone(&lab);
    let read =
        async { Ok(Arc::new(server.store.report(move |db| ClassWork::read(db, &lab)).await?)) };
    let work = server.class_work.get(&server.world, key, read).await?;
    work.report(students.section.as_deref(), server.world.with(|_, now| now.time))
        .map_err(|why| RefusalCode::NotFound.because(format!("{why}.")))
}

pub async fn projection(server: &Server, scope: &Scope) -> Result<Projection, Refusal> {
    server.projections.get(&server.world, scope.clone(), work_out_projection(server, scope)).await
}

/// Anyone may see it, so it goes by each section's times and never by one student's.
async fn work_out_projection(server: &Server, scope: &Scope) -> Result<Projection, Refusal> {
    let class = Class::read(server, None, scope).await?;
    let now = server.world.now();
    let is_due = |member: &&Identity| class.is_due(Audience::Sections(&member.sections), now);
    let mut shown: Vec<_> = class.members.iter().filter(is_due).collect();
    if shown.is_empty() {
        shown.extend(&class.members);
    }
    let section = class.choices.section.as_ref();
    Ok(server.world.with(|world, now| {
        let counts = |timetable: &Timetable, (index, exercise): (usize, &Exercise)| {
            let with_attempt = |is_meant: fn(&AttemptResult) -> bool| {
                shown.iter().filter(|it| class.attempts(it, index).iter().any(is_meant)).count()
            };
            let open_sections =
                timetable.slots(exercise).into_iter().flatten().filter_map(|name| {
                    let access =
                        Access::to(timetable.window_at(exercise, Some(name), now.time), now.time);
                    (section.is_none() && access.is_open()).then(|| SectionStatus {
                        section: name.to_owned(),
                        status: access.describe(&timetable.lab),
                    })
                });
            let working = labs::students_at(world, &timetable.lab, exercise, now);
            let access = timetable.access(exercise, Audience::of_section(section), now.time);
            ExerciseCounts {
                name: exercise.name.clone(),
                status: access.describe(&timetable.lab),
                open_sections: open_sections.collect(),
                started: with_attempt(|_| true),
                working: shown.iter().filter(|member| working.contains(&member.owner)).count(),
                finished: with_attempt(|it| it.is_finished),
                full_marks: with_attempt(|it| it.share >= Some(1.0)),
            }
        };
        let exercises = class.timetable.iter().flat_map(|timetable| {
            timetable.lab.exercises.iter().enumerate().map(|exercise| counts(timetable, exercise))
        });
        let online: HashSet<_> = world.identities().map(|who| who.owner).collect();
        let (race, seconds_left) =
            racing::featured_race(world, section.map(String::as_str), now).unzip();
        Projection {
            title: class.timetable.as_ref().map(|timetable| timetable.lab.title.clone()),
            online: online.len(),
            enrolled: shown.len(),
            present: shown.iter().filter(|member| online.contains(&member.owner)).count(),
            exercises: exercises.collect(),
            race,
            race_seconds_left: seconds_left.flatten(),
            choices: class.choices.clone(),
        }
    }))
}

/// Who is in the race that `me` has joined, or is invited to.
pub fn racers(server: &Server, me: &Identity, race: Option<RaceId>) -> Result<RaceTable, Refusal> {
    let standings = server.world.with(|world, _| racing::standings_for(world, me, race));
    standings.ok_or_else(|| RefusalCode::NotFound.because("You are in no race."))
}
