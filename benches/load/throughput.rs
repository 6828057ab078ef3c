//! Moves a second, when each player sends the next as soon as the last is answered.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::task::JoinSet;

use crate::peers::{Peer, Running};
use crate::player::{IN_CAVE, Player, script};
use crate::{compare, median, turns};

const ROUNDS: usize = 3;
const WARM_UP: Duration = Duration::from_millis(300);
const MEASURED: Duration = Duration::from_secs(2);

/// Returns the rate while measuring, and the number of all moves made.
async fn drive(players: Vec<Player>) -> Result<(f64, usize)> {
    let from = Instant::now() + WARM_UP;
    let play = |mut player: Player| async move {
        while Instant::now() < from {
            player.make_move().await?;
        }
        let earlier = player.moves;
        while Instant::now() < from + MEASURED {
            player.make_move().await?;
        }
        anyhow::Ok((player.moves - earlier, player))
    };
    let results = players.into_iter().map(play).collect::<JoinSet<_>>().join_all().await;
    let seconds = from.elapsed().as_secs_f64();
    let results = results.into_iter().collect::<Result<Vec<_>>>()?;
    let measured: usize = results.iter().map(|(moves, _)| moves).sum();
    Ok((measured as f64 / seconds, results.iter().map(|(_, player)| player.moves).sum()))
}

/// Every move must be in the store. Returns how many of them the log has dropped.
fn check_record(server: &Running, moves: usize) -> Result<usize> {
    ensure!(server.run(&["verify"])?.contains(&format!(" {moves} lines")), "moves are missing");
    let log = std::fs::read_to_string(server.folder.path().join("server.log"))?;
    Ok(moves.saturating_sub(log.matches(" input=").count()))
}

pub async fn many_players() -> Result<()> {
    let peers = Peer::installed(&[Peer::Wumpd, Peer::Redis, Peer::Socat]);
    for count in [200, 1000] {
        let mut results: Vec<_> = peers.iter().map(|peer| (*peer, Vec::new())).collect();
        let (mut bytes_a_move, mut unlogged) = (Vec::new(), 0);
        for round in 0..ROUNDS {
            for turn in turns(round, peers.len()) {
                let (peer, rates) = &mut results[turn];
                let mut server = peer.start().await?;
                let (rate, moves) = drive(Player::many(*peer, server.port, count).await?).await?;
                rates.push(rate);
                server.stop();
                if *peer == Peer::Wumpd {
                    unlogged += check_record(&server, moves)?;
                    bytes_a_move.push(server.stored_bytes()? / moves as f64);
                }
            }
        }
        compare(&format!("Moves a second, {count} players"), 0, &results);
        println!("  Database bytes a move: {:.1}", median(&bytes_a_move));
        println!("  Moves that the log dropped: {unlogged}");
    }
    Ok(())
}

pub async fn one_player() -> Result<()> {
    const LINES: usize = 90_000;
    let server = Peer::Wumpd.start().await?;
    let (mut lock_step, mut piped) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        lock_step.push(drive(Player::many(Peer::Wumpd, server.port, 1).await?).await?.0);
        let (player, script) = (Player::in_cave(Peer::Wumpd, server.port, 0).await?, script(LINES));
        let start = Instant::now();
        let replies = player.pipe(&script).await?;
        piped.push(LINES as f64 / start.elapsed().as_secs_f64());
        ensure!(replies.matches(IN_CAVE).count() == LINES, "replies are missing");
    }
    let (lock_step, piped) = (median(&lock_step), median(&piped));
    println!(
        "Lines a second, one player: {lock_step:.0} in lock step, {piped:.0} piped ({:.1}x)",
        piped / lock_step
    );
    Ok(())
}
