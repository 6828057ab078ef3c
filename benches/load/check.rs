//! How long `wumpd check` takes, against the times that a student should have to wait.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
const ROUNDS: usize = 3;

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    for name in ["wumpus.cpp", "wumpus.py", "Wumpus.java", "walk.c"] {
        std::fs::copy(Path::new(PROGRAMS).join(name), folder.join(name))?;
    }
    let right = std::fs::read_to_string(folder.join("wumpus.cpp"))?;
    std::fs::write(folder.join("wrong.cpp"), format!("#define BUG\n{right}"))?;

    println!("wumpd check, from source     seconds  (lowest to highest)  aim");
    for (title, game, source, code, aim) in [
        ("wumpus, right, C++", "wumpus", "wumpus.cpp", 0, 5),
        ("wumpus, wrong, C++", "wumpus", "wrong.cpp", 1, 10),
        ("wumpus, right, Python", "wumpus", "wumpus.py", 0, 15),
        ("wumpus, right, Java", "wumpus", "Wumpus.java", 0, 15),
        ("walk, C", "walk", "walk.c", 0, 5),
    ] {
        let mut check = Command::new(env!("CARGO_BIN_EXE_wumpd"));
        check.args(["check", game, source]).current_dir(folder).stdout(Stdio::null());
        time(title, check, code, aim)?;
    }
    Ok(())
}

fn time(title: &str, mut check: Command, code: i32, aim: u32) -> Result<()> {
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let started = Instant::now();
        let status = check.status()?;
        rounds.push(started.elapsed().as_secs_f64());
        ensure!(status.code() == Some(code), "{title}: {status}, not {code}");
    }
    let (middle, lowest, highest) = crate::spread(&rounds);
    let verdict = if middle < f64::from(aim) { "met" } else { "MISSED" };
    println!("  {title:26} {middle:7.2}  ({lowest:.2} to {highest:.2})  under {aim}: {verdict}");
    Ok(())
}
