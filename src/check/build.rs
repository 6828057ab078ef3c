//! Finds the program in a submission, and builds it in a temporary folder.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempDir;

use super::process::{Cutoff, Host};
use super::program::{Program, shell_word};
use super::report::Conclusion;
use super::submission::{Submission, extension, file_name, is_code, text_of};
use crate::text::{listed, shortened};

const FOLDER_PREFIX: &str = "wumpd-build-";
/// No check takes so long.
const LEFTOVER_AGE: Duration = Duration::from_secs(6 * 3600);
/// With more room than this, a compiler that speaks of a full disk is only quoting the program.
const FULL_DISK_BYTES: u64 = 64 << 20;
const PROBE: &str = "wumpd_probe.c";
const MOST_ERROR_LINES: usize = 40;
/// Checks each file that it is given, and then names the interpreter itself, since a version
/// manager's wrapper is slow to start.
const PYTHON_CHECK: &str = "\
import sys, traceback
for name in sys.argv[1:]:
    try:
        compile(open(name, encoding='utf-8').read(), name, 'exec')
    except (SyntaxError, ValueError) as error:
        sys.exit(''.join(traceback.format_exception_only(type(error), error)))
print(sys.executable)";
/// These make Java start sooner, and bound its memory.
const JAVA_OPTIONS: [&str; 4] =
    ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xmx512m"];

/// Why there is no program, and whose fault that is.
type Unbuilt = (Conclusion, String);

/// A program that is ready to run. Dropping this removes its folder.
pub struct Build<'a> {
    pub program: Program,
    host: Host<'a>,
    folder: TempDir,
    /// The compiler and its arguments, for C and C++.
    compilation: Option<Vec<String>>,
    /// The student's files, by which their own lines are found in a stack trace.
    pub paths: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    C,
    Python,
    Java,
}

struct Source {
    path: String,
    /// `None` for a header.
    language: Option<Language>,
    text: String,
    /// The text without its comments and strings.
    code: String,
}

impl<'a> Build<'a> {
    pub fn new(submission: &Submission, host: Host<'a>) -> Result<Self, Unbuilt> {
        let sources =
            sources_of(submission).map_err(|problem| (Conclusion::DidNotBuild, problem))?;
        let main = find_main(&sources).map_err(|problem| (Conclusion::DidNotBuild, problem))?;

        remove_leftovers();
        let our_fault = |error: io::Error| {
            (
                Conclusion::OurFault,
                format!("The sources could not be put in a temporary folder: {error}."),
            )
        };
        let mut build = Self {
            program: Program::new("", [""; 0]),
            host,
            folder: tempfile::Builder::new().prefix(FOLDER_PREFIX).tempdir().map_err(our_fault)?,
            compilation: None,
            paths: sources.iter().map(|source| source.path.clone()).collect(),
        };
        build.write_files(submission, &sources).map_err(our_fault)?;
        let same_language: Vec<_> =
            sources.iter().filter(|it| it.language == main.language).collect();
        build.program = match main.language {
            Some(Language::Python) => build.python(main, &sources)?,
            Some(Language::Java) => build.java(main, &same_language)?,
            Some(Language::C) | None => build.c(&same_language, &sources)?,
        };
        // A program that names a file of data expects to run where that name finds it.
        if let Some((path, _)) = submission.files().find(|(path, _)| !is_code(path))
            && !sources.iter().any(|source| source.text.contains(path))
        {
            build.program.folder = Some(build.path(folder_of(path)));
        }
        Ok(build)
    }

    pub fn is_c(&self) -> bool {
        self.compilation.is_some()
    }

    /// The C or C++ program again, with AddressSanitizer and the count of the heap, or else what
    /// the compiler said.
    pub fn sanitized(&self) -> Result<Program, String> {
        let mut words = self.compilation.clone().unwrap_or_default();
        let flags =
            ["-g", "-fsanitize=address", "-fsanitize-recover=address", "-DWUMPD_COUNTS_HEAP"];
        words.extend(flags.into_iter().chain(["-o", "wumpd-sanitized.exe"]).map(str::to_owned));
        self.compile(&words).map_err(|(_, problem)| problem)?;
        Ok(Program {
            path: self.path("wumpd-sanitized.exe").into(),
            is_sanitized: true,
            ..self.program.clone()
        })
    }

