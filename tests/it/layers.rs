//! Holds the code to the order of modules that `docs/architecture.md` gives.

use std::path::PathBuf;

use walkdir::WalkDir;

use crate::support::repository_file;

/// The top-level modules, from the lowest to the highest.
fn modules() -> Vec<String> {
    let document = std::fs::read_to_string(repository_file("docs/architecture.md")).unwrap();
    let table = document.split("## Modules").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows = table.lines().filter(|line| line.starts_with("| `"));
    let names = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2));
    names.map(str::to_owned).collect()
}

/// Each Rust file of a module, with its code less the tests and comments.
fn sources(module: &str) -> Vec<(PathBuf, String)> {
    let folder = PathBuf::from(repository_file("src")).join(module);
    let root = if folder.is_dir() { folder } else { folder.with_extension("rs") };
    let entries = WalkDir::new(root).into_iter();
    let paths = entries.filter_entry(|it| !it.file_name().to_str().unwrap().starts_with("tests"));
    let paths = paths.map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        (path, code.filter(|line| !line.trim().starts_with("//")).collect())
    };
    paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(read).collect()
}

fn uses(code: &str, module: &str) -> bool {
    let paths = code.split("crate::").skip(1);
    paths
        .map(|path| path.split(|it: char| !it.is_alphanumeric() && it != '_').next())
        .any(|it| it == Some(module))
}

#[test]
fn each_module_uses_only_those_above_it() {
    let modules = modules();
    for entry in std::fs::read_dir(repository_file("src")).unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        let is_outside = ["lib", "main", "testing", "fuzzing"].contains(&name.as_str());
        assert!(is_outside || modules.contains(&name), "{name} is not in the table");
    }
    assert!(sources("cli").iter().any(|(_, code)| uses(code, "server")), "no import was found");
    for (index, module) in modules.iter().enumerate() {
        for (path, code) in sources(module) {
            for later in &modules[index + 1..] {
                assert!(!uses(&code, later), "{} uses {later}", path.display());
            }
        }
    }
}

#[test]
fn the_rules_know_no_runtime_and_no_store() {
    for module in ["model", "game", "exercise", "session", "protocol", "world"] {
        for (path, code) in sources(module) {
            for word in ["tokio", "async ", "std::net::Tcp", "Mutex", "crate::store"] {
                assert!(!code.contains(word), "{} has {word}", path.display());
            }
        }
    }
}
