//! 10,000 players who each make one move a second, spread evenly over that second.

use std::time::Duration;

use anyhow::Result;
use hdrhistogram::Histogram;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::peers::Peer;
use crate::player::Player;
use crate::{compare, turns};

const PLAYERS: u32 = 10_000;
const ROUNDS: usize = 3;
/// Long enough to take in many checkpoints, and a compaction of the journal.
const SECONDS: u64 = 8;

async fn drive(players: Vec<Player>) -> Result<(Histogram<u64>, Vec<Player>)> {
    let start = Instant::now() + Duration::from_millis(500);
    let play = |(mut player, number): (Player, u32)| async move {
        let mut delays = Vec::new();
        for second in 0..SECONDS {
            sleep_until(
                start + Duration::from_secs(second) + Duration::from_secs(1) * number / PLAYERS,
            )
            .await;
            delays.push(player.make_move().await?);
        }
        anyhow::Ok((delays, player))
    };
    let (mut microseconds, mut kept) = (Histogram::new(3)?, Vec::new());
    for result in players.into_iter().zip(0..).map(play).collect::<JoinSet<_>>().join_all().await {
        let (delays, player) = result?;
        delays.iter().try_for_each(|delay| microseconds.record(delay.as_micros() as u64))?;
        kept.push(player);
    }
    Ok((microseconds, kept))
}

pub async fn run() -> Result<()> {
    let peers = Peer::installed(&[Peer::Wumpd, Peer::Redis]);
    let empty: Vec<_> = peers.iter().map(|peer| (*peer, Vec::new())).collect();
    let [mut p50, mut p99, mut memory] = [(); 3].map(|()| empty.clone());
    for round in 0..ROUNDS {
        for index in turns(round, peers.len()) {
            let peer = &peers[index];
            let server = peer.start().await?;
            let before = server.memory_bytes("VmRSS")?;
            let (microseconds, players) =
                drive(Player::many(*peer, server.port, PLAYERS as usize).await?).await?;
            p50[index].1.push(microseconds.value_at_quantile(0.5) as f64 / 1000.0);
            p99[index].1.push(microseconds.value_at_quantile(0.99) as f64 / 1000.0);
            memory[index].1.push((server.memory_bytes("VmRSS")? - before) / f64::from(PLAYERS));
            drop(players);
        }
    }
    compare("Median reply in ms, 10,000 players at one move a second", 2, &p50);
    compare("p99 in ms", 2, &p99);
    compare("Bytes of memory a player", 0, &memory);
    Ok(())
}
