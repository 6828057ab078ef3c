//! What needs the server's insides: a clock to set, a link to break, a commit to hold up.

mod commands;
mod connections;
mod fixture;
mod lab;
mod playground;
mod safety;
mod sessions;
mod term;
mod timetable;
