//! A student's source files, held in memory.
//!
//! Only what a build needs is kept: sources, and the data files that they name. So one program is
//! the same submission whether it comes as files, as a folder or as a zip of a whole IDE project.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;

use crate::text::{is_printable, listed, printable, shortened};

/// Of all files, litter included. A project with a Python environment in it has thousands.
const MOST_ENTRIES: usize = 50_000;
/// Of the files that might be kept.
const MOST_FILES: usize = 500;
const MOST_MEGABYTES: u64 = 20;
/// A program may give its data any name, so this many small files of other kinds are looked at too.
const MOST_OTHER_FILES: usize = 200;
const LARGEST_OTHER_FILE: u64 = 32 << 10;
const LONGEST_PATH: usize = 240;

const SOURCES: [&str; 7] = ["c", "cpp", "cc", "cxx", "c++", "py", "java"];
const HEADERS: [&str; 7] = ["h", "hpp", "hh", "hxx", "tpp", "inl", "inc"];
const DATA: [&str; 7] = ["txt", "dat", "csv", "json", "in", "cfg", "ini"];
/// Folders that tools make, some with sources of their own. Hidden folders are litter too.
const LITTER: [&str; 9] = [
    "__macosx",
    "__pycache__",
    "cmakefiles",
    "cmake-build-",
    "deriveddata",
    "nbproject",
    "node_modules",
    "site-packages",
    "venv",
];

/// Each path is relative, has `/` between its folders, and cannot lead out of the folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Submission {
    files: BTreeMap<String, Vec<u8>>,
}

/// Why files cannot be taken, in a sentence for whoever handed them in.
#[derive(Debug, thiserror::Error)]
pub enum BadSubmission {
    /// The disk would not give them to us.
    #[error("{0}")]
    Unreadable(String),
    #[error("{0}")]
    Refused(String),
}

impl Submission {
    /// Reads files, folders and zips. Links inside a folder are not followed.
    pub fn from_paths(paths: &[PathBuf]) -> Result<Self, BadSubmission> {
        let mut intake = Intake::default();
        for path in paths {
            let whole = path.canonicalize().map_err(|error| unreadable(path, &error))?;
            // Whole paths keep `src/main.cpp` and `include/game.h` as they stand to each other.
            let folder = if whole.is_dir() { &whole } else { whole.parent().unwrap_or(&whole) };
            let prefix =
                folder.iter().map(|name| name.to_string_lossy().replace(['/', '\\', ':'], "_"));
            let prefix = prefix.collect::<Vec<_>>().join("/");
            let is_wanted = |name: &str, depth| depth == 0 || !is_litter(name);
            let entries = WalkDir::new(&whole).sort_by_file_name().into_iter();
            for entry in
                entries.filter_entry(|it| is_wanted(&it.file_name().to_string_lossy(), it.depth()))
            {
                let entry = entry.map_err(|error| unreadable(path, &error))?;
                let name =
                    entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy();
                let size = entry.metadata().map_or(u64::MAX, |it| it.len());
                if !entry.file_type().is_file() || !intake.wants(&name, size)? {
                    continue;
                }
                let file = std::fs::File::open(entry.path());
                let file = file.map_err(|error| unreadable(entry.path(), &error))?;
                match entry.depth() {
                    0 if extension(&name) == "zip" => intake.unpack(&prefix, &name, file)?,
                    _ => intake.add(&prefix, &name, file)?,
                }
            }
        }
        intake.finish()
    }

    /// Takes files by name and content, as they were uploaded or stored. A zip is unpacked, unless
    /// it came inside a folder.
    pub fn from_files(
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Result<Self, BadSubmission> {
        let mut intake = Intake::default();
        for (name, bytes) in files {
            if !intake.wants(&name, bytes.len() as u64)? {
                continue;
            }
            if extension(&name) == "zip" && file_name(&name) == name {
                intake.unpack("", &name, Cursor::new(bytes))?;
            } else {
                intake.add("", &name, bytes.as_slice())?;
            }
        }
        intake.finish()
    }

    /// Each path with its content, in the order of the paths.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }
}

/// The names of its files.
impl fmt::Display for Submission {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.files.len() {
            0 => f.write_str("the submission"),
            1..=4 => f.write_str(&listed(self.files.keys(), "and")),
            count => write!(f, "{count} files"),
        }
    }
}

/// A submission being gathered, within the limits.
#[derive(Default)]
struct Intake {
    files: BTreeMap<String, Vec<u8>>,
    entries: usize,
    other_files: usize,
    bytes: u64,
}

