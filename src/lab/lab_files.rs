//! The lab files that a server was given, and the last good version of each.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::{Lab, doubts};
use crate::store::{self, Db};
use crate::text::printable;

/// Ten times what the largest lab needs. Reading a file takes up to a hundred times its size.
const MAX_FILE_BYTES: u64 = 256 << 10;
/// A lab a day for a term, and to spare.
const MAX_LABS: usize = 200;

/// Each file's bytes, or why they cannot be read. A folder that cannot be read stands for itself.
type Contents = BTreeMap<PathBuf, Result<Vec<u8>, String>>;

/// Files and folders of labs. It blocks on the disk, and whoever polls it decides how often.
#[derive(Clone, Default)]
pub struct LabFiles {
    paths: Vec<PathBuf>,
    /// What `labs` was made from, and what the last poll found.
    applied: Contents,
    seen: Contents,
    labs: BTreeMap<PathBuf, Arc<Lab>>,
    mistakes: Vec<String>,
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    match read {
        Err(error) => Err(format!("cannot read {}: {error}", path.display())),
        Ok(length) if length as u64 > MAX_FILE_BYTES => {
            Err(format!("{} is larger than the limit of 256 KiB", path.display()))
        }
        Ok(_) => Ok(bytes),
    }
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Lab, String> {
    let lab = Lab::parse(bytes).map_err(|mistake| in_file(path, &mistake))?;
    let file = printable(&path.file_name().unwrap_or_default().to_string_lossy());
    Ok(Lab { file, ..lab })
}

fn in_file(path: &Path, mistake: &str) -> String {
    format!("{}: {mistake}", printable(&path.to_string_lossy()))
}

pub fn read_lab(path: &Path) -> Result<Lab, String> {
    parse(path, &read(path)?)
}

/// The labs of the other files in a lab file's folder. One that cannot be read is no lab.
pub fn labs_beside(file: &Path) -> Vec<(PathBuf, Lab)> {
    let folder = std::path::absolute(file).ok().and_then(|file| Some(file.parent()?.to_owned()));
    let mut files = folder.and_then(|folder| files_in(&folder).ok()).unwrap_or_default();
    files.retain(|other| other.is_file() && !same_file::is_same_file(other, file).unwrap_or(true));
    files.into_iter().filter_map(|other| read_lab(&other).ok().map(|lab| (other, lab))).collect()
}

/// Hidden files are left out, since editors keep their working copies in them.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let cannot = |error| format!("cannot read {}: {error}", folder.display());
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(cannot)? {
        let entry = entry.map_err(cannot)?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.ends_with(".toml") && !name.starts_with(['.', '~', '#']) {
            files.push(entry.path());
        }
    }
    if files.len() > MAX_LABS {
        return Err(format!("{} has more than {MAX_LABS} lab files", folder.display()));
    }
    Ok(files)
}

impl LabFiles {
    /// At the start there is no good version to fall back on, so any mistake is an error.
    pub fn open(paths: Vec<PathBuf>) -> Result<Self, String> {
        let mut files = Self { paths, ..Self::default() };
        files.seen = files.read_all();
        let Ok(()) = files.apply(|_| Ok::<_, Infallible>(None));
        if !files.mistakes.is_empty() {
            return Err(files.mistakes.join("\n"));
        }
        match files.paths.first() {
            Some(folder) if files.labs.is_empty() => {
                Err(format!("{} has no lab file, whose name would end in .toml", folder.display()))
            }
            Some(_) | None => Ok(files),
        }
    }

    /// The files and folders, as they were given.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// In the order of their files' names.
    pub fn labs(&self) -> Vec<Arc<Lab>> {
        self.labs.values().cloned().collect()
    }

    /// Why some files' present contents are not in force.
    pub fn mistakes(&self) -> &[String] {
        &self.mistakes
    }

    /// Returns whether there is an edit to apply. It waits until two polls find the same, because
    /// an editor may be halfway through saving, and half a lab file can be a valid one.
    pub fn poll(&mut self) -> bool {
        let found = self.read_all();
        let is_settled = found == self.seen;
        self.seen = found;
        is_settled && self.seen != self.applied
    }

    /// Why the labs do not fit what is stored, if they do not.
    pub fn doubts(&self, db: &Db, now: Timestamp) -> store::Result<Option<String>> {
        let mut doubts = Vec::new();
        for (path, lab) in &self.labs {
            doubts.extend(doubts::check(db, lab, now)?.map(|it| in_file(path, &it)));
        }
        Ok((!doubts.is_empty()).then(|| doubts.join("\n")))
    }

