//! `wumpd prune`

use anyhow::{Result, ensure};
use jiff::Timestamp;

use super::support::console::{is_confirmed, note, print};
use super::support::dates;
use crate::store::Folder;
use crate::text::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Remove the sessions that were last played before this date or time
    #[arg(long, value_name = "DATE", value_parser = dates::moment)]
    before: Timestamp,
    /// Also remove the attempts of the lab with this id, and so its grades
    #[arg(long, value_name = "ID")]
    lab: Option<String>,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let (db, lab) = (folder.open()?, args.lab.map(|id| id.to_lowercase()));
    if let Some(lab) = &lab {
        let is_known = db.attempts_by_lab()?.iter().any(|(id, _)| id == lab);
        ensure!(is_known, "no attempt belongs to a lab '{lab}'; give the id from its lab file");
    }
    let (sessions, kept) = db.old_sessions(args.before, lab.as_deref())?;
    if kept > 0 {
        note(format!(
            "Keeping {} at exercises. To remove a lab's, add --lab ID.",
            counted(kept, "attempt")
        ));
    }
    let count = counted(sessions.len(), "session");
    if !sessions.is_empty() && !args.yes {
        let question = format!("Remove {count} from before {}? [y/N] ", dates::local(args.before));
        ensure!(is_confirmed(&question)?, "nothing was removed; answer y, or add --yes");
    }
    db.remove_sessions(&sessions)?;
    print(format!("Removed {count}.\n"))
}
