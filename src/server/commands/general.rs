//! Starting a game, slips of the hand, and leaving.

use super::help::{allowed_commands, help, playable_games};
use crate::game::Game;
use crate::game::setup::Setup;
use crate::lab::timetable::Audience;
use crate::model::{Refusal, RefusalCode, Role};
use crate::protocol::records::GoodbyeReason;
use crate::protocol::table::{self, Permission, RateLimit};
use crate::protocol::{Reply, ServerEvent};
use crate::server::player::{Departure, Player};
use crate::server::queries::people::check_permission;
use crate::server::sessions;
use crate::text::{listed, nearest, quoted};
use crate::world::Stakes;

/// Answers a line that starts with no command's name: a game's name, nothing, or a slip.
pub async fn not_a_command(player: &mut Player, line: &str) -> Result<Reply, Refusal> {
    let mut words = table::words_of(line);
    let word = words.next().unwrap_or_default().to_lowercase();
    match (word.as_str(), word.parse::<Game>()) {
        ("", _) if !table::has_slash(line) => Ok(Reply::default()),
        ("" | "?", _) => help(player, ""),
        (_, Ok(game)) => start_game(player, game, words.rest()).await,
        (_, Err(_)) => Err(unknown(player, line, &word)),
    }
}

async fn start_game(player: &mut Player, game: Game, options: &str) -> Result<Reply, Refusal> {
    let me = player.me();
    check_permission(&player.server, &me, Permission::Players)?;
    let setup = Setup::parse(game, options, rand::random())?;
    super::check_rate(player, RateLimit::Sessions).await?;
    let graded = player.world(|world, _, now| {
        let course = world.classroom.course();
        let (timetable, exercise) = course.exercises().find(|(timetable, exercise)| {
            exercise.game == game
                && !exercise.is_program()
                && timetable.access(exercise, Audience::of(&me), now.time).is_open()
        })?;
        Some(course.label(&timetable.lab, exercise))
    });
    let reminder = match graded {
        Some(exercise) if me.role == Role::Student => Reply::info(format!(
            "This is free play, for no points. The exercise is /start {exercise}"
        )),
        Some(_) | None => Reply::default(),
    };
    sessions::start(player, setup, Stakes::default(), reminder).await
}

fn unknown(player: &Player, line: &str, word: &str) -> Refusal {
    if let Some(Refusal { code, message }) = &player.lost_session
        && !table::has_slash(line)
    {
        return code.because(format!(
            "{message} So {} was not played.\nThis is the lobby. Type /help for what you can do.",
            quoted(line)
        ));
    }
    let games: Vec<_> = playable_games(player).into_iter().map(<&str>::from).collect();
    let commands = allowed_commands(player);
    let known = games.iter().copied().chain(commands.iter().map(|command| command.name));
    let is_exercise = player.world(|world, _, now| {
        world.classroom.course().find_to_start(word, Audience::Everyone, now.time).is_ok()
    });
    let guess = match word {
        _ if is_exercise => Some(format!("/start {word}")),
        "exit" | "bye" | "q" | "x" => Some("/quit".to_owned()),
        _ => nearest(word, known).map(|name| match name.parse::<Game>() {
            Ok(_) => name.to_owned(),
            Err(_) => format!("/{name}"),
        }),
    };
    let guess = guess.map(|guess| format!(" Did you mean {guess}?")).unwrap_or_default();
    let advice = match player.mode.session() {
        Some(_) => "Game commands take no slash. Type /help for both kinds.".to_owned(),
        None if games.is_empty() => "This is the lobby. Type /help for what you can do.".to_owned(),
        None => format!("This is the lobby: type {} to play, or /help.", listed(games, "or")),
    };
    RefusalCode::UnknownCommand
        .because(format!("{} is not a command.{guess}\n{advice}", quoted(word)))
}

pub fn lobby(player: &mut Player) -> Reply {
    let left = sessions::return_to_lobby(player);
    if left.events.is_empty() { Reply::info("You are in the lobby.") } else { left }
}

pub fn history(player: &Player) -> Result<Reply, Refusal> {
    let active = player.mode.session().ok_or_else(|| {
        RefusalCode::WrongState
            .because("You are in no game. Start one, and /history draws its undo list.")
    })?;
    Ok(ServerEvent::History(active.session.history()?).into())
}

pub fn quit(player: &mut Player) -> Reply {
    player.leave(Departure::Goodbye(GoodbyeReason::Quit));
    // A race's session lasts only as long as the race, which may end as this player leaves.
    let is_kept = player.mode.session().is_some_and(|active| active.stakes.race.is_none());
    let can_resume = is_kept && player.me().role != Role::Guest;
    let why = can_resume.then(|| "Your session is saved for /resume. Goodbye.".to_owned());
    ServerEvent::Goodbye { reason: GoodbyeReason::Quit, why }.into()
}

pub fn json(player: &mut Player) -> Reply {
    player.switch_to_json();
    Reply::info("From now on, each line gets one JSON object.")
}
