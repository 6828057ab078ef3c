//! Programs in other languages, most of them checked from their source.

use serde_json::Value;

use super::student::*;
use crate::support::*;

fn program(name: &str) -> String {
    std::fs::read_to_string(repository_file(&format!("tests/programs/{name}"))).unwrap()
}

/// A program of `tests/programs` with each of `edits` made in it.
fn edited(name: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(program(name), |source, (old, new)| {
        assert_has(&source, old);
        source.replace(old, new)
    })
}

fn place_with(files: &[(&str, &str)]) -> Place {
    let place = Place::new();
    for (name, source) in files {
        std::fs::create_dir_all(place.path(name).parent().unwrap()).unwrap();
        place.write(name, source);
    }
    place
}

/// Checks a folder that holds `files`.
fn check_source(game: &str, files: &[(&str, &str)], flags: &str) -> Checked {
    let args = [&["check", game, ".", "--format", "json"], &words(flags)[..]].concat();
    Checked::of(&place_with(files).feed(&args, ""))
}

fn check_cpp(edits: &[(&str, &str)], flags: &str) -> Checked {
    let source = edited("wumpus.cpp", edits);
    check_source("wumpus", &[("main.cpp", &source)], &format!("--games 1 {flags}"))
}

fn line_of(source: &str, part: &str) -> usize {
    source.lines().position(|line| line.contains(part)).unwrap() + 1
}

#[test]
fn no_source_and_two_mains_get_a_plain_message_and_no_points() {
    let mains = [("old/main.cpp", "int main() {}"), ("main.cpp", "int main() { }")];
    for (files, message) in [
        (&[("prog6.pdf", "%PDF"), ("main.cpp", "\n")][..], "There is no source code here"),
        (&mains[..], "main.cpp and old/main.cpp each have a main"),
    ] {
        let checked = check_source("wumpus", files, "");
        assert_has(text(&checked.report, "error"), message);
        assert_eq!((checked.mark(), checked.code), (0.0, 1));
        assert_eq!(checked.report["conclusion"], "did-not-build");
    }
}

#[test]
fn a_missing_compiler_or_file_is_no_fault_of_the_program() {
    let place = place_with(&[("main.cpp", "int main() {}")]);
    for (name, message) in [("main.cpp", "needs g++"), ("mian.cpp", "mian.cpp cannot be read")] {
        let args = ["check", "wumpus", name, "--format", "json"];
        let checked =
            Checked::of(&place.command(WUMPD).args(args).env("PATH", "").output().unwrap());
        assert_has(text(&checked.report, "error"), message);
        assert_eq!((&checked.report["mark"], checked.code), (&Value::Null, 2));
        assert_eq!(checked.report["conclusion"], "our-fault");
    }
}

#[test]
#[ignore = "needs gcc, javac and python3"]
fn compiler_errors_are_the_report_in_every_format() {
    let place = place_with(&[
        ("a.c", "int main() {\n oops }"),
        ("a.py", "print(1)\nif oops"),
        ("A.java", "class A { public static void main(String[] a) {\n oops } }"),
    ]);
    for (name, line, format) in
        [("a.c", "a.c:2", "text"), ("a.py", "line 2", "json"), ("A.java", "A.java:2", "gradescope")]
    {
        let output = place.feed(&["check", "walk", name, "--format", format], "");
        assert_eq!(output.status.code(), Some(1));
        for part in ["does not compile", line, "oops"] {
            assert_has(String::from_utf8_lossy(&output.stdout), part);
        }
    }
}

#[test]
#[ignore = "needs g++"]
fn a_right_project_gets_full_marks_and_its_list_is_seen() {
    let source = edited(
        "wumpus.cpp",
        &[("struct Node {\n    Game game;\n    Node *next;\n};", "#include \"Node.H\"")],
    );
    let files = [
        ("Prog 6/Src/MAIN.CPP", source.as_str()),
        ("Prog 6/include/node.h", "struct Node { Game game; Node *next; };"),
        ("Prog 6/cmake-build-debug/CMakeCXXCompilerId.cpp", "int main() {}"),
    ];
    let checked = check_source("wumpus", &files, "--require list");
    checked.assert_passes();
    assert_has(checked.notes(), "each turn allocates a node, and undo frees it");
    assert_eq!(checked.report["list"], "seen");
}

