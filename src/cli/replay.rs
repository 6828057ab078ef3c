//! `wumpd replay`

use std::io::{self, BufWriter, Write};

use anyhow::Result;

use super::support::source::Source;
use super::support::stepper;
use crate::replay::{frames, pause};
use crate::session::Recording;
use crate::store::Folder;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Play it in time, this many times as fast, with long pauses shortened
    #[arg(long, value_name = "X", value_parser = speed)]
    speed: Option<f64>,
    /// Step through it in the terminal, with the hidden pieces shown
    #[arg(long)]
    step: bool,
    /// Mark each Wumpus move and shot as safe, a forced guess or a needless risk
    #[arg(long)]
    explain: bool,
}

fn speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.trim_end_matches('x').parse().ok();
    speed
        .filter(|it: &f64| it.is_finite() && *it >= 0.01)
        .ok_or("give a number from 0.01 up, like 2")
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    args.source.with_recording(folder, |recording| match args.step {
        true => stepper::run(recording, args.speed.unwrap_or(1.0)),
        false => transcript(&recording, args.speed, args.explain),
    })
}

fn transcript(recording: &Recording, speed: Option<f64>, explain: bool) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut previous_ms, mut is_mid_line) = (0, false);
    for frame in frames(recording) {
        if let Some(speed) = speed {
            out.flush()?;
            std::thread::sleep(pause(previous_ms, frame.elapsed_ms, speed));
        }
        let text = frame.transcript(explain);
        out.write_all(text.as_bytes())?;
        (previous_ms, is_mid_line) = (frame.elapsed_ms, !text.ends_with('\n'));
    }
    if is_mid_line {
        writeln!(out)?;
    }
    Ok(out.flush()?)
}
