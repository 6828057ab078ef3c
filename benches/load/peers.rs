//! Starts wumpd and the servers that it is compared with, each in a scratch folder.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use tokio::net::TcpStream;

pub const WUMPD: &str = env!("CARGO_BIN_EXE_wumpd");
/// Every player comes from one address, and some as fast as they can.
pub const UNLIMITED: [&str; 4] = ["--max-rate", "0", "--max-per-address", "0"];

#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    Wumpd,
    Redis,
    Socat,
}

pub struct Running {
    pub port: u16,
    pub folder: TempDir,
    child: Child,
}

impl Peer {
    pub fn name(self) -> &'static str {
        ["wumpd", "redis", "socat"][self as usize]
    }

    /// Those of `peers` that are installed. The others are named as skipped.
    pub fn installed(peers: &[Self]) -> Vec<Self> {
        let is_installed = |peer: &Self| {
            let (program, flag) = match peer {
                Self::Redis => ("redis-server", "--version"),
                Self::Socat => ("socat", "-V"),
                Self::Wumpd => return true,
            };
            let is_missing = Command::new(program).arg(flag).output().is_err();
            if is_missing {
                println!("Skipping {program}, which is not installed.");
            }
            !is_missing
        };
        peers.iter().copied().filter(is_installed).collect()
    }

    pub async fn start(self) -> Result<Running> {
        let (folder, port) = (scratch_folder()?, free_port()?);
        let mut command;
        match self {
            Self::Wumpd => return Running::wumpd(folder, &UNLIMITED).await,
            Self::Redis => {
                command = Command::new("redis-server");
                command.args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", ""]);
                // The same promise as wumpd's: each write is on the disk before its reply.
                command.args(["--appendonly", "yes", "--appendfsync", "always"]);
                command.args(["--maxclients", "11000", "--tcp-backlog", "4096"]);
            }
            Self::Socat => {
                command = Command::new("socat");
                command.arg(format!("TCP-LISTEN:{port},bind=127.0.0.1,fork,nodelay,backlog=4096"));
                command.arg(format!("EXEC:{WUMPD} play wumpus seed=1 dice=c"));
            }
        }
        Running::spawn(&mut command, folder, port).await
    }
}

/// It is under `target`, since the system's temporary folder may be in memory, where syncing is free.
pub fn scratch_folder() -> Result<TempDir> {
    Ok(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?)
}

/// Writes the example lab as `lab.toml`, with guests and free play allowed.
pub fn write_open_lab(folder: &Path) -> Result<()> {
    let lab = subcommand(folder, &["lab", "init"])?;
    let lab = lab.replace("guests = false", "guests = true");
    let lab = lab.replace("free_play = false", "free_play = true");
    Ok(std::fs::write(folder.join("lab.toml"), lab)?)
}

pub fn free_port() -> Result<u16> {
    Ok(std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

impl Running {
    /// With its store and its log, as in real use.
    pub async fn wumpd(folder: TempDir, flags: &[&str]) -> Result<Self> {
        let (mut command, port) = (Command::new(WUMPD), free_port()?);
        command.args(["--port", &port.to_string(), "--log-file", "server.log"]);
        if !flags.contains(&"--web-port") {
            command.args(["--web-port", "0"]);
        }
        Self::spawn(command.args(flags).env_remove("RUST_LOG"), folder, port).await
    }

    async fn spawn(command: &mut Command, folder: TempDir, port: u16) -> Result<Self> {
        command.current_dir(folder.path()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut running = Self { port, child: command.spawn()?, folder };
        for _ in 0..500 {
            tokio::time::sleep(Duration::from_millis(20)).await;
            ensure!(running.child.try_wait()?.is_none(), "{command:?} ended");
            if TcpStream::connect(("127.0.0.1", port)).await.is_ok() {
                return Ok(running);
            }
        }
        bail!("{command:?} did not start to listen")
    }

    /// Runs a subcommand on this server's data, and returns its output.
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        subcommand(self.folder.path(), arguments)
    }

    /// From Linux's `/proc`: `VmRSS` is now, and `VmHWM` the peak.
    pub fn memory_bytes(&self, field: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find(|line| line.starts_with(field));
        let kibibytes =
            line.and_then(|line| line.split_whitespace().nth(1)).context("no memory figure")?;
        Ok(kibibytes.parse::<f64>()? * 1024.0)
    }

    /// The size of wumpd's database, without its write-ahead log.
    pub fn stored_bytes(&self) -> Result<f64> {
        Ok(std::fs::metadata(self.folder.path().join("wumpd-data/wumpd.db"))?.len() as f64)
    }

    /// Stops the server, and keeps its data for another.
    pub fn into_folder(mut self) -> Result<TempDir> {
        Ok(std::mem::replace(&mut self.folder, scratch_folder()?))
    }

    pub fn stop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = Command::new("sh")
                .args(["-c", &format!("kill -TERM {}", self.child.id())])
                .status();
            let _ = self.child.wait();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop();
    }
}

pub fn subcommand(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new(WUMPD).args(arguments).current_dir(folder).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Puts a student on the class list, and returns their code.
pub fn enrol(folder: &Path, name: &str) -> Result<String> {
    let csv = subcommand(folder, &["roster", "add", name])?;
    csv.trim().rsplit(',').next().map(str::to_owned).context("no code")
}
