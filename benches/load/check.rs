//! How long `wumpd check` takes, against the times that a student should have to wait.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
const ROUNDS: usize = 3;

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let source = |name: &str| format!("{PROGRAMS}/{name}");
    compile(folder, &["g++", &source("wumpus.cpp"), "-o", "right"])?;
    compile(folder, &["g++", "-DBUG", &source("wumpus.cpp"), "-o", "wrong"])?;
    compile(folder, &["gcc", &source("walk.c"), "-o", "walk"])?;
    compile(folder, &["javac", "-d", ".", &source("Wumpus.java")])?;
    let python = source("wumpus.py");

    println!("wumpd check                  seconds  (lowest to highest)  aim");
    let cases: [(&str, &str, &[&str], i32, u32); 6] = [
        ("wumpus, right, C++", "wumpus", &["./right"], 0, 3),
        ("wumpus, wrong, C++", "wumpus", &["./wrong"], 1, 10),
        ("wumpus, right, Python", "wumpus", &["python3", &python], 0, 30),
        ("wumpus, wrong, Python", "wumpus", &["python3", &python, "bug"], 1, 30),
        ("wumpus, right, Java", "wumpus", &["java", "Wumpus"], 0, 30),
        ("walk, C", "walk", &["./walk"], 0, 15),
    ];
    for (title, game, program, code, aim) in cases {
        time(title, check(folder, game, program), code, aim)?;
    }
    let mut waiting = check(folder, "walk", &["./walk"]);
    waiting.env("PATH", "");
    time("walk, C, without faketime", waiting, 0, 15)
}

fn compile(folder: &Path, command: &[&str]) -> Result<()> {
    let status = Command::new(command[0]).args(&command[1..]).current_dir(folder).status();
    let status = status.with_context(|| format!("this part needs {}", command[0]))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

fn check(folder: &Path, game: &str, program: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wumpd"));
    command.args(["check", game, "--"]).args(program).current_dir(folder).stdout(Stdio::null());
    command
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
