//! The class at a glance: the staff's board and report, the projector, and a race.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::students::Students;
use crate::lab::report::{ClassWork, Report};
use crate::lab::timetable::{Audience, Timetable};
use crate::lab::{Exercise, round_points};
use crate::model::{Identity, Now, Owner, Refusal, RefusalCode};
use crate::protocol::Scope;
use crate::protocol::lab_records::{Choices, ClassBoard, ExerciseCounts, Projection};
use crate::protocol::records::RaceTable;
use crate::server::shared::Server;
use crate::store::Progress;

/// Some students, and how far they have come with one lab.
struct Class {
    members: Vec<Identity>,
    timetable: Option<Timetable>,
    choices: Choices,
    /// By student and exercise's present name.
    progress: HashMap<(Owner, String), Progress>,
}

impl Class {
    async fn read(server: &Server, scope: &Scope) -> Result<Self, Refusal> {
        let students = Students::read(server, scope.section.as_deref()).await?;
        let (timetable, choices) = students.lab(server, scope)?;
        let mut progress = HashMap::new();
        if let Some(Timetable { lab, .. }) = &timetable {
            let ids = lab.filter().labs;
            for row in server.store.report(move |db| db.progress(&ids)).await? {
                let Some(exercise) = lab.exercise(&row.exercise) else { continue };
                if row.game != exercise.game.to_string() {
                    continue;
                }
                let key = (Owner::Player(row.player), exercise.name.clone());
                // A renamed exercise has a row for each name.
                let sum = progress.entry(key).or_insert_with(|| row.clone());
                sum.has_finished |= row.has_finished;
                sum.best_share = sum.best_share.max(row.best_share);
            }
        }
        Ok(Self { members: students.members, timetable, choices, progress })
    }

    fn exercises(&self) -> &[Exercise] {
        self.timetable.as_ref().map_or(&[], |timetable| &timetable.lab.exercises)
    }

    fn progress(&self, student: &Identity, exercise: &Exercise) -> Option<&Progress> {
        self.progress.get(&(student.owner, exercise.name.clone()))
    }

    fn score(&self, student: &Identity) -> Option<f64> {
        let score = |it: &Exercise| Some(it.score(self.progress(student, it)?.best_share));
        self.exercises().iter().filter_map(score).reduce(|a, b| a + b).map(round_points)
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

pub async fn board(server: &Server, scope: &Scope) -> Result<ClassBoard, Refusal> {
    let class = Class::read(server, scope).await?;
    Ok(server.world.with(|world, now| {
        let mut students = Vec::new();
        let mut absent = 0;
        for member in &class.members {
            match member.owner.player().and_then(|player| world.student_row(player, now)) {
                Some(mut row) => {
                    row.score = class.score(member);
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
            absent,
            guests: world.guest_connections(),
            points: class.timetable.as_ref().map_or(0.0, |it| it.lab.total_points()),
            choices: class.choices.clone(),
            warnings: world.classroom.problems(),
        }
    }))
}

pub async fn report(server: &Server, scope: &Scope) -> Result<Report, Refusal> {
    let students = Students::read(server, scope.section.as_deref()).await?;
    let (timetable, _) = students.lab(server, scope)?;
    let Some(Timetable { lab, .. }) = timetable else {
        return Err(RefusalCode::NotFound.because("This server is not running a lab."));
    };
    let key = Arc::clone(&lab);
    let read =
        async { Ok(Arc::new(server.store.report(move |db| ClassWork::read(db, &lab)).await?)) };
    let work = server.class_work.get(&server.world, key, read).await?;
    work.report(students.section.as_deref())
        .map_err(|why| RefusalCode::NotFound.because(format!("{why}.")))
}

pub async fn projection(server: &Server, scope: &Scope) -> Result<Projection, Refusal> {
    server.projections.get(&server.world, scope.clone(), work_out_projection(server, scope)).await
}

/// Anyone may see it, so it goes by each section's times and never by one student's.
async fn work_out_projection(server: &Server, scope: &Scope) -> Result<Projection, Refusal> {
    let class = Class::read(server, scope).await?;
    let now = server.world.now();
    let is_due = |member: &&Identity| class.is_due(Audience::Sections(&member.sections), now);
    let mut shown: Vec<_> = class.members.iter().filter(is_due).collect();
    if shown.is_empty() {
        shown.extend(&class.members);
    }
    let section = class.choices.section.as_ref();
    Ok(server.world.with(|world, now| {
        let counts = |timetable: &Timetable, exercise: &Exercise| {
            let begun = || shown.iter().filter_map(|member| class.progress(member, exercise));
            let working = world.students_at(&timetable.lab, exercise, now);
            let access = timetable.access(exercise, Audience::of_section(section), now.time);
            ExerciseCounts {
                name: exercise.name.clone(),
                status: access.describe(&timetable.lab),
                started: begun().count(),
                working: shown.iter().filter(|member| working.contains(&member.owner)).count(),
                finished: begun().filter(|it| it.has_finished).count(),
                full_marks: begun().filter(|it| it.best_share >= 1.0).count(),
            }
        };
        let exercises = class.timetable.iter().flat_map(|timetable| {
            timetable.lab.exercises.iter().map(|exercise| counts(timetable, exercise))
        });
        let online: HashSet<_> = world.identities().map(|who| who.owner).collect();
        let (race, seconds_left) = world.featured_race(section.map(String::as_str), now).unzip();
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
pub fn racers(server: &Server, me: &Identity) -> Result<RaceTable, Refusal> {
    let standings = server.world.with(|world, _| world.standings_for(me));
    standings.ok_or_else(|| RefusalCode::NotFound.because("You are in no race."))
}
