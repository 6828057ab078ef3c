//! Applies a command's rate limit.

use crate::model::Refusal;
use crate::protocol::table::RateLimit;
use crate::server::player::Player;

pub async fn check(player: &Player, limit: RateLimit) -> Result<(), Refusal> {
    let delay = player.world(|world, me, now| world.check_rate(me, limit, now))?;
    if !delay.is_zero() {
        tokio::time::sleep(delay).await;
    }
    Ok(())
}
