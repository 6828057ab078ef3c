//! `wumpd check`: builds and runs a student's program, compares the facts that it prints with the
//! rules in `game`, and gives it a mark. `docs/checking.md` has the method.
//!
//! [`Settings`] fix the rubric, a [`Submission`] or a [`Program`] is what is checked, and [`run`]
//! gives a [`Report`]. Nothing here is global, so checks can run side by side on threads.

mod build;
mod checklist;
mod navigate;
mod process;
mod program;
mod report;
mod rubric;
mod runner;
mod sandbox;
mod shrink;
mod submission;
mod tokens;
mod transcript;
mod typist;
mod walk;
mod wumpus;

use std::sync::atomic::Ordering;

use crate::game::Game;
use build::Build;
pub use build::has_main;
use checklist::Checklist;
#[cfg(test)]
pub use checklist::Failure;
pub use process::{Host, Sandbox, Unconfined};
pub use program::Program;
pub use report::{Conclusion, ListEvidence, Report, Status};
use rubric::Part;
pub use rubric::{Rubric, Settings};
use runner::{Runner, Stop};
pub use sandbox::Bubblewrap;
pub use submission::{BadSubmission, Submission};
use typist::Manner;

/// A game that is not listed here simply cannot be checked.
const CHECKERS: [&Checker; 3] = [&navigate::CHECKER, &walk::CHECKER, &wumpus::CHECKER];

/// All that is particular to checking one game.
struct Checker {
    game: Game,
    parts: &'static [Part],
    /// What the rubric says is left to a person, a sentence each.
    never_checked: &'static [&'static str],
    manner: Manner,
    check: fn(&mut Runner, &mut Checklist, Option<&Build>) -> Result<(), Stop>,
}

impl Checker {
    fn of(game: Game) -> Option<&'static Self> {
        CHECKERS.into_iter().find(|checker| checker.game == game)
    }
}

/// The games that have a checker.
pub fn games() -> impl Iterator<Item = Game> {
    CHECKERS.into_iter().map(|checker| checker.game)
}

/// What is to be checked.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// It is built in a temporary folder first.
    Source(&'a Submission),
    Command(&'a Program),
}

/// Runs every check that `settings` ask for. Returns `None` if the host interrupted it. No process
/// is left running either way.
pub fn run(subject: Subject, settings: &Settings, host: Host) -> Option<Report> {
    let mut list = Checklist::new(settings, host.on_progress);
    let (name, stop) = match subject {
        Subject::Command(program) => (program.to_string(), examine(program, None, &mut list, host)),
        Subject::Source(submission) => {
            list.show_progress("that it compiles");
            let stop = Build::new(submission, host)
                .and_then(|build| examine(&build.program, Some(&build), &mut list, host));
            (submission.to_string(), stop)
        }
    };
    (!host.interrupted.load(Ordering::Relaxed)).then(|| Report::new(name, list, stop.err()))
}

/// The report on files that could not even be taken as a submission.
pub fn refusal(name: &str, problem: &BadSubmission, settings: &Settings) -> Report {
    let conclusion = match problem {
        BadSubmission::Unreadable(_) => Conclusion::OurFault,
        BadSubmission::Refused(_) => Conclusion::DidNotBuild,
    };
    let list = Checklist::new(settings, &|_| {});
    Report::new(name.to_owned(), list, Some((conclusion, problem.to_string())))
}

fn examine(
    program: &Program,
    build: Option<&Build>,
    list: &mut Checklist,
    host: Host,
) -> Result<(), (Conclusion, String)> {
    let checker = list.settings.checker;
    let mut runner = Runner::new(host, program.clone(), checker.manner);
    let result = (checker.check)(&mut runner, list, build);
    list.learnt.extend(runner.habits().map(str::to_owned));
    if runner.has_leaked {
        list.notes.push(
            "LeakSanitizer says that the program ends with memory that it can \
         no longer free. A leak costs no marks."
                .into(),
        );
    }
    result.map_err(|stop| match stop {
        Stop::CannotRun(_) | Stop::Interrupted => (Conclusion::OurFault, stop.to_string()),
        Stop::TooSlow(_) | Stop::TooMuchOutput(_) => (Conclusion::NeedsAPerson, stop.to_string()),
    })
}

/// What must hold for any bytes that a program prints. The fuzzer calls this.
#[cfg(any(test, fuzzing))]
pub mod any_output {
    use super::transcript::{Termination, Transcript, plain_text};
    use super::typist::{Experience, Feed, Typing, Typist, Wait};
    use super::{CHECKERS, navigate, walk, wumpus};
    use crate::text::is_printable;

    /// Every reader of a program's output takes any bytes, and leaves nothing for a terminal to
    /// obey.
    pub fn read(bytes: &[u8]) {
        for checker in CHECKERS {
            let (feed, mut experience) = (Feed::default(), Experience::default());
            Typist::new(&feed, checker.manner, true, &mut experience).keys(bytes, Wait::Surely);
        }
        let stdout = plain_text(bytes);
        let (termination, typing) = (Termination::Exited, Typing::default());
        let run = Transcript { stderr: stdout.clone(), stdout, termination, typing };
        assert!(run.last_words(&run.stdout).chars().all(|it| it == '\n' || is_printable(it)));
        navigate::read_any(&run);
        wumpus::read_any(&run);
        walk::read_any(run);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    const PIECES: &str = "(You are in room |1\\. Enter your move|Enter current position|Up \
     \\(|exit\\.\
        |not |legal|Player Wumpus Pit |Play|y/n|-?[0-9]{1,2}|[0-9]{20}|\x1b\\[|[ ,.:)\né]){0,60}";

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn any_output_is_read(output in PIECES) {
            super::any_output::read(output.as_bytes());
        }
    }
}
