//! Holds the modules to the direction that `docs/architecture.md` draws.

use std::path::Path;

use crate::support::repository_file;

/// The code of a module, without its tests.
fn source(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| source(&entry.unwrap().path())).collect();
    }
    let is_code = path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs");
    let text = if is_code { std::fs::read_to_string(path).unwrap() } else { String::new() };
    text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()
}

#[test]
fn each_module_uses_only_those_above_it() {
    let document = std::fs::read_to_string(repository_file("docs/architecture.md")).unwrap();
    let rows = document.split("## ").nth(1).unwrap().lines().filter(|line| line.starts_with("| `"));
    let layers: Vec<_> =
        rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    for entry in Path::new(&repository_file("src")).read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        let is_outside = ["lib", "main", "testing", "fuzzing"].contains(&module);
        assert!(is_outside || layers.contains(&module), "{module} is not in the table");
    }
    for (index, module) in layers.iter().enumerate() {
        let folder = Path::new(&repository_file("src")).join(module);
        let code = source(&if folder.is_dir() { folder } else { folder.with_extension("rs") });
        for path in code.split("crate::").skip(1) {
            let used = path.split(|it: char| !it.is_alphanumeric()).next().unwrap();
            assert!(layers[..=index].contains(&used), "{module} uses crate::{path:.30}");
        }
    }
}
