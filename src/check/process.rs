//! The one place where a process is started, whether a compiler or a student's program. It is
//! watched until it ends or passes a bound, and nothing of it is left behind.
//!
//! The bounds are on the process's own time: what it spends computing or asleep. Time spent
//! waiting for a processor does not count, so a busy machine changes no verdict.

use std::io::{self, PipeReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};
use std::{fs, thread};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::program::Program;
use super::typist::{Keys, Typist, Wait};

pub const MOST_MEMORY_MB: u64 = 1000;
pub const MOST_WRITTEN_MB: u64 = 100;
pub const MOST_PROCESSES: usize = 100;

/// We look at the process soon after typing, and then less and less often.
const FIRST_POLL: Duration = Duration::from_micros(500);
const LAST_POLL: Duration = Duration::from_millis(16);
/// How long to wait for the pipes to close. Only a child that left the group holds them open.
const DRAIN: Duration = Duration::from_secs(2);
/// For a machine so busy that the process hardly runs at all.
const LONGEST_ON_THE_CLOCK: Duration = Duration::from_secs(600);

/// Decides with what rights the compiler and the program run.
pub trait Sandbox: Sync {
    /// The command that runs `program`, in its folder and with its environment. It may be a wrapper
    /// that starts the program as a descendant, provided that killing it ends them all.
    fn command(&self, program: &Program) -> io::Result<Command>;

    /// Lets what will be run write in `folder`, which has just been filled with the sources.
    fn admit(&self, _folder: &Path) -> io::Result<()> {
        Ok(())
    }

    /// How the program ended, given how the command did. An error is the sandbox's own failure,
    /// which must not be held against the program.
    fn ending(&self, status: ExitStatus, _output: &[u8]) -> io::Result<ExitStatus> {
        Ok(status)
    }
}

/// No sandbox at all: the program can do whatever wumpd can.
pub struct Unconfined;

impl Sandbox for Unconfined {
    fn command(&self, program: &Program) -> io::Result<Command> {
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).envs(program.environment.iter().cloned());
        if let Some(folder) = &program.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }
}

/// What a check needs from whoever runs it.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub sandbox: &'a dyn Sandbox,
    /// Setting this ends the check, and every process that it started.
    pub interrupted: &'a AtomicBool,
    /// Is told what the check is doing.
    pub on_progress: &'a dyn Fn(&str),
}

#[derive(Clone, Copy)]
pub struct Bounds {
    /// How long it may compute, and how long sleep, without printing.
    pub spin: Duration,
    pub silence: Duration,
    /// Its own time in all.
    pub time: Duration,
    /// Of stdout and stderr together.
    pub bytes: usize,
    /// Stops it once it is seen to pause, so that it can be run again with shorter sleeps.
    pub stops_at_pause: bool,
    /// Whether asking for more input than there is settles the matter, whatever follows.
    pub stops_when_starved: bool,
}

/// Why we stopped watching.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cutoff {
    Exit(ExitStatus),
    Spin,
    Silence,
    Time,
    Bytes,
    Memory,
    Writing,
    Processes,
    Pause,
    Starved,
    Interruption,
}

#[derive(Default)]
pub struct Captured {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Both, as a terminal would show them.
    pub screen: Vec<u8>,
    pub own_time: Duration,
}

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

