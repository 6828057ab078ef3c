//! The lab as it stands while the server runs: its timetable and the raised hands.

use std::collections::HashMap;

use jiff::Timestamp;
use parking_lot::Mutex;

use crate::lab::schedule::{Access, Schedule};
use crate::lab::{Exercise, Lab};
use crate::model::{Code, Identity, Owner, Refusal};
use crate::store::{self, Attempt, Store};
use crate::text::{listed, quoted, suggestion};

pub struct Classroom {
    pub lab: Option<Lab>,
    /// A copy of what is stored, changed only after the store is.
    pub schedule: Mutex<Schedule>,
    pub hands: Mutex<HashMap<Owner, Hand>>,
}

#[derive(Clone)]
pub struct Hand {
    pub since: Timestamp,
    pub question: String,
}

impl Classroom {
    pub async fn load(lab: Option<Lab>, store: &Store) -> store::Result<Self> {
        let id = lab.as_ref().map(|lab| lab.id.clone()).unwrap_or_default();
        let schedule = store
            .look_up(move |db| {
                Ok(Schedule { windows: db.windows(&id)?, extensions: db.extensions(&id)? })
            })
            .await?;
        Ok(Self { lab, schedule: Mutex::new(schedule), hands: Mutex::default() })
    }

    pub fn lab(&self) -> Result<&Lab, Refusal> {
        self.lab.as_ref().ok_or_else(|| Code::NotFound.because("This server is not running a lab."))
    }

    /// Whether the lab, if there is one, allows something. Staff may do all.
    pub fn allows(&self, who: &Identity, setting: impl Fn(&Lab) -> bool) -> bool {
        who.is_staff() || self.lab.as_ref().is_none_or(setting)
    }

    pub fn exercise(&self, name: &str) -> Result<&Exercise, Refusal> {
        let lab = self.lab()?;
        let names = || lab.exercises.iter().map(|exercise| exercise.name.as_str());
        lab.exercise(name).ok_or_else(|| {
            let problem = match name {
                "" => "Name an exercise.".to_owned(),
                _ => format!(
                    "{} is not an exercise.{}",
                    quoted(name),
                    suggestion(&name.to_lowercase(), names())
                ),
            };
            Code::NotFound.because(format!("{problem} This lab has {}.", listed(names(), "and")))
        })
    }

    pub fn access(&self, exercise: &Exercise, who: Option<&Identity>, now: Timestamp) -> Access {
        self.schedule.lock().access(exercise, who.and_then(|who| who.owner.player()), now)
    }

    /// Staff can try an exercise at any time.
    pub fn check_open(&self, name: &str, who: &Identity, now: Timestamp) -> Result<(), Refusal> {
        match self.access(self.exercise(name)?, Some(who), now) {
            Access::Open { .. } => Ok(()),
            _ if who.is_staff() => Ok(()),
            access => {
                Err(Code::Closed
                    .because(format!("The exercise {name} is {}.", self.describe(access))))
            }
        }
    }

    pub fn check_attempt(
        &self,
        attempt: &Attempt,
        who: &Identity,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        if self.lab.as_ref().is_none_or(|lab| lab.id != attempt.lab) {
            let lab = &attempt.lab;
            return Err(Code::Closed
                .because(format!("That attempt belongs to {lab}, which is not running.")));
        }
        self.check_open(&attempt.exercise, who, now)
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
