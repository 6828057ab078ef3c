//! The signals that ask the server to stop.

use anyhow::Result;

/// Starts listening at once, and resolves when one has come.
#[cfg(unix)]
pub fn stop_requested() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    // Once caught, SIGXFSZ no longer kills: a file-size limit fails a write as a full disk does.
    drop(signal(SignalKind::from_raw(25))?);
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let obeys_hangup = !is_under_nohup();
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv(), if obeys_hangup => {}
        }
    })
}

/// `nohup` has SIGHUP ignored, and catching it would undo that. Only Linux tells safe code whether
/// it is. Elsewhere, it shows in that `nohup` never leaves the output on a terminal.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        // The lowest bit stands for signal 1.
        Some(mask) => mask & 1 == 1,
        None => !std::io::stdout().is_terminal(),
    }
}

#[cfg(not(unix))]
pub fn stop_requested() -> Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// The same for a command that has no runtime. A program that is being checked is in a process
/// group of its own, which Ctrl-C does not reach, so we must live on to end it.
pub fn on_stop_requested(act: impl FnOnce() + Send + 'static) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let stop = runtime.block_on(async { stop_requested().map(Box::pin) })?;
    std::thread::Builder::new().spawn(move || {
        runtime.block_on(stop);
        act();
    })?;
    Ok(())
}
