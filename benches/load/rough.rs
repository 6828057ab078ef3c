//! One listed student beside 100 connections that are not, under the default limits.

use std::time::Duration;

use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use crate::peers::{Running, enrol};
use crate::player::{IN_CAVE, LOBBY, Player};

const NUISANCES: usize = 100;
const DURATION: Duration = Duration::from_secs(5);

#[derive(Clone)]
enum Nuisance {
    /// Sends these bytes over and over, and connects again if it is hung up on.
    Flood {
        bytes: Vec<u8>,
        reads: bool,
    },
    Silence,
    Storm,
}

impl Nuisance {
    async fn visit(&self, port: u16) -> std::io::Result<()> {
        let (mut reader, mut writer) = TcpStream::connect(("127.0.0.1", port)).await?.into_split();
        match self {
            Self::Storm => reader.read_u8().await.map(drop),
            Self::Silence => std::future::pending().await,
            Self::Flood { bytes, reads } => {
                let (send, mut sink) =
                    (async { while writer.write_all(bytes).await.is_ok() {} }, tokio::io::sink());
                tokio::select! {
                    () = send => Ok(()),
                    read = tokio::io::copy(&mut reader, &mut sink), if *reads => read.map(drop),
                }
            }
        }
    }
}

/// The nuisances get a thread of their own, so that the player's figure is the server's doing.
fn annoy(nuisances: Vec<Nuisance>, port: u16) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let keep_on = |nuisance: Nuisance| async move {
            loop {
                let _ = nuisance.visit(port).await;
                tokio::task::yield_now().await;
            }
        };
        let _tasks: JoinSet<()> =
            nuisances.into_iter().cycle().take(NUISANCES).map(keep_on).collect();
        tokio::time::sleep(DURATION).await;
    });
    Ok(())
}

pub async fn run() -> Result<()> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let flood =
        |bytes: &[u8], reads| Nuisance::Flood { bytes: bytes.repeat(65_536 / bytes.len()), reads };
    let mut kinds = vec![
        ("an endless line", vec![flood(b"a", true)]),
        ("random bytes", vec![flood(&[(); 65_536].map(|()| rng.random()), true)]),
        ("never reading", vec![flood(b"wumpus\nd\nd\nd\nx\n", false)]),
        ("sending nothing", vec![Nuisance::Silence]),
        ("a reconnect storm", vec![Nuisance::Storm]),
        ("a chat flood", vec![flood(format!("/say {}\n", "spam ".repeat(200)).as_bytes(), true)]),
    ];
    kinds.push(("all of them", kinds.iter().flat_map(|(_, kind)| kind.clone()).collect()));

    println!("Beside {NUISANCES} connections   slowest reply   memory growth");
    for (name, nuisances) in kinds {
        let folder = tempfile::tempdir()?;
        // A guest who moved this fast would count as a script, and share the nuisances' rate.
        let code = enrol(folder.path(), "Ada")?;
        let server = Running::wumpd(folder, &[]).await?;
        let (port, before) = (server.port, server.memory_bytes("VmRSS")?);
        let mut player = Player::in_lobby(port).await?;
        player.ask(&format!("/login {code}"), LOBBY).await?;
        // Its replies could not be told from chat that comes with a prompt.
        player.ask("/quiet", LOBBY).await?;
        player.ask("wumpus seed=1 dice=c", IN_CAVE).await?;
        let annoying = async { tokio::task::spawn_blocking(move || annoy(nuisances, port)).await? };
        let slowest = player.slowest_during(annoying).await?.as_secs_f64() * 1000.0;
        let growth = (server.memory_bytes("VmHWM")? - before) / 1e6;
        println!("  {name:22} {slowest:11.1} ms {growth:12.1} MB");
    }
    Ok(())
}