impl Intake {
    /// Whether a file of this name and size may be needed.
    fn wants(&mut self, name: &str, size: u64) -> Result<bool, BadSubmission> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            return Err(too_much(&format!("{MOST_ENTRIES} files")));
        }
        let kind = extension(name);
        let is_known = is_code(name) || DATA.contains(&kind.as_str()) || kind == "zip";
        if name.split(['/', '\\']).any(is_litter) {
            return Ok(false);
        }
        let is_other = !is_known
            && (1..=LARGEST_OTHER_FILE).contains(&size)
            && name.len() <= LONGEST_PATH
            && self.other_files < MOST_OTHER_FILES;
        self.other_files += usize::from(is_other);
        Ok(is_known || is_other)
    }

    fn add(&mut self, folder: &str, name: &str, content: impl Read) -> Result<(), BadSubmission> {
        let steps: Vec<_> = name.split(['/', '\\']).filter(|it| !["", "."].contains(it)).collect();
        let shown = shortened(&printable(name), 80);
        if steps.contains(&"..") || name.len() > LONGEST_PATH {
            return Err(BadSubmission::Refused(format!(
                "The name {shown} is too long, or leads out of its folder."
            )));
        }
        // On Windows a colon would name a drive.
        let name = steps.join("/").replace(|it| it == ':' || !is_printable(it), "_");
        // A zip may lie about its sizes, so only what is read counts.
        let mut bytes = Vec::new();
        let room = (MOST_MEGABYTES << 20) - self.bytes;
        content.take(room + 1).read_to_end(&mut bytes).map_err(|error| {
            BadSubmission::Refused(format!("{shown} is damaged, or cannot be read: {error}."))
        })?;
        if bytes.len() as u64 > room {
            // No student's program reads so much, so such a file is a log or an old archive.
            return if is_code(&name) {
                Err(too_much(&format!("{MOST_MEGABYTES} MB of source")))
            } else {
                self.pass_over()
            };
        }
        self.bytes += bytes.len() as u64;
        let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
        if self.files.get(&path).is_some_and(|earlier| *earlier != bytes) {
            return Err(BadSubmission::Refused(format!("Two different files are called {shown}.")));
        }
        self.files.insert(path, bytes);
        if self.files.len() > MOST_FILES + self.other_files {
            return Err(too_much(&format!("{MOST_FILES} source and text files")));
        }
        Ok(())
    }

    /// Reading a huge file in vain counts as many entries, so that it cannot go on for long.
    fn pass_over(&mut self) -> Result<(), BadSubmission> {
        self.entries += MOST_ENTRIES / 4;
        if self.entries > MOST_ENTRIES {
            Err(too_much(&format!("{MOST_MEGABYTES} MB")))
        } else {
            Ok(())
        }
    }

    fn unpack(
        &mut self,
        folder: &str,
        name: &str,
        zip: impl Read + Seek,
    ) -> Result<(), BadSubmission> {
        let damaged = |error| {
            BadSubmission::Refused(format!(
                "{} cannot be opened ({error}). Make the zip again, with no password, or hand in \
                 the source files themselves.",
                shortened(&printable(name), 80)
            ))
        };
        let mut zip = ZipArchive::new(zip).map_err(damaged)?;
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?.into_owned();
            if self.wants(&name, entry.size())? && entry.is_file() {
                self.add(folder, &name, zip.by_index(index).map_err(damaged)?)?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Submission, BadSubmission> {
        // A zip inside is an old copy, unless there is nothing else.
        if !self.files.keys().any(|path| is_code(path)) {
            for (path, bytes) in self.files.clone() {
                if extension(&path) == "zip" {
                    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
                    self.unpack(folder, file_name(&path), Cursor::new(bytes))?;
                }
            }
        }
        let code = self.files.iter().filter(|(path, _)| is_code(path));
        let code: String = code.map(|(_, bytes)| text_of(bytes)).collect();
        // Only a string opens a file. A comment may well speak of `a.out`.
        let is_named =
            |name: &str| ['"', '\''].iter().any(|it| code.contains(&format!("{name}{it}")));
        self.files.retain(|path, _| {
            is_code(path) || (extension(path) != "zip" && is_named(file_name(path)))
        });
        // The folders that hold everything say only where it happened to be.
        let mut shared = self.files.keys().next().map_or("", |path| path.as_str());
        loop {
            let folder = shared.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1);
            shared = &shared[..folder];
            if self.files.keys().all(|path| path.starts_with(shared)) {
                break;
            }
        }
        let start = shared.len();
        let files = self.files.into_iter().map(|(path, bytes)| (path[start..].to_owned(), bytes));
        Ok(Submission { files: files.collect() })
    }
}

/// A source as text. Editors on Windows may begin it with a byte order mark, or save it as UTF-16.
pub(super) fn text_of(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// In lower case.
pub(super) fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
}

pub(super) fn is_code(path: &str) -> bool {
    let extension = extension(path);
    SOURCES.contains(&extension.as_str()) || HEADERS.contains(&extension.as_str())
}

fn is_litter(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_hidden = name.starts_with('.') && name != "." && name != "..";
    is_hidden || LITTER.iter().any(|it| name == *it || (it.ends_with('-') && name.starts_with(it)))
}