    fn write_files(&self, submission: &Submission, sources: &[Source]) -> io::Result<()> {
        let write = |path: &str, bytes: &[u8]| {
            std::fs::create_dir_all(self.path(folder_of(path)))?;
            std::fs::write(self.path(path), bytes)
        };
        // A copy of a module is not built, but Python may import it all the same.
        for (path, bytes) in submission.files() {
            write(path, bytes)?;
        }
        for source in sources {
            write(&source.path, source.text.as_bytes())?;
        }
        // Windows and macOS find `Game.h` when the file is `game.h`.
        for name in sources.iter().flat_map(Source::includes) {
            let name = file_name(name);
            let is_meant = |it: &&Source| file_name(&it.path).eq_ignore_ascii_case(name);
            if let Some(meant) = sources.iter().find(is_meant)
                && !sources.iter().any(|it| file_name(&it.path) == name)
            {
                let forward = format!("#include \"../{}\"\n", meant.path);
                write(&format!("wumpd-includes/{name}"), forward.as_bytes())?;
            }
        }
        write(PROBE, include_bytes!("probe.c"))?;
        self.host.sandbox.admit(self.folder.path())
    }

    fn c(&mut self, units: &[&Source], sources: &[Source]) -> Result<Program, Unbuilt> {
        let is_cpp =
            units.iter().any(|it| extension(&it.path) != "c" || it.text.contains("<iostream>"));
        let mut words: Vec<String> = if is_cpp { ["g++", "-x", "c++"] } else { ["gcc", "-x", "c"] }
            .map(str::to_owned)
            .into();
        // A source that another includes is compiled as part of that one.
        let units = units.iter().filter(|unit| !sources.iter().any(|it| it.uses(unit)));
        words.extend(units.map(|unit| argument(&unit.path)));
        let folders: BTreeSet<_> = sources.iter().map(|it| folder_of(&it.path)).collect();
        let folders = folders.into_iter().chain(["wumpd-includes"]);
        words.extend(folders.map(|folder| format!("-I./{folder}")));
        words.extend([PROBE, "-w", "-lm", "-pthread"].map(str::to_owned));

        // Courses differ in their standard, and a name that is free in one is taken in the next.
        let standards: &[_] = if is_cpp { &["gnu++17", "gnu++20", "gnu++11"] } else { &["gnu17"] };
        let mut first_errors = None;
        for standard in standards {
            let words = [words.clone(), vec![format!("-std={standard}")]].concat();
            match self
                .compile(&[words.clone(), vec!["-o".into(), "wumpd-program.exe".into()]].concat())
            {
                Ok(_) => {
                    self.compilation = Some(words);
                    let program = Program::new(self.path("wumpd-program.exe"), [""; 0]);
                    return Ok(self.placed(program, "./a.out".into()));
                }
                Err((Conclusion::DidNotBuild, errors)) => first_errors.get_or_insert(errors),
                Err(other) => return Err(other),
            };
        }
        Err((Conclusion::DidNotBuild, first_errors.unwrap_or_default()))
    }

    fn python(&self, main: &Source, sources: &[Source]) -> Result<Program, Unbuilt> {
        let python = if cfg!(windows) { "python" } else { "python3" };
        let used = sources.iter().filter(|it| it.path == main.path || main.uses(it));
        let words = [python, "-I", "-c", PYTHON_CHECK].map(str::to_owned).into_iter();
        let said =
            self.compile(&words.chain(used.map(|it| argument(&it.path))).collect::<Vec<_>>())?;
        let mut program =
            Program::new(said.lines().last().unwrap_or(python), [self.path(&main.path)]);
        program.set("PYTHONPATH", &self.folder.path().to_string_lossy());
        Ok(self.placed(program, format!("{python} {}", shell_word(&main.path))))
    }

