//! Takes programs that students hand in, and works through the queue of them.
//!
//! The queue itself is in the store, so a crash loses nothing: whatever was being checked is still
//! waiting at the next start. A check blocks for seconds, so each runs on a thread of its own.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::Notify;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::queries::submissions::{find_program, summary};
use super::{Server, lock};
use crate::check::{self, BadSubmission, Bubblewrap, Report, Sandbox, Settings, Submission};
use crate::exercise::{Attempt, SubmissionStatus};
use crate::lab::Course;
use crate::lab::submissions::{self, check_files};
use crate::model::{Identity, Owner, Refusal, RefusalCode, SubmissionId};
use crate::protocol::ServerEvent;
use crate::protocol::submissions::SubmissionSummary;
use crate::store::{NewSubmission, SubmissionRow};

/// A worker that nobody wakes looks at the queue this often, as after a failure of the store.
const LOOK_AGAIN_AFTER: Duration = Duration::from_secs(5);
/// Each check may take a gigabyte, so a machine with many cores does not use them all.
const MOST_WORKERS: usize = 8;

/// What the workers share.
pub struct Marking {
    /// What no program may see: the data folder and the lab files.
    hidden: Vec<PathBuf>,
    /// It is set up at its first use, and again while that fails, so mending it needs no restart.
    sandbox: Mutex<Option<Arc<Bubblewrap>>>,
    being_checked: Mutex<BTreeSet<SubmissionId>>,
    has_work: Notify,
    interrupted: AtomicBool,
}

impl Marking {
    pub fn new(hidden: Vec<PathBuf>) -> Self {
        Self {
            hidden,
            sandbox: Mutex::default(),
            being_checked: Mutex::default(),
            has_work: Notify::new(),
            interrupted: AtomicBool::new(false),
        }
    }

    /// This blocks. An error says why there is no sandbox, and how to mend that.
    fn sandbox(&self) -> Result<Arc<Bubblewrap>, String> {
        let mut sandbox = lock(&self.sandbox);
        if let Some(working) = &*sandbox {
            return Ok(Arc::clone(working));
        }
        Ok(Arc::clone(sandbox.insert(Arc::new(Bubblewrap::new(&self.hidden)?))))
    }

    /// From 1, or 0 while it is being checked. `queue` has all that are waiting.
    pub fn place(&self, id: SubmissionId, queue: &[SubmissionId]) -> Option<usize> {
        let being_checked = lock(&self.being_checked);
        let mut waiting = queue.iter().filter(|it| !being_checked.contains(it));
        let place = waiting.position(|it| *it == id).map(|index| index + 1);
        place.or(queue.contains(&id).then_some(0))
    }

    /// Ends every check at once. Their submissions stay in the queue.
    pub fn stop(&self) {
        self.interrupted.store(true, Ordering::Relaxed);
    }
}

/// Stores files that `me` has handed in. Returns the submission, and whether it was there already.
/// `arrived` is what the deadline judges, however long the check then takes.
pub async fn hand_in(
    server: &Server,
    me: &Identity,
    (lab, exercise): (&str, &str),
    files: Vec<(String, Vec<u8>)>,
    arrived: Timestamp,
) -> Result<(SubmissionSummary, bool), Refusal> {
    let (timetable, exercise) = find_program(server, lab, exercise)?;
    let attempt = timetable.lab.attempt_at(&exercise);
    server.world.with(|world, _| world.classroom.check_open(&attempt, me, arrived))?;
    let player =
        me.owner.player().ok_or_else(|| RefusalCode::LoginRequired.because("Log in first."))?;
    // Unpacking a zip takes long enough to hold up every player.
    let unpack = spawn_blocking(move || {
        Submission::from_files(files).map(|it| NewSubmission::new(player, attempt, arrived, &it))
    });
    let refuse =
        |why: String| RefusalCode::BadArgument.because(format!("{why} Nothing was handed in."));
    let new = unpack.await.map_err(|_| refuse("The files cannot be read.".to_owned()))?;
    let new = new.map_err(|problem| refuse(problem.to_string()))?;

    let who = me.clone();
    let store = move |db: &_| submissions::hand_in(db, &timetable, &exercise, &who, &new);
    let receipt = server.store.write(store).await??;
    server.marking.has_work.notify_one();
    if !receipt.is_repeat {
        tracing::info!(submission = receipt.id.0, player = me.handle, "handed in");
    }
    Ok((summary(server, me, Some(receipt.id)).await?, receipt.is_repeat))
}