    fn read_all(&self) -> Contents {
        let mut contents = Contents::new();
        for path in &self.paths {
            let files = if path.is_dir() { files_in(path) } else { Ok(vec![path.clone()]) };
            match files {
                Ok(files) => {
                    contents.extend(files.iter().map(|it| (it.clone(), self.read_one(it))))
                }
                Err(mistake) => contents.extend([(path.clone(), Err(mistake))]),
            }
        }
        contents
    }

    /// A pipe, as of `--lab <(...)`, can be read only once.
    fn read_one(&self, path: &Path) -> Result<Vec<u8>, String> {
        match self.seen.get(path) {
            Some(before) if path.exists() && !path.is_file() => before.clone(),
            Some(_) | None => read(path),
        }
    }

    /// Takes in what the last poll found. `doubt` is given each changed lab. If it answers, the
    /// edit is held back like one with a mistake.
    pub fn apply<E>(&mut self, doubt: impl Fn(&Lab) -> Result<Option<String>, E>) -> Result<(), E> {
        self.applied = self.seen.clone();
        self.mistakes.clear();
        // A lab goes when its file leaves a folder, but not when the folder cannot be read.
        self.labs.retain(|path, _| path.ancestors().any(|it| self.seen.contains_key(it)));
        let mut new = Vec::new();
        for (path, bytes) in &self.seen {
            match bytes.as_ref().map_err(String::clone).and_then(|bytes| parse(path, bytes)) {
                Ok(lab) => new.push((path, lab)),
                Err(mistake) => self.mistakes.push(mistake),
            }
        }
        // The files that had a lab come first, so that a copy cannot take its id.
        new.sort_by_key(|(path, _)| !self.labs.contains_key(*path));
        for (path, lab) in new {
            match self.sharer_of_id(path, &lab) {
                Some((other, _)) if same_file::is_same_file(other, path).unwrap_or(false) => {}
                Some((other, id)) => self.mistakes.push(format!(
                    "{}: the id '{id}' is that of {} too; give each lab its own, in `was` as well",
                    path.display(),
                    other.display()
                )),
                None if self.labs.get(path).is_some_and(|old| **old == lab) => {}
                None => match doubt(&lab)? {
                    Some(why) => self.mistakes.push(in_file(path, &why)),
                    None => drop(self.labs.insert(path.clone(), Arc::new(lab))),
                },
            }
        }
        Ok(())
    }

    /// Another file whose attempts would count for `lab` too, and the id that they share.
    fn sharer_of_id(&self, path: &Path, lab: &Lab) -> Option<(&PathBuf, &String)> {
        let mut others = self.labs.iter().filter(|(other, _)| *other != path);
        others.find_map(|(other, its)| {
            Some((other, its.ids().find(|id| lab.ids().any(|own| own == *id))?))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::lab::test_lab_file;

    /// The ids and the mistakes, once an edit has settled.
    fn settled(files: &mut LabFiles) -> (String, String) {
        assert_eq!([files.poll(), files.poll()], [false, true]);
        files.apply(|_| Ok::<_, ()>(None)).unwrap();
        assert!(!files.poll());
        (files.labs().iter().map(|lab| lab.id.clone()).collect(), files.mistakes().concat())
    }

    #[test]
    fn a_folder_is_followed_and_no_slip_takes_a_lab_away() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("labs");
        let write =
            |name, id| fs::write(folder.join(name), test_lab_file().replace("lab-1", id)).unwrap();
        fs::create_dir(&folder).unwrap();
        assert!(LabFiles::open(vec![folder.clone()]).is_err());
        write("b.toml", "b");
        write(".b.toml", "hidden");
        let mut files = LabFiles::open(vec![folder.clone(), folder.join("./b.toml")]).unwrap();
        files.paths.pop();

        write("a copy.TOML", "b");
        let (ids, mistakes) = settled(&mut files);
        assert!(ids == "b" && mistakes.contains("a copy.TOML: the id 'b'"), "{mistakes}");
        write("a copy.TOML", "a\"\nwas = \"b");
        let (ids, mistakes) = settled(&mut files);
        assert!(ids == "b" && mistakes.contains("a copy.TOML: the id 'b'"), "{mistakes}");
        write("a copy.TOML", "a");
        write("b.toml", "b\"");
        let (ids, mistakes) = settled(&mut files);
        assert!(ids == "ab" && mistakes.contains("b.toml: line 5"), "{mistakes}");
        fs::remove_file(folder.join("b.toml")).unwrap();
        assert_eq!(settled(&mut files), ("a".to_owned(), String::new()));
        fs::remove_dir_all(&folder).unwrap();
        let (ids, mistakes) = settled(&mut files);
        assert!(ids == "a" && mistakes.contains("cannot read"), "{mistakes}");
    }
}
