//! What players share, as plain data: who is here, who holds which session, the races, the labs.
//!
//! [`World`] has no socket, clock, disk or runtime. A method is given the present moment, checks
//! and acts in one call, and leaves mail for those whom it concerns. It cannot `await`, so nothing
//! can happen between its check and its act, and a test needs nothing but a `World`.
//!
//! The parts (`presence`, `leases`, `races`, `classroom`, `rates`) know nothing of each other. The
//! methods that involve several are grouped by topic in the other files.

mod arrivals;
mod chat;
mod classroom;
mod course_news;
mod deadlines;
mod hands;
mod leases;
mod mailbox;
mod notices;
mod presence;
mod race_hosting;
mod race_progress;
mod races;
mod rates;
mod sessions;
mod state;
#[cfg(test)]
mod tests;
mod watching;

pub use arrivals::Leaving;
pub use classroom::Classroom;
pub use course_news::Gift;
pub use leases::{Interruption, Terms};
pub use presence::Signal;
pub use race_progress::RaceStart;
pub use rates::{Clearance, Limits, Meter, Pace, Rate};
pub use sessions::PlayedLine;
pub use state::World;
