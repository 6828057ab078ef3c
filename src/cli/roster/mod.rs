//! `wumpd roster`

mod codes;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use super::support::console::{is_confirmed, note, print};
use super::support::inputs::{self, ListArgs};
use super::support::output::DetailArgs;
use crate::lab::roster::{self, Import, ImportOptions};
use crate::lab::sections;
use crate::model::Role;
use crate::store::{self, Account, Db, Folder};
use crate::text::{counted, is_plain_word};
use codes::CodeArgs;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add the students of a class list, and print the newcomers' codes as CSV
    Import(Box<ImportArgs>),
    /// Print the students and staff as CSV
    List(DetailArgs),
    /// Add one person, or bring back one who was dropped, and print their code as CSV
    Add(AddArgs),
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
    /// Put a student or staff in a section, give a student extra time, or show what is set
    Set(SetArgs),
    /// End someone's access and take them out of the grades, but keep their work
    Drop {
        /// An id, login, e-mail address, @handle or full name
        #[arg(required = true)]
        who: Vec<String>,
    },
    /// Erase someone for good, with all their sessions
    Remove(RemoveArgs),
}

pub fn run(command: Command, folder: &Folder) -> Result<()> {
    match command {
        Command::Import(args) => import(*args, folder),
        Command::List(details) => {
            print(roster::list_csv(&folder.read()?.roster()?, details.wanted()))
        }
        Command::Add(args) => add(&args, folder),
        Command::Reset { who, all, codes } => {
            let db = folder.open()?;
            codes.issue(folder, &db, || {
                let accounts = match all {
                    true => {
                        db.roster()?.into_iter().filter(|it| it.role == Role::Student).collect()
                    }
                    false => vec![roster::find(&db, &who.join(" "), false)?],
                };
                accounts.into_iter().map(|account| Ok(roster::reset(&db, account)?)).collect()
            })
        }
        Command::Set(args) => set(&args, &folder.open()?),
        Command::Drop { who } => drop_from_class(&folder.open()?, &who),
        Command::Remove(args) => remove(&args, folder),
    }
}

#[derive(clap::Args)]
pub struct ImportArgs {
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

/// A command that is run in the wrong folder would give out codes that the server does not know.
fn remark_on(folder: &Folder) -> String {
    let path = folder.path().display();
    if folder.has_database() {
        return format!("Data folder: {path}");
    }
    format!(
        "Data folder: {path}, which is new. Its codes work only on a server that uses this \
         folder. If you have one that uses another, run this again with --data and that folder."
    )
}

fn import(args: ImportArgs, folder: &Folder) -> Result<()> {
    let nothing = "nothing was imported";
    let list = inputs::class_list(&args.file, &args.list.hints()).context(nothing)?;
    note(remark_on(folder));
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
        args.codes.issue(folder, &db, || {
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

#[derive(clap::Args)]
pub struct AddArgs {
    #[arg(required = true)]
    name: Vec<String>,
    /// Their student id
    #[arg(long)]
    id: Option<String>,
    /// Make them staff
    #[arg(long)]
    staff: bool,
    #[command(flatten)]
    sections: SectionArgs,
    #[command(flatten)]
    codes: CodeArgs,
}

fn add(args: &AddArgs, folder: &Folder) -> Result<()> {
    let role = if args.staff { Role::Staff } else { Role::Student };
    let folder_remark = remark_on(folder);
    let db = folder.create()?;
    let mut remarks = Vec::new();
    args.codes.issue(folder, &db, || {
        let before = db.roster_with_dropped()?;
        let id = args.id.as_deref().unwrap_or_default();
        let (mut account, code) = roster::add(&db, &args.name.join(" "), id, role)?;
        args.sections.apply(&db, &mut account)?;
        remarks = roster::remarks_on_adding(&account, &before);
        if !args.sections.section.is_empty() {
            remarks.push(settings_of(&account));
        }
        Ok(vec![(account, code)])
    })?;
    note(folder_remark);
    remarks.iter().for_each(note);
    Ok(())
}

#[derive(clap::Args)]
struct SectionArgs {
    /// Their section; repeat it for several, or give '' for none
    #[arg(long, value_name = "NAME")]
    section: Vec<String>,
    /// Make that section, though the class list does not have it
    #[arg(long, requires = "section")]
    new_section: bool,
}

impl SectionArgs {
    /// Call it in a transaction, which a refusal undoes.
    fn apply(&self, db: &Db, account: &mut Account) -> Result<()> {
        if self.section.is_empty() {
            return Ok(());
        }
        let before = db.roster()?;
        let new = roster::move_to(db, account, &self.section)?;
        // A slip in the name would shut a student out of every lab that lists its sections.
        ensure!(
            new.is_empty() || self.new_section || !roster::has_imported_sections(&before),
            "nothing was changed: the class list has {}, but not {}. To make a new section, add \
             --new-section",
            roster::describe_sections(&sections::names([], &before)),
            roster::describe_sections(&new)
        );
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct SetArgs {
    /// An id, login, e-mail address, @handle or full name
    #[arg(required = true)]
    who: Vec<String>,
    #[command(flatten)]
    sections: SectionArgs,
    /// Stretch a student's time by this factor, like 1.5; 1 is the usual time
    #[arg(long, value_name = "FACTOR", value_parser = roster::time_factor)]
    time: Option<f64>,
}

/// Without a flag, it only shows what is set.
fn set(args: &SetArgs, db: &Db) -> Result<()> {
    let account = db.transaction(|| -> Result<_> {
        let mut account = roster::find(db, &args.who.join(" "), false)?;
        let who = roster::describe(&account);
        ensure!(account.role >= Role::Student, "{who} is not on the class list");
        args.sections.apply(db, &mut account)?;
        if let Some(factor) = args.time {
            ensure!(account.role == Role::Student, "{who} is not a student, so has no --time");
            db.set_time_factor(account.id, factor)?;
            account.time_factor = factor;
        }
        Ok(account)
    })?;
    print(settings_of(&account) + "\n")
}

fn settings_of(account: &Account) -> String {
    let time = match account.time_factor {
        _ if account.role == Role::Staff => String::new(),
        1.0 => ", with the usual time".to_owned(),
        factor => format!(", with {factor} times the usual time"),
    };
    let sections = roster::describe_sections(&account.person.sections);
    format!("{} is in {sections}{time}.", roster::describe(account))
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

#[derive(clap::Args)]
pub struct RemoveArgs {
    /// An id, login, e-mail address, @handle or full name
    #[arg(required_unless_present = "all")]
    who: Vec<String>,
    /// Erase every student, dropped ones too. Staff stay
    #[arg(long, conflicts_with = "who")]
    all: bool,
    /// Do not ask. Without a terminal to ask on, this is needed
    #[arg(long, short)]
    yes: bool,
}

fn remove(args: &RemoveArgs, folder: &Folder) -> Result<()> {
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
    if !args.yes && !players.is_empty() {
        ensure!(
            io::stdin().is_terminal(),
            "nothing was removed, since there is no terminal to ask on. To erase {who} for good, \
             add --yes"
        );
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
    let done = format!("Removed {who} and {sessions}, with whatever they handed in");
    let traces =
        || format!("{done}, but traces stay in the database's files until the next removal");
    let is_wiped = db.wipe_unused_space().with_context(traces)?;
    ensure!(is_wiped, "{}, or until the program that is reading them ends", traces());
    print(format!("{done}.\n"))
}
