//! A stretch of time in which something is open.

use jiff::{SignedDuration, Timestamp};

/// When an exercise is open. `None` is no limit on that side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub opens: Option<Timestamp>,
    pub closes: Option<Timestamp>,
}

impl Window {
    /// The time that is in both. If there is none, it closes before it opens.
    pub fn within(self, other: Self) -> Self {
        let closes = self.closes.into_iter().chain(other.closes).min();
        Self { opens: self.opens.max(other.opens), closes }
    }

    /// `None` if a side has no limit.
    pub fn length(self) -> Option<SignedDuration> {
        Some(self.closes?.duration_since(self.opens?).max(SignedDuration::ZERO))
    }
}
