//! Programs that were handed in. Only their own student and staff can learn anything of them.

use super::people;
use crate::exercise::SubmissionStatus;
use crate::lab::Exercise;
use crate::lab::marks::{AttemptId, AttemptResult, Marks};
use crate::lab::timetable::{Audience, Timetable};
use crate::model::{Identity, Owner, Refusal, RefusalCode, SubmissionId};
use crate::protocol::submissions::{
    HandIn, HandInRow, SourceFile, SubmissionDetail, SubmissionSummary,
};
use crate::server::Server;
use crate::store::SubmissionRow;
use crate::text::quoted;
use crate::text::shortened;

/// Of all of a submission's files together. A first-year program has a few thousand.
const CHARACTERS_SHOWN: usize = 500_000;

/// By the names that a request gives.
pub fn find_program(
    server: &Server,
    lab: &str,
    name: &str,
) -> Result<(Timetable, Exercise), Refusal> {
    server.world.with(|world, _| {
        let course = world.classroom.course();
        let timetable = course.find_lab(lab)?;
        let selection = course.select(&format!("{}/{name}", timetable.lab.id)).map_err(|why| {
            why.code.because(format!("{} has no exercise {}.", timetable.lab.id, quoted(name)))
        })?;
        match &selection.exercises[..] {
            [exercise] if exercise.is_program() => Ok((timetable.clone(), exercise.clone())),
            _ => Err(RefusalCode::BadArgument
                .because("That exercise is played on the server, and takes no files.")),
        }
    })
}

/// How `me` stands with an exercise or, if staff ask, how the student `of` does.
pub async fn hand_in(
    server: &Server,
    me: &Identity,
    (lab, exercise): (&str, &str),
    of: Option<&str>,
) -> Result<HandIn, Refusal> {
    let (timetable, exercise) = find_program(server, lab, exercise)?;
    let who = match of {
        Some(name) if me.is_staff() => &*people::find(server, me, name).await?,
        Some(_) | None => me,
    };
    let lab = &timetable.lab;
    let mut submissions = summaries(server, who.owner).await?;
    submissions.retain(|it| it.lab == lab.id && it.exercise == exercise.name);
    submissions.reverse();
    let access = timetable.access(&exercise, Audience::of(who), server.world.now().time);
    let no_rubric = || RefusalCode::NotFound.because("That exercise has no rubric.");
    Ok(HandIn {
        lab: lab.id.clone(),
        exercise: exercise.name.clone(),
        points: exercise.points,
        score: submissions.iter().find(|it| it.is_best).and_then(|it| it.score),
        attempts: timetable.attempts_allowed(&exercise, who.owner),
        attempts_used: submissions.iter().filter(|it| it.spends_attempt).count(),
        open: access.is_open() || who.is_staff(),
        status: access.describe(lab),
        rubric: exercise.settings().ok_or_else(no_rubric)?.rubric(),
        submissions,
    })
}

/// All of one player's, oldest first.
async fn summaries(server: &Server, owner: Owner) -> Result<Vec<SubmissionSummary>, Refusal> {
    let Some(player) = owner.player() else { return Ok(Vec::new()) };
    let read = server.store.look_up(move |db| Ok((db.submissions_of(player)?, db.queue()?)));
    let (rows, queue) = read.await?;
    let course = server.world.with(|world, _| world.classroom.course().clone());
    let mut best = Vec::new();
    for timetable in &course.timetables {
        let marks = Marks::new(timetable, rows.iter().map(AttemptResult::from));
        best.extend(
            (0..timetable.lab.exercises.len())
                .filter_map(|index| Some(marks.best(owner, index)?.id)),
        );
    }
    let summary = |row: SubmissionRow| {
        let served = course.exercise_of(&row.attempt);
        let present =
            served.map_or(row.attempt.clone(), |(it, exercise)| it.lab.attempt_at(exercise));
        SubmissionSummary {
            submission: row.id,
            lab: present.lab,
            exercise: present.exercise,
            player: row.handle,
            name: row.name,
            arrived: row.arrived,
            status: row.status,
            place: server
                .marking
                .place(row.id, &queue)
                .filter(|_| row.status == SubmissionStatus::Waiting),
            score: served.zip(row.share).map(|((_, exercise), share)| exercise.score(share)),
            points: served.map(|(_, exercise)| exercise.points),
            is_best: best.contains(&AttemptId::Submission(row.id)),
            spends_attempt: !row.is_free,
        }
    };
    Ok(rows.into_iter().map(summary).collect())
}

