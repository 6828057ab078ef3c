//! What the lobby may offer a player, so that the page has no button that would be refused.

use crate::model::Identity;
use crate::protocol::records::Offers;
use crate::server::shared::Server;

pub fn to(server: &Server, me: &Identity) -> Offers {
    server.world.with(|world, now| {
        let (players, total) = world.who(me, now);
        Offers {
            games: world.classroom.free_games(me, now.time),
            naming: world.classroom.check_may_rename(me).is_ok(),
            chat: world.check_may_chat(me).is_ok(),
            players,
            total,
            races: world.races_for(me, now),
        }
    })
}
