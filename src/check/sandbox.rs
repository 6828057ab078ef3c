//! Runs compilers and students' programs under bubblewrap, where they can harm nobody.
//!
//! Inside there are the system's programs and libraries, read-only, and the submission's own folder.
//! There is no network, no other process and nothing else of this machine. `process.rs` watches what
//! a program uses, and names the bound that it passes. The limits here are higher, and are the
//! kernel's own, for whatever happens between two of its looks.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
#[cfg(unix)]
use std::process::ExitStatus;
use std::sync::atomic::AtomicBool;
use std::{env, fs, io};

use super::process::{Cutoff, Host, MOST_MEMORY_MB, MOST_PROCESSES, MOST_WRITTEN_MB, Sandbox};
use super::program::Program;

/// What of the machine can be read inside, besides Java's settings in `/etc`.
const VISIBLE: [&str; 8] = [
    "/usr",
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/crypto-policies",
];
/// The user whom root becomes. The limit on processes does not bind root.
#[cfg(unix)]
const NOBODY: u32 = 65534;
const MOST_OPEN_FILES: u32 = 256;

pub struct Bubblewrap {
    bwrap: PathBuf,
    visible: Vec<PathBuf>,
    /// What lies within those, and is covered up.
    hidden: Vec<PathBuf>,
    #[cfg_attr(not(unix), expect(dead_code))]
    is_root: bool,
}

impl Bubblewrap {
    /// Tries it once. An error says why it does not work, and how to mend that. `secrets` are files
    /// and folders that must stay unseen wherever they are.
    pub fn new(secrets: &[PathBuf]) -> Result<Self, String> {
        if !cfg!(target_os = "linux") {
            return Err("Hand-in needs a server that runs on Linux, because the sandbox for \
                 students' programs, bubblewrap, does not exist on this system. `wumpd check` \
                 works without it, on a program that you trust."
                .into());
        }
        let search_path = env::var_os("PATH").unwrap_or_default();
        let on_path = |name| Vec::from_iter(env::split_paths(&search_path).map(|it| it.join(name)));
        let bwrap = on_path("bwrap").into_iter().find(|it| it.is_absolute() && it.is_file()).ok_or(
            "The sandbox is not installed. On Debian or Ubuntu, run: sudo apt install bubblewrap",
        )?;
        let settings = fs::read_dir("/etc").into_iter().flatten().flatten();
        let java = settings.filter(|it| it.file_name().to_string_lossy().starts_with("java"));
        let visible: Vec<_> =
            VISIBLE.map(PathBuf::from).into_iter().chain(java.map(|it| it.path())).collect();

        // A program that could run wumpd would pass every check.
        let ourselves = on_path("wumpd").into_iter().chain(env::current_exe());
        let installed = ["/usr/local", "/usr/bin/wumpd", "/usr/games/wumpd"].map(PathBuf::from);
        let all = installed.into_iter().chain(ourselves).chain(secrets.iter().cloned());
        let mut hidden: Vec<PathBuf> = Vec::new();
        for path in all.filter_map(|path| path.canonicalize().ok()) {
            let is_within = |folders: &[PathBuf]| folders.iter().any(|it| path.starts_with(it));
            if is_within(&visible) && !is_within(&hidden) {
                hidden.push(path);
            }
        }
        let mut sandbox = Self { bwrap, visible, hidden, is_root: false };
        sandbox.try_out().map_err(|fault| {
            format!(
                "The sandbox does not start: {}. It needs bubblewrap 0.8 or later, and user \
                 namespaces. In Docker, run wumpd outside the container. On Ubuntu 24.04, give \
                 bwrap an AppArmor profile that allows userns.",
                fault.to_string().trim().trim_end_matches('.')
            )
        })?;
        Ok(sandbox)
    }

