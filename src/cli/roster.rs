//! `wumpd roster`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::support::console::{note, print};
use super::support::inputs::{self, ListArgs};
use crate::lab::roster::{self, Issued};
use crate::model::Role;
use crate::store::Folder;
use crate::text::counted;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add the students of a class list, and print the newcomers' codes as CSV
    Import {
        /// A platform's export, or a typed list
        file: PathBuf,
        #[command(flatten)]
        list: ListArgs,
    },
    /// Print the students and staff as CSV
    List,
    /// Add one person, and print their code as CSV
    Add {
        #[arg(required = true)]
        name: Vec<String>,
        /// Their student id
        #[arg(long)]
        id: Option<String>,
        /// Make them staff
        #[arg(long)]
        staff: bool,
    },
    /// Replace a code, and print the new one as CSV
    Reset {
        /// An id, login, e-mail address, handle or full name
        #[arg(required_unless_present = "all")]
        who: Vec<String>,
        /// Replace every student's code
        #[arg(long, conflicts_with = "who")]
        all: bool,
    },
    /// Remove someone, with all their sessions
    Remove {
        /// An id, login, e-mail address, handle or full name
        #[arg(required = true)]
        who: Vec<String>,
    },
}

pub fn run(command: Command, folder: &Folder) -> Result<()> {
    match command {
        Command::Import { file, list } => import(&file, list, folder),
        Command::List => print(roster::list_csv(&folder.open()?.roster()?)),
        Command::Add { name, id, staff } => {
            let (db, role) = (folder.create()?, if staff { Role::Staff } else { Role::Student });
            let added = db
                .transaction(|| roster::add(&db, &name.join(" "), &id.unwrap_or_default(), role))?;
            hand_out(&[added], folder)
        }
        Command::Reset { who, all } => {
            let db = folder.open()?;
            let issued = db.transaction(|| {
                let accounts = match all {
                    true => {
                        db.roster()?.into_iter().filter(|it| it.role == Role::Student).collect()
                    }
                    false => vec![roster::find(&db, &who.join(" "), false)?],
                };
                accounts
                    .into_iter()
                    .map(|account| roster::reset(&db, account))
                    .collect::<Result<Vec<_>, _>>()
            })?;
            hand_out(&issued, folder)
        }
        Command::Remove { who } => {
            let db = folder.open()?;
            let account = roster::find(&db, &who.join(" "), false)?;
            let sessions = counted(db.remove_account(account.id)?, "session");
            print(format!("Removed {} ({}) and {sessions}.\n", account.person.name, account.handle))
        }
    }
}

fn import(file: &Path, args: ListArgs, folder: &Folder) -> Result<()> {
    let nothing = "nothing was imported";
    let list = inputs::class_list(file, args).context(nothing)?;
    let db = folder.create()?;
    let newcomers = db.transaction(|| roster::import(&db, &list.students));
    let newcomers = newcomers.with_context(|| format!("{nothing}: {}", file.display()))?;
    note(format!("Read {} as {}.", file.display(), list.reading()));
    list.skipped.iter().for_each(|row| note(format!("Skipped {row}: not a student.")));
    let known = list.students.len() - newcomers.len();
    note(format!(
        "Added {}. Already on the list, with code and work kept: {known}.",
        counted(newcomers.len(), "student")
    ));
    hand_out(&newcomers, folder)
}

fn hand_out(issued: &[Issued], folder: &Folder) -> Result<()> {
    note(format!("Data folder: {}", folder.path().display()));
    if !issued.is_empty() {
        note("Keep this output: a code is shown only once.");
    }
    print(roster::codes_csv(issued))
        .context("the codes were not written; `wumpd roster reset` makes new ones")
}
