//! `wumpd roster`

mod codes;
mod import;
mod remove;
mod set;

use anyhow::{Result, ensure};

use super::support::console::{note, print};
use super::support::output::DetailArgs;
use crate::lab::roster;
use crate::model::Role;
use crate::store::{Db, Folder};
use codes::CodeArgs;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add the students of a class list, and print the newcomers' codes as CSV
    Import(Box<import::Args>),
    /// Print the students and staff as CSV
    List(DetailArgs),
    /// Add one person, or bring back one who was dropped, and print their code as CSV
    Add {
        #[arg(required = true)]
        name: Vec<String>,
        /// Their student id
        #[arg(long)]
        id: Option<String>,
        /// Make them staff
        #[arg(long)]
        staff: bool,
        #[command(flatten)]
        codes: CodeArgs,
    },
    /// Replace a code, and print the new one as CSV
    Reset {
        /// An id, login, e-mail address, @handle or full name
        #[arg(required_unless_present = "all")]
        who: Vec<String>,
        /// Replace every student's code
        #[arg(long, conflicts_with = "who")]
        all: bool,
        #[command(flatten)]
        codes: CodeArgs,
    },
    /// Move a student to a section or give them extra time, or show what is set
    Set(set::Args),
    /// End someone's access and take them out of the grades, but keep their work
    Drop {
        /// An id, login, e-mail address, @handle or full name
        #[arg(required = true)]
        who: Vec<String>,
    },
    /// Erase someone for good, with all their sessions
    Remove(remove::Args),
}

pub fn run(command: Command, folder: &Folder) -> Result<()> {
    match command {
        Command::Import(args) => import::run(*args, folder),
        Command::List(details) => {
            print(roster::list_csv(&folder.read()?.roster()?, details.wanted()))
        }
        Command::Add { name, id, staff, codes } => {
            let role = if staff { Role::Staff } else { Role::Student };
            add(folder, &name.join(" "), &id.unwrap_or_default(), role, &codes)
        }
        Command::Reset { who, all, codes } => {
            let db = folder.open()?;
            codes.issue(&db, || {
                let accounts = match all {
                    true => {
                        db.roster()?.into_iter().filter(|it| it.role == Role::Student).collect()
                    }
                    false => vec![roster::find(&db, &who.join(" "), false)?],
                };
                accounts.into_iter().map(|account| Ok(roster::reset(&db, account)?)).collect()
            })
        }
        Command::Set(args) => set::run(args, &folder.open()?),
        Command::Drop { who } => drop_from_class(&folder.open()?, &who),
        Command::Remove(args) => remove::run(args, folder),
    }
}

fn add(folder: &Folder, name: &str, id: &str, role: Role, codes: &CodeArgs) -> Result<()> {
    let db = folder.create()?;
    let mut remarks = Vec::new();
    codes.issue(&db, || {
        let before = db.roster_with_dropped()?;
        let (account, code) = roster::add(&db, name, id, role)?;
        remarks = roster::remarks_on_adding(&account, &before);
        Ok(vec![(account, code)])
    })?;
    note(format!("Data folder: {}", folder.path().display()));
    remarks.iter().for_each(note);
    Ok(())
}

fn drop_from_class(db: &Db, who: &[String]) -> Result<()> {
    let account = roster::find(db, &who.join(" "), false)?;
    let who = roster::describe(&account);
    ensure!(account.role >= Role::Student, "{who} is not on the class list");
    if account.is_dropped {
        return print(format!("Nothing to do for {who}.\n"));
    }
    db.transaction(|| db.set_dropped(account.id, true))?;
    print(format!(
        "Dropped {who}. Their work is kept, and an import or `roster add` brings them back.\n"
    ))
}
