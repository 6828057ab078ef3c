//! `wumpd roster import`

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::codes::CodeArgs;
use crate::cli::support::console::note;
use crate::cli::support::inputs::{self, ListArgs};
use crate::lab::roster::Import;
use crate::store::{self, Account, Folder};
use crate::text::counted;

#[derive(clap::Args)]
pub struct Args {
    /// A platform's export, or a typed list
    file: PathBuf,
    /// Only report what would change
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    codes: CodeArgs,
    #[command(flatten)]
    list: ListArgs,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let nothing = "nothing was imported";
    let list = inputs::class_list(&args.file, &args.list).context(nothing)?;
    note(format!("Data folder: {}", folder.path().display()));
    let plan = |roster: &[Account]| {
        Import::plan(&list.students, roster, args.list.match_by)
            .map_err(|why| anyhow!("{nothing}: {}: {why}", args.file.display()))
    };
    let mut import = Import::default();
    if args.dry_run {
        import = match folder.open() {
            Ok(db) => plan(&db.roster_with_dropped()?)?,
            Err(store::Error::Missing(_)) => plan(&[])?,
            Err(error) => return Err(error.into()),
        };
    } else {
        let db = folder.create()?;
        args.codes.issue(&db, || {
            import = plan(&db.roster_with_dropped()?)?;
            Ok(import.apply(&db)?)
        })?;
    }
    import.report.iter().for_each(note);
    note(format!(
        "{} {}. Already on the list, with code and work kept: {}.",
        if args.dry_run {
            "This was a dry run, and changed nothing. It would add"
        } else {
            "Added"
        },
        counted(import.newcomers.len(), "student"),
        import.known
    ));
    Ok(())
}
