//! The greeting and the help. In a lab, they lead with its commands and offer nothing that is off.

use crate::game::words::wrong;
use crate::game::{Game, race_setup};
use crate::lab::timetable::Audience;
use crate::model::{Refusal, Role};
use crate::protocol::table::{self, COMMANDS, CommandSpec, Need};
use crate::protocol::{Reply, ServerEvent, VIEWER_HELP};
use crate::server::player::{Mode, Player};
use crate::text::listed;
use crate::world::{chat, watching};

/// What a lab's short help lists, of what the player may use.
const FOR_STUDENTS: [&str; 4] = ["login", "lab", "start", "hand"];
const FOR_STAFF: [&str; 7] = ["board", "timetable", "open", "close", "extend", "report", "start"];
const FOR_ALL: [&str; 2] = ["lobby", "quit"];

const AFTER_LOGIN: &str = "\
Once you are logged in, /lab shows your exercises, /start NAME begins one,
and /hand asks staff for help. Staff see the class with /board.
";

pub fn greeting(player: &Player) -> Reply {
    let title = player.world(|world, _, now| {
        let nearest =
            *world.classroom.course().by_relevance(Audience::Everyone, now.time).first()?;
        Some(nearest.lab.title.clone())
    });
    let mut text = format!("Welcome to wumpd. You are {}.\n", player.me().handle);
    if let Some(title) = &title {
        text += &format!(
            "{title}\nTo begin, type /login and the code that you were given.\n{AFTER_LOGIN}"
        );
    }
    text += &match playable_games(player) {
        games if games.is_empty() => "This lab is closed to guests.\n".to_owned(),
        games if title.is_some() => format!("Free play earns no points. {}", list_of(&games)),
        games => list_of(&games),
    };
    if let Some(page) = player.server.page.get().filter(|_| title.is_some()) {
        text += &format!("There is a guide for students at {page}guide\n");
    }
    if !player.server.takes_staff_codes_from(player.peer) {
        text += "Staff: this connection is not encrypted, so do not type your code here.\n";
    }
    Reply::info(text + "/help lists the commands, and /quit leaves.")
}

fn list_of(games: &[Game]) -> String {
    let lines: String = games.iter().map(|game| format!("  {}\n", game.summary())).collect();
    format!("Type a game's name to play it:\n{lines}")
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
            Need::Chatting => chat::check_may_chat(world, &me).is_ok(),
            Need::Watching => watching::check_watching_allowed(world, &me).is_ok(),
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
    let text = if let Ok(game) = topic.parse::<Game>() {
        game.help().to_owned()
    } else if let Some((command, _)) = table::find(topic) {
        lines(&[command])
    } else if topic.is_empty() && is_in_lab {
        short_help(player)
    } else if topic.is_empty() || topic.eq_ignore_ascii_case("all") {
        let mut text =
            "Server commands work everywhere, and in the lobby need no slash.\n".to_owned();
        for commands in allowed_commands(player).chunk_by(|a, b| a.task == b.task) {
            text += &format!("{}:\n{}", commands[0].task, lines(commands));
        }
        format!("{text}\n{}", here(player))
    } else {
        return Err(wrong(topic, "a game or a command. Type /help all for the list"));
    };
    Ok(ServerEvent::Help { text }.into())
}

fn line(usage: &str, help: &str) -> String {
    format!("  {usage:31} {help}\n")
}

fn lines(commands: &[&CommandSpec]) -> String {
    commands.iter().map(|command| line(&command.usage(), command.help)).collect()
}

/// What a line without a slash can be just now.
fn here(player: &Player) -> String {
    match (&player.mode, playable_games(player)) {
        (Mode::Playing(active), _) => active.session.help().to_owned(),
        (Mode::Replaying { .. }, _) => VIEWER_HELP.to_owned(),
        (Mode::Lobby | Mode::Watching, games) if games.is_empty() => String::new(),
        (Mode::Lobby | Mode::Watching, games) => format!(
            "{}Add seed=NUMBER to repeat a game, and dice=c for the numbers of C's rand().",
            list_of(&games)
        ),
    }
}

/// For a lab: only the few commands that matter there.
fn short_help(player: &Player) -> String {
    let me = player.me();
    let leading: &[&str] = if me.is_staff() { &FOR_STAFF } else { &FOR_STUDENTS };
    let allowed = allowed_commands(player);
    let find = |name: &&str| allowed.iter().copied().find(|command| command.name == *name);
    let commands: Vec<_> = leading.iter().chain(&FOR_ALL).filter_map(find).collect();
    // A game's help and its question need the room.
    if matches!(player.mode, Mode::Playing(_)) {
        let names = commands.iter().map(|it| it.name).chain(["help all"]);
        let names = listed(names.map(|name| format!("/{name}")), "and");
        return format!("{names} work here too.\n{}", here(player));
    }
    let (first, rest) = commands.split_at(commands.len().min(1));
    let after_login = if me.is_listed() { "" } else { AFTER_LOGIN };
    let more = line("/help all", "every other command");
    format!("{}{after_login}{}{more}{}", lines(first), lines(rest), here(player))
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
