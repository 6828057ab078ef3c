//! The files of a download, be it a zip or a folder. Each is read only when it is needed.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::check::{BadSubmission, Submission};
use crate::cli::support::console::note;
use crate::lab::downloads::Delivery;

/// Enough for 2,000 students who each hand in a project of some hundred files.
const MOST_FILES: usize = 1_000_000;
/// As for an upload. The rest of a larger file is not read: source of that size is refused anyway,
/// and a zip without its end cannot be opened.
const MOST_BYTES: u64 = 100 << 20;

pub struct Files {
    /// With `/` between their folders.
    pub paths: Vec<String>,
    source: Source,
}

/// Each list runs parallel to [`Files::paths`].
enum Source {
    Zip(ZipArchive<BufReader<File>>, Vec<usize>),
    Folder(Vec<PathBuf>),
}

impl Files {
    pub fn open(path: &Path) -> Result<Self> {
        let files = if path.is_dir() { Self::in_folder(path) } else { Self::in_zip(path) };
        files.with_context(|| format!("cannot read {}", path.display()))
    }

    fn in_folder(folder: &Path) -> Result<Self> {
        let (mut paths, mut places) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(folder).min_depth(1) {
            let entry = entry?;
            let path = entry.path().strip_prefix(folder)?.to_string_lossy();
            if entry.file_type().is_file() {
                add(&mut paths, &path)?;
                places.push(entry.into_path());
            } else if !entry.file_type().is_dir() {
                note_link(&path);
            }
        }
        Ok(Self { paths, source: Source::Folder(places) })
    }

    fn in_zip(path: &Path) -> Result<Self> {
        let zip = ZipArchive::new(BufReader::new(File::open(path)?));
        let zip = zip.context("give a folder, or a zip that was downloaded whole")?;
        let (mut paths, mut places) = (Vec::new(), Vec::new());
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            // Many programs write names in UTF-8 without saying so.
            let path =
                str::from_utf8(entry.name_raw()).map(Into::into).or_else(|_| entry.name())?;
            if entry.is_file() {
                add(&mut paths, &path)?;
                places.push(index);
            } else if !entry.is_dir() {
                note_link(&path);
            }
        }
        Ok(Self { paths, source: Source::Zip(zip, places) })
    }

    fn read(&mut self, place: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut take = |file: &mut dyn Read| file.take(MOST_BYTES).read_to_end(&mut bytes);
        let read = match &mut self.source {
            Source::Zip(zip, places) => {
                zip.by_index(places[place]).map_err(Into::into).and_then(|mut it| take(&mut it))
            }
            Source::Folder(places) => File::open(&places[place]).and_then(|mut it| take(&mut it)),
        };
        read.with_context(|| format!("cannot read {} in the download", self.paths[place]))?;
        Ok(bytes)
    }

    /// The outer error is the download's fault, and the inner one the student's.
    pub fn submission(&mut self, delivery: &Delivery) -> Result<Result<Submission, BadSubmission>> {
        let names = delivery.original_names(|name| {
            // A comment at the top of a file may name it too, but only code needs the name to stay.
            let (quoted, within) = (format!("{name}\""), format!("{name}'"));
            delivery.files.iter().filter(|(_, other)| other != name).any(|(place, _)| {
                // A file that cannot be read is reported below.
                let bytes = self.read(*place).unwrap_or_default();
                let text = String::from_utf8_lossy(&bytes);
                text.contains(&quoted) || text.contains(&within)
            })
        });
        let mut failure = None;
        let files = names.into_iter().map_while(|(place, name)| {
            self.read(place).map(|bytes| (name, bytes)).map_err(|it| failure = Some(it)).ok()
        });
        let submission = Submission::from_files(files);
        failure.map_or(Ok(submission), Err)
    }
}

fn add(paths: &mut Vec<String>, path: &str) -> Result<()> {
    ensure!(paths.len() < MOST_FILES, "it has more than {MOST_FILES} files");
    let steps: Vec<_> = path.split(['/', '\\']).filter(|it| !["", "."].contains(it)).collect();
    paths.push(steps.join("/"));
    Ok(())
}

fn note_link(path: &str) {
    note(format!("Left out {path}, which is a link or a device."));
}