/// Without `id`, it is the latest of `me`. The refusal is the same for a submission that is someone
/// else's and one that does not exist.
pub async fn summary(
    server: &Server,
    me: &Identity,
    id: Option<SubmissionId>,
) -> Result<SubmissionSummary, Refusal> {
    let mut owner = me.owner;
    if let Some(id) = id.filter(|_| me.is_staff()) {
        let row = server.store.look_up(move |db| db.submission(id)).await?;
        owner = row.map_or(owner, |row| Owner::Player(row.player));
    }
    let mut theirs = summaries(server, owner).await?.into_iter();
    theirs.rfind(|it| id.is_none_or(|id| it.submission == id)).ok_or_else(|| {
        RefusalCode::NotFound.because(match id {
            Some(id) if me.is_staff() => format!("There is no submission {id}."),
            Some(id) => format!("You have no submission {id}."),
            None => "You have not handed in a program yet.".to_owned(),
        })
    })
}

/// The same, with its report and its source.
pub async fn detail(
    server: &Server,
    me: &Identity,
    id: Option<SubmissionId>,
) -> Result<SubmissionDetail, Refusal> {
    let summary = summary(server, me, id).await?;
    let id = summary.submission;
    let read = server.store.load(move |db| {
        let mut room = CHARACTERS_SHOWN;
        let files = db.submitted_files(id)?.into_iter().map(|(path, bytes)| {
            let text = shortened(&encoding_rs::UTF_8.decode(&bytes).0, room);
            room = room.saturating_sub(text.len());
            SourceFile { path, text }
        });
        Ok((files.collect(), db.submission_report(id)?))
    });
    let (files, report) = read.await?;
    Ok(SubmissionDetail { summary, report, files })
}

/// A student's row on the board for the exercise with this index, if they have handed it in.
/// `rows` has the lab's submissions, oldest first.
pub fn board_row(
    student: &Identity,
    (index, exercise): (usize, &Exercise),
    marks: &Marks,
    rows: &[SubmissionRow],
) -> Option<HandInRow> {
    let row_of = |attempt: &AttemptResult| {
        let AttemptId::Submission(id) = attempt.id else { return None };
        rows.binary_search_by_key(&id, |row| row.id).ok().map(|at| &rows[at])
    };
    let theirs: Vec<_> = marks.attempts(student.owner, index).iter().filter_map(row_of).collect();
    let best = marks.best(student.owner, index).and_then(row_of);
    let unmarked = marks.unmarked(student.owner, index).filter_map(row_of);
    let doubts = unmarked.filter_map(|row| match row.status {
        SubmissionStatus::NeedsAPerson => Some((row, "a check could not finish")),
        SubmissionStatus::OurFault => Some((row, "the server could not check it")),
        SubmissionStatus::Waiting | SubmissionStatus::Marked | SubmissionStatus::DidNotBuild => {
            None
        }
    });
    let without_list =
        best.filter(|row| row.lacks_list).map(|row| (row, "no linked list was seen"));
    let doubt = doubts.last().or(without_list);
    Some(HandInRow {
        name: student.name.clone(),
        player: student.handle.clone(),
        exercise: exercise.name.clone(),
        submissions: theirs.len(),
        score: marks.score(student.owner, index),
        submission: doubt.map(|(row, _)| row).or(best).or(theirs.last().copied())?.id,
        waiting: theirs.iter().any(|row| row.status == SubmissionStatus::Waiting),
        needs_look: doubt.map(|(_, why)| why.to_owned()),
    })
}
