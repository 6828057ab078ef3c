//! `wumpd replay`

use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::Result;

use super::support::source::Source;
use super::support::stepper::{self, SHORTEST_PAUSE};
use crate::game::rules::Secrets;
use crate::replay::{Frame, frames, pause};
use crate::session::Recording;
use crate::store::Folder;

/// A turn changes only the head of the undo list, so a transcript draws little more.
const NODES_SHOWN: usize = 3;
const COLUMNS: usize = 79;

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
    /// Say why each Wumpus move and shot was safe, a forced guess or a needless risk, and draw the
    /// undo list even if the output is not a terminal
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
    args.source.with_recording(folder, |recording, _| match args.step {
        true => stepper::run(recording, args.speed.unwrap_or(1.0)),
        false => transcript(&recording, args.speed, args.explain),
    })
}

fn transcript(recording: &Recording, speed: Option<f64>, explain: bool) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    // A program that reads the output gets the player's screen, and nothing else.
    let shows_list = explain || io::stdout().is_terminal();
    let mut previous_list = None;
    let mut previous_ms = 0;
    let mut is_mid_line = false;
    for frame in frames(recording) {
        if let Some(speed) = speed {
            out.flush()?;
            std::thread::sleep(pause(previous_ms, frame.elapsed_ms, speed));
        }
        previous_ms = frame.elapsed_ms;
        write!(out, "{}", frame.typed_line(explain))?;
        write_reply(&frame, speed, &mut out)?;
        if shows_list && let Some(list) = frame.session.history_with(Secrets::Shown) {
            if previous_list.as_ref() != Some(&list) {
                write!(out, "{}", list.clone().shortened(NODES_SHOWN).fitted(COLUMNS))?;
            }
            previous_list = Some(list);
        }
        write!(out, "{}", frame.prompt())?;
        is_mid_line = !frame.output.is_empty() && !frame.output.ends_with('\n');
    }
    if is_mid_line {
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

/// When playing in time, a line that took many steps shows them one by one.
fn write_reply(frame: &Frame, speed: Option<f64>, out: &mut impl Write) -> io::Result<()> {
    let mut written = 0;
    if let Some(speed) = speed {
        for so_far in (1..frame.steps()).map(|step| frame.after_step(step)) {
            write!(out, "{}", &so_far.reply()[written..])?;
            written = so_far.reply().len();
            out.flush()?;
            std::thread::sleep(SHORTEST_PAUSE.div_f64(speed));
        }
    }
    write!(out, "{}", &frame.reply()[written..])
}
