//! A listed student, and a guest who types, beside one careless neighbour, under the default limits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt};
use tokio::io::AsyncWriteExt;
use tokio::task::JoinSet;

use crate::peers::{Running, UNLIMITED, enrol, scratch_folder, write_open_lab};
use crate::player::{IN_CAVE, LOBBY, Player, script};

/// Long enough for every burst to be spent.
const BURST: Duration = Duration::from_secs(10);
const STEADY: Duration = Duration::from_secs(10);
const CAVE: &str = "wumpus seed=1 dice=c";

/// What the neighbour does.
#[derive(Clone)]
enum Neighbour {
    /// So many connections each send this and read to the end, over and over.
    Loop(usize, String),
    /// So many connections each send this once, and stay.
    Linger(usize, String),
    /// A race of 1,000 in JSON comes to its end.
    Race,
}

impl Neighbour {
    async fn act(self, port: u16) -> Result<()> {
        let mut tasks = JoinSet::new();
        match self {
            Self::Loop(count, script) => {
                for script in std::iter::repeat_n(Arc::new(script), count) {
                    tasks.spawn(async move {
                        loop {
                            // Being evicted is part of it.
                            let _ =
                                async { Player::in_lobby(port).await?.pipe(&script).await }.await;
                        }
                    });
                }
            }
            Self::Linger(count, script) => {
                for _ in 0..count {
                    let player = Player::in_lobby(port).await?;
                    tasks.spawn(linger(player, script.clone()));
                }
            }
            Self::Race => {
                let mut host = Player::in_lobby(port).await?;
                host.ask("/quiet", LOBBY).await?;
                host.ask("/race", LOBBY).await?;
                let join = |_| async {
                    let mut racer = Player::in_lobby(port).await?;
                    racer.ask("/json", "}\r\n").await?;
                    racer.ask("/join", "}\r\n").await.map(|_| racer)
                };
                let racers: Vec<_> =
                    futures::stream::iter(1..1000).then(join).try_collect().await?;
                host.ask("/go", IN_CAVE).await?;
                for racer in racers.into_iter().chain([host]) {
                    tasks.spawn(linger(racer, "/leave\n".to_owned()));
                }
            }
        }
        tasks.join_all().await;
        std::future::pending().await
    }
}

async fn linger(mut player: Player, script: String) {
    let _ = player.stream.write_all(script.as_bytes()).await;
    let _ = tokio::io::copy(&mut player.stream, &mut tokio::io::sink()).await;
}

/// The neighbour gets a thread of their own, so that the student's figures are the server's doing.
fn act_for_a_while(neighbour: Neighbour, port: u16) -> Result<()> {
    let acting = async { tokio::time::timeout(BURST + STEADY, neighbour.act(port)).await };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(acting).unwrap_or(Ok(()))
}

/// A data folder with a lab, two students, and a named guest who has played 99,000 lines.
struct Campus {
    folder: tempfile::TempDir,
    student: String,
    careless_student: String,
    named_guest: String,
}

impl Campus {
    async fn new() -> Result<Self> {
        let folder = scratch_folder()?;
        write_open_lab(folder.path())?;
        let student = enrol(folder.path(), "Ada")?;
        let careless_student = enrol(folder.path(), "Wei")?;
        let server = Running::wumpd(folder, &UNLIMITED).await?;
        let long_game = format!("/name long\n{CAVE}\n{}x\n", script(99_000));
        let replies = Player::in_lobby(server.port).await?.pipe(&long_game).await?;
        let code = replies.split_once("Your code is ").and_then(|(_, rest)| rest.lines().next());
        let named_guest = code.context("no code")?.to_owned();
        Ok(Self { folder: server.into_folder()?, student, careless_student, named_guest })
    }
}