impl Host<'_> {
    /// Runs a compiler or another tool, which reads nothing. Its stderr is in its stdout.
    pub(super) fn run_tool(&self, tool: &Program) -> io::Result<(String, Cutoff)> {
        let minute = Duration::from_secs(60);
        let bounds = Bounds {
            spin: minute,
            silence: minute,
            time: minute,
            bytes: 1 << 20,
            stops_at_pause: false,
            stops_when_starved: false,
        };
        let (captured, cutoff) =
            self.run(&Program { is_tool: true, ..tool.clone() }, None, true, bounds)?;
        Ok((super::transcript::plain_text(&captured.stdout), cutoff))
    }

    /// With `merges`, stderr shares the pipe of stdout, which keeps the two in order.
    pub(super) fn run(
        &self,
        program: &Program,
        mut typist: Option<&mut Typist>,
        merges: bool,
        bounds: Bounds,
    ) -> io::Result<(Captured, Cutoff)> {
        let mut process = Process::start(self.sandbox.command(program)?, merges)?;
        let mut captured = Captured::default();
        let mut watch = Watch::new();
        let mut wait = Wait::No;
        let cutoff = loop {
            match typist.as_mut().map_or(Keys::End, |it| it.keys(&captured.screen, wait)) {
                Keys::None => {}
                Keys::Text(text) => {
                    // This fails only if the program reads no more, which its output will show.
                    let _ = process.keyboard.as_ref().map(|keyboard| keyboard.send(text));
                    watch.note_typing();
                }
                Keys::End if process.keyboard.take().is_some() => {
                    watch.note_typing();
                    if wait == Wait::Surely && bounds.stops_when_starved {
                        watch.starved_at = Some((watch.own_time(), captured.screen.len()));
                    }
                }
                Keys::End => {}
            }
            let mut has_printed = false;
            match process.chunks.recv_timeout(watch.poll) {
                Ok(chunk) => {
                    captured.add(chunk);
                    has_printed = true;
                }
                Err(RecvTimeoutError::Timeout) => {}
                // The pipes close a moment before the exit shows.
                Err(RecvTimeoutError::Disconnected) => thread::sleep(FIRST_POLL / 2),
            }
            wait = Wait::No;
            if watch.is_due() {
                wait = watch.look_at(&process);
            }
            // What it printed before it began to wait is the question that it waits on.
            if let Ok(chunk) = process.chunks.try_recv() {
                captured.add(chunk);
                has_printed = true;
            }
            if has_printed {
                watch.note_output();
                wait = Wait::No;
            }
            if self.interrupted.load(Ordering::Relaxed) {
                break Cutoff::Interruption;
            } else if let Some(status) = process.child.inner_mut().try_wait()? {
                break Cutoff::Exit(status);
            } else if let Some(cutoff) = watch.breach(bounds, captured.screen.len()) {
                break cutoff;
            }
        };
        process.end();
        captured.drain(&process.chunks, bounds.bytes);
        captured.own_time = watch.own_time();
        let Cutoff::Exit(status) = cutoff else { return Ok((captured, cutoff)) };
        let status = self.sandbox.ending(status, &captured.screen)?;
        Ok((captured, Cutoff::Exit(status)))
    }
}

impl Captured {
    fn add(&mut self, chunk: Chunk) {
        let (stream, bytes) = match chunk {
            Chunk::Stdout(bytes) => (&mut self.stdout, bytes),
            Chunk::Stderr(bytes) => (&mut self.stderr, bytes),
        };
        stream.extend(&bytes);
        self.screen.extend(bytes);
    }

    fn drain(&mut self, chunks: &Receiver<Chunk>, most_bytes: usize) {
        let deadline = Instant::now() + DRAIN;
        while self.screen.len() <= most_bytes
            && let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok(chunk) = chunks.recv_timeout(left)
        {
            self.add(chunk);
        }
    }
}

/// A program and the children that it starts. Dropping this ends them all.
struct Process {
    child: Box<dyn ChildWrapper>,
    has_ended: bool,
    /// Dropping this ends the program's input.
    keyboard: Option<Sender<String>>,
    chunks: Receiver<Chunk>,
    /// Where `/proc` shows our threads that serve its pipes.
    couriers: Vec<PathBuf>,
}

