//! Gets enough different walks out of a program, and reads them.
//!
//! Most programs seed with the time in seconds, and print the same walk however often they are run
//! within one. So each run is told another time or seed if it can be, and otherwise we wait.

use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::StepCounts;
use crate::check::checklist::Checklist;
use crate::check::runner::{Runner, Stop};
use crate::check::tokens::{self, Token};
use crate::check::transcript::{Termination, Transcript};
use crate::check::typist::Feed;
use crate::game::Outcome;
use crate::game::walk::robot::{Position, Step};
use crate::text::counted;

const DEFAULT_RUNS: usize = 300;
/// So many walks miss one of the four walls less than once in ten thousand checks.
const MOST_SECONDS: usize = 90;
/// With so many fresh steps, a direction that comes two times in five is nearly always noticed.
const AMPLE_STEPS: u32 = 800;
/// Where each walk costs a second, or the program is slow, this many must do.
const ENOUGH_STEPS: u32 = 400;
const SLOW: Duration = Duration::from_secs(6);
/// One walk so many times in a row shows that a way of running the program does not vary it. Fair
/// dice do that about four times in a million.
const MOST_REPEATS: usize = 5;

/// One walk, unlike those before it.
pub struct Sample {
    pub run: Transcript,
    pub walk: PrintedWalk,
    /// What the program was told the time is, if it was told.
    pub clock: Option<String>,
}

/// The different walks that were seen.
#[derive(Default)]
pub struct Collection {
    pub samples: Vec<Sample>,
    pub(super) counts: StepCounts,
    /// How many, and how they were got, in a sentence.
    pub account: String,
    /// Whether the program, left to itself, always prints the same walk.
    pub is_fixed: bool,
    runs: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Plain,
    Faketime,
    EachSecond,
    /// Changes the seed of a C or C++ program that we built.
    Reseeded,
}

impl Collection {
    pub fn gather(runner: &mut Runner, list: &Checklist, is_c: bool) -> Result<Self, Stop> {
        let mut methods = vec![Method::Plain];
        methods.extend(runner.has_faketime().then_some(Method::Faketime));
        methods.push(Method::EachSecond);
        let mut tried = Self::default();
        for method in methods {
            tried = Self::default();
            // Two different walks are all that waiting need show, if the seed can be changed.
            let is_enough =
                |it: &Self| method == Method::EachSecond && is_c && it.samples.len() > 1;
            if tried.add_walks(runner, list, method, is_enough)? {
                break;
            }
        }
        let is_fixed = tried.samples.len() == 1 && tried.runs > 1 && !tried.has_seen_a_breakdown();
        if is_c && !tried.has_seen_a_breakdown() && tried.samples.len() <= 2 {
            let mut reseeded = Self::default();
            if reseeded.add_walks(runner, list, Method::Reseeded, |_| false)? {
                tried = reseeded;
            } else if !is_fixed {
                tried.add_walks(runner, list, Method::EachSecond, |_| false)?;
            }
        }
        Ok(Self { is_fixed, ..tried })
    }

    /// Whether a walk has reached each of the four walls.
    pub fn has_seen_every_wall(&self) -> bool {
        let walls = [(5, 0), (-5, 0), (0, 5), (0, -5)];
        walls
            .into_iter()
            .all(|(x, y)| self.has_reached(|at| if x == 0 { at.y == y } else { at.x == x }))
    }

    pub fn has_reached(&self, is_there: impl Fn(Position) -> bool) -> bool {
        self.samples.iter().flat_map(|it| &it.walk.steps).any(|step| is_there(step.position))
    }

    /// Returns `false` if `method` does not make the walks differ.
    fn add_walks(
        &mut self,
        runner: &mut Runner,
        list: &Checklist,
        method: Method,
        is_enough: impl Fn(&Self) -> bool,
    ) -> Result<bool, Stop> {
        let is_waiting = method == Method::EachSecond;
        let asked = list.settings.games.map(usize::from);
        let most_runs = asked.unwrap_or(if is_waiting { MOST_SECONDS } else { DEFAULT_RUNS });
        let (mut last_walk, mut repeats) = (Vec::new(), 0);
        while self.runs < most_runs && repeats < MOST_REPEATS && !is_enough(self) {
            let sample = Sample::take(runner, method, list.settings.seed, self.runs as u64)?;
            // Some runtimes do not work with faketime.
            if method == Method::Faketime && self.runs == 0 && sample.is_breakdown() {
                return Ok(false);
            }
            let walk = std::mem::replace(&mut last_walk, sample.walk.directions());
            repeats = if walk == last_walk { repeats + 1 } else { 1 };
            self.keep(sample);
            list.show_progress(&counted(self.samples.len(), "different walk"));

            let is_slow = is_waiting || runner.time_used() > SLOW;
            let steps = match self.has_seen_every_wall() {
                true if is_slow => ENOUGH_STEPS,
                true => AMPLE_STEPS,
                false => AMPLE_STEPS * 3,
            };
            // A program that seeds again before each step has only four walks.
            let is_exhausted = self.samples.len() == 4 && self.counts.dependence().is_some();
            let is_settled = self.counts.total() >= steps || is_exhausted;
            if self.has_seen_a_breakdown() || (is_settled && asked.is_none()) {
                break;
            }
        }
        let how = match method {
            Method::Plain => "",
            Method::Faketime => ", with faketime telling it another time in each",
            Method::EachSecond if runner.has_faketime() => ", one a second",
            Method::EachSecond => {
                ", one a second. With faketime installed, there is no need to wait"
            }
            Method::Reseeded => ", with another seed in each",
        };
        let seen = counted(self.samples.len(), "different walk");
        self.account = format!("It printed {seen} in {}{how}.", counted(self.runs, "run"));
        Ok(self.has_seen_a_breakdown() || (repeats < MOST_REPEATS && self.samples.len() > 1))
    }

