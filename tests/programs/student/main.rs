//! Programs like those that students hand in, for `wumpd check` to be tested on. They share no code
//! with wumpd, so the tests compile them with `rustc` alone.
//!
//! The first argument is the game. Each further word switches on a habit or a bug.

mod console;
mod misbehave;
mod navigate;
mod walk;
mod wumpus;

use console::{Console, has};

fn main() {
    let mut console = Console::new();
    misbehave::if_asked("at-start", &mut console);
    if let Some(run) = console::value("late")
        && console::count_this_run() == run.parse().unwrap()
    {
        std::thread::sleep(std::time::Duration::from_secs(6));
    }
    console.greet();
    if has("wumpus") {
        wumpus::play(&mut console);
    } else if has("navigate") {
        navigate::play(&mut console);
    } else if has("walk") {
        walk::play(&mut console);
    }
    console.flush();
}
