//! `wumpd grades`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use super::support::console::{note, print};
use super::support::inputs::{self, ListArgs};
use super::support::labs;
use super::support::output::{DetailArgs, Staged};
use crate::lab::gradebook::{self, Request, Scaling, WhenFilled};
use crate::lab::grades::Grades;
use crate::store::Folder;
use crate::text::{counted, listed};

#[derive(clap::Args)]
pub struct Args {
    /// The lab file
    #[arg(long, value_name = "FILE")]
    lab: PathBuf,
    /// Print this gradebook export instead, with one column filled with the totals
    #[arg(long, value_name = "EXPORT", requires = "column", conflicts_with = "details")]
    into: Option<PathBuf>,
    /// The title of that column; it is added if the export has nothing like it
    #[arg(long, value_name = "TITLE", requires = "into")]
    column: Option<String>,
    /// Add the column even though another has a similar title
    #[arg(long, requires = "into")]
    add_column: bool,
    /// Convert the totals to the column's maximum
    #[arg(long, requires = "into", conflicts_with = "no_scale")]
    scale: bool,
    /// Write the totals as they are, whatever the column's maximum
    #[arg(long, requires = "into")]
    no_scale: bool,
    /// What happens to a cell that holds a grade; text such as EX always stays
    #[arg(
        long,
        value_name = "HOW",
        requires = "into",
        ignore_case = true,
        default_value = "raise"
    )]
    filled: WhenFilled,
    /// Write to this file, whole or not at all, instead of stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only report what would be written
    #[arg(long, requires = "into")]
    dry_run: bool,
    #[command(flatten)]
    details: DetailArgs,
    #[command(flatten)]
    list: ListArgs,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let lab = labs::one(&args.lab)?;
    let db = folder.read()?;
    db.check_integrity()?;
    if let Some(output) = &args.output {
        refuse_to_replace(output, &args.lab, folder)?;
    }
    if args.into.is_none() && args.list != ListArgs::default() {
        note("Warning: flags on how to read a gradebook do nothing without --into.");
    }
    labs::check_id(&db, &args.lab, &lab)?;
    let grades = Grades::work_out(&db, &lab)?;
    grades.not_counted.iter().for_each(|line| note(format!("Not counted: {line}.")));
    let (bytes, mut result) = match args.into.as_ref().zip(args.column.as_ref()) {
        None => (grades.to_csv(&lab, args.details.wanted()).into_bytes(), Vec::new()),
        Some((path, title)) => {
            let export = inputs::class_list(path, &args.list)?;
            let request = args.request(title, lab.total_points());
            let roster = db.roster_with_dropped()?;
            let filled = gradebook::fill(&export, &request, &roster, |id| grades.total(id))
                .map_err(|why| anyhow!("nothing was written: {}: {why}", path.display()))?;
            filled.report.iter().for_each(note);
            (filled.bytes, vec![filled.result])
        }
    };
    match &args.output {
        _ if args.dry_run => result.push("This was a dry run: nothing was written.".to_owned()),
        Some(path) => {
            Staged::write(path, &bytes)?.put_in_place()?;
            result.push(format!("Wrote {}.", path.display()));
        }
        None => print(bytes)?,
    }
    if !grades.faults.is_empty() {
        result.push(format!(
            "{} (session {}) could not be read or did not replay as recorded.",
            counted(grades.faults.len(), "attempt"),
            listed(&grades.faults, "and")
        ));
        bail!("{}", result.join(" "));
    }
    note(result.join(" "));
    Ok(())
}

impl Args {
    fn request(&self, title: &str, lab_points: f64) -> Request {
        let scaling = match (self.scale, self.no_scale) {
            (true, _) => Some(Scaling::ToTheColumn),
            (false, true) => Some(Scaling::AsTheyAre),
            (false, false) => None,
        };
        Request {
            title: title.to_owned(),
            lab_points,
            adds_anyway: self.add_column,
            scaling,
            when_filled: self.filled,
            match_by: self.list.match_by,
        }
    }
}

/// An earlier result may be replaced, but not what the grades come from.
fn refuse_to_replace(output: &Path, lab: &Path, folder: &Folder) -> Result<()> {
    let is_same = |one: &Path, other: &Path| same_file::is_same_file(one, other).unwrap_or(false);
    ensure!(!is_same(output, lab), "--output names the lab file; choose another");
    let is_database = output.to_string_lossy().contains(".db")
        && std::path::absolute(output)?.parent().is_some_and(|it| is_same(it, folder.path()));
    ensure!(!is_database, "--output names a file of the database; choose another");
    Ok(())
}
