//! `wumpd check`

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use strum::VariantNames;

use super::support::console::{note, print};
use crate::check::{self, Feature, Program, Settings};
use crate::game::Game;

const EXAMPLES: &str = "\
Examples:
  wumpd check wumpus -- ./a.out
  wumpd check navigate -- python3 navigate.py
  wumpd check wumpus --skip undo -- java Wumpus

It exits with 0 if all passed, 1 if a check failed, and 2 if the check could not run.
This is no sandbox: the program can do whatever you can.";

const COULD_NOT_RUN: u8 = 2;

/// The program runs in a process group of its own, which Ctrl-C does not reach. So we catch
/// Ctrl-C, and end that group before we exit.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The game that the program plays
    #[arg(
        ignore_case = true,
        value_parser = PossibleValuesParser::new(Game::VARIANTS).try_map(|it| it.parse::<Game>())
    )]
    game: Game,
    /// Leave out the checks of a part that was not set
    #[arg(long, value_name = "PART", ignore_case = true)]
    skip: Option<Skippable>,
    /// Fail a program that lacks these: bats or arrow in wumpus, seed in walk
    #[arg(long, value_name = "PARTS", value_delimiter = ',', ignore_case = true)]
    require: Vec<Feature>,
    /// Chooses the generated games
    #[arg(long, value_name = "NUMBER", default_value_t = 1)]
    seed: u64,
    /// How many to generate [default: 12 games of wumpus, 3 grids, 300 walks]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    games: Option<u16>,
    /// The form of the report
    #[arg(long, default_value = "text", ignore_case = true)]
    format: ReportFormat,
    /// What a right program earns, with --format gradescope [default: 100]
    #[arg(long, value_name = "N")]
    points: Option<f64>,
    /// The command that runs the program, after --
    #[arg(value_name = "PROGRAM", required = true)]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Skippable {
    Undo,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ReportFormat {
    Text,
    Json,
    Gradescope,
}

/// Returns the exit code even after an error, since 1 is taken to mean that a check failed.
pub fn run(args: Args) -> ExitCode {
    ExitCode::from(check_and_report(args).unwrap_or_else(|error| {
        note(format!("wumpd: {error:#}"));
        COULD_NOT_RUN
    }))
}

fn check_and_report(args: Args) -> Result<u8> {
    ensure!(
        args.points.is_none() || args.format == ReportFormat::Gradescope,
        "--points goes with --format gradescope"
    );
    let points = args.points.unwrap_or(100.0);
    ensure!((0.0..=1e6).contains(&points), "--points must be from 0 to 1000000");
    for feature in &args.require {
        ensure!(feature.game() == args.game, "--require {feature} goes with {}", feature.game());
    }
    let mut words = args.command.into_iter();
    let path = words.next().context("name the program after --")?;
    let program = Program { path, arguments: words.collect() };
    let settings = Settings {
        seed: args.seed,
        games: args.games,
        skips_undo: args.skip == Some(Skippable::Undo),
        required: &args.require,
    };

    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    // The program inherits this. Shrinking a crash would otherwise dump its memory many times.
    #[cfg(unix)]
    rlimit::Resource::CORE.set(0, 0)?;

    // It draws only on a terminal.
    let progress = ProgressBar::new_spinner();
    progress.enable_steady_tick(Duration::from_millis(100));
    let show = |activity: &str| progress.set_message(format!("Checking: {activity}"));
    let report = check::run(args.game, &program, settings, &INTERRUPTED, &show);
    progress.finish_and_clear();
    let report = report.context("the check was interrupted")?;

    let printed = print(match args.format {
        ReportFormat::Text => report.to_text(),
        ReportFormat::Json => format!("{:#}\n", report.to_json()),
        ReportFormat::Gradescope => format!("{:#}\n", report.to_gradescope(points)),
    });
    match printed {
        // `head` has seen enough, and the verdict stands.
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => {}
        other => other?,
    }
    if let Some(error) = &report.error {
        note(format!("wumpd: {error}"));
    }
    Ok(report.exit_code())
}

fn is_broken_pipe(error: &std::io::Error) -> bool {
    error.kind() == std::io::ErrorKind::BrokenPipe
}
