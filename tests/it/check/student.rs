use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::*;

/// The path of the student's program, compiled once for all the tests.
pub static STUDENT: LazyLock<String> = LazyLock::new(|| {
    // Another run of the tests may be using the last one, so that is replaced in one step.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let fresh = folder.path().join("student.exe");
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args([
        "--edition=2024",
        "-Copt-level=1",
        &repository_file("tests/programs/student/main.rs"),
    ]);
    assert!(rustc.arg("-o").arg(&fresh).status().unwrap().success());
    let path = format!("{}/student{}", env!("CARGO_TARGET_TMPDIR"), std::env::consts::EXE_SUFFIX);
    std::fs::rename(fresh, &path).unwrap();
    path
});

/// The JSON report of one check, with its exit code.
pub struct Checked {
    pub report: Value,
    pub code: i32,
}

/// Checks the student's program for `game`, with the habits and bugs in `traits`.
pub fn check(game: &str, traits: &str, flags: &str) -> Checked {
    check_command(game, &[&[STUDENT.as_str(), game], &words(traits)[..]].concat(), flags)
}

pub fn check_command(game: &str, command: &[&str], flags: &str) -> Checked {
    let args = [&["check", game, "--format", "json"], &words(flags)[..], &["--"], command].concat();
    // With no `PATH` there is no `faketime` or `stdbuf`, so every machine gives the same results.
    let output = Place::new().command(WUMPD).args(args).env("PATH", "").output().unwrap();
    Checked::of(&output)
}

impl Checked {
    pub fn of(output: &Output) -> Self {
        let report =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        Self { report, code: output.status.code().unwrap() }
    }

    #[track_caller]
    pub fn mark(&self) -> f64 {
        self.report["mark"].as_f64().unwrap_or_else(|| panic!("no mark: {:#}", self.report))
    }

    pub fn notes(&self) -> String {
        self.report["notes"].to_string()
    }

    /// Asserts that there is no mark, and that some check gives this reason.
    #[track_caller]
    pub fn assert_has_no_mark(&self, reason: &str) {
        assert_eq!(self.report["mark"], Value::Null, "{:#}", self.report);
        assert_eq!(self.report["conclusion"], "needs-a-person");
        assert_has(
            self.with_status("skipped").iter().map(|it| text(it, "reason")).collect::<String>(),
            reason,
        );
    }

    pub fn with_status(&self, status: &str) -> Vec<&Value> {
        let checks = self.report["checks"].as_array().unwrap();
        checks.iter().filter(|check| check["status"] == status).collect()
    }

    pub fn names(&self, status: &str) -> Vec<&str> {
        self.with_status(status).iter().map(|check| check["name"].as_str().unwrap()).collect()
    }

    pub fn learnt(&self) -> String {
        self.report["learnt"].to_string()
    }

    #[track_caller]
    pub fn assert_passes(&self) {
        let program = &self.report["program"];
        assert_eq!(self.with_status("failed"), [] as [&Value; 0], "{program}");
        assert_eq!((self.mark(), self.code), (100.0, 0), "{program}");
    }

    /// Asserts that the check called `name` failed and no other, and returns it.
    #[track_caller]
    pub fn only_failure(&self, name: &str) -> &Value {
        let failed = self.with_status("failed");
        assert_eq!(self.names("failed"), [name], "{}: {failed:#?}", self.report["program"]);
        assert_eq!(self.code, 1);
        failed[0]
    }
}

pub fn text<'a>(failure: &'a Value, field: &str) -> &'a str {
    failure[field].as_str().unwrap()
}
