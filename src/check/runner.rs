//! Runs one program many times, within the limits of the whole check. Before a run is held against
//! the program, it is tried again in whichever way might suit the program better.

use std::process::ExitStatus;
use std::time::Duration;

use super::checklist::Failure;
use super::process::{Bounds, Cutoff, Host};
use super::program::Program;
use super::transcript::{Termination, Transcript, plain_text};
use super::typist::{Experience, Feed, Manner, Typist, has_a_question};

/// The program's own time, in one run and in all.
const RUN_TIME: Duration = Duration::from_secs(30);
const TOTAL_TIME: Duration = Duration::from_secs(180);
const TOTAL_MEGABYTES: usize = 200;
/// How long a program may sleep without printing. It may compute for half as long.
const PATIENCE: Duration = Duration::from_secs(4);
/// The same once it has hung twice on one input, and while that input is being shrunk.
const SHORT_PATIENCE: Duration = Duration::from_secs(1);
const HASTE: Duration = Duration::from_millis(300);
const MOST_REMEMBERED: usize = 150;

/// Why the whole check cannot go on. None of these says that the program is wrong.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("{0}")]
    CannotRun(String),
    #[error("The check was interrupted.")]
    Interrupted,
    #[error(
        "The program is too slow to check: it has used up {0} seconds. If it pauses on purpose, \
         take the pauses out or install faketime, which shortens them."
    )]
    TooSlow(u64),
    #[error("The program has printed over {0} MB in all. Take out what it prints for debugging.")]
    TooMuchOutput(usize),
}

/// How `faketime` is applied.
enum Faketime {
    /// Loading its library ourselves keeps the program's own exit status.
    Library(String),
    /// On macOS, where the library's name does not show.
    Wrapper,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sleeps {
    NotSeen,
    Shortened,
    LeftAlone,
}

/// Owns the check's budget of time and output. Every run goes through it.
pub struct Runner<'a> {
    host: Host<'a>,
    program: Program,
    manner: Manner,
    time_used: Duration,
    bytes_printed: usize,
    /// The least own time of any run so far. Patience grows with it, to suit a slow language.
    startup: Option<Duration>,
    patience: Duration,
    /// The library of `stdbuf`, with which C prints through a pipe as promptly as to a terminal.
    unbuffering: Option<String>,
    faketime: Option<Faketime>,
    sleeps: Sleeps,
    experience: Experience,
    /// Whether lines are typed one at a time.
    is_paced: bool,
    pacing_trials_left: u8,
    has_questions: bool,
    reads_stderr: bool,
    /// Whether it has ever ended before its input did.
    ends_by_itself: bool,
    ignores_leaks: bool,
    pub has_leaked: bool,
    /// Runs that ended well, since several checks may look at different facts of one.
    remembered: Vec<Transcript>,
}

