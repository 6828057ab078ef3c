//! `wumpd roster import`

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::codes::CodeArgs;
use crate::cli::support::console::note;
use crate::cli::support::inputs::{self, ListArgs};
use crate::lab::roster::{Import, ImportOptions};
use crate::store::{self, Account, Folder};
use crate::text::{counted, is_plain_word};

#[derive(clap::Args)]
pub struct Args {
    /// A platform's export, or a typed list
    file: PathBuf,
    /// Give login@DOMAIN to whoever has a login but no e-mail address
    #[arg(long, value_name = "DOMAIN", value_parser = domain)]
    email_domain: Option<String>,
    /// Only report what would change
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    codes: CodeArgs,
    #[command(flatten)]
    list: ListArgs,
}

fn domain(text: &str) -> Result<String, &'static str> {
    let domain = text.strip_prefix('@').unwrap_or(text);
    let has_parts = domain.contains('.') && domain.split('.').all(|part| !part.is_empty());
    let is_domain = has_parts && is_plain_word(domain) && domain.len() <= 253;
    is_domain.then(|| domain.to_lowercase()).ok_or("give what follows the @, like example.edu")
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let nothing = "nothing was imported";
    let list = inputs::class_list(&args.file, &args.list).context(nothing)?;
    note(format!("Data folder: {}", folder.path().display()));
    let options = ImportOptions { match_by: args.list.match_by, email_domain: args.email_domain };
    let plan = |roster: &[Account]| {
        Import::plan(&list.students, roster, &options)
            .map_err(|why| anyhow!("{nothing}: {}: {why}", args.file.display()))
    };
    let mut import = Import::default();
    if args.dry_run {
        import = match folder.read() {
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
