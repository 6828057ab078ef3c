//! What the lobby may offer a player, so that the page has no button that would be refused.

use serde::Serialize;

use crate::game::Game;
use crate::model::Identity;
use crate::server::shared::Server;

#[derive(Serialize)]
pub struct Offers {
    /// Those that can be played freely just now.
    games: Vec<Game>,
    /// Whether `/name` is allowed.
    naming: bool,
}

pub fn to(server: &Server, me: &Identity) -> Offers {
    server.world.with(|world, now| Offers {
        games: world.classroom.free_games(me, now.time),
        naming: world.classroom.check_may_rename(me).is_ok(),
    })
}