/// Starts a worker for each core. What a fault of ours left unchecked gets another try.
pub async fn start_workers(server: &Arc<Server>) {
    if has_programs(server) {
        // The store logs a failure, and `submissions recheck` can still do it.
        let _ = server.store.write(|db| db.queue_again(None)).await;
    }
    for _ in 0..std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_WORKERS) {
        server.tasks.spawn(work(Arc::clone(server)));
    }
}

fn has_programs(server: &Server) -> bool {
    server.world.with(|world, _| world.classroom.course().has_programs())
}

/// Tries the sandbox if a lab needs one, so that staff learn of a fault before any student does.
pub async fn try_sandbox(server: &Arc<Server>, course: &Course) {
    let ours = Arc::clone(server);
    let fault = match course.has_programs() {
        true => spawn_blocking(move || ours.marking.sandbox().err()).await.ok().flatten(),
        false => None,
    };
    note_sandbox_fault(server, fault);
}

fn note_sandbox_fault(server: &Server, fault: Option<String>) {
    let warning = fault.map(|why| format!("programs are stored, but cannot be checked. {why}"));
    server.world.with(|world, _| world.classroom.sandbox_warning = warning);
}

async fn work(server: Arc<Server>) {
    while !server.stopping.is_cancelled() {
        // Whoever next uses the store reports its failure, and the next round tries again.
        if !check_next(&server).await.unwrap_or(false) {
            let woken = timeout(LOOK_AGAIN_AFTER, server.marking.has_work.notified());
            server.stopping.run_until_cancelled(woken).await;
        }
    }
}

/// Checks the submission whose turn it is. Returns whether there was one.
async fn check_next(server: &Arc<Server>) -> Result<bool, Refusal> {
    if !has_programs(server) {
        return Ok(false);
    }
    for id in server.store.look_up(|db| db.queue()).await? {
        if !lock(&server.marking.being_checked).insert(id) {
            continue;
        }
        let result = check_and_store(server, id).await;
        lock(&server.marking.being_checked).remove(&id);
        if result? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns `false` if it is no longer waiting, or if the server is stopping.
async fn check_and_store(server: &Arc<Server>, id: SubmissionId) -> Result<bool, Refusal> {
    // Another worker may have finished it since the queue was read.
    let row = server.store.look_up(move |db| db.submission(id)).await?;
    let Some(SubmissionRow { attempt, player, handle, status: SubmissionStatus::Waiting, .. }) =
        row
    else {
        return Ok(false);
    };
    let Some(report) = run_check(server, id, &attempt).await? else { return Ok(false) };
    tracing::info!(submission = id.0, player = handle, mark = report.mark, "checked");
    server.store.write(move |db| db.set_report(id, SubmissionStatus::Waiting, &report)).await?;

    let owner = Owner::Player(player);
    let student =
        server.world.with(|world, _| world.identities().find(|it| it.owner == owner).cloned());
    if let Some(student) = student {
        let submission = summary(server, &student, Some(id)).await?;
        server
            .world
            .with(|world, _| world.inform(owner, ServerEvent::SubmissionChecked { submission }));
    }
    Ok(true)
}

/// Whatever keeps it from being checked is reported as our fault. If it stayed in the queue, its
/// student could hand in nothing else.
async fn run_check(
    server: &Arc<Server>,
    id: SubmissionId,
    attempt: &Attempt,
) -> Result<Option<Report>, Refusal> {
    let our_fault = |why: &str| {
        let settings = Settings::new(attempt.game, &[], &[], &[]).ok()?;
        Some(check::refusal(
            "the submission",
            &BadSubmission::Unreadable(why.to_owned()),
            &settings,
        ))
    };
    let settings = server.world.with(|world, _| world.classroom.exercise_of(attempt)?.settings());
    let Some(settings) = settings else {
        return Ok(our_fault("Its exercise is not being served."));
    };
    let files = server.store.load(move |db| db.submitted_files(id)).await?;
    let server = Arc::clone(server);
    let run = spawn_blocking(move || {
        let sandbox = server.marking.sandbox();
        note_sandbox_fault(&server, sandbox.as_ref().err().cloned());
        let sandbox = sandbox.as_ref().map(|it| &**it as &dyn Sandbox).map_err(String::as_str);
        check_files(files, &settings, sandbox, &server.marking.interrupted)
    });
    Ok(run.await.unwrap_or_else(|_| our_fault("The checker itself has failed.")))
}