impl Process {
    fn start(mut command: Command, merges: bool) -> io::Result<Self> {
        let (stdout, to_stdout) = io::pipe()?;
        let (stderr, to_stderr) = io::pipe()?;
        command.stdin(Stdio::piped());
        command.stderr(if merges { to_stdout.try_clone()? } else { to_stderr }).stdout(to_stdout);
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        let (sender, chunks) = mpsc::sync_channel(16);
        let (keyboard, typed) = mpsc::channel::<String>();
        let mut process = Self {
            child: command.spawn()?,
            has_ended: false,
            keyboard: Some(keyboard),
            chunks,
            couriers: Vec::new(),
        };
        let mut stdin: ChildStdin =
            process.child.stdin().take().ok_or(io::ErrorKind::BrokenPipe)?;
        let other_sender = sender.clone();
        // A write blocks while the program does not read, and fails once it has gone.
        let jobs: [Box<dyn FnOnce() + Send>; 3] = [
            Box::new(move || drop(typed.iter().try_for_each(|it| stdin.write_all(it.as_bytes())))),
            Box::new(move || forward(stdout, Chunk::Stdout, &sender)),
            Box::new(move || forward(stderr, Chunk::Stderr, &other_sender)),
        ];
        let (name, names) = mpsc::channel();
        for job in jobs {
            let name = name.clone();
            thread::Builder::new().spawn(move || {
                let _ = name.send(fs::read_link("/proc/thread-self").unwrap_or_default());
                job();
            })?;
        }
        process.couriers = names.iter().take(3).map(|it| Path::new("/proc").join(it)).collect();
        Ok(process)
    }

    /// Whether nothing typed or printed is still on its way.
    fn are_couriers_idle(&self) -> bool {
        !self.couriers.iter().any(|thread| is_busy(&status_fields(thread)))
    }

    fn end(&mut self) {
        if std::mem::replace(&mut self.has_ended, true) {
            return;
        }
        // These fail only if everything has ended already. The second is for a program that has
        // moved itself to another group.
        let _ = self.child.start_kill();
        let _ = self.child.inner_mut().start_kill();
        // faketime's library leaves these behind when the process that loaded it is killed.
        for name in ["faketime_shm", "sem.faketime_sem"] {
            let _ = fs::remove_file(format!("/dev/shm/{name}_{}", self.child.id()));
        }
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// Passes on what comes down a pipe, until it closes or nobody listens.
fn forward(mut pipe: PipeReader, label: fn(Vec<u8>) -> Chunk, chunks: &SyncSender<Chunk>) {
    let mut buffer = [0; 32 * 1024];
    loop {
        match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return,
            Ok(length) => {
                if chunks.send(label(buffer[..length].to_vec())).is_err() {
                    return;
                }
            }
        }
    }
}

/// Keeps account of how one run spends its time.
struct Watch {
    started: Instant,
    looked_at: Instant,
    poll: Duration,
    usage: Usage,
    /// Its processor time when it last printed or was typed to, and how long it has slept since.
    computed_before: Duration,
    silence: Duration,
    slept: Duration,
    /// The sleeps from which it woke by itself, and printed.
    paused: Duration,
    /// Its own time and the length of its output when it was refused more input.
    starved_at: Option<(Duration, usize)>,
}

impl Watch {
    fn new() -> Self {
        Self {
            started: Instant::now(),
            looked_at: Instant::now(),
            poll: FIRST_POLL * 4,
            usage: Usage::default(),
            computed_before: Duration::ZERO,
            silence: Duration::ZERO,
            slept: Duration::ZERO,
            paused: Duration::ZERO,
            starved_at: None,
        }
    }

    fn own_time(&self) -> Duration {
        self.usage.computed + self.slept
    }

    fn is_due(&self) -> bool {
        self.looked_at.elapsed() >= self.poll
    }

    fn note_typing(&mut self) {
        self.silence = Duration::ZERO;
        self.looked_at = Instant::now();
        self.poll = FIRST_POLL;
    }

    fn note_output(&mut self) {
        self.paused += std::mem::take(&mut self.silence);
        self.computed_before = self.usage.computed;
    }

    fn look_at(&mut self, process: &Process) -> Wait {
        // If we were kept waiting ourselves, we do not know what it did meanwhile.
        let interval = self.looked_at.elapsed().min(self.poll * 2);
        self.poll = (self.poll * 2).min(LAST_POLL);
        let was_quiet = process.are_couriers_idle();
        let computed = self.usage.computed;
        self.usage = Usage::of(process.child.id());
        self.usage.computed = self.usage.computed.max(computed);
        self.looked_at = Instant::now();
        if self.usage.is_busy || !was_quiet || !process.are_couriers_idle() {
            return Wait::No;
        }
        // Waiting for us is not sleeping.
        if self.usage.is_reading && process.keyboard.is_some() {
            return Wait::Surely;
        }
        self.silence += interval;
        self.slept += interval;
        Wait::Perhaps(self.silence)
    }

