//! Measures the release binary and its peers on loopback. `docs/performance.md` has the method.
//!
//! It reports figures, and fails only if an answer is wrong or a move is lost.
//! `cargo bench` runs every part, and `cargo bench -- latency` one of them.

mod campus;
mod check;
mod hand_in;
mod latency;
mod peers;
mod player;
mod scale;
mod throughput;

use anyhow::Result;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    rlimit::increase_nofile_limit(1 << 20)?;
    // `cargo test --all-targets` runs this too, without the flag and without optimisation.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let parts: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|wanted| *wanted == part);
    if is_wanted("throughput") {
        throughput::many_players().await?;
    }
    if is_wanted("piped") {
        throughput::one_player().await?;
    }
    if is_wanted("latency") {
        latency::run().await?;
    }
    if is_wanted("scale") {
        scale::run().await?;
    }
    if is_wanted("campus") {
        campus::run().await?;
    }
    if is_wanted("check") {
        check::run()?;
    }
    if is_wanted("hand-in") {
        hand_in::run().await?;
    }
    Ok(())
}

/// The median, lowest and highest of some rounds.
fn spread(rounds: &[f64]) -> (f64, f64, f64) {
    let mut sorted = rounds.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[sorted.len() / 2], sorted[0], sorted[sorted.len() - 1])
}

fn median(rounds: &[f64]) -> f64 {
    spread(rounds).0
}

/// Forwards and backwards in turn, so that no server always starts in the wake of the same other.
fn turns(round: usize, peers: usize) -> impl Iterator<Item = usize> {
    (0..peers).map(move |turn| if round.is_multiple_of(2) { turn } else { peers - 1 - turn })
}

/// Prints each peer's figure, and wumpd's as a ratio to it. wumpd comes first. Ratios are taken
/// round by round, since the speed of a shared machine drifts.
fn compare(title: &str, decimals: usize, results: &[(peers::Peer, Vec<f64>)]) {
    println!("{title}");
    for (peer, rounds) in results {
        let (middle, lowest, highest) = spread(rounds);
        let ratios: Vec<_> =
            results[0].1.iter().zip(rounds).map(|(ours, its)| ours / its).collect();
        let (ratio, least, most) = spread(&ratios);
        println!(
            "  {:6} {middle:9.decimals$}  ({lowest:.decimals$} to {highest:.decimals$})  \
             wumpd is {ratio:.2}x ({least:.2} to {most:.2})",
            peer.name()
        );
    }
}
