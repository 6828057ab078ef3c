use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};

use super::{Bot, Client};

pub const WUMPD: &str = env!("CARGO_BIN_EXE_wumpd");

/// A scratch folder in which wumpd is run.
pub struct Place(tempfile::TempDir);

pub struct Server {
    pub child: Child,
    /// What it printed as it started.
    pub banner: String,
    /// Either is 0 if it is closed.
    pub port: u16,
    pub web_port: u16,
}

impl Place {
    pub fn new() -> Self {
        // Tests that run side by side can hold more sockets than the usual 1,024.
        rlimit::increase_nofile_limit(10_000).unwrap();
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()).into_owned()
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("wumpd-data/wumpd.db")).unwrap()
    }

    /// Reads what no player can: the secret seed of the session that a message's state names.
    pub fn seed_of(&self, message: &serde_json::Value) -> u64 {
        let (sql, id) =
            ("SELECT seed FROM sessions WHERE id = ?", message["state"]["session"].as_i64());
        self.database().query_row(sql, [id], |row| row.get::<_, i64>(0)).unwrap().cast_unsigned()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("RUST_LOG").stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn feed(&self, args: &[&str], input: impl AsRef<[u8]>) -> Output {
        let mut child = self.command(WUMPD).args(args).spawn().unwrap();
        // It may rightly end without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap()
    }

    /// Runs a subcommand that must succeed, and returns its stdout.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        let output = self.feed(args, "");
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a subcommand that must exit with 1, and returns its stderr.
    #[track_caller]
    pub fn fail(&self, args: &[&str]) -> String {
        let output = self.feed(args, "");
        assert_eq!(output.status.code(), Some(1), "{args:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Adds someone to the class list, and returns their code.
    pub fn enrol(&self, args: &[&str]) -> String {
        let csv = self.run(&[&["roster", "add"], args].concat());
        csv.trim().rsplit(',').next().unwrap().to_owned()
    }

    /// Starts a server on free ports, with its log in `server.log`.
    pub fn serve(&self, args: &[&str]) -> Server {
        let mut command = self.command(WUMPD);
        Server::start(command.args(["--log-file", "server.log"]).args(args))
    }

    /// What `lab init` prints, with the id `lab-1` and open to guests.
    pub fn example_lab(&self) -> String {
        let file = self.run(&["lab", "init"]);
        let id = file.lines().find(|line| line.starts_with("id = ")).unwrap();
        file.replace(id, "id = \"lab-1\"").replace("guests = false", "guests = true")
    }

    /// Starts a server with the example lab, after making these replacements in its file.
    pub fn serve_lab(&self, edits: &[(&str, &str)]) -> Server {
        let template = self.example_lab();
        self.write(
            "lab.toml",
            edits.iter().fold(template, |text, (from, to)| text.replace(from, to)),
        );
        self.serve(&["--lab", "lab.toml"])
    }
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        if !command.get_args().any(|arg| arg == "--port") {
            command.args(["--port", "0"]);
        }
        let mut child = command.args(["--web-port", "0"]).spawn().unwrap();
        let banner = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let banner = banner.take_while(|line| !line.starts_with("Data is in"));
        let banner: String = banner.map(|line| line + "\n").collect();
        if banner.is_empty() {
            panic!("{:?}", child.wait_with_output());
        }
        let mut server = Self { child, banner, port: 0, web_port: 0 };
        server.port = server.port_after("telnet").unwrap_or(0);
        server.web_port = server.port_after("http").unwrap_or(0);
        server
    }

    /// The port in the banner's line that has this start.
    pub fn port_after(&self, start: &str) -> Option<u16> {
        let line = self.banner.lines().find(|line| line.trim().starts_with(start))?;
        line.trim_end_matches('/').rsplit([' ', ':']).next()?.parse().ok()
    }

    /// A connection whose greeting has been read.
    pub fn client(&self) -> Client {
        let mut client = Client::connect(self.port);
        client.until("lobby> ");
        client
    }

    pub fn bot(&self) -> Bot {
        Bot::new(self.client())
    }

    pub fn bot_with_code(&self, code: &str) -> Bot {
        let mut bot = self.bot();
        bot.ok(&format!("/login {code}"));
        bot
    }

    /// Returns the code too.
    pub fn named_bot(&self, name: &str) -> (Bot, String) {
        let mut bot = self.bot();
        let reply = bot.ok(&format!("/name {name}"));
        (bot, super::event(&reply, "named")["code"].as_str().unwrap().to_owned())
    }

    /// Sends a signal, such as `TERM`, and waits for the server to end.
    pub fn signal(mut self, name: &str) -> ExitStatus {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.child.wait().unwrap()
    }

    pub fn stop(self) {
        assert!(self.signal("TERM").success());
    }

    /// As `kill -9` does.
    pub fn kill(self) {}
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
