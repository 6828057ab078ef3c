//! The greeting and the help. In a lab, they lead with its commands and offer nothing that is off.

use crate::game::words::wrong;
use crate::game::{Game, race_setup};
use crate::lab::timetable::Audience;
use crate::model::{Refusal, Role};
use crate::protocol::table::{self, COMMANDS, CommandSpec, Need};
use crate::protocol::{Help, LabNotice, Remark, Reply, ServerEvent};
use crate::server::player::{Mode, Player};

/// What a lab's short help lists, of what the player may use.
const FOR_STUDENTS: [&str; 4] = ["login", "lab", "start", "hand"];
const FOR_STAFF: [&str; 7] = ["board", "timetable", "open", "close", "extend", "report", "start"];
const FOR_ALL: [&str; 2] = ["lobby", "quit"];

pub fn greeting(player: &Player) -> Reply {
    let lab = player.world(|world, _, now| {
        let nearest =
            *world.classroom.course().by_relevance(Audience::Everyone, now.time).first()?;
        Some(nearest.lab.title.clone())
    });
    let lab = lab.map(|title| LabNotice { title, games: playable_games(player) });
    let is_exposed = !player.server.takes_staff_codes_from(player.peer);
    Remark::Greeting { player: player.me().handle.clone(), lab, is_exposed }.into()
}

pub fn playable_games(player: &Player) -> Vec<Game> {
    player.world(|world, id, now| world.classroom.free_games(&world.identity(id), now.time))
}

pub fn allowed_commands(player: &Player) -> Vec<&'static CommandSpec> {
    let can_race = playable_games(player).contains(&race_setup(0).game);
    player.world(|world, id, _| {
        let me = world.identity(id);
        let classroom = &world.classroom;
        let is_met = |need| match need {
            Need::Chatting => world.check_may_chat(&me).is_ok(),
            Need::Watching => world.check_watching_allowed(&me).is_ok(),
            Need::Renaming => classroom.check_may_rename(&me).is_ok(),
            Need::Racing => can_race,
            Need::BeingGuest => me.role == Role::Guest,
            Need::BeingLoggedIn => me.role != Role::Guest,
        };
        let is_allowed = |command: &&CommandSpec| {
            classroom.check_permission(&me, command.permission).is_ok()
                && (!classroom.has_lab() || command.need.is_none_or(is_met))
        };
        COMMANDS.iter().filter(is_allowed).collect()
    })
}

pub fn help(player: &Player, topic: &str) -> Result<Reply, Refusal> {
    let is_in_lab = player.world(|world, _, _| world.classroom.has_lab());
    let help = if let Ok(game) = topic.parse::<Game>() {
        Help::Game(game.help())
    } else if let Some((command, _)) = table::find(topic) {
        Help::Command { usage: command.usage(), help: command.help }
    } else if topic.is_empty() && is_in_lab {
        short_help(player)
    } else if topic.is_empty() || topic.eq_ignore_ascii_case("all") {
        let commands = allowed_commands(player).iter().map(|it| (it.usage(), it.help)).collect();
        Help::Commands { commands, here: Box::new(here(player)) }
    } else {
        return Err(wrong(topic, "a game or a command. Type /help all for the list"));
    };
    Ok(ServerEvent::Help { help }.into())
}

fn here(player: &Player) -> Help {
    match &player.mode {
        Mode::Lobby | Mode::Watching => Help::Lobby(playable_games(player)),
        Mode::Playing(active) => Help::Game(active.session.help()),
        Mode::Replaying { .. } => Help::Viewer,
    }
}

fn short_help(player: &Player) -> Help {
    let me = player.me();
    let leading: &[&str] = if me.is_staff() { &FOR_STAFF } else { &FOR_STUDENTS };
    let allowed = allowed_commands(player);
    let find = |name: &&str| allowed.iter().find(|command| command.name == *name);
    let commands = leading.iter().chain(&FOR_ALL).filter_map(find).map(|it| (it.usage(), it.help));
    Help::Lab {
        needs_login: !me.is_listed(),
        commands: commands.collect(),
        here: Box::new(here(player)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_help_names_only_commands_that_exist() {
        for name in FOR_STUDENTS.iter().chain(&FOR_STAFF).chain(&FOR_ALL) {
            assert!(COMMANDS.iter().any(|command| command.name == *name), "{name}");
        }
    }
}
