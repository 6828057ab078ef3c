//! Whether something is open, and for whom that is asked.

use jiff::Timestamp;

use crate::lab::Lab;
use crate::model::{Identity, Role, Window};

/// Whose times are meant.
#[derive(Clone, Copy)]
pub enum Audience<'a> {
    /// It is open if it is for any section.
    Everyone,
    /// A student in these sections who has been given nothing. Anyone may learn these times.
    Sections(&'a [String]),
    /// With their extra time and extensions, which are for them and staff alone.
    Student(&'a Identity),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    /// The lab lists sections, and none of theirs.
    NoSection,
    Closed {
        since: Timestamp,
    },
    NotBefore(Timestamp),
    Open {
        until: Option<Timestamp>,
    },
}

impl<'a> Audience<'a> {
    pub fn of(who: &'a Identity) -> Self {
        if who.role == Role::Student { Self::Student(who) } else { Self::Everyone }
    }

    pub fn of_section(section: Option<&'a String>) -> Self {
        section.map_or(Self::Everyone, |name| Self::Sections(std::slice::from_ref(name)))
    }
}

impl Access {
    pub fn to(window: Window, now: Timestamp) -> Self {
        match (window.opens, window.closes) {
            (_, Some(since)) if since <= now => Self::Closed { since },
            (Some(opens), _) if now < opens => Self::NotBefore(opens),
            (_, until) => Self::Open { until },
        }
    }

    /// Of several ways in, the one that serves best: open for longest, next to open, or last closed.
    pub fn best(all: impl IntoIterator<Item = Self>) -> Self {
        let merit = |access: &Self| match *access {
            Self::NoSection => (0, 0),
            Self::Closed { since } => (1, since.as_millisecond()),
            Self::NotBefore(opens) => (2, -opens.as_millisecond()),
            Self::Open { until } => (3, until.unwrap_or(Timestamp::MAX).as_millisecond()),
        };
        all.into_iter().max_by_key(merit).unwrap_or(Self::NoSection)
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Open { .. })
    }

    /// Whether only staff can open it again.
    pub fn is_over(self) -> bool {
        matches!(self, Self::NoSection | Self::Closed { .. })
    }

    pub fn next_change(self) -> Option<Timestamp> {
        match self {
            Self::NotBefore(opens) => Some(opens),
            Self::Open { until } => until,
            Self::NoSection | Self::Closed { .. } => None,
        }
    }

    /// Follows "The exercise is".
    pub fn describe(self, lab: &Lab) -> String {
        match self {
            Self::NoSection => "only for sections that you are not in; ask staff".to_owned(),
            Self::Closed { since } => format!("closed since {}", lab.show_time(since)),
            Self::NotBefore(opens) => format!("not open yet; it opens at {}", lab.show_time(opens)),
            Self::Open { until: None } => "open".to_owned(),
            Self::Open { until: Some(closes) } => format!("open until {}", lab.show_time(closes)),
        }
    }
}
