//! Who someone is, and what that lets them do.

use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr};

use super::ids::{GuestId, PlayerId};
use super::login_code::CodeHash;

/// Each role may do all that the ones before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[derive(Display, EnumString, IntoStaticStr)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Guest,
    /// Claimed a name with `/name`, and is on no class list.
    Named,
    Student,
    Staff,
}

/// Whom a session belongs to. One owner may have several connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    Guest(GuestId),
    Player(PlayerId),
}

/// Who is at the other end of a connection.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub owner: Owner,
    /// The name that other players see.
    pub handle: String,
    pub role: Role,
    /// The real name from the class list, or empty. A student's is for them and staff alone.
    pub name: String,
    pub code_hash: Option<CodeHash>,
    pub sections: Vec<String>,
    /// Stretches each of their windows. It is 1 for the usual time, and only staff may learn it.
    pub time_factor: f64,
}

impl GuestId {
    pub fn handle(self) -> String {
        format!("guest-{self}")
    }
}

impl Owner {
    pub fn player(self) -> Option<PlayerId> {
        match self {
            Self::Player(id) => Some(id),
            Self::Guest(_) => None,
        }
    }

    pub fn guest(self) -> Option<GuestId> {
        match self {
            Self::Guest(id) => Some(id),
            Self::Player(_) => None,
        }
    }
}

impl Identity {
    pub fn guest(id: GuestId) -> Self {
        Self {
            owner: Owner::Guest(id),
            handle: id.handle(),
            role: Role::Guest,
            name: String::new(),
            code_hash: None,
            sections: Vec::new(),
            time_factor: 1.0,
        }
    }

    pub fn is_staff(&self) -> bool {
        self.role == Role::Staff
    }

    /// On the class list, as a student or as staff.
    pub fn is_listed(&self) -> bool {
        self.role >= Role::Student
    }

    /// The section of someone who is in exactly one. Staff need not name it.
    pub fn only_section(&self) -> Option<&str> {
        match &self.sections[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The real name of a member of staff, which everyone may see.
    pub fn staff_name(&self) -> Option<String> {
        self.is_staff().then(|| self.name.clone())
    }

    /// How other players are to read who this is.
    pub fn shown(&self) -> String {
        Self::shown_as(&self.handle, &self.staff_name())
    }

    /// Anyone can claim the name "staff", and nobody can put brackets in a name.
    pub fn shown_as(handle: &str, staff_name: &Option<String>) -> String {
        staff_name.as_ref().map_or(handle.to_owned(), |name| format!("{name} (staff)"))
    }

    /// `Ada Quill (calm-otter-42)`, for staff.
    pub fn in_full(&self) -> String {
        match self.name.as_str() {
            "" => self.handle.clone(),
            name => format!("{name} ({})", self.handle),
        }
    }
}
