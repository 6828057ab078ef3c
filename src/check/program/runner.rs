//! Runs one program many times, within the limits of the whole check.

use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::command_line::Program;
use super::feed::Feed;
use super::process::{self, Bounds, Cutoff};
use super::stop::Stop;
use super::transcript::{Termination, Transcript, plain_text};

const TOTAL_TIME: Duration = Duration::from_secs(150);
const TOTAL_MEGABYTES: usize = 200;
/// A program that prints nothing for this long has hung.
const SILENCE: Duration = Duration::from_secs(4);
/// The same for the first run, which may find the disk cold or have to compile.
const FIRST_SILENCE: Duration = Duration::from_secs(6);
/// A program that still prints after this few lines of input is not answering them.
const FEW_LINES: usize = 20;

/// Owns the check's budget of time and output. Every run goes through it.
pub struct Runner<'a> {
    program: &'a Program,
    interrupted: &'a AtomicBool,
    started: Instant,
    bytes_printed: usize,
    /// The shortest run so far. Time limits grow with it, to suit a slow language or machine.
    shortest_run: Option<Duration>,
    /// Whether lines are typed one at a time.
    is_paced: bool,
    pacing_trials_left: u8,
}

impl<'a> Runner<'a> {
    pub fn new(program: &'a Program, interrupted: &'a AtomicBool) -> Self {
        Self {
            program,
            interrupted,
            started: Instant::now(),
            bytes_printed: 0,
            shortest_run: None,
            is_paced: false,
            pacing_trials_left: 10,
        }
    }

    pub fn program(&self) -> &Program {
        self.program
    }

    pub fn startup(&self) -> Duration {
        self.shortest_run.unwrap_or_default()
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// What was learnt about how the program reads, if it is unusual.
    pub fn habit(&self) -> Option<&'static str> {
        self.is_paced.then_some(
            "It loses input that is typed ahead, as when it makes more than one Scanner, so it is \
             given a line at a time.",
        )
    }

    /// A run whose result may be held against the program.
    pub fn run(&mut self, feed: &Feed) -> Result<Transcript, Stop> {
        let silence = if self.shortest_run.is_some() { SILENCE } else { FIRST_SILENCE };
        self.run_within(feed, silence)
    }

    /// A run that gives up on a hang after `silence`, for learning and shrinking.
    pub fn run_within(&mut self, feed: &Feed, silence: Duration) -> Result<Transcript, Stop> {
        let transcript = self.run_once(feed, self.is_paced, silence)?;
        // Java's first Scanner takes all the input there is, and leaves a second with none. At a
        // terminal, where input comes a line at a time, such a program works.
        let threw_in_java = |it: &Transcript| it.stderr.contains("Exception in thread");
        let is_worth_a_trial = feed.lines.len() > 1 && self.pacing_trials_left > 0;
        if !self.is_paced && is_worth_a_trial && threw_in_java(&transcript) {
            self.pacing_trials_left -= 1;
            let paced = self.run_once(feed, true, silence)?;
            if paced.termination == Termination::Exited {
                self.is_paced = true;
                return Ok(paced);
            }
        }
        Ok(transcript)
    }

    /// A command that gives the program this input again.
    pub fn repeat(&self, feed: &Feed, termination: Termination) -> String {
        if self.is_paced || feed.stays_open || cfg!(windows) {
            return format!("{}    # and type the input", self.program);
        }
        let cut = if termination == Termination::NeverStopped { " | head -c 2000" } else { "" };
        format!("printf '{}' | {}{cut}", feed.text().replace('\n', r"\n"), self.program)
    }

    fn run_once(
        &mut self,
        feed: &Feed,
        is_paced: bool,
        silence: Duration,
    ) -> Result<Transcript, Stop> {
        let bounds = self.bounds(feed, is_paced, silence)?;
        let mut command = self.program.command();
        command.envs(feed.environment.iter().map(|(name, value)| (name, value)));
        let started = Instant::now();
        let (captured, cutoff) = process::run(command, feed, is_paced, bounds, self.interrupted)
            .map_err(|error| Stop::CannotRun(self.program.advice(&error)))?;
        self.bytes_printed += captured.len();

        let stderr = plain_text(&captured.stderr);
        let termination = match cutoff {
            Cutoff::Interruption => return Err(Stop::Interrupted),
            Cutoff::Exit(status) => {
                if self.shortest_run.is_none() && captured.stdout.is_empty() {
                    self.check_that_it_was_found(status, &stderr)?;
                }
                let took = started.elapsed();
                self.shortest_run = Some(self.shortest_run.map_or(took, |it| it.min(took)));
                Termination::of(status, &stderr)
            }
            Cutoff::Silence => Termination::Hung,
            Cutoff::Time if feed.lines.len() > FEW_LINES => {
                return Err(Stop::TooSlow(bounds.time.as_secs()));
            }
            Cutoff::Time | Cutoff::Bytes => Termination::NeverStopped,
        };
        Ok(Transcript { stdout: plain_text(&captured.stdout), stderr, termination })
    }

    fn bounds(&self, feed: &Feed, is_paced: bool, silence: Duration) -> Result<Bounds, Stop> {
        if self.is_interrupted() {
            return Err(Stop::Interrupted);
        } else if self.started.elapsed() > TOTAL_TIME {
            return Err(Stop::OutOfTime(TOTAL_TIME.as_secs()));
        } else if self.bytes_printed > TOTAL_MEGABYTES << 20 {
            return Err(Stop::TooMuchOutput(TOTAL_MEGABYTES));
        }
        // The typist's own pauses are no fault of the program.
        let silence = if is_paced { silence.max(SILENCE) } else { silence } + self.startup() * 5;
        let for_lines = Duration::from_millis(50) * feed.lines.len().min(500) as u32;
        Ok(Bounds {
            silence,
            time: silence + SILENCE + for_lines,
            // Room for a map and directions after every line.
            bytes: (128 + 4 * feed.lines.len()) << 10,
        })
    }

    /// `python3 wumpsu.py` starts, but no program of the student's does.
    fn check_that_it_was_found(&self, status: ExitStatus, stderr: &str) -> Result<(), Stop> {
        let signs = [
            "can't open file",
            "Could not find or load main class",
            "Unable to access jarfile",
            "Cannot find module",
            "error while loading shared libraries",
        ];
        let complaint = match status.code() {
            // A shell's statuses for a command that it cannot run, and cannot find.
            Some(126 | 127) => stderr.lines().last(),
            Some(_) | None => stderr.lines().find(|line| signs.iter().any(|it| line.contains(it))),
        };
        match complaint {
            None => Ok(()),
            Some(line) => Err(Stop::CannotRun(format!(
                "`{}` did not start. Check the spelling and the folder, and that it is compiled. \
                 It said: {}",
                self.program,
                crate::text::shortened(line, 300)
            ))),
        }
    }
}
