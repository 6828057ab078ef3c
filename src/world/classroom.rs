//! The lab as it stands while the server runs: its timetable and the raised hands.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;

use crate::lab::schedule::{Access, Schedule};
use crate::lab::{Exercise, Lab};
use crate::model::{Code, Identity, PlayerId, Refusal};
use crate::protocol::table::Permission;
use crate::store::{Attempt, Hand};

/// A copy of what is stored, so that a move can be checked without the disk.
#[derive(Default)]
pub struct Classroom {
    pub lab: Option<Arc<Lab>>,
    pub schedule: Schedule,
    pub hands: HashMap<PlayerId, Hand>,
}

impl Classroom {
    pub fn lab(&self) -> Result<Arc<Lab>, Refusal> {
        self.lab.clone().ok_or_else(|| Code::NotFound.because("This server is not running a lab."))
    }

    /// Whether the lab, if there is one, allows something. Staff may do all.
    pub fn allows(&self, who: &Identity, setting: impl Fn(&Lab) -> bool) -> bool {
        who.is_staff() || self.lab.as_deref().is_none_or(setting)
    }

    pub fn check_permission(&self, who: &Identity, needed: Permission) -> Result<(), Refusal> {
        let ask_for_code = |why| {
            Err(Code::LoginRequired.because(format!(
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
                Err(Code::Forbidden.because("Only staff can do that."))
            }
            Permission::Anyone | Permission::Players | Permission::Class | Permission::Staff => {
                Ok(())
            }
        }
    }

    /// The exercise of an attempt, if its lab is being served.
    pub fn exercise_of(&self, attempt: &Attempt) -> Option<&Exercise> {
        self.lab.as_ref().filter(|lab| lab.id == attempt.lab)?.exercise(&attempt.exercise)
    }

    /// For one player, or for the class in general.
    pub fn access(&self, exercise: &Exercise, who: Option<&Identity>, now: Timestamp) -> Access {
        self.schedule.access(exercise, who.and_then(|who| who.owner.player()), now)
    }

    /// Returns when it closes for them, if it does. Staff can try an exercise at any time.
    pub fn check_open(
        &self,
        attempt: &Attempt,
        who: &Identity,
        now: Timestamp,
    ) -> Result<Option<Timestamp>, Refusal> {
        let Attempt { lab, exercise: name } = attempt;
        let exercise = self.exercise_of(attempt).ok_or_else(|| {
            Code::Closed.because(format!("That attempt is at {lab}/{name}, which is not running."))
        })?;
        match self.access(exercise, Some(who), now) {
            _ if who.is_staff() => Ok(None),
            Access::Open { until } => Ok(until),
            access @ (Access::NotBefore(_) | Access::Closed { .. }) => {
                let status = self.describe(access);
                Err(Code::Closed.because(format!("The exercise {name} is {status}.")))
            }
        }
    }

    pub fn describe(&self, access: Access) -> String {
        let show = |time| self.lab.as_ref().map(|lab| lab.show_time(time)).unwrap_or_default();
        match access {
            Access::NotBefore(opens) => format!("not open yet; it opens at {}", show(opens)),
            Access::Open { until: None } => "open".to_owned(),
            Access::Open { until: Some(closes) } => format!("open until {}", show(closes)),
            Access::Closed { since } => format!("closed since {}", show(since)),
        }
    }
}
