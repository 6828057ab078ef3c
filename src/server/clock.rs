//! The time of day, which tests can set.

use jiff::Timestamp;

#[derive(Clone)]
pub enum Clock {
    System,
    #[cfg(test)]
    Manual(std::sync::Arc<parking_lot::Mutex<Timestamp>>),
}

impl Clock {
    pub fn now(&self) -> Timestamp {
        match self {
            Self::System => Timestamp::now(),
            #[cfg(test)]
            Self::Manual(time) => *time.lock(),
        }
    }
}

pub fn seconds_between(earlier: Timestamp, later: Timestamp) -> u64 {
    crate::session::elapsed_ms(earlier, later) / 1000
}
