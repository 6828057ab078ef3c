//! `wumpd prune`

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use jiff::Timestamp;

use super::support::console::{is_confirmed, note, print};
use super::support::dates;
use crate::store::Folder;
use crate::text::{counted, listed};

#[derive(clap::Args)]
pub struct Args {
    /// Remove the sessions that were last played before this date or time
    #[arg(long, value_name = "DATE", value_parser = dates::moment)]
    before: Timestamp,
    /// Also remove the attempts and submissions made under this lab id, and so their grades
    #[arg(long, value_name = "ID")]
    lab: Option<String>,
    /// Do not ask; needed when there is no terminal
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    folder.use_reserve();
    let db = folder.open()?;
    let lab = args.lab.map(|id| id.to_lowercase());
    if let Some(lab) = &lab {
        let ids: Vec<_> = db.attempts_by_lab()?.into_iter().map(|(id, _)| id).collect();
        let known = if ids.is_empty() { "none".to_owned() } else { listed(&ids, "and") };
        ensure!(ids.contains(lab), "no attempt was made under the id '{lab}'; there is {known}");
    }
    let old = db.old_sessions(args.before, lab.as_deref())?;
    if old.kept_attempts > 0 {
        note(format!(
            "Keeping {} at exercises. To remove a lab's, add --lab ID.",
            counted(old.kept_attempts, "attempt")
        ));
    }
    let and_submissions = match old.submissions.len() {
        0 => String::new(),
        count => format!(" and {}", counted(count, "submission")),
    };
    if old.count() + old.submissions.len() > 0 && !args.yes {
        let count = counted(old.count(), "session") + &and_submissions;
        let sessions = format!("{count} from before {}", dates::local(args.before));
        // A script's input is no answer, though it may happen to start with a "y".
        ensure!(io::stdin().is_terminal(), "nothing was removed. To remove {sessions}, add --yes");
        let question = format!("Remove {sessions}? [y/N] ");
        ensure!(is_confirmed(&question)?, "nothing was removed; answer y, or add --yes");
    }
    let removed = db.prune(&old)?;
    if removed < old.count() {
        note(format!("Keeping {} played just now.", counted(old.count() - removed, "session")));
    }
    print(format!("Removed {}{and_submissions}.\n", counted(removed, "session")))
}
