//! The web site: a few embedded files, and a WebSocket to the same player task as telnet's.

mod api;
mod assets;
mod guard;
mod http;
mod site;
mod socket;

pub use guard::Guard;
pub use http::accept_browsers;
pub use site::Site;