/// Logs in, starts or resumes an exercise and plays a line, at a person's pace, for so long.
/// Returns the slowest of each.
async fn study(port: u16, code: &str, duration: Duration) -> Result<[Duration; 3]> {
    let end = Instant::now() + duration;
    let mut slowest = [Duration::ZERO; 3];
    while Instant::now() < end {
        let connecting = Instant::now();
        let mut student = Player::in_lobby(port).await?;
        student.ask(&format!("/login {code}"), LOBBY).await?;
        let times = [
            connecting.elapsed(),
            student.ask("/start wumpus", IN_CAVE).await?,
            student.ask("p", IN_CAVE).await?,
        ];
        slowest = std::array::from_fn(|index| slowest[index].max(times[index]));
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    Ok(slowest)
}

/// A guest at the neighbour's own address, who moves twice a second. Returns the slowest reply.
async fn type_moves(mut guest: Player, duration: Duration) -> Result<Duration> {
    let end = Instant::now() + duration;
    let mut slowest = Duration::ZERO;
    while Instant::now() < end {
        tokio::time::sleep(Duration::from_millis(500)).await;
        slowest = slowest.max(guest.make_move().await?);
    }
    Ok(slowest)
}

/// The database and the log. The write-ahead log is bounded, and starts over.
fn written_bytes(server: &Running) -> Result<f64> {
    let log = std::fs::metadata(server.folder.path().join("server.log"))?;
    Ok(server.stored_bytes()? + log.len() as f64)
}

type Case<'a> = &'a dyn Fn(&Campus) -> Neighbour;

pub async fn run() -> Result<()> {
    let long_lines = format!("{CAVE}\n{}", format!("{}\n", "a".repeat(1000)).repeat(2000));
    let moves = format!("{CAVE}\n{}", script(2000));
    let cases: [(&str, Case); 9] = [
        ("a guest's looping script", &|_| Neighbour::Loop(1, long_lines.clone())),
        ("a student's looping script", &|it| {
            Neighbour::Loop(1, format!("/login {}\n{long_lines}", it.careless_student))
        }),
        ("a long replay, 400 times", &|it| {
            Neighbour::Linger(400, format!("/login {}\n/replay 1\n", it.named_guest))
        }),
        ("1,000 looping guests", &|_| Neighbour::Loop(1000, moves.clone())),
        ("1,000 pipes of long lines", &|_| Neighbour::Loop(1000, long_lines.clone())),
        ("1,100 leaked sockets", &|it| {
            Neighbour::Linger(1100, format!("/login {}\n", it.named_guest))
        }),
        ("100 endless lines", &|_| Neighbour::Loop(100, "a".repeat(1 << 20))),
        ("a reconnect storm", &|_| Neighbour::Loop(100, String::new())),
        ("a race of 1,000 in JSON", &|_| Neighbour::Race),
    ];
    println!(
        "Beside                        login   /start     move    guest    memory   first 10 s    then"
    );
    for (name, neighbour) in cases {
        let campus = Campus::new().await?;
        let neighbour = neighbour(&campus);
        let server = Running::wumpd(campus.folder, &["--lab", "lab.toml"]).await?;
        let (port, memory, at_start) =
            (server.port, server.memory_bytes("VmRSS")?, written_bytes(&server)?);
        let mut guest = Player::in_lobby(port).await?;
        guest.ask("/quiet", LOBBY).await?;
        guest.ask(CAVE, IN_CAVE).await?;
        let typing = tokio::spawn(type_moves(guest, BURST + STEADY));
        let acting = tokio::task::spawn_blocking(move || act_for_a_while(neighbour, port));
        let during_burst = study(port, &campus.student, BURST).await?;
        let after_burst = written_bytes(&server)?;
        let later = study(port, &campus.student, STEADY).await?;
        let per_hour = (written_bytes(&server)? - after_burst) * 3600.0 / STEADY.as_secs_f64();
        acting.await??;
        let guest = typing.await??.as_millis();
        let [login, start, play] = [0, 1, 2].map(|it| during_burst[it].max(later[it]).as_millis());
        println!(
            "  {name:26} {login:4} ms  {start:4} ms  {play:4} ms  {guest:4} ms  \
             {:5.0} MB  {:7.1} MB  {:5.2} GB/h",
            (server.memory_bytes("VmHWM")? - memory) / 1e6,
            (after_burst - at_start) / 1e6,
            per_hour / 1e9
        );
    }
    Ok(())
}
