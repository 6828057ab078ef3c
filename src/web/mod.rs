//! The web site: a few embedded files, and a WebSocket to the same player task as telnet's.

mod api;
mod assets;
mod export;
mod guard;
mod guide;
mod http;
mod qr;
mod site;
mod socket;
mod submissions;

pub use export::{Grading, graded_replay_page};
pub use guard::Guard;
pub use http::accept_browsers;
pub use site::Site;
