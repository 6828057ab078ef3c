//! The plain values that every other module speaks in. Nothing here does I/O.

mod hand;
mod identity;
mod ids;
mod login_code;
mod now;
mod refusal;
mod schedule;
mod window;

pub use hand::Hand;
pub use identity::{Identity, Owner, Role};
pub use ids::{ConnectionId, GuestId, PlayerId, RaceId, SessionId, SubmissionId};
pub use login_code::{CodeHash, Leak, LoginCode};
pub use now::{Now, whole_seconds};
pub use refusal::{Refusal, RefusalCode};
pub use schedule::{Decision, Extension, Schedule};
pub use window::Window;