    fn keep(&mut self, sample: Sample) {
        self.runs += 1;
        let is_known = |known: &Sample| {
            known.walk.directions() == sample.walk.directions()
                && known.run.termination == sample.run.termination
        };
        if !self.samples.iter().any(is_known) {
            self.counts.add_walk(sample.walk.directions());
            self.samples.push(sample);
        }
    }

    /// After a crash, a hang or no walk at all, there is enough to report.
    fn has_seen_a_breakdown(&self) -> bool {
        self.samples.last().is_some_and(Sample::is_breakdown)
    }
}

impl Sample {
    fn take(runner: &mut Runner, method: Method, seed: u64, run: u64) -> Result<Self, Stop> {
        let number = (seed % 10_000) * 100_000 + run * 7;
        let mut feed = Feed { seed: number, ..Feed::default() };
        match method {
            Method::Plain => {}
            Method::Faketime => {
                // From 2001 on, well short of the year in which a 32-bit clock overflows.
                let time = jiff::Timestamp::from_second(1_000_000_000 + number.cast_signed());
                feed.clock = Some(time.unwrap_or_default().strftime("@%F %T").to_string());
            }
            Method::EachSecond => {
                let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
                // C's `time` may lag a few milliseconds behind the clock.
                thread::sleep(Duration::from_millis(u64::from(1020 - now.subsec_millis())));
            }
            Method::Reseeded => feed.environment.push(("WUMPD_SEED".into(), number.to_string())),
        }
        let run = runner.converse(&feed)?;
        Ok(Self { walk: PrintedWalk::read(&run.stdout), run, clock: feed.clock })
    }

    /// A program may wait for Enter at the end, and be given the end of the input.
    pub fn has_ended_well(&self) -> bool {
        self.run.termination == Termination::Exited
            || (!self.run.termination.is_breakdown() && !self.walk.steps.is_empty())
    }

    fn is_breakdown(&self) -> bool {
        !self.has_ended_well() || self.walk.steps.is_empty()
    }
}

pub const WAYS: [Step; 4] = [Step::Down, Step::Right, Step::Up, Step::Left];
/// A walk this long comes less than once in 10^50. The rest of a flood need not be kept.
const MOST_STEPS: usize = 1500;

pub struct PrintedWalk {
    pub steps: Vec<PrintedStep>,
    /// What follows the last step.
    pub closing: String,
    /// The endings that the closing words tell of.
    pub said: Vec<Outcome>,
}

pub struct PrintedStep {
    pub direction: Step,
    pub position: Position,
    pub text: String,
}

impl PrintedWalk {
    pub fn read(output: &str) -> Self {
        let mut tokens = tokens::split(output);
        // As in "Moved down to x = 0, y = -1".
        tokens.retain(|token| !token.is_any(&["to", "at", "now", "position", "x", "y"]));
        let mut steps = Vec::new();
        let mut end = 0;
        for (index, window) in tokens.windows(3).enumerate() {
            let text = &output[window[0].start..window[2].end()];
            // A banner may say "left or right, from -5 to 5".
            let is_listed = index > 0
                && (tokens[index - 1].is_any(&["or", "and"])
                    || direction(tokens[index - 1]).is_some());
            if let (Some(direction), Some(x), Some(y)) =
                (direction(window[0]), coordinate(window[1]), coordinate(window[2]))
                && !(is_listed && steps.is_empty())
                && !text.contains('\n')
                && steps.len() < MOST_STEPS
            {
                let has_bracket = output[window[2].end()..].starts_with(')');
                end = window[2].end() + usize::from(has_bracket);
                let text = output[window[0].start..end].to_owned();
                steps.push(PrintedStep { direction, position: Position { x, y }, text });
            }
        }
        let closing = output[end..].trim().to_owned();
        let closing_tokens = tokens::split(&closing);
        let says = |words: &[&str]| closing_tokens.iter().any(|token| token.is_any(words));
        let mut said = Vec::new();
        if says(&["origin"]) {
            said.push(Outcome::Origin);
        }
        if says(&["boundary", "wall", "edge", "border"]) {
            said.push(Outcome::Boundary);
        }
        Self { steps, closing, said }
    }

    pub fn directions(&self) -> Vec<Step> {
        self.steps.iter().map(|step| step.direction).collect()
    }

    /// How the walk should end, going by its last position.
    pub fn outcome(&self) -> Option<Outcome> {
        self.steps.last()?.position.ending()
    }
}

fn direction(token: Token) -> Option<Step> {
    WAYS.into_iter().find(|step| token.is(&step.to_string()))
}

/// A number too large for a `Position` is just as wrong at 100.
fn coordinate(token: Token) -> Option<i8> {
    Some(token.number()?.clamp(-100, 100) as i8)
}
