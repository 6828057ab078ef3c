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
    server.world.with(|world, now| {
        let classroom = &world.classroom;
        let is_free = |game: &Game| classroom.check_free_play(me, *game, now.time).is_ok();
        Offers {
            games: Game::all().filter(is_free).collect(),
            naming: classroom.check_may_rename(me).is_ok(),
        }
    })
}
