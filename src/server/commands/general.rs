//! The greeting, the help, starting a game and leaving.

use super::table::{COMMANDS, Command};
use super::{Answer, check_permission, find, words_of};
use crate::game::{Game, request};
use crate::model::Role;
use crate::server::limits::Ration;
use crate::server::message::{Message, Reply};
use crate::server::player::Player;
use crate::session::Session;

const GAMES: &str = "\
Type a game's name to play it:
  navigate   is a move on a grid with blocked squares legal?
  walk       a robot's random walk (walk step goes a turn at a time)
  wumpus     Hunt the Wumpus, with undo (wumpus fair=yes needs no guess)
";

pub fn greeting(player: &Player) -> Reply {
    let handle = &player.me().handle;
    let lab = player.server.classroom.lab.as_ref().map(|lab| {
        let who =
            if lab.allows_guests { "Students" } else { "This lab is closed to guests. To begin" };
        format!("{}\n{who}: type /login and the code that you were given.\n", lab.title)
    });
    Reply::info(format!(
        "Welcome to wumpd. You are {handle}.\n{GAMES}/help lists the commands, and /quit \
         leaves.\n{}",
        lab.unwrap_or_default()
    ))
}

fn help_line(command: &Command) -> String {
    format!("  {:28} {}\n", format!("/{} {}", command.name, command.arguments), command.help)
}

pub async fn help(player: &mut Player, topic: &str) -> Answer {
    let text = if let Ok(game) = topic.parse() {
        Session::start(request::setup(game, "", 0)?).0.help().to_owned()
    } else if let Some((command, _)) = find(words_of(topic)) {
        help_line(command)
    } else if topic.is_empty() {
        let allowed = COMMANDS.iter().filter(|it| check_permission(player, it.who).is_ok());
        let commands: String = allowed.map(help_line).collect();
        let here = match (&player.viewer, &player.live) {
            (Some(_), _) => super::viewer::HELP.to_owned(),
            (_, Some(live)) => live.session.help().to_owned(),
            _ => format!(
                "{GAMES}Add seed=NUMBER to repeat a game, and dice=c for the numbers of C's \
                 rand().\n"
            ),
        };
        format!(
            "Server commands work everywhere, and in the lobby need no slash:\n{commands}\n{here}"
        )
    } else {
        return Err(crate::game::words::wrong(
            topic,
            "a game or a command. Type /help alone for the list",
        ));
    };
    Ok(Message::new("help", text).into())
}

pub async fn play(player: &mut Player, game: Game, options: &str) -> Answer {
    let setup = request::setup(game, options, rand::random())?;
    player.spend(Ration::Session).await?;
    let exercises = player.server.classroom.lab.iter().flat_map(|lab| &lab.exercises);
    let graded = exercises.filter(|_| player.me().role == Role::Student).find(|it| it.game == game);
    let reminder = graded.map(|exercise| {
        Message::info(format!(
            "This is free play, for no points. The exercise is /start {}",
            exercise.name
        ))
    });
    let dealt = player.deal(setup, None, None);
    Ok(Reply::from(reminder).then(player.start(dealt).await?))
}

pub async fn lobby(player: &mut Player, _: &str) -> Answer {
    let left = player.clear_desk();
    Ok(if left.events.is_empty() { Reply::info("You are in the lobby.") } else { left })
}

pub async fn quit(player: &mut Player, _: &str) -> Answer {
    player.leave("quit");
    let can_return = player.live.is_some() && player.me().role != Role::Guest;
    let text = if can_return { "Your session is saved for /resume. Goodbye." } else { "Goodbye." };
    Ok(Message::goodbye("quit", text).into())
}

pub async fn json(player: &mut Player, _: &str) -> Answer {
    if !std::mem::replace(&mut player.speaks_json, true) {
        // The last prompt left its line open.
        player.write("\n".to_owned());
    }
    Ok(Reply::info("From now on, each line gets one JSON object."))
}
