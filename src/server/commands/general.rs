//! The greeting, the help, starting a game and leaving.

use super::rate;
use crate::game::words::wrong;
use crate::game::{Game, request};
use crate::model::{Code, Refusal, Role};
use crate::protocol::records::GoodbyeReason;
use crate::protocol::table::{self, COMMANDS, CommandSpec, Permission, RateLimit};
use crate::protocol::{Help, Remark, Reply, ServerEvent};
use crate::server::player::{Departure, Mode, Player};
use crate::server::queries::people::check_permission;
use crate::server::sessions;
use crate::text::{listed, nearest, quoted};
use crate::world::Terms;

pub fn greeting(player: &Player) -> Reply {
    let lab = player.world(|world, _, _| world.classroom.lab.clone());
    Remark::Greeting { player: player.me().handle.clone(), lab }.into()
}

fn allowed_commands(player: &Player) -> impl Iterator<Item = &'static CommandSpec> {
    let me = player.me();
    COMMANDS.iter().filter(move |it| check_permission(&player.server, &me, it.permission).is_ok())
}

pub fn help(player: &Player, topic: &str) -> Result<Reply, Refusal> {
    let help = if let Ok(game) = topic.parse::<Game>() {
        Help::Game(game.help())
    } else if let Some((command, _)) = table::find(topic) {
        Help::Command { usage: command.usage(), help: command.help }
    } else if topic.is_empty() {
        let here = match &player.mode {
            Mode::Lobby | Mode::Watching => Help::Lobby,
            Mode::Playing(active) => Help::Game(active.session.help()),
            Mode::Replaying { .. } => Help::Viewer,
        };
        let commands = allowed_commands(player).map(|it| (it.usage(), it.help)).collect();
        Help::Commands { commands, here: Box::new(here) }
    } else {
        return Err(wrong(topic, "a game or a command. Type /help alone for the list"));
    };
    Ok(ServerEvent::Help { help }.into())
}

/// Answers a line that starts with no command's name: a game's name, nothing, or a slip.
pub async fn not_a_command(player: &mut Player, line: &str) -> Result<Reply, Refusal> {
    let mut words = table::words_of(line);
    let word = words.next().unwrap_or_default().to_lowercase();
    match (word.as_str(), word.parse::<Game>()) {
        ("", _) if !table::has_slash(line) => Ok(Reply::default()),
        ("" | "?", _) => help(player, ""),
        (_, Ok(game)) => play(player, game, words.rest()).await,
        (_, Err(_)) => Err(unknown(player, &word)),
    }
}

async fn play(player: &mut Player, game: Game, options: &str) -> Result<Reply, Refusal> {
    let me = player.me();
    check_permission(&player.server, &me, Permission::Players)?;
    let setup = request::setup(game, options, rand::random())?;
    rate::check(player, RateLimit::Sessions).await?;
    let lab = player.world(|world, _, _| world.classroom.lab.clone());
    let graded = lab.iter().flat_map(|lab| &lab.exercises).find(|it| it.game == game);
    let reminder = match graded {
        Some(exercise) if me.role == Role::Student => {
            Remark::FreePlay { exercise: exercise.name.clone() }.into()
        }
        Some(_) | None => Reply::default(),
    };
    sessions::start(player, setup, Terms::default(), reminder).await
}

fn unknown(player: &Player, word: &str) -> Refusal {
    let games = || Game::all().map(<&str>::from);
    let known = games().chain(allowed_commands(player).map(|command| command.name));
    let lab = player.world(|world, _, _| world.classroom.lab.clone());
    let guess = match (word, lab.as_ref().and_then(|lab| lab.exercise(word))) {
        (_, Some(exercise)) => Some(format!("/start {}", exercise.name)),
        ("exit" | "bye" | "q" | "x", None) => Some("/quit".to_owned()),
        (_, None) => nearest(word, known).map(|name| match name.parse::<Game>() {
            Ok(_) => name.to_owned(),
            Err(_) => format!("/{name}"),
        }),
    };
    let guess = guess.map(|guess| format!(" Did you mean {guess}?")).unwrap_or_default();
    let advice = match player.mode.session() {
        Some(_) => "Game commands take no slash. Type /help for both kinds.".to_owned(),
        None => format!("This is the lobby: type {} to play, or /help.", listed(games(), "or")),
    };
    Code::UnknownCommand.because(format!("{} is not a command.{guess}\n{advice}", quoted(word)))
}

pub fn lobby(player: &mut Player) -> Reply {
    let left = sessions::return_to_lobby(player);
    if left.narration.events.is_empty() { Remark::InLobby.into() } else { left }
}

pub fn history(player: &Player) -> Result<Reply, Refusal> {
    let active = player.mode.session().ok_or_else(|| {
        Code::WrongState.because("You are in no game. Start one, and /history draws its undo list.")
    })?;
    Ok(ServerEvent::History(active.session.history()?).into())
}

pub fn quit(player: &mut Player) -> Reply {
    player.leave(Departure::Goodbye(GoodbyeReason::Quit));
    let can_resume = player.mode.session().is_some() && player.me().role != Role::Guest;
    let detail = can_resume.then(|| "Your session is saved for /resume. Goodbye.".to_owned());
    ServerEvent::Goodbye { reason: GoodbyeReason::Quit, detail }.into()
}

pub fn json(player: &mut Player) -> Reply {
    player.output.switch_to_json();
    Remark::SpeakingJson.into()
}
