//! The numbers that name things. Each has its own type, so that one cannot stand in for another.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! id_types {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    )*};
}

id_types! {
    /// Never repeats, even after the session is removed.
    SessionId,
    /// An account: someone who has claimed a name, a student or a member of staff.
    PlayerId,
    /// The N of `guest-N`.
    GuestId,
    RaceId,
    /// A program that was handed in. It never repeats.
    SubmissionId,
    /// Never repeats, even after a restart.
    ConnectionId,
}
