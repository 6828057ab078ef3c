use std::fs::File;
use std::time::{Duration, Instant};

use super::student::*;
use crate::support::*;

/// How long a misbehaving program lasts if the checker fails to end it.
const IN_TIME: Duration = Duration::from_secs(300);

/// A file that the program and its child keep locked for as long as either lives.
struct Lock(Place);

impl Lock {
    fn new() -> Self {
        let place = Place::new();
        place.write("lock", "");
        Self(place)
    }

    fn argument(&self) -> String {
        format!("lock={}", self.0.path("lock").display())
    }

    fn was_taken(&self) -> bool {
        !self.0.read("lock").is_empty()
    }

    fn wait_until_free(&self) {
        assert!(self.was_taken());
        File::open(self.0.path("lock")).unwrap().lock().unwrap();
    }
}

#[track_caller]
fn assert_named(game: &str, traits: &str, name: &str, problem: &str) -> Checked {
    let lock = Lock::new();
    let command = [&[STUDENT.as_str(), game], &words(traits)[..]].concat();
    let argument = lock.argument();
    let started = Instant::now();
    let child: &[&str] = if cfg!(unix) { &[&argument] } else { &[] };
    let checked = check_command(game, &[&command, child].concat(), "");
    if cfg!(unix) {
        lock.wait_until_free();
    }
    assert!(started.elapsed() < IN_TIME, "{traits}");
    let failure = checked.only_failure(name);
    assert_has(text(failure, "problem"), problem);
    assert_eq!(text(failure, "cause").is_empty(), problem != "crashed", "no cause is invented");
    checked
}

#[test]
fn a_flood_is_stopped_and_shown_as_plain_text() {
    for (game, name) in [
        ("wumpus", "the prompt"),
        ("navigate", "an answer to each query"),
        ("walk", "prints a walk"),
    ] {
        let checked = assert_named(game, "at-start flood", name, "printed without end");
        let got = text(checked.only_failure(name), "got");
        assert_has(got, "Again!");
        assert!(got.len() < 1000 && !got.contains(['\x1b', '\x07']), "{got:?}");
    }
    assert_named("wumpus", "at-start flood-stderr", "the prompt", "printed without end");
}

#[test]
fn a_slow_flood_is_stopped_and_left_to_a_person() {
    let checked = check("walk", "at-start drip", "");
    checked.assert_has_no_mark("stopped early");
    assert_has(text(&checked.report, "error"), "too slow");
}

#[test]
fn a_hang_at_the_start_is_stopped() {
    assert_eq!(assert_named("wumpus", "at-start hang", "the prompt", "hung").mark(), 0.0);
}

#[test]
fn a_loop_without_end_is_a_hang_too() {
    assert_named("walk", "at-start spin", "prints a walk", "hung");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_without_end_and_a_huge_file_are_named() {
    assert_named("walk", "at-start hoard", "prints a walk", "memory without end");
    assert_named("walk", "at-start scribble", "prints a walk", "a huge file");
}

#[test]
fn a_hang_in_a_command_is_traced_to_it() {
    let checked = assert_named("wumpus", "on-first-undo hang", "undo at the start", "hung");
    assert_eq!(text(checked.only_failure("undo at the start"), "input"), "u\nx\n");
}

#[test]
fn a_crash_is_traced_to_its_command_though_the_output_is_lost() {
    let checked = assert_named("wumpus", "on-first-undo crash", "undo at the start", "crashed");
    let failure = checked.only_failure("undo at the start");
    assert_eq!(text(failure, "input"), "u\nx\n");
    assert_has(text(failure, "got"), "buffer");
}

#[test]
fn an_uncaught_error_is_no_win_and_is_quoted() {
    let checked = assert_named("wumpus", "on-shot throw", "shots that hit", "crashed");
    assert_has(text(checked.only_failure("shots that hit"), "got"), "index 20 is out of range");
}

#[cfg(unix)]
#[test]
fn a_right_program_passes_though_it_leaves_children_holding_its_pipes() {
    let lock = Lock::new();
    let command = [&STUDENT, "navigate", "at-start", &lock.argument()];
    let started = Instant::now();
    check_command("navigate", &command, "--games 1").assert_passes();
    lock.wait_until_free();
    assert!(started.elapsed() < IN_TIME);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_the_program_and_its_children() {
    for signal in ["INT", "TERM"] {
        let lock = Lock::new();
        let args = ["check", "wumpus", "--", &STUDENT, "at-start", "hang", &lock.argument()];
        let started = Instant::now();
        let checker = lock.0.command(WUMPD).args(args).spawn().unwrap();
        while !lock.was_taken() {
            assert!(started.elapsed() < IN_TIME);
            std::thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", checker.id());
        assert!(lock.0.command("sh").args(["-c", &kill]).status().unwrap().success());
        let output = checker.wait_with_output().unwrap();
        lock.wait_until_free();
        assert!(started.elapsed() < IN_TIME);
        assert_eq!(output.status.code(), Some(2));
        assert_has(String::from_utf8_lossy(&output.stderr), "interrupted");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hangup_is_ignored_under_nohup() {
    let lock = Lock::new();
    let args = [WUMPD, "check", "walk", "--", &STUDENT, "at-start", "hang", &lock.argument()];
    let started = Instant::now();
    let mut nohup = lock.0.command("/bin/sh");
    let checker = nohup.args(["-c", "trap '' HUP; exec \"$@\"", "sh"]).args(args).spawn().unwrap();
    while !lock.was_taken() {
        assert!(started.elapsed() < IN_TIME);
        std::thread::sleep(Duration::from_millis(5));
    }
    let kill = format!("kill -HUP {}", checker.id());
    assert!(lock.0.command("sh").args(["-c", &kill]).status().unwrap().success());
    assert_has(String::from_utf8_lossy(&checker.wait_with_output().unwrap().stdout), "Mark: 0");
}

#[test]
fn what_cannot_be_run_gets_advice() {
    let place = Place::new();
    for name in ["hunt.cpp", "hunt.py", "Hunt.class", "hunt"] {
        place.write(name, "source");
    }
    for (program, advice) in [
        ("./missing", "There is no program ./missing"),
        ("python3 hunt.py", "separate words"),
        ("hunt.cpp", "Leave out the `--`"),
        ("./hunt.py", "Leave out the `--`"),
        ("Hunt.class", "`java Hunt`"),
        ("hunt", "write ./hunt"),
        #[cfg(unix)]
        ("./hunt", "chmod +x ./hunt"),
    ] {
        let output = place.feed(&["check", "wumpus", "--", program], "");
        assert_eq!(output.status.code(), Some(2), "{program}");
        assert_has(String::from_utf8_lossy(&output.stderr), advice);
    }
}

#[cfg(unix)]
#[test]
fn a_script_that_finds_no_program_has_failed_no_check() {
    let checked = check_command("wumpus", &["/bin/sh", "-c", "./missing"], "");
    assert_eq!(checked.code, 2);
    assert_has(text(&checked.report, "error"), "did not start");
}