impl<'a> Runner<'a> {
    pub fn new(host: Host<'a>, program: Program, manner: Manner) -> Self {
        let library_of = |words: &[&str]| {
            let (output, cutoff) = host.run_tool(&Program::new(words[0], &words[1..])).ok()?;
            let library = output.lines().find_map(|line| line.strip_prefix("LD_PRELOAD="));
            matches!(cutoff, Cutoff::Exit(status) if status.success())
                .then(|| library.map(str::to_owned))
        };
        Self {
            host,
            program,
            manner,
            time_used: Duration::ZERO,
            bytes_printed: 0,
            startup: None,
            patience: PATIENCE,
            unbuffering: library_of(&["stdbuf", "-o0", "env"]).flatten(),
            faketime: library_of(&["faketime", "-f", "+0", "env"])
                .map(|library| library.map_or(Faketime::Wrapper, Faketime::Library)),
            sleeps: Sleeps::NotSeen,
            experience: Experience::default(),
            is_paced: false,
            pacing_trials_left: 8,
            has_questions: false,
            reads_stderr: false,
            ends_by_itself: false,
            ignores_leaks: false,
            has_leaked: false,
            remembered: Vec::new(),
        }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Goes on with another build of the same program, and returns the one before.
    pub fn switch_to(&mut self, program: Program) -> Program {
        self.remembered.clear();
        std::mem::replace(&mut self.program, program)
    }

    /// An earlier run with this input, which saves a start.
    pub fn recall(&self, feed: &Feed) -> Option<Transcript> {
        self.remembered.iter().rfind(|run| run.typing.lines == feed.lines).cloned()
    }

    pub fn reads_stderr(&self) -> bool {
        self.reads_stderr
    }

    pub fn has_faketime(&self) -> bool {
        self.faketime.is_some()
    }

    pub fn time_used(&self) -> Duration {
        self.time_used
    }

    /// What was learnt about how to run the program.
    pub fn habits(&self) -> impl Iterator<Item = &'static str> {
        let habits = [
            (self.has_questions, "It asks questions of its own, which are answered for it."),
            (
                self.is_paced && !self.has_questions,
                "It loses input that is typed ahead, as when it makes more than one Scanner, so it \
                 is given a line at a time.",
            ),
            (self.reads_stderr, "It prints part of the game to stderr, which is read too."),
            (self.sleeps == Sleeps::Shortened, "Any pauses are shortened with faketime."),
        ];
        habits.into_iter().filter_map(|(is_so, habit)| is_so.then_some(habit))
    }

    /// A run whose result may be held against the program.
    pub fn run(&mut self, feed: &Feed) -> Result<Transcript, Stop> {
        let mut run = self.run_fairly(feed, self.is_paced)?;
        if self.is_paced || self.pacing_trials_left == 0 {
            return Ok(run);
        }
        // A late start looks like a wait for input, but does not come twice.
        if run.wanted_more() && !run.typing.was_surely_waiting && !run.termination.was_stopped() {
            run = self.run_fairly(feed, false)?;
        }
        let is_smooth = |run: &Transcript| {
            run.termination == Termination::Exited && (feed.is_unfinished || !run.wanted_more())
        };
        let may_have_lost_lines = match run.termination {
            Termination::Threw => true,
            _ => run.wanted_more() && !feed.is_unfinished,
        };
        if !may_have_lost_lines && !has_a_question(&run.stdout) {
            return Ok(run);
        }
        self.pacing_trials_left -= 1;
        let is_better =
            |it: &Transcript| it.typing.answers > 0 || (may_have_lost_lines && is_smooth(it));
        Ok(self.second_opinion(feed, is_better)?.unwrap_or(run))
    }

    /// Runs the program as a person would. If it asks anything, every later run is like this one.
    pub fn converse(&mut self, feed: &Feed) -> Result<Transcript, Stop> {
        let run = self.run_fairly(feed, true)?;
        self.is_paced |= run.typing.answers > 0;
        Ok(run)
    }

    /// Types a line at a time an input that went wrong. If that goes right, it is kept to.
    pub fn second_opinion(
        &mut self,
        feed: &Feed,
        is_right: impl Fn(&Transcript) -> bool,
    ) -> Result<Option<Transcript>, Stop> {
        // Without `/proc`, a program that holds its output back costs half a second a line.
        if !cfg!(target_os = "linux") && !self.is_paced && feed.lines.len() > 40 {
            return Ok(None);
        }
        let run = Some(self.run_fairly(feed, true)?).filter(is_right);
        self.is_paced |= run.is_some();
        Ok(run)
    }

    /// A run for shrinking. The fault is proved already, so a hang is soon given up on.
    pub fn run_in_haste(&mut self, feed: &Feed) -> Option<Transcript> {
        // Whatever stops the check will stop the next run too, and the failure in hand stands.
        self.run_once(feed, self.is_paced, HASTE).ok().map(|(run, _)| run)
    }

