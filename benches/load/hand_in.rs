//! A class hands in its programs all at once, while a student plays beside them.
//!
//! `SUBMISSIONS=2000 cargo bench -- hand-in` makes the class larger.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::peers::{Running, free_port, scratch_folder, subcommand};
use crate::player::{IN_CAVE, LOBBY, Player};

const LAB: &str =
    "id = 'a'\n[[exercise]]\nname = 'prog6'\ngame = 'wumpus'\nkind = 'program'\npoints = 50";
const RIGHT: &str = include_str!("../../tests/programs/wumpus.cpp");
/// For each submission. It only bounds a run that has gone wrong.
const PATIENCE: Duration = Duration::from_secs(30);

async fn request(port: u16, method: &str, code: &str, body: &str) -> Result<String> {
    let request = format!(
        "{method} /api/submissions/a/prog6 HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\
         Authorization: Bearer {code}\r\nContent-Type: multipart/form-data; boundary=B\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut stream = TcpStream::connect(("127.0.0.1", port)).await?;
    stream.write_all(request.as_bytes()).await?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await?;
    ensure!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    Ok(answer)
}

/// Every second student has a bug. Returns once all are marked, and marked rightly.
async fn hand_in(port: u16, codes: &[&str]) -> Result<()> {
    let has_bug = |index: usize| index % 2 == 1;
    for (index, code) in codes.iter().enumerate() {
        let bug = if has_bug(index) { "#define BUG\n" } else { "" };
        let head = "Content-Disposition: form-data; name=\"file\"; filename=\"main.cpp\"";
        request(port, "POST", code, &format!("--B\r\n{head}\r\n\r\n{bug}{RIGHT}\r\n--B--\r\n"))
            .await?;
    }
    for (index, code) in codes.iter().enumerate() {
        let deadline = Instant::now() + PATIENCE;
        let mut answer = request(port, "GET", code, "").await?;
        while answer.contains("\"waiting\"") && Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(100)).await;
            answer = request(port, "GET", code, "").await?;
        }
        let is_full = answer.contains("\"score\":50.0");
        ensure!(answer.contains("\"marked\"") && is_full != has_bug(index), "{answer}");
    }
    Ok(())
}

pub async fn run() -> Result<()> {
    let count: usize = std::env::var("SUBMISSIONS").map_or(Ok(200), |it| it.parse())?;
    let folder = scratch_folder()?;
    // One more plays, and one more hands in alone first.
    let names: String = (0..count + 2).map(|number| format!("Student {number}\n")).collect();
    std::fs::write(folder.path().join("list.csv"), format!("name\n{names}"))?;
    std::fs::write(folder.path().join("lab.toml"), LAB)?;
    let csv = subcommand(folder.path(), &["roster", "import", "list.csv"])?;
    let codes: Vec<_> = csv.lines().skip(1).filter_map(|row| row.rsplit(',').next()).collect();
    let web_port = free_port()?;
    let flags = ["--lab", "lab.toml", "--web-port", &web_port.to_string()];
    let server = Running::wumpd(folder, &flags).await?;
    let mut student = Player::in_lobby(server.port).await?;
    student.ask(&format!("/login {}", codes.first().context("no code")?), LOBBY).await?;
    student.ask("wumpus seed=1 dice=c", IN_CAVE).await?;

    println!("C++ programs handed in    seconds   slowest move   server's memory");
    for class in [&codes[1..2], &codes[2..]] {
        let started = Instant::now();
        let slowest = student.slowest_during(hand_in(web_port, class)).await?;
        println!(
            "  {:<22} {:8.1}   {:9} ms   {:12.0} MB",
            class.len(),
            started.elapsed().as_secs_f64(),
            slowest.as_millis(),
            server.memory_bytes("VmHWM")? / 1e6
        );
    }
    Ok(())
}
