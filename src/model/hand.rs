//! A student's request for help.

use jiff::Timestamp;

/// A raised hand.
#[derive(Clone, Debug)]
pub struct Hand {
    pub since: Timestamp,
    pub question: String,
}