    /// A failure that `run` shows, with its input and a command that gives that input again.
    pub fn failure(&self, run: &Transcript, problem: String, expected: &str) -> Failure {
        let program = &self.program;
        let input: String = run.typing.lines.iter().map(|line| format!("{line}\n")).collect();
        let is_endless = run.wanted_more() || run.termination == Termination::NeverStopped;
        let repeat = if self.is_paced || cfg!(windows) {
            format!("{program}    # and type the input")
        } else {
            let cut = if is_endless { " | head -c 2000" } else { "" };
            format!("printf '{}' | {program}{cut}", input.replace('\n', r"\n"))
        };
        Failure {
            problem,
            input,
            expected: expected.to_owned(),
            got: run.last_words(&run.stdout),
            drawing: None,
            cause: run.termination.was_stopped().then(String::new),
            repeat,
        }
    }

    /// Runs again after anything that may be the fault of the machine or of how we ran it.
    fn run_fairly(&mut self, feed: &Feed, is_paced: bool) -> Result<Transcript, Stop> {
        let mut patience = self.patience;
        let mut is_trying_faketime = false;
        loop {
            let (run, cutoff) = self.run_once(feed, is_paced, patience)?;
            let is_upset = run.termination.is_breakdown();
            if cutoff == Cutoff::Pause {
                self.sleeps = Sleeps::Shortened;
                is_trying_faketime = true;
            } else if is_upset && std::mem::take(&mut is_trying_faketime) {
                // Some runtimes do not work with faketime. If this one is no better without it,
                // faketime stays.
                self.sleeps = Sleeps::LeftAlone;
                match self.run_once(feed, is_paced, patience * 2) {
                    Ok((plain, _)) if plain.termination == Termination::Exited => return Ok(plain),
                    Ok(_) | Err(_) => self.sleeps = Sleeps::Shortened,
                }
                return Ok(run);
            } else if !self.ignores_leaks && run.stderr.contains("LeakSanitizer") {
                // Its report ends the program as an error would.
                self.ignores_leaks = true;
                self.has_leaked = run.stderr.contains("detected memory leaks");
            } else if !self.reads_stderr && (self.manner.is_game_text)(&run.stderr) {
                self.reads_stderr = true;
                // Two pipes keep no order, so what seemed to be its prompts may not have been.
                self.experience = Experience::default();
            } else if run.termination == Termination::Hung && patience == self.patience {
                // A first run may have to compile, or find the disk cold.
                patience *= if self.startup.is_none() { 3 } else { 2 };
            } else {
                if run.termination == Termination::Hung {
                    self.patience = SHORT_PATIENCE;
                }
                self.has_questions |= run.typing.answers > 0;
                return Ok(run);
            }
        }
    }