#[test]
#[ignore = "needs g++"]
fn a_use_after_free_and_a_double_free_fail_at_the_students_own_line() {
    let late = ("delete old;", "delete old;\nif (old->game.move < 0) cout << ' ';");
    let twice = ("delete old;", "delete old;\ndelete old; // again");
    for (edit, culprit, words) in
        [(late, "move < 0", "used after it is freed"), (twice, "// again", "freed a second time")]
    {
        let line = line_of(&edited("wumpus.cpp", &[edit]), culprit);
        let checked = check_cpp(&[edit], "");
        let failed = checked.with_status("failed");
        let failure = failed.iter().find(|it| it["name"] == "no node is used after it is freed");
        assert_has(text(failure.unwrap(), "problem"), &format!("{words} at main.cpp:{line}."));
    }
}

#[test]
#[ignore = "needs g++"]
fn a_missing_delete_is_a_note() {
    let checked = check_cpp(&[("delete old;", "")], "");
    checked.assert_passes();
    assert_has(checked.notes(), "undo never frees its node");
}

#[test]
#[ignore = "needs g++"]
fn an_array_costs_marks_only_if_the_list_is_required() {
    let array = [
        (
            "Node *head = new Node{game, nullptr};",
            "static Node all[999] = {{game, nullptr}}; Node *head = all;",
        ),
        ("head = new Node{game, head};", "head[1] = Node{game, head}; head++;"),
        ("delete old;", ""),
    ];
    let checked = check_cpp(&array, "");
    checked.assert_passes();
    assert_has(checked.notes(), "no node is allocated for a turn: is this an array?");
    let checked = check_cpp(&array, "--require list");
    checked.only_failure("each turn allocates a node");
    assert_eq!(checked.mark(), 80.0);
}

#[test]
#[ignore = "needs g++"]
fn a_leak_in_a_program_built_with_the_sanitizer_is_a_note() {
    let place = place_with(&[("main.cpp", &edited("wumpus.cpp", &[("delete old;", "")]))]);
    assert!(
        place.command("g++").args(["-fsanitize=address", "main.cpp"]).status().unwrap().success()
    );
    let checked =
        Checked::of(&place.feed(&words("check wumpus --games 1 --format json -- ./a.out"), ""));
    checked.assert_passes();
    assert_has(checked.notes(), "leak");
}

#[test]
#[ignore = "needs gcc"]
fn a_walk_in_c_is_checked_in_full_even_if_it_has_no_seed() {
    let mark =
        |edits: &[_]| check_source("walk", &[("walk.c", &edited("walk.c", edits))], "").mark();
    let unseeded = ("srand(time(NULL));", "");
    assert_eq!(
        [mark(&[]), mark(&[unseeded]), mark(&[unseeded, ("abs(x) < 5", "x < 5")])],
        [100.0, 90.0, 75.0]
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs gcc"]
fn where_the_seed_is_fixed_a_walk_that_is_only_printed_is_left_to_a_person() {
    let checked = |source: &str| check_source("walk", &[("walk.c", source)], "--skip seed");
    checked(&edited("walk.c", &[("time(NULL)", "1")])).assert_passes();
    let printed = r#"#include <stdio.h>
        int main() { puts("Down (0,-1)\nUp (0,0)\nBack to the origin!"); }"#;
    checked(printed).assert_has_no_mark("never reached");
}

#[test]
#[ignore = "needs python3"]
fn python_with_a_box_drawing_banner_passes_where_pipes_have_a_windows_code_page() {
    let source =
        edited("wumpus.py", &[("def main() -> None:", "def main() -> None:\n    print('╔══╗')")]);
    let place = place_with(&[("hunt.py", &source)]);
    let mut wumpd = place.command(WUMPD);
    wumpd
        .args(words("check wumpus hunt.py --games 1 --format json"))
        .env("PYTHONIOENCODING", "cp1252");
    Checked::of(&wumpd.output().unwrap()).assert_passes();
}

#[test]
#[ignore = "needs python3"]
fn a_bug_in_python_is_found() {
    let source = edited("wumpus.py", &[("\"bug\" not in sys.argv", "False")]);
    check_source("wumpus", &[("hunt.py", &source)], "").only_failure("bats drop you on a hazard");
}

#[test]
#[ignore = "needs javac"]
fn java_with_a_scanner_for_each_line_passes() {
    let source =
        format!("package hunt;\n{}", edited("Wumpus.java", &[("arguments.length > 0", "true")]));
    let checked = check_source("wumpus", &[("src/hunt/Wumpus-1.java", &source)], "--games 1");
    checked.assert_passes();
    assert_has(checked.learnt(), "more than one Scanner");
}

#[test]
#[ignore = "needs node"]
fn node_with_readline_promises_passes() {
    let script = repository_file("tests/programs/navigate.mjs");
    let args = ["check", "navigate", "--games", "1", "--format", "json", "--", "node", &script];
    let checked = Checked::of(&Place::new().feed(&args, ""));
    checked.assert_passes();
    assert_has(checked.learnt(), "a line at a time");
}
