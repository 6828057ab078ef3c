//! The command that starts a program, and advice for when it does not.

use std::ffi::OsString;
use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::text::printable;

/// A command to run.
#[derive(Clone, Debug)]
pub struct Program {
    pub path: OsString,
    pub arguments: Vec<OsString>,
    /// Variables to set, of which a later one outweighs an earlier one of the same name.
    pub environment: Vec<(String, String)>,
    /// Where it runs. For a program built from source, this lies within the build's folder.
    pub folder: Option<PathBuf>,
    /// The temporary folder of the build, which is all that it needs beyond the system's files.
    pub build: Option<PathBuf>,
    /// Whether it is a compiler or the like, and not a student's own code.
    pub(super) is_tool: bool,
    pub(super) is_sanitized: bool,
    /// How its author would start it, if we built it.
    pub(super) name: Option<String>,
}

impl Program {
    pub fn new(
        path: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        Self {
            path: path.into(),
            arguments: arguments.into_iter().map(Into::into).collect(),
            environment: Vec::new(),
            folder: None,
            build: None,
            is_tool: false,
            is_sanitized: false,
            name: None,
        }
    }

    pub(super) fn set(&mut self, variable: &str, value: &str) {
        self.environment.push((variable.to_owned(), value.to_owned()));
    }

    /// What to do about an error in starting the program.
    pub(super) fn advice(&self, error: &io::Error) -> String {
        let path = Path::new(&self.path);
        let name = shell_word(&self.path.to_string_lossy());
        let stem = shell_word(&path.file_stem().unwrap_or_default().to_string_lossy());
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let run_with = |command: String| {
            format!("{name} does not run by itself. Put `{command}` after the `--`.")
        };
        let is_bare_name = path.components().count() == 1;
        match extension.as_str() {
            _ if !path.exists() && name.contains(' ') => format!(
                "There is no program {name}. Give the program and its arguments as separate \
                 words, with no quotes around them all."
            ),
            _ if !path.exists() && error.kind() == ErrorKind::NotFound => format!(
                "There is no program {name}. Check the spelling and the folder, and that it is \
                 compiled or installed."
            ),
            _ if path.is_dir() => {
                format!("{name} is a folder. To build the sources in it, leave out the `--`.")
            }
            "c" | "cpp" | "cc" | "cxx" | "c++" | "java" | "py" | "zip" => {
                format!("{name} is source code. Leave out the `--`, and wumpd will build it.")
            }
            "class" => run_with(format!("java {stem}")),
            "jar" => run_with(format!("java -jar {name}")),
            "js" => run_with(format!("node {name}")),
            _ if is_bare_name && path.exists() => {
                format!("To run the {name} in this folder, write ./{name}")
            }
            _ if error.kind() == ErrorKind::PermissionDenied => format!(
                "{name} may not be run. If it is a compiled program or a script, type \
                 `chmod +x {name}`."
            ),
            _ => format!(
                "{name} would not start: {error}. If it was compiled on another computer, compile \
                 it again on this one."
            ),
        }
    }
}

/// As one would type it in a shell.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(name) = &self.name {
            return f.write_str(name);
        }
        let words = std::iter::once(&self.path).chain(&self.arguments);
        let words: Vec<_> = words.map(|word| shell_word(&word.to_string_lossy())).collect();
        f.write_str(&words.join(" "))
    }
}

pub(super) fn shell_word(word: &str) -> String {
    let word = printable(word);
    let is_plain = |it: char| it.is_alphanumeric() || "-_./=:,+@".contains(it);
    if !word.is_empty() && word.chars().all(is_plain) {
        word
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
