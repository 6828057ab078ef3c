//! Gets as many different walks as it can. Most programs seed with the time in seconds, and print
//! the same walk however often they are run within one.

use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::printed::PrintedWalk;
use crate::check::checklist::Checklist;
use crate::check::program::{Feed, Runner, Stop, Termination, Transcript};
use crate::text::counted;

/// The time allowed grows with the number of runs, between the two limits below.
const TIME_FOR_EACH_RUN: Duration = Duration::from_millis(40);
const LEAST_TIME: Duration = Duration::from_secs(12);
const MOST_TIME: Duration = Duration::from_secs(120);
/// A way of running the program works if it gives this many walks. More cannot be asked, since a
/// program that seeds again before each step has only four.
const TRIAL_WALKS: usize = 4;

/// One walk, unlike those before it.
pub struct Sample {
    pub run: Transcript,
    pub walk: PrintedWalk,
    /// What the program was told the time is, if it was told.
    pub clock: Option<String>,
}

struct Collector<'a, 'b> {
    runner: &'a mut Runner<'b>,
    list: &'a Checklist<'a>,
    samples: Vec<Sample>,
    runs: usize,
    most_runs: usize,
    deadline: Instant,
}

impl Sample {
    /// A program may wait for Enter at the end, and be given the end of the input.
    pub fn has_ended_well(&self) -> bool {
        match self.run.termination {
            Termination::Exited => true,
            Termination::RanOutOfInput => !self.walk.steps.is_empty(),
            Termination::Crashed(_)
            | Termination::Threw
            | Termination::Hung
            | Termination::NeverStopped => false,
        }
    }
}

/// The different walks that were seen.
pub struct Collection {
    pub samples: Vec<Sample>,
    /// How many, and how they were got, in a sentence.
    pub account: String,
    /// Whether there was one walk, though the program had every chance to print another.
    pub is_always_the_same: bool,
}

/// Runs the program up to `most_runs` times.
pub fn walks(
    runner: &mut Runner,
    list: &Checklist,
    most_runs: usize,
    seed: u64,
) -> Result<Collection, Stop> {
    let time = (TIME_FOR_EACH_RUN * most_runs as u32).clamp(LEAST_TIME, MOST_TIME);
    let deadline = Instant::now() + time;
    let mut collector =
        Collector { runner, list, samples: Vec::new(), runs: 0, most_runs, deadline };

    let mut how = if collector.gather(8, |runner, _| sample(runner, None).map(Some))? {
        "."
    } else if let Some(library) = faketime_library()
        && collector.gather(40, |runner, run| sample_at(runner, &library, seed, run))?
    {
        ", with faketime telling it another time in each."
    } else if collector.gather_each_second()? {
        ", one a second. With faketime installed, a program seeded by the time gives many more."
    } else {
        "."
    };
    let is_always_the_same = collector.samples.len() == 1
        && collector.runs >= TRIAL_WALKS
        && !collector.has_seen_a_breakdown();
    if is_always_the_same {
        how = ". It seems to print the same walk every time: is it seeded?";
    }
    let seen = counted(collector.samples.len(), "different walk");
    let account = format!("It printed {seen} in {}{how}", counted(collector.runs, "run"));
    Ok(Collection { samples: collector.samples, account, is_always_the_same })
}

impl Collector<'_, '_> {
    /// Runs the program again and again. Returns `false` if `trial_runs` give few walks.
    fn gather(
        &mut self,
        trial_runs: usize,
        run: impl Fn(&mut Runner, usize) -> Result<Option<Sample>, Stop>,
    ) -> Result<bool, Stop> {
        self.start_again();
        while !self.is_done() {
            let Some(sample) = run(self.runner, self.runs)? else { return Ok(false) };
            self.keep(sample);
            let is_trial_over = self.runs == trial_runs.min(self.most_runs);
            if is_trial_over && self.samples.len() < TRIAL_WALKS && !self.has_seen_a_breakdown() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns `false` early if the time makes no difference.
    fn gather_each_second(&mut self) -> Result<bool, Stop> {
        self.start_again();
        while !self.is_done() {
            if self.runs == TRIAL_WALKS && self.samples.len() == 1 {
                break;
            }
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            // C's `time` may lag a few milliseconds behind the clock.
            thread::sleep(Duration::from_millis(u64::from(1020 - now.subsec_millis())));
            let sample = sample(self.runner, None)?;
            self.keep(sample);
        }
        Ok(self.samples.len() > 1)
    }

    fn keep(&mut self, sample: Sample) {
        self.runs += 1;
        let is_known = |known: &Sample| {
            known.walk.directions() == sample.walk.directions()
                && known.run.termination == sample.run.termination
        };
        if !self.samples.iter().any(is_known) {
            self.samples.push(sample);
        }
        self.list.show_progress(&counted(self.samples.len(), "different walk"));
    }

    /// Only the last way of running counts, so that with `faketime` the report repeats exactly.
    fn start_again(&mut self) {
        self.samples.clear();
        self.runs = 0;
    }

    fn is_done(&self) -> bool {
        // Starting again has thrown the earlier walks away, so a few runs are made even if late.
        let is_late = self.runs >= TRIAL_WALKS && Instant::now() > self.deadline;
        self.runs >= self.most_runs || is_late || self.has_seen_a_breakdown()
    }

    /// After a crash, a hang or no walk at all, there is enough to report.
    fn has_seen_a_breakdown(&self) -> bool {
        self.samples.last().is_some_and(|it| !it.has_ended_well() || it.walk.steps.is_empty())
    }
}

fn sample(runner: &mut Runner, faked: Option<(&str, String)>) -> Result<Sample, Stop> {
    let mut feed = Feed::new(Vec::new(), |_, _| true);
    if let Some((library, time)) = &faked {
        feed.environment = vec![
            ("LD_PRELOAD", (*library).to_owned()),
            ("FAKETIME", time.clone()),
            // Without these two, Java's timers stall or spin.
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1".into()),
            ("FAKETIME_FORCE_MONOTONIC_FIX", "0".into()),
        ];
    }
    let run = runner.run(&feed)?;
    let walk = PrintedWalk::read(&run.stdout);
    Ok(Sample { run, walk, clock: faked.map(|(_, time)| time) })
}

/// `None` if the library upsets the program: one built with a sanitizer will not start with it, and
/// some runtimes hang.
fn sample_at(
    runner: &mut Runner,
    library: &str,
    seed: u64,
    run: usize,
) -> Result<Option<Sample>, Stop> {
    // From 2001 on, well short of the year in which a 32-bit clock overflows.
    let second = 1_000_000_000 + (seed % 10_000) as i64 * 100_000 + run as i64 * 7;
    let time = jiff::Timestamp::from_second(second).unwrap_or_default().strftime("@%F %T");
    let sample = sample(runner, Some((library, time.to_string())))?;
    let is_upset =
        sample.run.termination == Termination::Hung || sample.walk.steps.is_empty() && run == 0;
    Ok((!is_upset).then_some(sample))
}

/// The library by which `faketime` changes the clock. Loading it ourselves keeps the program's own
/// exit status, and leaves none of `faketime`'s shared memory behind if the program is killed.
fn faketime_library() -> Option<String> {
    let mut command = Command::new("faketime");
    command.args(["-f", "+0", "printenv", "LD_PRELOAD"]).stdin(Stdio::null());
    let library = String::from_utf8(command.output().ok()?.stdout).ok()?;
    library.contains("faketime").then(|| library.trim().to_owned())
}
