use crate::support::*;

#[test]
fn help_version_and_completions_work() {
    let place = Place::new();
    assert_has(place.run(&["--help"]), "Examples:");
    assert_has(place.run(&["--version"]), env!("CARGO_PKG_VERSION"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(place.run(&["completions", shell]), "roster");
    }
    assert_has(place.fail(&["--port", "1", "sessions"]), "put a command's flags after it");
}

#[test]
fn commands_that_only_read_refuse_a_missing_folder() {
    let place = Place::new();
    place.write("lab.toml", place.run(&["lab", "init"]));
    for command in [
        "sessions",
        "replay 1",
        "export 1",
        "verify",
        "backup b",
        "prune --before 2030-01-01",
        "roster list",
        "grades --lab lab.toml",
    ] {
        let error = place.fail(&words(command));
        assert!(error.contains("--data") && error.lines().count() == 1, "{command}: {error}");
    }
    assert!(!place.path("wumpd-data").exists());
}

#[test]
fn output_ends_quietly_when_its_reader_has_gone() {
    let place = Place::new();
    let server = place.serve(&[]);
    server.client().pipe(format!("{CAVE}\nd\n"));
    for command in [
        "replay 1",
        "export 1",
        "sessions",
        "completions bash",
        "lab init",
        "play walk",
        "roster list",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = place.command(WUMPD).args(words(command)).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    }
}

#[cfg(unix)]
#[test]
fn data_logs_and_backups_are_private_to_their_owner() {
    use std::os::unix::fs::PermissionsExt;
    let place = Place::new();
    let _server = place.serve(&[]);
    place.run(&["backup", "copy.db"]);
    for name in
        ["wumpd-data", "wumpd-data/wumpd.db", "wumpd-data/wumpd.db-wal", "server.log", "copy.db"]
    {
        assert_eq!(place.path(name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
}