    fn try_out(&mut self) -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        #[cfg(unix)]
        {
            // What we make belongs to us.
            self.is_root = std::os::unix::fs::MetadataExt::uid(&folder.path().metadata()?) == 0;
        }
        self.admit(folder.path())?;
        let mut program = Program::new("sh", ["-c", "touch file"]);
        (program.build, program.folder) = (Some(folder.path().into()), Some(folder.path().into()));
        let host =
            Host { sandbox: self, interrupted: &AtomicBool::new(false), on_progress: &|_| {} };
        match host.run_tool(&program)? {
            (_, Cutoff::Exit(status)) if status.success() => Ok(()),
            (said, _) => Err(io::Error::other(said)),
        }
    }

    /// The arguments that lay out the files inside. Later ones lie on top of earlier ones.
    fn mounts(&self, program: &Program) -> io::Result<Vec<OsString>> {
        let mut words: Vec<OsString> = Vec::new();
        let mut add = |flags: &str, paths: &[&Path]| {
            words.extend(flags.split(' ').map(OsString::from));
            words.extend(paths.iter().map(OsString::from));
        };
        let scratch = format!("--size {} --tmpfs", MOST_WRITTEN_MB << 21);
        for path in &self.visible {
            match fs::read_link(path) {
                Ok(target) => add("--symlink", &[&target, path]),
                Err(_) => add("--ro-bind-try", &[path, path]),
            }
        }
        for path in self.hidden.iter().filter(|path| path.exists()) {
            if path.is_dir() {
                add("--tmpfs", &[path]);
                add("--remount-ro", &[path]);
            } else {
                add("--ro-bind /dev/null", &[path]);
            }
        }
        add(&format!("--proc /proc --dev /dev {scratch} /dev/shm {scratch} /tmp"), &[]);
        match &program.build {
            Some(build) if program.is_tool => add("--bind", &[build, build]),
            // A student's program may write beside its files, but never to the real disk.
            Some(build) => {
                add(&scratch, &[build]);
                for entry in fs::read_dir(build)? {
                    let path = entry?.path();
                    add("--ro-bind", &[&path, &path]);
                }
            }
            None => {}
        }
        add(
            "--remount-ro /dev --remount-ro / --chdir",
            &[program.folder.as_deref().unwrap_or(Path::new("/tmp"))],
        );
        Ok(words)
    }
}

impl Sandbox for Bubblewrap {
    fn command(&self, program: &Program) -> io::Result<Command> {
        let mut command = Command::new(&self.bwrap);
        command.env_clear().current_dir("/");
        command.envs([("PATH", "/usr/bin:/bin"), ("HOME", "/tmp"), ("LANG", "C.UTF-8")]);
        #[cfg(unix)]
        if self.is_root {
            use std::os::unix::process::CommandExt;
            command.uid(NOBODY).gid(NOBODY);
        }
        // Without a session of its own, it could type into the terminal that wumpd runs in.
        command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--new-session"]);
        command.arg("--die-with-parent").args(self.mounts(program)?);

        // It gives way to the server, and is the first to go if the machine runs out of memory.
        command
            .args(["--", "nice", "-n", "19", "choom", "-n", "1000", "--", "prlimit", "--core=0"]);
        // Threads count as processes here, and Java has some dozens.
        command.arg(format!("--nproc={}", 3 * MOST_PROCESSES));
        command.arg(format!("--nofile={MOST_OPEN_FILES}"));
        command.arg(format!("--fsize={}", MOST_WRITTEN_MB << 21));
        // AddressSanitizer reserves terabytes that it never uses.
        if !program.is_sanitized {
            command.arg(format!("--data={}", MOST_MEMORY_MB << 21));
        }
        // Set only now, so that a library to be preloaded gets into none of the commands above.
        command.args(["--", "env"]);
        command.args(program.environment.iter().map(|(name, value)| format!("{name}={value}")));
        command.arg(&program.path).args(&program.arguments);
        Ok(command)
    }

    #[cfg(unix)]
    fn admit(&self, folder: &Path) -> io::Result<()> {
        use std::os::unix::fs::{PermissionsExt, lchown};
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
        for entry in walkdir::WalkDir::new(folder).into_iter().filter(|_| self.is_root) {
            lchown(entry?.path(), Some(NOBODY), Some(NOBODY))?;
        }
        Ok(())
    }

    #[cfg(unix)]
    fn ending(&self, status: ExitStatus, output: &[u8]) -> io::Result<ExitStatus> {
        use std::os::unix::process::ExitStatusExt;
        match status.code() {
            Some(1) if output.starts_with(b"bwrap: ") => Err(io::Error::other(
                super::transcript::plain_text(&output[..output.len().min(300)]),
            )),
            // As a shell does, it reports a signal as a status past 128.
            Some(code @ 129..160) => Ok(ExitStatus::from_raw(code - 128)),
            Some(_) | None => Ok(status),
        }
    }
}
