//! Finds the session that an argument names: a stored one's id, an exported file or a log.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::console::note;
use crate::model::SessionId;
use crate::replay::import::{self, Imported};
use crate::session::Recording;
use crate::store::Folder;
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

/// Reads `only` one session of a file, or all.
pub fn load(source: &Path, only: Option<SessionId>, folder: &Folder) -> Result<Imported> {
    if let Some(id) = source.to_str().and_then(|text| text.parse().ok()) {
        let (_, recording) = folder.open()?.recording(id)?.with_context(|| {
            format!(
                "there is no session {id} in {}; `wumpd sessions` lists them",
                folder.path().display()
            )
        })?;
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