fn too_much(limit: &str) -> BadSubmission {
    BadSubmission::Refused(format!("There is more than {limit}. Hand in only your source files."))
}

fn unreadable(path: &Path, error: &dyn std::error::Error) -> BadSubmission {
    let path = printable(&path.to_string_lossy());
    BadSubmission::Unreadable(format!("{path} cannot be read: {}.", printable(&error.to_string())))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    const MAIN: &[u8] = b"int main() { fopen(\"cave.txt\", \"r\"); }";
    const PROJECT: [(&str, &[u8]); 9] = [
        ("Prog 6/main.CPP", MAIN),
        ("Prog 6/cave.txt", b"1 2 5 8"),
        ("Prog 6/notes.txt", b"to do"),
        ("Prog 6/a.out", b"\x7fELF"),
        ("Prog 6/old.zip", b"PK"),
        ("Prog 6/.vscode/tasks.json", b"{}"),
        ("Prog 6/cmake-build-debug/id.cpp", b"int main() {}"),
        ("Prog 6/venv/lib/six.py", b"pass"),
        ("__MACOSX/Prog 6/._main.CPP", b"\0\x05"),
    ];

    fn from_zip(bytes: &[u8]) -> Result<Submission, BadSubmission> {
        Submission::from_files([("work.zip".to_owned(), bytes.to_vec())])
    }

    fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.add_symlink("link.cpp", "../elsewhere.cpp", SimpleFileOptions::default()).unwrap();
        zip.finish().unwrap().into_inner()
    }

    fn uploaded(files: &[(&str, &[u8])]) -> Result<Submission, BadSubmission> {
        Submission::from_files(files.iter().map(|(name, it)| ((*name).to_owned(), it.to_vec())))
    }

    #[test]
    fn a_small_file_that_the_program_opens_is_kept_whatever_its_name() {
        let main = b"# Run a.out\nopen('steps.map')";
        let kept = uploaded(&[("main.py", main), ("steps.map", b"1"), ("a.out", b"\x7fELF")]);
        assert_eq!(kept.unwrap().to_string(), "main.py and steps.map");
    }

    #[test]
    fn one_program_is_the_same_submission_however_it_comes() {
        let loose = uploaded(&PROJECT[..2]).unwrap();
        assert_eq!(loose.files().map(|it| it.0).collect::<Vec<_>>(), ["cave.txt", "main.CPP"]);
        let zip = zipped(&PROJECT);
        assert_eq!(from_zip(&zip).unwrap(), loose);
        assert_eq!(uploaded(&PROJECT).unwrap(), loose);
        assert_eq!(uploaded(&[("work.zip", &zip), ("._work.zip", b"\0\x05")]).unwrap(), loose);
        assert_eq!(uploaded(&[("work.ZIP", &zip)]).unwrap(), loose);
        assert_eq!(from_zip(&zipped(&[("inner.zip", &zip)])).unwrap(), loose);
        assert_eq!(uploaded(&loose.files().collect::<Vec<_>>()).unwrap(), loose);

        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in PROJECT {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink("Prog 6/notes.txt", folder.path().join("link.cpp")).unwrap();
        assert_eq!(Submission::from_paths(&[folder.path().into()]).unwrap(), loose);
        let two = [PROJECT[0].0, PROJECT[1].0].map(|name| folder.path().join(name));
        assert_eq!(Submission::from_paths(&two).unwrap(), loose);
    }

    #[test]
    fn no_path_leaves_the_folder() {
        for name in ["../main.cpp", "a/../../main.cpp", "..\\main.cpp"] {
            let error = from_zip(&zipped(&[(name, MAIN)])).unwrap_err();
            assert!(error.to_string().contains("leads out"), "{name}");
        }
        let rooted = uploaded(&[("/a/main.cpp", MAIN), ("C:\\b\\game.h", b"")]).unwrap();
        assert_eq!(
            rooted.files().map(|it| it.0).collect::<Vec<_>>(),
            ["C_/b/game.h", "a/main.cpp"]
        );
    }

    #[test]
    fn what_is_too_much_or_damaged_is_refused() {
        let huge = vec![b' '; (MOST_MEGABYTES << 20) as usize + 1];
        let names: Vec<_> = (0..=MOST_FILES).map(|index| format!("{index}.h")).collect();
        let many: Vec<_> = names.iter().map(|name| (name.as_str(), MAIN)).collect();
        for (result, part) in [
            (uploaded(&[("main.cpp", &huge)]), "20 MB"),
            (uploaded(&many), "500 source"),
            (uploaded(&[("work.zip", b"not a zip")]), "work.zip cannot be opened"),
            (uploaded(&[("a.c", b"1"), ("a.c", b"2")]), "Two different files"),
        ] {
            assert!(result.unwrap_err().to_string().contains(part), "{part}");
        }
        assert!(uploaded(&[("log.txt", &huge), ("main.cpp", MAIN)]).is_ok());
    }
}
