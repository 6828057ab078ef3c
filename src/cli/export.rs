//! `wumpd export`

use anyhow::Result;

use super::support::console::print;
use super::support::source::Source;
use crate::game::rules::Secrets;
use crate::replay::{write_cast, write_json_lines};
use crate::store::Folder;
use crate::web::{Grading, graded_replay_page};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[arg(long, value_enum, ignore_case = true, default_value_t = ExportFormat::Jsonl)]
    format: ExportFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExportFormat {
    /// JSON Lines, which `wumpd replay` and `wumpd verify` read
    Jsonl,
    /// Asciicast v2, which `asciinema play` plays
    Cast,
    /// One web page with the replay viewer, which opens from disk
    Html,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    // Stdout is the export, and often a file.
    args.source.listing_on_stderr().with_recording(folder, |recording, attempt| {
        let mut bytes = Vec::new();
        match args.format {
            ExportFormat::Jsonl => write_json_lines(&recording, &mut bytes)?,
            ExportFormat::Cast => write_cast(&recording, &mut bytes)?,
            ExportFormat::Html => {
                let (lab, exercise) = attempt.map(|it| (it.lab, it.exercise)).unzip();
                let grading = Grading { lab, exercise, points: None };
                bytes = graded_replay_page(&recording, Secrets::Shown, &grading)?.into_bytes();
            }
        }
        print(bytes)
    })
}
