//! `wumpd check`

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use indicatif::ProgressBar;

use super::support::console::{note, print};
use crate::check::{
    self, BadSubmission, Host, Program, Report, Sandbox, Settings, Subject, Submission, Unconfined,
};
use crate::game::Game;
use crate::text::{listed, suggestion};

const EXAMPLES: &str = "\
Examples:
  wumpd check wumpus main.cpp
  wumpd check wumpus --rubric
  wumpd check wumpus --skip bats,arrow prog6.zip
  wumpd check navigate -- node navigate.js

It exits with 0 if all passed, 1 if a check or the build failed, and 2 if it could not finish.
This is no sandbox: the program can do whatever you can.";

const COULD_NOT_RUN: u8 = 2;

/// The program runs in a process group of its own, which Ctrl-C does not reach. So we catch
/// Ctrl-C, and end that group before we exit.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(
        help = format!("The game that the program plays: {}", listed(check::games(), "or")),
        value_parser = game
    )]
    game: Game,
    /// The program's source in C, C++, Python or Java: files, a folder or a zip
    #[arg(value_name = "SOURCE", conflicts_with = "command")]
    sources: Vec<PathBuf>,
    /// Show what is tested and what each part is worth, and check nothing
    #[arg(long)]
    rubric: bool,
    /// Leave out these parts of the rubric
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    skip: Vec<String>,
    /// Count these parts too, such as the linked list in wumpus: --require list
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    require: Vec<String>,
    /// Give a part another weight, such as undo=50
    #[arg(long, value_name = "PART=N", value_delimiter = ',', value_parser = weight)]
    weight: Vec<(String, u32)>,
    /// Chooses the generated games
    #[arg(long, value_name = "NUMBER", default_value_t = 1)]
    seed: u64,
    /// How many to generate [default: 6 games of wumpus, 3 grids, up to 300 walks]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    games: Option<u16>,
    /// The form of the report
    #[arg(long, default_value = "text", ignore_case = true)]
    format: ReportFormat,
    /// What a right program earns, with --format gradescope [default: 100]
    #[arg(long, value_name = "N")]
    points: Option<f64>,
    /// Build and run the program as this user, which only root can do
    #[cfg(unix)]
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Instead of source, the command that runs a program in any language
    #[arg(value_name = "PROGRAM", last = true)]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ReportFormat {
    Text,
    Json,
    Gradescope,
}

fn game(name: &str) -> Result<Game> {
    name.parse().ok().with_context(|| {
        let hint = suggestion(&name.to_lowercase(), check::games().map(<&str>::from));
        format!("name the game first: {}.{hint}", listed(check::games(), "or"))
    })
}

fn weight(text: &str) -> Result<(String, u32)> {
    let weight =
        text.split_once('=').and_then(|(part, it)| Some((part.into(), it.trim().parse().ok()?)));
    weight.context("write a part and a whole number, such as undo=50")
}

/// Returns the exit code even after an error, since 1 is taken to mean that a check failed.
pub fn run(args: Args) -> ExitCode {
    ExitCode::from(check_and_report(&args).unwrap_or_else(|error| {
        note(format!("wumpd: {error:#}"));
        COULD_NOT_RUN
    }))
}

fn check_and_report(args: &Args) -> Result<u8> {
    ensure!(
        args.points.is_none() || args.format == ReportFormat::Gradescope,
        "--points goes with --format gradescope"
    );
    let points = args.points.unwrap_or(100.0);
    ensure!((0.0..=1e6).contains(&points), "--points must be from 0 to 1000000");
    let mut settings = Settings::new(args.game, &args.skip, &args.require, &args.weight)?;
    (settings.seed, settings.games) = (args.seed, args.games);

    let (text, exit_code) = if args.rubric {
        let rubric = settings.rubric();
        let is_json = args.format == ReportFormat::Json;
        (if is_json { serde_json::to_string_pretty(&rubric)? + "\n" } else { rubric.to_text() }, 0)
    } else {
        let report = report(args, &settings)?;
        // Whoever keeps the report in a file should still hear why there is no mark.
        if let Some(error) = report.error.as_ref().filter(|_| report.mark.is_none())
            && !std::io::IsTerminal::is_terminal(&std::io::stdout())
        {
            note(format!("wumpd: {error}"));
        }
        let text = match args.format {
            ReportFormat::Text => report.to_text(),
            ReportFormat::Json => serde_json::to_string_pretty(&report)? + "\n",
            ReportFormat::Gradescope => format!("{:#}\n", report.to_gradescope(points)),
        };
        (text, report.exit_code())
    };
    match print(text) {
        // `head` has seen enough, and the verdict stands.
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => {}
        other => other?,
    }
    Ok(exit_code)
}

