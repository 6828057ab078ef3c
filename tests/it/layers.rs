//! Holds the code to the shape that `docs/architecture.md` draws: modules in one order, and no
//! cycle of imports between any two files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::repository_file;

/// Like `["server", "commands"]`.
type ModulePath = Vec<String>;

/// Each file's code, without its tests and comments.
struct Sources(BTreeMap<ModulePath, String>);

impl Sources {
    fn read() -> Self {
        let mut sources = Self(BTreeMap::new());
        sources.add(Path::new(&repository_file("src")), &[]);
        sources
    }

    fn add(&mut self, folder: &Path, parent: &[String]) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let is_outside =
                ["lib", "main", "testing", "fuzzing", "tests"].contains(&name.as_str());
            let module = if name == "mod" { parent.to_vec() } else { [parent, &[name]].concat() };
            if !is_outside && path.is_dir() {
                self.add(&path, &module);
            } else if !is_outside && path.extension().is_some_and(|it| it == "rs") {
                let text = std::fs::read_to_string(path).unwrap();
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
                let code: Vec<_> = code.filter(|line| !line.trim().starts_with("//")).collect();
                self.0.insert(module, code.join("\n"));
            }
        }
    }

    /// The files that a file uses. Passing a name on with `pub use` is no use of it.
    fn used_by(&self, module: &ModulePath) -> BTreeSet<ModulePath> {
        let code = self.0[module].split("pub use ").enumerate().map(|(index, part)| match index {
            0 => part,
            _ => part.split_once(';').unwrap().1,
        });
        let paths = paths_in(&code.collect::<String>());
        let files = paths.iter().filter_map(|path| self.defining_file(module, path));
        files.filter(|file| file != module).collect()
    }

    /// Where what `module` calls `path` is written, if that is in this crate.
    fn defining_file(&self, module: &[String], path: &[String]) -> Option<ModulePath> {
        let (first, rest) = path.split_first()?;
        let mut file = match first.as_str() {
            "crate" => Vec::new(),
            "super" => module[..module.len() - 1].to_vec(),
            _ => Some([module, &path[..1]].concat()).filter(|child| self.0.contains_key(child))?,
        };
        for name in rest {
            let child = [&file[..], std::slice::from_ref(name)].concat();
            if name == "super" {
                file.pop();
            } else if self.0.contains_key(&child) {
                file = child;
            } else {
                let exports = self.0.get(&file)?.split("pub use ").skip(1);
                let mut exports = exports.flat_map(|it| paths_in(it.split(';').next().unwrap()));
                let export = exports.find(|export| export.last() == Some(name));
                return export.and_then(|path| self.defining_file(&file, &path)).or(Some(file));
            }
        }
        Some(file)
    }
}

/// Every `a::b` in some code, with `a::{b, c}` spelt out.
fn paths_in(code: &str) -> Vec<ModulePath> {
    let spaced = code.replace("::", " :: ");
    let spaced =
        "{}(),;<>&[]!|".chars().fold(spaced, |it, sign| it.replace(sign, &format!(" {sign} ")));
    let mut paths = Vec::new();
    // What each open brace continues. That of a block continues nothing.
    let mut prefixes: Vec<ModulePath> = Vec::new();
    let mut path = ModulePath::new();
    let mut is_continued = false;
    for token in spaced.split_whitespace().chain([";"]) {
        let was_continued = std::mem::replace(&mut is_continued, token == "::");
        if !was_continued && !is_continued {
            paths.push(std::mem::take(&mut path));
        }
        match token {
            "::" => {}
            "{" => prefixes.push(std::mem::take(&mut path)),
            "}" => drop(prefixes.pop()),
            _ if was_continued => path.push(token.to_owned()),
            _ if token == "," => {}
            _ => {
                path =
                    [prefixes.last().cloned().unwrap_or_default(), vec![token.to_owned()]].concat()
            }
        }
    }
    paths.retain(|path| path.len() > 1);
    paths
}

#[test]
fn each_module_uses_only_those_above_it() {
    let document = std::fs::read_to_string(repository_file("docs/architecture.md")).unwrap();
    let table = document.split("## Modules").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows = table.lines().filter(|line| line.starts_with("| `"));
    let layers: Vec<_> =
        rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    let layer_of = |module: &ModulePath| {
        let index = layers.iter().position(|layer| *layer == module[0]);
        index.unwrap_or_else(|| panic!("{module:?} is not in the table"))
    };
    let sources = Sources::read();
    for module in sources.0.keys() {
        for used in sources.used_by(module).iter().chain([module]) {
            assert!(layer_of(used) <= layer_of(module), "{module:?} uses {used:?}");
        }
    }
}

#[test]
fn no_two_files_depend_on_each_other() {
    let sources = Sources::read();
    let mut left: BTreeMap<_, _> =
        sources.0.keys().map(|it| (it.clone(), sources.used_by(it))).collect();
    assert!(left.values().map(BTreeSet::len).sum::<usize>() > 500, "imports were not understood");
    // Files that use none of the others, or that none of them uses, are in no cycle.
    loop {
        let before = left.clone();
        left.retain(|file, uses| {
            uses.retain(|used| before.contains_key(used));
            !uses.is_empty() && before.values().any(|uses| uses.contains(file))
        });
        if left == before {
            break;
        }
    }
    assert!(left.is_empty(), "these files form a cycle: {left:?}");
}

#[test]
fn the_rules_know_no_runtime() {
    let pure = ["model", "game", "exercise", "session", "protocol", "world"];
    for (module, code) in Sources::read().0.iter().filter(|it| pure.contains(&it.0[0].as_str())) {
        for word in ["tokio", "async ", "std::net::Tcp", "Mutex"] {
            assert!(!code.contains(word), "{module:?} has {word}");
        }
    }
}
