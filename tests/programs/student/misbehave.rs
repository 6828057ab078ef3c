//! Ways to misbehave. Each gives up after five minutes, in case the checker fails to end it.

use std::io::Write;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::console::{Console, has, value};

const LIFETIME: Duration = Duration::from_secs(300);

/// Does what the arguments ask, if they name this `moment`.
pub fn if_asked(moment: &str, console: &mut Console) {
    if !has(moment) {
        return;
    }
    if let Some(path) = value("lock") {
        start_child(path);
    }
    if has("flood") || has("flood-stderr") {
        let started = Instant::now();
        while started.elapsed() < LIFETIME {
            if has("flood") {
                console.print("\x1b[31mAgain!\x07\x1b]0;title\x07\n");
            } else {
                std::io::stderr().write_all(&[b'!'; 1000]).unwrap();
            }
        }
    } else if has("hang") {
        wait();
    } else if has("spin") {
        let started = Instant::now();
        while started.elapsed() < LIFETIME {}
    } else if has("hoard") {
        // Twice what the checker allows.
        let hoard: Vec<_> = (0..2000).map(|_| vec![1_u8; 1 << 20]).collect();
        std::hint::black_box(&hoard);
        wait();
    } else if has("scribble") {
        let mut file = std::fs::File::create("log").unwrap();
        (0..200).for_each(|_| file.write_all(&[b'!'; 1 << 20]).unwrap());
        wait();
    } else if has("drip") {
        for _ in 0..LIFETIME.as_secs() * 5 {
            console.print("Thinking\n");
            console.flush();
            std::thread::sleep(Duration::from_millis(200));
        }
    } else if has("crash") {
        std::process::abort();
    } else if has("throw") {
        panic!("index 20 is out of range");
    }
}

/// Leaves a child that holds our pipes, and a shared lock that is free once we have both ended.
#[expect(clippy::zombie_processes, reason = "the child is for the checker to end")]
fn start_child(path: &str) {
    let mut file = std::fs::File::options().append(true).open(path).unwrap();
    file.lock_shared().unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["at-start", "hang"]).stdin(file.try_clone().unwrap()).spawn().unwrap();
    file.write_all(b"started\n").unwrap();
    std::mem::forget(file);
}

pub fn wait() {
    std::thread::sleep(LIFETIME);
    std::process::exit(1);
}
