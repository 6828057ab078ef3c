//! Finds the session that an argument names: a stored one's id, an exported file or a log.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::console::note;
use crate::model::SessionId;
use crate::replay::import::{self, Imported};
use crate::session::Recording;
use crate::store::{Folder, SessionRow};
use crate::text::{counted, listed};

#[derive(clap::Args)]
pub struct Source {
    /// A session's id, an exported file, or the server's JSON log
    #[arg(value_name = "ID|FILE")]
    source: PathBuf,
    /// Which session, of a file that holds several
    #[arg(long, value_name = "ID")]
    session: Option<SessionId>,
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

/// Reads `only` one session of a file, or all.
pub fn load(source: &Path, only: Option<SessionId>, folder: &Folder) -> Result<Imported> {
    if let Some(id) = stored_id(source) {
        let (_, recording) = load_stored(id, folder)?;
        return Ok(Imported { recordings: vec![recording], faults: Vec::new() });
    }
    let name = source.display();
    let read = File::open(source).and_then(|file| import::read(BufReader::new(file), only));
    let mut imported = read.with_context(|| format!("cannot read {name}"))?;
    imported.faults.iter_mut().for_each(|fault| *fault = format!("{name}: {fault}"));
    match (&imported.recordings[..], imported.faults.first(), only) {
        ([], Some(fault), _) => bail!("{fault}"),
        ([], None, Some(id)) => {
            bail!("{name} holds no session {id}; it must be an export, or a log in JSON")
        }
        ([], None, None) => bail!(
            "{name} holds no session; give a file from `wumpd export`, or a log written \
             with --log-format json"
        ),
        _ => Ok(imported),
    }
}

impl Source {
    /// Hands the session to `show`, and then reports whatever was wrong with it or its file.
    pub fn with_recording(
        self,
        folder: &Folder,
        show: impl FnOnce(Recording) -> Result<()>,
    ) -> Result<()> {
        let Imported { recordings, mut faults } = load(&self.source, self.session, folder)?;
        let [recording] = <[Recording; 1]>::try_from(recordings).map_err(|several| {
            let some = listed(several.iter().take(5).map(|it| it.id), "or");
            let (name, count) = (self.source.display(), counted(several.len(), "session"));
            anyhow::anyhow!("{name} holds {count}; choose one with --session, such as {some}")
        })?;
        faults
            .extend(crate::replay::rebuild(&recording).err().map(|mismatch| mismatch.to_string()));
        show(recording)?;
        let Some(last) = faults.pop() else { return Ok(()) };
        faults.iter().for_each(|fault| note(format!("wumpd: {fault}")));
        bail!(last)
    }
}
