//! A stretch of time in which something is open.

use jiff::Timestamp;

/// When an exercise is open. `None` is no limit on that side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub opens: Option<Timestamp>,
    pub closes: Option<Timestamp>,
}