    fn run_once(
        &mut self,
        feed: &Feed,
        is_paced: bool,
        patience: Duration,
    ) -> Result<(Transcript, Cutoff), Stop> {
        if self.time_used > TOTAL_TIME {
            return Err(Stop::TooSlow(TOTAL_TIME.as_secs()));
        } else if self.bytes_printed > TOTAL_MEGABYTES << 20 {
            return Err(Stop::TooMuchOutput(TOTAL_MEGABYTES));
        }
        let startup = self.startup.unwrap_or_default() * 3;
        let bounds = Bounds {
            spin: patience / 2 + startup,
            // The typist's own hesitation is no fault of the program.
            silence: patience + startup + if feed.is_patient { PATIENCE } else { Duration::ZERO },
            time: RUN_TIME,
            // Room for a map and directions after every line.
            bytes: (128 + 4 * feed.lines.len()) << 10,
            stops_at_pause: self.sleeps == Sleeps::NotSeen
                && self.has_faketime()
                && patience > HASTE,
            stops_when_starved: self.ends_by_itself || feed.is_unfinished || feed.is_patient,
        };
        let program = self.prepared(feed, is_paced);
        let mut typist = Typist::new(feed, self.manner, is_paced, &mut self.experience);
        let watched = self.host.run(&program, Some(&mut typist), self.reads_stderr, bounds);
        let typing = typist.typing;
        let (captured, cutoff) =
            watched.map_err(|error| Stop::CannotRun(self.program.advice(&error)))?;
        self.bytes_printed += captured.screen.len();
        self.time_used += captured.own_time;

        let stdout = plain_text(&captured.stdout);
        let stderr = plain_text(&captured.stderr);
        let errors = if self.reads_stderr { &stdout } else { &stderr };
        let termination = match cutoff {
            Cutoff::Interruption => return Err(Stop::Interrupted),
            Cutoff::Exit(status) => {
                if self.startup.is_none() && stdout.is_empty() {
                    self.check_that_it_was_found(status, &stderr)?;
                }
                let took = captured.own_time;
                self.startup = Some(self.startup.map_or(took, |it| it.min(took)));
                self.ends_by_itself |= typing.left_waiting_at.is_none();
                Termination::of(status, errors)
            }
            Cutoff::Memory => Termination::TookTooMuchMemory,
            Cutoff::Writing => Termination::WroteTooMuch,
            Cutoff::Processes => Termination::StartedTooMany,
            // What a program does once its input has ended is never held against it.
            _ if typing.was_surely_waiting => Termination::RanOutOfInput,
            Cutoff::Starved => Termination::RanOutOfInput,
            Cutoff::Time => return Err(Stop::TooSlow(RUN_TIME.as_secs())),
            Cutoff::Spin | Cutoff::Silence | Cutoff::Pause => Termination::Hung,
            Cutoff::Bytes => Termination::NeverStopped,
        };
        let run = Transcript { stdout, stderr, termination, typing };
        // Anything that might be run again in another way is not to be recalled.
        let is_smooth = termination == Termination::Exited
            && !run.wanted_more()
            && !(self.manner.is_game_text)(&run.stderr);
        if is_smooth && !has_a_question(&run.stdout) && self.remembered.len() < MOST_REMEMBERED {
            self.remembered.push(run.clone());
        }
        Ok((run, cutoff))
    }

    /// The program, with the environment for one run.
    fn prepared(&self, feed: &Feed, is_paced: bool) -> Program {
        let mut program = self.program.clone();
        program.environment.extend(feed.environment.iter().cloned());
        // Python's pipes would otherwise be buffered, and on Windows in a narrow code page.
        program.set("PYTHONUNBUFFERED", "1");
        program.set("PYTHONUTF8", "1");
        program.set("PYTHONIOENCODING", "utf-8");
        // AddressSanitizer would refuse to start after the libraries below.
        let leaks = u8::from(!self.ignores_leaks && program.name.is_none());
        let options = format!("verify_asan_link_order=0:halt_on_error=0:detect_leaks={leaks}");
        program.set("ASAN_OPTIONS", &options);
        program.set("_STDBUF_O", "0");
        let mut libraries: Vec<_> = self.unbuffering.as_deref().into_iter().collect();

        // Where a silence is all that shows a wait, a sleep must not be mistaken for one.
        let must_not_sleep = is_paced && self.is_paced && !self.experience.is_seen_reading;
        let is_fast = match self.sleeps {
            Sleeps::NotSeen => must_not_sleep,
            Sleeps::Shortened => true,
            Sleeps::LeftAlone => false,
        };
        let speed = if is_fast { " x1000" } else { "" };
        let time = format!("{}{speed}", feed.clock.as_deref().unwrap_or("+0"));
        match self.faketime.as_ref().filter(|_| is_fast || feed.clock.is_some()) {
            Some(Faketime::Library(library)) => {
                libraries.push(library);
                program.set("FAKETIME", &time);
            }
            Some(Faketime::Wrapper) => {
                let path = std::mem::replace(&mut program.path, "faketime".into());
                program.arguments.splice(..0, ["-f".into(), time.into(), path]);
            }
            None => {}
        }
        if !libraries.is_empty() {
            program.set("LD_PRELOAD", &libraries.join(":"));
        }
        program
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
