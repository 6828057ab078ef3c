//! The labs as they stand while the server runs: their timetables, their rules and the raised hands.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;

use crate::exercise::Attempt;
use crate::game::Game;
use crate::lab::timetable::Audience;
use crate::lab::{Course, Exercise, Lab};
use crate::model::{Hand, Identity, PlayerId, Refusal, RefusalCode, Role, SessionId};
use crate::protocol::table::Permission;

/// A copy of what is stored, so that a move can be checked without the disk.
#[derive(Default)]
pub struct Classroom {
    course: Course,
    /// The labs whose rules on guests, chat, watching and renaming hold just now.
    ruling: Vec<Arc<Lab>>,
    /// Each player's unfinished attempts, at most one for each name of an exercise.
    under_way: HashMap<PlayerId, Vec<(SessionId, Attempt)>>,
    pub hands: HashMap<PlayerId, Hand>,
    /// Why some lab file's present contents are not in force.
    pub mistakes: Vec<String>,
    pub warnings: Vec<String>,
    /// What is wrong with the server's disk, if anything.
    pub disk_warning: Option<&'static str>,
    /// Why programs cannot be checked, if a lab takes any.
    pub sandbox_warning: Option<String>,
}

impl Classroom {
    pub fn course(&self) -> &Course {
        &self.course
    }

    /// Returns the course that was in force.
    pub fn set_course(&mut self, course: Course, now: Timestamp) -> Course {
        let old = std::mem::replace(&mut self.course, course);
        self.update_rules(now);
        old
    }

    /// The labs that are in session rule, so that last week's test silences nobody's homework.
    /// While none is, they all do, so that the doors do not open between two sections.
    pub(super) fn update_rules(&mut self, now: Timestamp) {
        let in_session = self.course.timetables.iter().filter(|it| it.is_in_session(now));
        self.ruling = in_session.map(|timetable| Arc::clone(&timetable.lab)).collect();
        if self.ruling.is_empty() {
            self.ruling = self.course.labs().cloned().collect();
        }
    }

    pub fn has_lab(&self) -> bool {
        !self.ruling.is_empty()
    }

    /// All that staff should look at.
    pub fn problems(&self) -> Vec<String> {
        let kept =
            |mistake| format!("this is not in force, and the last good file stays: {mistake}");
        let about_labs = self.mistakes.iter().map(kept).chain(self.warnings.iter().cloned());
        self.disk_warning
            .map(str::to_owned)
            .into_iter()
            .chain(self.sandbox_warning.clone())
            .chain(about_labs)
            .collect()
    }

    /// Whether every lab that rules allows something. Staff may do all.
    pub fn allows(&self, who: &Identity, setting: impl Fn(&Lab) -> bool) -> bool {
        who.is_staff() || self.ruling.iter().all(|lab| setting(lab))
    }

    pub fn check_permission(&self, who: &Identity, needed: Permission) -> Result<(), Refusal> {
        let ask_for_code = |why| {
            Err(RefusalCode::LoginRequired.because(format!(
                "{why} Type /login and the code that you were given. If you have none, ask staff."
            )))
        };
        match needed {
            Permission::Players if !who.is_listed() && !self.allows(who, |it| it.allows_guests) => {
                ask_for_code("This lab is closed to guests.")
            }
            Permission::Class if !who.is_listed() => {
                ask_for_code("That is for students on the class list.")
            }
            Permission::Staff if !who.is_staff() => {
                Err(RefusalCode::Forbidden.because("Only staff can do that."))
            }
            Permission::Anyone | Permission::Players | Permission::Class | Permission::Staff => {
                Ok(())
            }
        }
    }

    /// A guest's first name is no renaming.
    pub fn check_may_rename(&self, who: &Identity) -> Result<(), Refusal> {
        if who.role != Role::Guest && !self.allows(who, |lab| lab.allows_renaming) {
            return Err(RefusalCode::Disabled.because("Changing your name is off in this lab."));
        }
        Ok(())
    }

    /// The exercise of an attempt, if its lab is being served.
    pub fn exercise_of(&self, attempt: &Attempt) -> Option<&Exercise> {
        self.course.exercise_of(attempt).map(|(_, exercise)| exercise)
    }

    /// Returns when it closes for them, if it does. Staff can try an exercise at any time.
    pub fn check_open(
        &self,
        attempt: &Attempt,
        who: &Identity,
        now: Timestamp,
    ) -> Result<Option<Timestamp>, Refusal> {
        let (timetable, exercise) = self.course.exercise_of(attempt).ok_or_else(|| {
            let Attempt { lab, exercise, game } = attempt;
            RefusalCode::Closed.because(format!(
                "That attempt is at the {game} exercise {lab}/{exercise}, which is not running."
            ))
        })?;
        if who.is_staff() {
            return Ok(None);
        }
        let access = timetable.access(exercise, Audience::Student(who), now);
        if access.is_open() {
            return Ok(access.next_change());
        }
        let name = self.course.label(&timetable.lab, exercise);
        let status = access.describe(&timetable.lab);
        Err(RefusalCode::Closed.because(format!("The exercise {name} is {status}.")))
    }

    /// Whether a student is at work outside their section's times. That would give their extra time
    /// away, so only staff may see it.
    pub fn is_overtime(&self, attempt: &Attempt, who: &Identity, now: Timestamp) -> bool {
        let usual = Audience::Sections(&who.sections);
        let found = self.course.exercise_of(attempt);
        who.role == Role::Student
            && found.is_some_and(|(it, one)| !it.access(one, usual, now).is_open())
    }

    pub fn note_under_way(&mut self, player: PlayerId, session: SessionId, attempt: Attempt) {
        let theirs = self.under_way.entry(player).or_default();
        // An earlier one has been removed from the store.
        theirs.retain(|(_, earlier)| *earlier != attempt);
        theirs.push((session, attempt));
    }

    pub(super) fn note_finished(&mut self, player: PlayerId, session: SessionId) {
        if let Some(theirs) = self.under_way.get_mut(&player) {
            theirs.retain(|(unfinished, _)| *unfinished != session);
        }
    }

    pub fn under_way(&self) -> impl Iterator<Item = SessionId> {
        self.under_way.values().flatten().map(|(session, _)| *session)
    }

    pub fn note_removed(&mut self, sessions: &HashSet<SessionId>) {
        for theirs in self.under_way.values_mut() {
            theirs.retain(|(session, _)| !sessions.contains(session));
        }
    }

    /// Those that `who` may play freely just now.
    pub fn free_games(&self, who: &Identity, now: Timestamp) -> Vec<Game> {
        let is_player = self.check_permission(who, Permission::Players).is_ok();
        let is_free = |game: &Game| self.check_free_play(who, *game, now).is_ok();
        Game::all().filter(|game| is_player && is_free(game)).collect()
    }

    /// Free play would answer the open question of a quiz at no cost.
    pub fn check_free_play(
        &self,
        who: &Identity,
        game: Game,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        let theirs = who.owner.player().and_then(|player| self.under_way.get(&player));
        for (_, attempt) in theirs.into_iter().flatten() {
            if let Some((timetable, exercise)) = self.course.exercise_of(attempt)
                && who.role == Role::Student
                && exercise.game == game
                && !timetable.lab.allows_free_play
                && timetable.access(exercise, Audience::Student(who), now).is_open()
            {
                let name = self.course.label(&timetable.lab, exercise);
                return Err(RefusalCode::Disabled.because(format!(
                    "Free play of {game} is off until you have finished your attempt. To go on \
                     with it, type /start {name}"
                )));
            }
        }
        Ok(())
    }
}