    fn java(&self, main: &Source, units: &[&Source]) -> Result<Program, Unbuilt> {
        let mut words: Vec<_> =
            ["javac", "-encoding", "UTF-8", "-nowarn", "-proc:none", "-d", "wumpd-classes"]
                .map(str::to_owned)
                .into();
        // Joining strings the newer way costs a twentieth of a second in each run.
        words.push("-XDstringConcat=inline".into());
        words.extend(JAVA_OPTIONS.map(|option| format!("-J{option}")));
        // An IDE's unit tests need a library that is not here.
        let units = units.iter().filter(|unit| !unit.code.contains("org.junit"));
        words.extend(units.map(|unit| argument(&unit.path)));
        self.compile(&words)?;

        let package = main.code.split_once("package ").and_then(|(_, rest)| rest.split_once(';'));
        let package = package.map(|(name, _)| format!("{}.", name.trim())).unwrap_or_default();
        let class = package + &main.java_main_class();
        let mut program = Program::new("java", JAVA_OPTIONS);
        let classes = self.path("wumpd-classes");
        program.arguments.extend(["-Dfile.encoding=UTF-8".into(), "-cp".into(), classes.into()]);
        program.arguments.push(class.clone().into());
        Ok(self.placed(program, format!("java {}", shell_word(&class))))
    }

    /// Runs a compiler, and gives what it printed.
    fn compile(&self, words: &[String]) -> Result<String, Unbuilt> {
        let Some((tool, arguments)) = words.split_first() else { return Ok(String::new()) };
        let run = |arguments: &[String]| {
            self.host.run_tool(&self.placed(Program::new(tool, arguments), tool.clone()))
        };
        let has_succeeded = |cutoff| matches!(cutoff, Cutoff::Exit(status) if status.success());
        let is_disk_full =
            || fs4::available_space(self.folder.path()).is_ok_and(|room| room < FULL_DISK_BYTES);
        match run(arguments) {
            Ok((said, cutoff)) if has_succeeded(cutoff) => Ok(said),
            // In a sandbox, a missing compiler shows only as a command that fails.
            _ if !run(&["--version".into()]).is_ok_and(|(_, cutoff)| has_succeeded(cutoff)) => {
                Err((
                    Conclusion::OurFault,
                    format!(
                        "This program needs {tool}, which is not installed or does not run. \
                         Install it, and check again."
                    ),
                ))
            }
            Ok((said, _)) if said.contains("No space left on device") && is_disk_full() => {
                Err((Conclusion::OurFault, format!("{tool} found the disk full.")))
            }
            Ok((said, Cutoff::Exit(_) | Cutoff::Bytes)) if !said.contains("Killed signal") => {
                let mut lines: Vec<_> = said.lines().map(|line| shortened(line, 300)).collect();
                if lines.len() > MOST_ERROR_LINES {
                    lines.truncate(MOST_ERROR_LINES);
                    lines.push("(There is more. Mend the first error first.)".into());
                }
                let errors = lines.join("\n");
                Err((
                    Conclusion::DidNotBuild,
                    format!("The program does not compile. {tool} says:\n\n{}", errors.trim_end()),
                ))
            }
            Ok(_) => Err((
                Conclusion::NeedsAPerson,
                format!("{tool} took too much time or memory, and was stopped."),
            )),
            Err(error) => Err((Conclusion::OurFault, format!("{tool} would not start: {error}."))),
        }
    }

    fn placed(&self, program: Program, name: String) -> Program {
        let folder = Some(self.folder.path().to_owned());
        Program { build: folder.clone(), folder, name: Some(name), ..program }
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }
}

