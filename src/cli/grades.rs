//! `wumpd grades`

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;

use super::support::console::{note, print};
use super::support::inputs::{self, ListArgs};
use super::support::labs;
use super::support::output::{DetailArgs, Staged, check_destination, is_same_file};
use crate::lab::class_list::Hints;
use crate::lab::gradebook::{self, Request, Scaling, WhenFilled};
use crate::lab::grades::Grades;
use crate::lab::submissions::{MarkedBy, marked_by};
use crate::lab::{Lab, check_before_upload};
use crate::store::{Db, Folder};
use crate::text::{counted, listed};

#[derive(clap::Args)]
pub struct Args {
    /// The lab file
    #[arg(long, value_name = "FILE")]
    lab: PathBuf,
    /// Put the totals into a column of this gradebook export or sheet, and print the result
    #[arg(long, value_name = "EXPORT", requires = "column", conflicts_with = "details")]
    into: Option<PathBuf>,
    /// The title of that column; it is added if the export has nothing like it
    #[arg(long, value_name = "TITLE", requires = "into")]
    column: Option<String>,
    /// Add the column even though another has a similar title
    #[arg(long, requires = "into")]
    add_column: bool,
    /// Convert the totals to the column's maximum; give that if the export does not say it
    #[arg(long, value_name = "MAXIMUM", requires = "into", conflicts_with = "no_scale")]
    scale: Option<Option<f64>>,
    /// Write the totals as they are, whatever the column's maximum
    #[arg(long, requires = "into")]
    no_scale: bool,
    /// What happens to a cell that holds another number; text such as EX always stays
    #[arg(long, value_name = "HOW", requires = "into", ignore_case = true)]
    filled: Option<WhenFilled>,
    /// Go on although some submissions have no mark; their students get no total
    #[arg(long)]
    skip_unmarked: bool,
    /// Write to this file instead of stdout; only an earlier result is replaced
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
    ensure!(
        args.into.is_some() || args.list == ListArgs::default(),
        "flags on how to read a gradebook need --into"
    );
    labs::check_id(&db, &args.lab, &lab)?;
    if args.into.is_some()
        && let Some(doubt) = check_before_upload(&db, &lab, Timestamp::now())?
    {
        bail!("{}: {doubt}", args.lab.display());
    }
    let grades = Grades::work_out(&db, &lab)?;
    check_all_are_marked(&grades, &args)?;
    check_rubrics(&db, &lab, &grades, &args)?;
    grades.not_counted.iter().for_each(|line| note(format!("Not counted: {line}.")));
    let (bytes, kind, mut result) = match args.into.as_ref().zip(args.column.as_ref()) {
        None => {
            let csv = grades.to_csv(&lab, args.details.wanted());
            (csv.into_bytes(), "table", Vec::new())
        }
        Some((path, title)) => {
            let hints = Hints { takes_any_role: true, ..args.list.hints() };
            let export = inputs::class_list(path, &hints)?;
            let request = args.request(title, lab.total_points());
            let roster = db.roster_with_dropped()?;
            let filled = gradebook::fill(&export, &request, &roster, |id| grades.total(id))
                .map_err(|why| anyhow!("nothing was written: {}: {why}", path.display()))?;
            filled.report.iter().for_each(note);
            let kind = if filled.is_whole_sheet { "sheet" } else { "upload" };
            (filled.bytes, kind, vec![filled.result])
        }
    };
    args.check_output(folder, kind)?;
    match &args.output {
        _ if args.dry_run => result.push("This was a dry run: nothing was written.".to_owned()),
        Some(path) => {
            Staged::write(path, &bytes)?.put_in_place()?;
            folder.note_result(kind, &bytes);
            result.push(format!("Wrote {}.", path.display()));
        }
        None => print(bytes)?,
    }
    if !grades.faults.is_empty() {
        result.push(format!(
            "{} (session {}) could not be read or did not replay as recorded, so those students have no total.",
            counted(grades.faults.len(), "attempt"),
            listed(&grades.faults, "and")
        ));
        bail!("{}", result.join(" "));
    }
    note(result.join(" "));
    Ok(())
}

fn check_all_are_marked(grades: &Grades, args: &Args) -> Result<()> {
    for (attempt, name) in &grades.unmarked {
        let state = if attempt.is_finished { "has no mark" } else { "is waiting" };
        note(format!("{name}: {} at {} {state}.", attempt.id, attempt.attempt.exercise));
    }
    let Some((first, _)) = grades.unmarked.first().filter(|_| !args.skip_unmarked) else {
        return Ok(());
    };
    bail!(
        "nothing was written, since those grades are not known yet. Let the server or the import \
         finish, or run `wumpd submissions recheck --lab {} --exercise {}`. To leave those students \
         blank and mark them by hand, add --skip-unmarked",
        args.lab.display(),
        first.attempt.exercise
    )
}

/// Staff's own submissions do not count, since they try out rubrics.
fn check_rubrics(db: &Db, lab: &Lab, grades: &Grades, args: &Args) -> Result<()> {
    let students: HashSet<_> = grades.students.iter().map(|student| student.id).collect();
    let mut rows = db.submissions_in(&lab.filter().labs)?;
    rows.retain(|row| students.contains(&row.player));
    for exercise in &lab.exercises {
        let its = rows.iter().filter(|row| lab.exercise_of(&row.attempt) == Some(exercise));
        let (name, file) = (&exercise.name, args.lab.display());
        let recheck = format!("run `wumpd submissions recheck --lab {file} --exercise {name}`");
        match marked_by(db, exercise, its)? {
            MarkedBy::ThisRubric => {}
            MarkedBy::AnEarlierRubric => note(format!(
                "Every mark at {name} is by an earlier rubric. To use the present one, {recheck}."
            )),
            MarkedBy::SeveralRubrics => bail!(
                "nothing was written, since the rubric of {name} changed between its marks. To \
                 mark everyone by the present one, {recheck}"
            ),
        }
    }
    Ok(())
}

impl Args {
    fn check_output(&self, folder: &Folder, kind: &str) -> Result<()> {
        let Some(output) = &self.output else { return Ok(()) };
        for (input, what) in [(Some(&self.lab), "the lab file"), (self.into.as_ref(), "the export")]
        {
            let is_input = input.is_some_and(|input| is_same_file(output, input));
            ensure!(!is_input, "nothing was written: --output names {what}; give another name");
        }
        check_destination(output, folder, |earlier| folder.has_result(kind, earlier))
            .context("nothing was written")
    }

    fn request(&self, title: &str, lab_points: f64) -> Request {
        let scaling = match (self.scale, self.no_scale) {
            (Some(maximum), _) => Some(maximum.map_or(Scaling::ToTheColumn, Scaling::To)),
            (None, true) => Some(Scaling::AsTheyAre),
            (None, false) => None,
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
