//! The command line: one file a subcommand.

mod backup;
mod check;
mod export;
mod grades;
mod lab;
mod play;
mod prune;
mod replay;
mod report;
mod restore;
mod roster;
mod serve;
mod sessions;
mod submissions;
mod support;
mod verify;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::store::Folder;
use support::console::{note, print};

const EXAMPLES: &str = "\
Examples:
  wumpd                                  serve this machine: telnet localhost 2323
  wumpd --host 0.0.0.0 --lab lab.toml    serve a class
  wumpd play wumpus seed=1 dice=c        play here, with the handout's cave
  wumpd check wumpus main.cpp            find the bugs in your own program
  wumpd roster import list.csv --output codes.csv
  wumpd grades --lab lab.toml --into export.csv --column 'Lab 1' --output upload.csv
  wumpd replay 17 --explain              see why session 17 ended as it did";

/// A multiplayer server for first-year programming exercises. Without a command, it serves.
#[derive(Parser)]
#[command(name = "wumpd", version, after_help = EXAMPLES)]
struct Cli {
    /// The folder that holds players and sessions
    #[arg(long, global = true, value_name = "DIR", default_value = "wumpd-data")]
    data: PathBuf,
    #[command(flatten)]
    serve: serve::Args,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server
    Serve(serve::Args),
    /// Play one session on stdin and stdout, printing only the handout's output
    Play(play::Args),
    /// Check your own program, and show the shortest input that breaks it
    Check(check::Args),
    /// List stored sessions
    Sessions(sessions::Args),
    /// Show a session as its player saw it
    Replay(replay::Args),
    /// Write a session to stdout as a self-contained file
    Export(export::Args),
    /// Run sessions again, and check that each line gives the recorded result
    Verify(verify::Args),
    /// Copy the database, even while the server runs
    Backup(backup::Args),
    /// Put a backup in place of the database, and set the old files aside
    Restore(restore::Args),
    /// Remove old sessions
    Prune(prune::Args),
    /// Keep the class list
    #[command(subcommand)]
    Roster(roster::Command),
    /// Write or check a lab file
    #[command(subcommand)]
    Lab(lab::Command),
    /// Import, export or mark again the programs that a class has handed in
    #[command(subcommand)]
    Submissions(submissions::Command),
    /// Print a lab's grades as CSV
    Grades(grades::Args),
    /// Show what a class missed in a lab, and how its scores are spread
    Report(report::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs wumpd with the arguments of this process.
pub fn run() -> ExitCode {
    match dispatch(&Cli::command().get_matches()) {
        Ok(code) => code,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            note(format!("wumpd: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn dispatch(matches: &ArgMatches) -> Result<ExitCode> {
    let cli = Cli::from_arg_matches(matches)?;
    if let Some(subcommand) = matches.subcommand_name() {
        let is_given = |id: &str| matches.value_source(id) == Some(ValueSource::CommandLine);
        let command = Cli::command();
        let mut flags = command
            .get_arguments()
            .filter(|it| !it.is_global_set() && is_given(it.get_id().as_str()));
        if let Some(flag) = flags.find_map(clap::Arg::get_long) {
            bail!("--{flag} stands before '{subcommand}'; put a command's flags after it");
        }
    }
    let folder = &Folder::at(&cli.data);
    match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(args) => serve::run(args, folder),
        Command::Play(args) => play::run(args),
        Command::Check(args) => return Ok(check::run(args)),
        Command::Sessions(args) => sessions::run(args, folder),
        Command::Replay(args) => replay::run(args, folder),
        Command::Export(args) => export::run(args, folder),
        Command::Verify(args) => verify::run(args, folder),
        Command::Backup(args) => backup::run(args, folder),
        Command::Restore(args) => restore::run(args, folder),
        Command::Prune(args) => prune::run(args, folder),
        Command::Roster(command) => roster::run(command, folder),
        Command::Lab(command) => lab::run(command, folder),
        Command::Submissions(command) => submissions::run(command, folder),
        Command::Report(args) => report::run(args, folder),
        Command::Grades(args) => grades::run(args, folder),
        Command::Completions { shell } => {
            // Given stdout, the generator would panic when `head` closes it.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "wumpd", &mut script);
            print(script)
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

/// The reader has seen enough, as `head` soon has.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
}
