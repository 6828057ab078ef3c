//! How look-ups, reports and checks grow with what is stored.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::future::try_join_all;

use crate::median;
use crate::peers::{Peer, Running, UNLIMITED, scratch_folder, subcommand, write_open_lab};
use crate::player::{IN_CAVE, LOBBY, Player, script};

const STUDENTS: usize = 200;
const REPEATS: usize = 5;

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

async fn log_in(server: &Running, code: &str) -> Result<Player> {
    let mut player = Player::in_lobby(server.port).await?;
    player.ask(&format!("/login {code}"), LOBBY).await?;
    Ok(player)
}

async fn time_line(player: &mut Player, line: &str, prompt: &str, expected: &str) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..REPEATS {
        times.push(milliseconds(player.ask(line, prompt).await?));
        ensure!(String::from_utf8_lossy(&player.reply).contains(expected), "{line} failed");
        player.ask("/lobby", LOBBY).await?;
    }
    Ok(median(&times))
}

fn time_subcommand(server: &Running, arguments: &[&str]) -> Result<f64> {
    let once = |_| {
        let start = Instant::now();
        server.run(arguments).map(|_| milliseconds(start.elapsed()))
    };
    Ok(median(&(0..REPEATS).map(once).collect::<Result<Vec<_>>>()?))
}

pub async fn run() -> Result<()> {
    let folder = scratch_folder()?;
    let names: String = (0..STUDENTS).map(|number| format!("Student {number}\n")).collect();
    std::fs::write(folder.path().join("list.csv"), format!("name\n{names}"))?;
    write_open_lab(folder.path())?;
    let codes = subcommand(folder.path(), &["roster", "import", "list.csv"])?
        + &subcommand(folder.path(), &["roster", "add", "Staff", "--staff"])?;
    let codes: Vec<_> =
        codes.lines().filter_map(|row| row.rsplit(',').next()).filter(|it| *it != "code").collect();
    let server = Running::wumpd(folder, &[&UNLIMITED[..], &["--lab", "lab.toml"]].concat()).await?;

    let mut staff = log_in(&server, codes[STUDENTS]).await?;
    let mut student = log_in(&server, codes[0]).await?;
    student.ask("wumpus seed=1 dice=c", IN_CAVE).await?;
    for _ in 0..100 {
        student.make_move().await?;
    }
    student.ask("/lobby", LOBBY).await?;
    let _class = try_join_all(codes[..STUDENTS].iter().map(|code| log_in(&server, code))).await?;

    println!("Milliseconds     resume  /sessions   /top  /board  replay ID  sessions  verify");
    let mut stored = 0;
    for sessions in [10_000, 100_000] {
        // Every session is ranked, so all of them count for /top. Each has ten lines.
        let games =
            format!("wumpus\n{}x\n", "u\n".repeat(9)).repeat((sessions - stored) / STUDENTS);
        let work = format!("/start walk\n/start navigate\n/start wumpus\n/lobby\n{games}");
        let play = async |code: &&str| log_in(&server, code).await?.pipe(&work).await;
        try_join_all(codes[..STUDENTS].iter().map(play)).await?;
        stored = sessions;
        println!(
            "{sessions:6} sessions {:7.2} {:10.2} {:6.2} {:7.2} {:10.2} {:9.0} {:7.0}",
            time_line(&mut student, "/resume 1", IN_CAVE, "Session 1").await?,
            time_line(&mut student, "/sessions", LOBBY, "quit").await?,
            time_line(&mut student, "/top", LOBBY, "Clean wins").await?,
            time_line(&mut staff, "/board", LOBBY, "200 present").await?,
            time_subcommand(&server, &["replay", "1"])?,
            time_subcommand(&server, &["sessions"])?,
            time_subcommand(&server, &["verify"])?,
        );
    }
    print!("  {}", server.run(&["verify"])?);

    log_in(&server, codes[0]).await?.pipe(&format!("/resume 1\n{}", script(99_000))).await?;
    let mut longest_resume = 0.0;
    let slow_work = async {
        longest_resume = time_line(&mut student, "/resume 1", IN_CAVE, "Session 1").await?;
        time_line(&mut staff, "/replay 1", "replay> ", "99100 lines").await?;
        time_line(&mut student, "/top", LOBBY, "Clean wins").await?;
        time_line(&mut staff, "/board", LOBBY, "200 present").await.map(drop)
    };
    let slowest =
        Player::in_cave(Peer::Wumpd, server.port, 0).await?.slowest_during(slow_work).await?;
    println!("  Resuming 99,100 lines takes {longest_resume:.0} ms.");
    println!(
        "  During that, replays and reports, a bystander's slowest reply takes {:.1} ms.",
        milliseconds(slowest)
    );
    Ok(())
}
