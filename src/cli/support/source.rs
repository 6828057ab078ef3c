//! Finds the session that an argument names: a stored one's id, an exported file or a log.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::console::note;
use super::dates;
use crate::exercise::Attempt;
use crate::model::SessionId;
use crate::replay::import::{self, Imported, Summary};
use crate::replay::{outcome_name, rebuild};
use crate::session::Recording;
use crate::store::{Folder, SessionRow};
use crate::text::counted;

/// How the files start that are easily taken for a log or an export, and what to do with each.
const WRAPPINGS: [(&[u8], &str); 9] = [
    (b"\x1f\x8b", "compressed with gzip; unpack it first, with `gunzip`"),
    (b"\xfd7zXZ\0", "compressed with xz; unpack it first, with `unxz`"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first, with `unzstd`"),
    (b"BZh", "compressed with bzip2; unpack it first, with `bunzip2`"),
    (b"PK\x03\x04", "a zip archive; unpack it first, with `unzip`"),
    (b"7z\xbc\xaf\x27\x1c", "a 7z archive; unpack it first, with `7z x`"),
    (b"LPKSHHRH", "a systemd journal; turn it into text first, with `journalctl --file`"),
    (b"<!doctype html", "a web page; open it in a browser, or export the session without --format"),
    (
        b"{\"version\":2,",
        "an asciicast; use `asciinema play`, or export the session without --format",
    ),
];

#[derive(clap::Args)]
pub struct Source {
    /// A session's id, an exported file, or the server's log
    #[arg(value_name = "ID|FILE")]
    source: PathBuf,
    /// Which session, of a file that holds several [default: list them]
    #[arg(long, value_name = "ID")]
    session: Option<SessionId>,
    #[arg(skip)]
    lists_on_stderr: bool,
}

/// The id that an argument is, unless it is a file's name.
pub fn stored_id(source: &Path) -> Option<SessionId> {
    source.to_str()?.parse().ok()
}

pub fn load_stored(id: SessionId, folder: &Folder) -> Result<(SessionRow, Recording)> {
    folder.read()?.recording(id)?.with_context(|| {
        let folder = folder.path().display();
        format!("there is no session {id} in {folder}; `wumpd sessions` lists them")
    })
}

/// Visits `only` one session of a file, or all, and returns the file's faults. To find no session
/// is an error.
pub fn each_in_file(
    path: &Path,
    only: Option<SessionId>,
    mut visit: impl FnMut(Recording),
) -> Result<Vec<String>> {
    let mut is_any_found = false;
    let faults = read_file(path, |file| {
        import::each_recording(file, only, |recording| {
            is_any_found = true;
            visit(recording);
        })
    })?;
    let faults = with_name(path, faults);
    if is_any_found { Ok(faults) } else { Err(nothing_found(path, only, faults)) }
}

/// Opens a file for `read`, unless its first bytes show that it is no log and no export.
fn read_file<T>(path: &Path, read: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
    let name = path.display();
    let cannot_read = || format!("cannot read {name}");
    let mut file = File::open(path).with_context(cannot_read)?;
    // A pipe cannot be rewound, so these bytes are put back in front of the rest.
    let mut start = Vec::new();
    Read::take(&mut file, 16).read_to_end(&mut start).with_context(cannot_read)?;
    if start.starts_with(b"SQLite format 3\0") {
        bail!("{name} is a database; give it as --data {name}, with a session's id");
    }
    if let Some((_, what)) = WRAPPINGS.iter().find(|(magic, _)| start.starts_with(magic)) {
        bail!("{name} is {what}");
    }
    read(&mut start.as_slice().chain(file)).with_context(cannot_read)
}

fn with_name(path: &Path, faults: Vec<String>) -> Vec<String> {
    faults.iter().map(|fault| format!("{}: {fault}", path.display())).collect()
}

fn nothing_found(path: &Path, only: Option<SessionId>, faults: Vec<String>) -> anyhow::Error {
    let name = path.display();
    match (faults.first(), only) {
        (Some(fault), None) => anyhow!("{fault}"),
        (Some(fault), Some(id)) => anyhow!("found no usable session {id}: {fault}"),
        (None, Some(id)) => {
            anyhow!("{name} holds no session {id}; `wumpd replay {name}` lists those that it holds")
        }
        (None, None) => {
            anyhow!("{name} holds no session; give a file from `wumpd export`, or a server's log")
        }
    }
}

impl Source {
    pub fn listing_on_stderr(self) -> Self {
        Self { lists_on_stderr: true, ..self }
    }

    /// Hands the session to `show`, and then reports whatever was wrong with it or its file. If
    /// there are several to choose from, it lists them and fails, so that no script takes the list
    /// for a transcript or an export. Only the database knows which exercise an attempt was at.
    pub fn with_recording(
        self,
        folder: &Folder,
        show: impl FnOnce(Recording, Option<Attempt>) -> Result<()>,
    ) -> Result<()> {
        let mut attempt = None;
        let (recording, mut faults) = match (stored_id(&self.source), self.session) {
            (Some(id), Some(other)) if other != id => {
                bail!("{id} is a session's id already; --session chooses among those of a file")
            }
            (Some(id), _) => {
                let (row, recording) = load_stored(id, folder)?;
                attempt = row.attempt;
                (recording, Vec::new())
            }
            (None, Some(id)) => self.chosen_in_file(id)?,
            (None, None) => self.alone_in_file()?,
        };
        faults.extend(rebuild(&recording).err().map(|mismatch| mismatch.to_string()));
        show(recording, attempt)?;
        let Some(last) = faults.pop() else { return Ok(()) };
        faults.iter().for_each(|fault| note(format!("wumpd: {fault}")));
        bail!(last)
    }

    fn chosen_in_file(&self, id: SessionId) -> Result<(Recording, Vec<String>)> {
        let imported = read_file(&self.source, |file| import::read(file, Some(id)))?;
        self.the_one(imported)
    }

    /// The file is read only once, since it may be a pipe.
    fn alone_in_file(&self) -> Result<(Recording, Vec<String>)> {
        let out: Box<dyn Write> =
            if self.lists_on_stderr { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let mut out = BufWriter::new(out);
        let mut count = 0;
        let imported = read_file(&self.source, |file| {
            import::read_or_list(file, |summary| {
                if count == 0 {
                    write_row(&mut out, ["ID", "Started", "Player", "Game", "Outcome", "Lines"])?;
                }
                count += 1;
                write_row(&mut out, cells(summary))
            })
        })?;
        out.flush()?;
        if count == 0 {
            return self.the_one(imported);
        }
        for fault in with_name(&self.source, imported.faults) {
            note(format!("wumpd: {fault}"));
        }
        let count = counted(count, "session");
        bail!("{} holds {count}; choose one with --session ID", self.source.display())
    }

    fn the_one(&self, mut imported: Imported) -> Result<(Recording, Vec<String>)> {
        let faults = with_name(&self.source, imported.faults);
        match imported.recordings.pop() {
            Some(recording) => Ok((recording, faults)),
            None => Err(nothing_found(&self.source, self.session, faults)),
        }
    }
}

/// The columns have fixed widths, so that a row need not wait for the end of a long file.
fn write_row(out: &mut impl Write, cells: [impl std::fmt::Display; 6]) -> io::Result<()> {
    let [id, started, player, game, outcome, lines] = cells;
    writeln!(out, "{id:<7} {started:<20} {player:<21} {game:<9} {outcome:<11} {lines}")
}

fn cells(summary: Summary) -> [String; 6] {
    let Summary { id, started, player, game, outcome, lines, may_go_on } = summary;
    let (outcome, lines) = if may_go_on {
        ("unknown", format!("{lines}+"))
    } else {
        (outcome_name(outcome), lines.to_string())
    };
    [id.to_string(), dates::local(started), player, game.to_string(), outcome.to_owned(), lines]
}
