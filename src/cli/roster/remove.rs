//! `wumpd roster remove`

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};

use crate::cli::support::console::{is_confirmed, note, print};
use crate::lab::roster;
use crate::model::Role;
use crate::store::Folder;
use crate::text::counted;

#[derive(clap::Args)]
pub struct Args {
    /// An id, login, e-mail address, @handle or full name
    #[arg(required_unless_present = "all")]
    who: Vec<String>,
    /// Erase every student, dropped ones too. Staff stay
    #[arg(long, conflicts_with = "who")]
    all: bool,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let db = folder.open()?;
    let (players, who) = if args.all {
        let roster = db.roster_with_dropped()?;
        let students = roster.iter().filter(|account| account.role == Role::Student);
        let students: Vec<_> = students.map(|account| account.id).collect();
        let who = counted(students.len(), "student");
        (students, who)
    } else {
        let account = roster::find(&db, &args.who.join(" "), false)?;
        (vec![account.id], roster::describe(&account))
    };
    ensure!(
        !folder.would_wiping_stall_a_server()?,
        "nothing was removed: the database is so large that erasing would hold up the running \
         server's players. Stop the server first. Until then, `wumpd roster drop` ends someone's \
         access at once"
    );
    if io::stdin().is_terminal() && !args.yes && !players.is_empty() {
        let question = format!("Erase {who} for good, with every session and grade? [y/N] ");
        ensure!(
            is_confirmed(&question)?,
            "nothing was removed. `wumpd roster drop` ends someone's access and keeps their work"
        );
    }
    let sessions = counted(db.erase_accounts(&players)?, "session");
    for copy in folder.copies() {
        note(format!("The older copy {} may still hold them: delete it yourself.", copy.display()));
    }
    let done = format!("Removed {who} and {sessions}");
    let traces =
        || format!("{done}, but traces stay in the database's files until the next removal");
    let is_wiped = db.wipe_unused_space().with_context(traces)?;
    ensure!(is_wiped, "{}, or until the program that is reading them ends", traces());
    print(format!("{done}.\n"))
}