fn report(args: &Args, settings: &Settings) -> Result<Report> {
    let (program, submission);
    let subject = match args.command.split_first() {
        Some((path, arguments)) => {
            program = Program::new(path, arguments);
            Subject::Command(&program)
        }
        None if args.sources.is_empty() => {
            bail!("name the program's source, as in: wumpd check {} main.cpp", args.game)
        }
        None => {
            submission = Submission::from_paths(&args.sources);
            match &submission {
                Ok(submission) => Subject::Source(submission),
                // A mistyped name needs no table of marks. A script still gets its whole report.
                Err(problem @ BadSubmission::Unreadable(_))
                    if args.format == ReportFormat::Text =>
                {
                    bail!("{problem}")
                }
                Err(problem) => return Ok(check::refusal("the submission", problem, settings)),
            }
        }
    };
    let sandbox = sandbox(args)?;
    super::support::signals::on_stop_requested(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    // It draws only on a terminal.
    let progress = ProgressBar::new_spinner();
    progress.enable_steady_tick(Duration::from_millis(100));
    let on_progress = &|activity: &str| progress.set_message(format!("Checking: {activity}"));
    let host = Host { sandbox: sandbox.as_ref(), interrupted: &INTERRUPTED, on_progress };
    let report = check::run(subject, settings, host);
    progress.finish_and_clear();
    report.context("the check was interrupted")
}

fn is_broken_pipe(error: &std::io::Error) -> bool {
    error.kind() == std::io::ErrorKind::BrokenPipe
}

#[cfg(not(unix))]
fn sandbox(_: &Args) -> Result<Box<dyn Sandbox>> {
    Ok(Box::new(Unconfined))
}

#[cfg(unix)]
fn sandbox(args: &Args) -> Result<Box<dyn Sandbox>> {
    // The program inherits this. Shrinking a crash would otherwise dump its memory many times.
    rlimit::Resource::CORE.set(0, 0)?;
    let Some(name) = &args.user else { return Ok(Box::new(Unconfined)) };
    let accounts = std::fs::read_to_string("/etc/passwd")?;
    let account = accounts.lines().find_map(|line| match line.split(':').collect::<Vec<_>>()[..] {
        [login, _, user, group, ..] if login == name => {
            Some(Account { user: user.parse().ok()?, group: group.parse().ok()? })
        }
        _ => None,
    });
    Ok(Box::new(account.with_context(|| format!("there is no user {name}"))?))
}

/// Runs everything as another user, who cannot touch this process or what it writes.
#[cfg(unix)]
struct Account {
    user: u32,
    group: u32,
}

#[cfg(unix)]
impl Sandbox for Account {
    fn command(&self, program: &Program) -> std::io::Result<std::process::Command> {
        use std::os::unix::process::CommandExt;
        let mut command = Unconfined.command(program)?;
        command.uid(self.user).gid(self.group);
        Ok(command)
    }

    fn admit(&self, folder: &std::path::Path) -> std::io::Result<()> {
        // The folder itself goes last, so the user cannot change what is being handed over.
        for entry in walkdir::WalkDir::new(folder).contents_first(true) {
            std::os::unix::fs::lchown(entry?.path(), Some(self.user), Some(self.group))?;
        }
        Ok(())
    }
}