/// A wumpd that is killed cannot remove its folders, and they hold students' work.
fn remove_leftovers() {
    let entries = std::fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten();
    for entry in entries.filter(|it| it.file_name().to_string_lossy().starts_with(FOLDER_PREFIX)) {
        let changed = entry.metadata().and_then(|it| it.modified());
        if changed.is_ok_and(|it| it.elapsed().is_ok_and(|age| age > LEFTOVER_AGE)) {
            // It may be another user's.
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}

/// Whether some source is one at which a program can start.
pub fn has_main(submission: &Submission) -> bool {
    let code = submission.files().filter(|(path, _)| is_code(path));
    code.map(|(path, bytes)| Source::new(path, bytes))
        .any(|it| it.language.is_some() && it.has_main() && it.does_something())
}

/// The sources without the copies that students keep beside them. It is an error if there is no
/// telling which of two is the copy.
fn sources_of(submission: &Submission) -> Result<Vec<Source>, String> {
    let code = submission.files().filter(|(path, _)| is_code(path));
    let mut all: Vec<_> = code.map(|(path, bytes)| (path, Source::new(path, bytes))).collect();
    // An original has its proper name, which is shorter than `grid - Copy.py` or `old/grid.py`.
    all.sort_by_key(|(path, source)| (*path != source.path, path.len()));
    let mut kept: Vec<(&str, Source)> = Vec::new();
    for (path, source) in all {
        let is_copy = |it: &Source| {
            it.language.is_some() && it.text == source.text && !it.text.trim().is_empty()
        };
        match kept.iter().find(|(_, it)| it.path == source.path) {
            _ if kept.iter().any(|(_, it)| is_copy(it)) => {}
            Some((other, _)) if *other == source.path => {}
            Some((other, _)) => return Err(two_versions(other, path)),
            None => kept.push((path, source)),
        }
    }
    let sources: Vec<_> = kept.into_iter().map(|(_, source)| source).collect();
    for (source, name) in sources.iter().flat_map(|it| it.includes().map(move |name| (it, name))) {
        let mut headers = sources.iter().filter(|it| file_name(&it.path) == name);
        // The compiler looks beside the source first, and then in folders of our choosing.
        if !headers.clone().any(|it| folder_of(&it.path) == folder_of(&source.path))
            && let Some(one) = headers.next()
            && let Some(other) = headers.find(|it| it.text != one.text)
        {
            return Err(two_versions(&one.path, &other.path));
        }
    }
    Ok(sources)
}

fn two_versions(one: &str, other: &str) -> String {
    format!("{one} and {other} are two versions of one file. Hand in only the one that you use.")
}

/// The one source at which the program starts.
fn find_main(sources: &[Source]) -> Result<&Source, String> {
    let written: Vec<_> =
        sources.iter().filter(|it| it.language.is_some() && !it.code.trim().is_empty()).collect();
    let mut mains = written.clone();
    mains.retain(|source| source.has_main() && !sources.iter().any(|other| other.uses(source)));
    // Any Python file can be run, but one that only defines things is no program.
    if mains.iter().any(|it| it.does_something()) {
        mains.retain(|it| it.does_something());
    }
    let paths =
        |sources: &[&Source]| shortened(&listed(sources.iter().map(|it| &it.path), "and"), 300);
    match (&mains[..], &written[..]) {
        ([main], _) => Ok(main),
        // The compiler will say what is wrong with it.
        ([], [only]) if only.language != Some(Language::Java) => Ok(only),
        ([], []) => Err("There is no source code here, or its files are empty. Hand in the .c, \
                         .cpp, .py or .java files of your program."
            .into()),
        ([], _) => Err(format!("There is no main function in {}.", paths(&written))),
        _ => Err(format!(
            "There is more than one program here: {} each have a main. Hand in only the one \
             that is to be marked.",
            paths(&mains)
        )),
    }
}

impl Source {
    fn new(path: &str, bytes: &[u8]) -> Self {
        let language = match extension(path).as_str() {
            "c" | "cpp" | "cc" | "cxx" | "c++" => Some(Language::C),
            "py" => Some(Language::Python),
            "java" => Some(Language::Java),
            _ => None,
        };
        let text = text_of(bytes).replace("\r\n", "\n").replace('\r', "\n");
        let code = without_comments(&text, language == Some(Language::Python));
        let mut source = Self { path: path.to_owned(), language, text, code };
        // Python and Java find a file only under its proper name, which a download may have
        // changed.
        let name = match language {
            Some(Language::Python) => format!("{}.py", source.stem()),
            Some(Language::Java) => {
                let public = source.java_types().into_iter().find(|it| it.2);
                format!("{}.java", public.map_or(source.stem(), |it| it.1))
            }
            Some(Language::C) | None => file_name(path).to_owned(),
        };
        source.path = format!("{}{name}", &path[..path.len() - file_name(path).len()]);
        source
    }

    fn stem(&self) -> &str {
        file_name(&self.path).rsplit_once('.').map_or("", |(stem, _)| stem)
    }

    /// Where `main(` is defined.
    fn main_at(&self) -> Option<usize> {
        self.code.match_indices("main").map(|(at, _)| at).find(|at| {
            let before = &self.code[..*at];
            let has_type =
                ["int", "void", "auto", "signed"].iter().any(|it| before.trim_end().ends_with(it));
            (has_type || before.ends_with('\n'))
                && before.ends_with(char::is_whitespace)
                && self.code[at + 4..].trim_start().starts_with('(')
        })
    }

    fn has_main(&self) -> bool {
        let name = self.stem().to_lowercase();
        let is_test = name.starts_with("test") || name.ends_with("_test") || name == "setup";
        if self.language == Some(Language::Python) { !is_test } else { self.main_at().is_some() }
    }

    /// Whether running it does more than import and define.
    fn does_something(&self) -> bool {
        let mut lines = self.code.lines().filter(|line| line.starts_with(char::is_alphabetic));
        self.language != Some(Language::Python)
            || lines.any(|line| {
                let first = line
                    .split(|it: char| !it.is_alphanumeric() && it != '_')
                    .next()
                    .unwrap_or_default();
                let is_call = line.split('=').next().is_some_and(|start| start.contains('('));
                ["if", "while", "for", "try", "with"].contains(&first)
                    || (is_call && !["def", "class", "async", "from"].contains(&first))
            })
    }

    /// The names in its `#include "..."` lines.
    fn includes(&self) -> impl Iterator<Item = &str> {
        let lines = self.text.lines().filter_map(|line| line.trim().strip_prefix('#'));
        lines.filter_map(|line| line.trim().strip_prefix("include")?.split('"').nth(1))
    }

    /// Whether this includes or imports `other`.
    fn uses(&self, other: &Self) -> bool {
        let imports = |line: &str| {
            let mut words = line
                .split(|it: char| !it.is_alphanumeric() && it != '_')
                .filter(|it| !it.is_empty());
            matches!(words.next(), Some("import" | "from"))
                && words.any(|word| word == other.stem())
        };
        match other.language {
            _ if self.path == other.path => false,
            Some(Language::Python) => {
                self.language == other.language && self.code.lines().any(imports)
            }
            Some(Language::Java) => false,
            Some(Language::C) | None => self
                .includes()
                .any(|name| file_name(name).eq_ignore_ascii_case(file_name(&other.path))),
        }
    }

    /// Each outermost type: where its body begins, its name, and whether it is public.
    fn java_types(&self) -> Vec<(usize, &str, bool)> {
        let mut types = Vec::new();
        let (mut depth, mut start) = (0, 0);
        for (at, brace) in self.code.match_indices(['{', '}']) {
            if brace == "{" && depth == 0 {
                let head =
                    self.code[start..at].split(|it: char| !it.is_alphanumeric() && it != '_');
                let head: Vec<_> = head.filter(|word| !word.is_empty()).collect();
                let is_kind = |word: &&str| ["class", "interface", "enum", "record"].contains(word);
                let name = head.iter().position(is_kind).and_then(|kind| head.get(kind + 1));
                types.extend(name.map(|name| (at, *name, head.contains(&"public"))));
            }
            depth += if brace == "{" { 1 } else { -1 };
            start = at;
        }
        types
    }

    fn java_main_class(&self) -> String {
        let holder = self.java_types().into_iter().rfind(|it| Some(it.0) < self.main_at());
        holder.map_or(self.stem(), |it| it.1).to_owned()
    }
}

fn without_comments(text: &str, is_python: bool) -> String {
    let spans: &[(&str, &str)] = match is_python {
        true => &[("#", "\n"), ("\"\"\"", "\"\"\""), ("'''", "'''"), ("\"", "\""), ("'", "'")],
        false => &[
            ("//", "\n"),
            ("/*", "*/"),
            ("R\"(", ")\""),
            ("\"\"\"", "\"\"\""),
            ("\"", "\""),
            ("'", "'"),
        ],
    };
    let is_escape = |text: &str| ["\\\\", "\\\"", "\\'"].iter().any(|it| text.starts_with(it));
    let mut code = String::new();
    let mut rest = text;
    let mut closing: Option<&str> = None;
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        match closing {
            None => match spans.iter().find(|(opening, _)| rest.starts_with(opening)) {
                Some((opening, end)) => (closing, length) = (Some(*end), opening.len()),
                None => code.push(next),
            },
            // A line's end also closes a quote that was left open, as in `1'000`.
            Some(end) if end.len() == 1 && next == '\n' => (closing, length) = (None, 0),
            Some(end) if rest.starts_with(end) => {
                (closing, length) = (None, end.len());
                code.push(' ');
            }
            Some("\"" | "'") if is_escape(rest) => length = 2,
            Some(_) => {}
        }
        rest = &rest[length..];
    }
    code
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A path that no compiler can take for an option.
fn argument(path: &str) -> String {
    if path.starts_with(char::is_alphanumeric) { path.to_owned() } else { format!("./{path}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn main_of(files: &[(&str, &str)]) -> Result<String, String> {
        let sources: Vec<_> =
            files.iter().map(|(path, text)| Source::new(path, text.as_bytes())).collect();
        find_main(&sources).map(|main| main.path.clone())
    }

    #[test]
    fn the_main_is_found_past_comments_strings_and_helpers() {
        let helper =
            "// int main() {}\n/* int main() */ const char *s = \"\\\"int main()\"; int domain();";
        assert_eq!(
            main_of(&[("a.cpp", helper), ("b/Go.CPP", "int\nmain (void) {}")]).unwrap(),
            "b/Go.CPP"
        );
        assert_eq!(main_of(&[("a.c", "// Old line ends\rint main() {}\r")]).unwrap(), "a.c");
        let python = [
            ("cave.py", "print('loaded')"),
            ("game.PY", "from cave import *\nplay()"),
            ("spare.py", "ROOMS = dict()\ndef f():\n  pass"),
            ("test_game.py", "check()"),
        ];
        assert_eq!(main_of(&python).unwrap(), "game.py");
    }

    #[test]
    fn a_java_file_takes_the_name_of_its_public_class() {
        let text = "class Node { } public final class Hunt { class In {} public static void \
         main(String[] a) {} }";
        let source = Source::new("src/hunt-2.JAVA", text.as_bytes());
        assert_eq!(
            (source.path.as_str(), source.java_main_class().as_str()),
            ("src/Hunt.java", "Hunt")
        );
    }

    #[test]
    fn a_copy_of_a_file_never_takes_its_place() {
        let built = |files: &[(&str, &str)]| {
            let files = files.iter().map(|(path, text)| ((*path).into(), (*text).into()));
            let sources = sources_of(&Submission::from_files(files).unwrap())?;
            Ok::<Vec<_>, String>(sources.into_iter().map(|it| it.path + ": " + &it.text).collect())
        };
        for copy in ["grid - Copy.py", "backup/grid.py"] {
            assert_eq!(built(&[(copy, "x"), ("grid.py", "x")]).unwrap(), ["grid.py: x"]);
        }
        let (new, old) = ("public class Grid {}", "public class Grid { int old; }");
        for copy in ["G.java", "Grid_old.java"] {
            let sources = built(&[(copy, old), ("Grid.java", new)]).unwrap();
            assert_eq!(sources, [format!("Grid.java: {new}")]);
        }
        let doubt = built(&[("Grid-1.java", old), ("Grid-2.java", new)]).unwrap_err();
        assert!(doubt.starts_with("Grid-1.java and Grid-2.java are two versions"));

        let main = ("src/main.c", "#include \"grid.h\"");
        assert!(built(&[main, ("backup/grid.h", "old"), ("include/grid.h", "new")]).is_err());
        assert!(built(&[main, ("backup/grid.h", "old"), ("src/grid.h", "new")]).is_ok());
    }

    #[test]
    fn no_program_and_two_programs_are_named() {
        let main = "int main() {}";
        assert!(main_of(&[("a.c", main), ("b.c", main)]).unwrap_err().contains("a.c and b.c each"));
        assert!(main_of(&[("a.c", " \n"), ("a.h", "int x;")]).unwrap_err().contains("no source"));
        assert!(main_of(&[("A.java", "class A {}")]).unwrap_err().contains("no main"));
    }
}
