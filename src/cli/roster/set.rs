//! `wumpd roster set`

use anyhow::{Result, ensure};

use crate::cli::support::console::{note, print};
use crate::lab::roster;
use crate::model::Role;
use crate::store::Db;

#[derive(clap::Args)]
pub struct Args {
    /// An id, login, e-mail address, @handle or full name
    #[arg(required = true)]
    who: Vec<String>,
    /// Move them to this section; repeat it for several, or give '' for none
    #[arg(long, value_name = "NAME")]
    section: Vec<String>,
    /// Stretch each of their windows by this factor, like 1.5; 1 is the usual time
    #[arg(long, value_name = "FACTOR", value_parser = roster::time_factor)]
    time: Option<f64>,
}

/// Without a flag, it only shows what is set.
pub fn run(args: Args, db: &Db) -> Result<()> {
    let account = db.transaction(|| -> Result<_> {
        let mut account = roster::find(db, &args.who.join(" "), false)?;
        ensure!(account.role == Role::Student, "{} is not a student", roster::describe(&account));
        if !args.section.is_empty() {
            roster::move_to(db, &mut account, &args.section)?.iter().for_each(note);
        }
        if let Some(factor) = args.time {
            db.set_time_factor(account.id, factor)?;
            account.time_factor = factor;
        }
        Ok(account)
    })?;
    let time = match account.time_factor {
        1.0 => "the usual time".to_owned(),
        factor => format!("{factor} times the usual time"),
    };
    let sections = roster::describe_sections(&account.person.sections);
    print(format!("{} is in {sections}, with {time}.\n", roster::describe(&account)))
}
