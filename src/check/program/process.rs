//! One run of a program, within limits, leaving no process behind.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::feed::{Feed, Typist};

/// The longest that an exit or an interruption goes unnoticed.
const POLL: Duration = Duration::from_millis(10);
/// How long to wait for the pipes to close. Only a child that left the group holds them open.
const DRAIN: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Bounds {
    pub silence: Duration,
    pub time: Duration,
    /// Of stdout and stderr together.
    pub bytes: usize,
}

/// Why we stopped watching.
pub enum Cutoff {
    Exit(ExitStatus),
    Silence,
    Time,
    Bytes,
    Interruption,
}

#[derive(Default)]
pub struct Captured {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

/// A program and the children that it starts. Dropping this ends them all.
struct Group(Box<dyn ChildWrapper>);

impl Group {
    fn start(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        command.spawn().map(Self)
    }

    /// The status of the program itself, whatever its children are doing.
    fn exit_status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.inner_mut().try_wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // These fail only if everything has ended already. The second is for a program that has
        // moved itself to another group.
        let _ = self.0.start_kill();
        let _ = self.0.inner_mut().start_kill();
        let _ = self.0.wait();
    }
}

impl Captured {
    pub fn len(&self) -> usize {
        self.stdout.len() + self.stderr.len()
    }

    fn add(&mut self, chunk: Chunk) {
        match chunk {
            Chunk::Stdout(bytes) => self.stdout.extend(bytes),
            Chunk::Stderr(bytes) => self.stderr.extend(bytes),
        }
    }

    fn drain(&mut self, chunks: &Receiver<Chunk>, most_bytes: usize) {
        let deadline = Instant::now() + DRAIN;
        while self.len() <= most_bytes
            && let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok(chunk) = chunks.recv_timeout(left)
        {
            self.add(chunk);
        }
    }
}

pub fn run(
    command: Command,
    feed: &Feed,
    is_paced: bool,
    bounds: Bounds,
    interrupted: &AtomicBool,
) -> io::Result<(Captured, Cutoff)> {
    let mut group = Group::start(command)?;
    let (sender, chunks) = mpsc::sync_channel(16);
    let no_pipe = || io::Error::from(io::ErrorKind::BrokenPipe);
    forward(group.0.stdout().take().ok_or_else(no_pipe)?, Chunk::Stdout, sender.clone())?;
    forward(group.0.stderr().take().ok_or_else(no_pipe)?, Chunk::Stderr, sender)?;
    let mut typist = Typist::new(feed, is_paced, group.0.stdin().take().ok_or_else(no_pipe)?)?;

    let mut captured = Captured::default();
    let started = Instant::now();
    let mut last_heard = started;
    let cutoff = loop {
        typist.go_on(&captured.stdout);
        match chunks.recv_timeout(POLL) {
            Ok(chunk) => {
                captured.add(chunk);
                last_heard = Instant::now();
            }
            Err(RecvTimeoutError::Timeout) => {}
            // The pipes close a moment before the exit shows.
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL / 50),
        }
        if interrupted.load(Ordering::Relaxed) {
            break Cutoff::Interruption;
        } else if captured.len() > bounds.bytes {
            break Cutoff::Bytes;
        } else if let Some(status) = group.exit_status()? {
            break Cutoff::Exit(status);
        } else if last_heard.elapsed() > bounds.silence {
            break Cutoff::Silence;
        } else if started.elapsed() > bounds.time {
            break Cutoff::Time;
        }
    };
    drop(group);
    captured.drain(&chunks, bounds.bytes);
    Ok((captured, cutoff))
}

/// Passes on what comes down a pipe, until it closes or nobody listens.
fn forward(
    mut pipe: impl Read + Send + 'static,
    label: fn(Vec<u8>) -> Chunk,
    chunks: SyncSender<Chunk>,
) -> io::Result<()> {
    let copy = move || {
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
    };
    thread::Builder::new().spawn(copy).map(drop)
}