    fn breach(&self, bounds: Bounds, printed: usize) -> Option<Cutoff> {
        let millis = Duration::from_millis;
        // A moment's grace lets a program that ends with its input flush what it has to say.
        let is_starved = self.starved_at.is_some_and(|(time, length)| {
            self.own_time() > time + millis(200) || printed > length + (32 << 10)
        });
        let has_paused = self.paused > millis(200) || self.silence > millis(1000);
        let is_late =
            self.own_time() > bounds.time || self.started.elapsed() > LONGEST_ON_THE_CLOCK;
        [
            (is_starved, Cutoff::Starved),
            (printed > bounds.bytes, Cutoff::Bytes),
            (self.usage.memory > MOST_MEMORY_MB << 20, Cutoff::Memory),
            (self.usage.written > (MOST_WRITTEN_MB << 20) + printed as u64, Cutoff::Writing),
            (self.usage.processes > MOST_PROCESSES, Cutoff::Processes),
            (self.usage.computed > self.computed_before + bounds.spin, Cutoff::Spin),
            (has_paused && bounds.stops_at_pause, Cutoff::Pause),
            (self.silence > bounds.silence, Cutoff::Silence),
            (is_late, Cutoff::Time),
        ]
        .into_iter()
        .find_map(|(is_so, cutoff)| is_so.then_some(cutoff))
    }
}

/// What Linux's `/proc` tells of a process and all its descendants. Where there is no `/proc`,
/// every process seems to be asleep, so its own time is the time on the clock.
#[derive(Default)]
struct Usage {
    /// Some thread is computing, or would be if it had a processor.
    is_busy: bool,
    /// Some thread is waiting in a read of its standard input.
    is_reading: bool,
    computed: Duration,
    memory: u64,
    written: u64,
    processes: usize,
}

impl Usage {
    fn of(root: u32) -> Self {
        let mut usage = Self::default();
        let mut processes = vec![root.to_string()];
        while let Some(process) = processes.pop()
            && usage.processes <= MOST_PROCESSES
        {
            let folder = Path::new("/proc").join(process);
            usage.add(&folder);
            for thread in fs::read_dir(folder.join("task")).into_iter().flatten().flatten() {
                let thread = thread.path();
                processes.extend(read(&thread, "children").split_whitespace().map(str::to_owned));
                // Java has twenty threads, and one that is busy says enough.
                if is_busy(&status_fields(&thread)) {
                    usage.is_busy = true;
                    break;
                }
                usage.is_reading = usage.is_reading || is_reading(&thread);
            }
        }
        usage
    }

    fn add(&mut self, process: &Path) {
        // Its own ticks and those of its ended children, in hundredths of a second.
        let fields = status_fields(process);
        let ticks = fields.split(' ').skip(11).take(4).filter_map(|it| it.parse::<u64>().ok());
        self.computed += Duration::from_millis(ticks.sum::<u64>() * 10);
        let figure = |file: &str, label: &str| -> Option<u64> {
            read(process, file).split_once(label)?.1.split_whitespace().next()?.parse().ok()
        };
        self.memory += figure("status", "VmRSS:").unwrap_or(0) << 10;
        self.written += figure("io", "wchar:").unwrap_or(0);
        self.processes += 1;
    }
}

fn read(folder: &Path, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(folder.join(file)).unwrap_or_default()).into_owned()
}

/// The fields of `stat` that follow the name. The first is the state.
fn status_fields(thread: &Path) -> String {
    read(thread, "stat").rsplit_once(") ").map_or("", |(_, fields)| fields).to_owned()
}

/// Running, or waiting for the disk.
fn is_busy(status_fields: &str) -> bool {
    status_fields.starts_with(['R', 'D'])
}

/// `syscall` gives the number of the call that a thread waits in, and then its arguments.
fn is_reading(thread: &Path) -> bool {
    let read_of_stdin = if cfg!(target_arch = "x86_64") { "0 0x0 " } else { "63 0x0 " };
    read(thread, "syscall").starts_with(read_of_stdin)
}
