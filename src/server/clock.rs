//! The server's clock, which tests can set.

use crate::model::Now;

#[derive(Clone)]
pub enum Clock {
    System,
    #[cfg(test)]
    Manual(std::sync::Arc<parking_lot::Mutex<Now>>),
}

impl Clock {
    pub fn now(&self) -> Now {
        match self {
            Self::System => Now::read(),
            #[cfg(test)]
            Self::Manual(now) => *now.lock(),
        }
    }
}
