//! Lines that are not for a session: server commands, the lobby and the replay viewer.

mod account;
mod chat;
mod general;
mod lab;
mod presence;
mod racing;
mod sessions;
mod staff;
pub mod table;
mod timetable;
mod viewer;

use std::sync::Arc;

use strum::VariantNames;

use super::message::Reply;
use super::player::Player;
use super::seat::Seat;
use crate::game::Game;
use crate::game::words::{Words, is_separator};
use crate::lab::roster;
use crate::model::{Code, Identity, Refusal};
use crate::text::{nearest, quoted};
pub use general::greeting;
use table::{COMMANDS, Command, Who};
pub use viewer::Viewer;

type Answer = Result<Reply, Refusal>;

pub fn has_slash(line: &str) -> bool {
    line.trim_start_matches(is_separator).starts_with('/')
}

fn words_of(line: &str) -> Words<'_> {
    Words::new(line.trim_start_matches(|it| is_separator(it) || it == '/'))
}

pub fn is_login(line: &str) -> bool {
    find(words_of(line)).is_some_and(|(command, _)| command.name == "login")
}

/// The command that the words start with, and the rest of the line.
fn find<'a>(words: Words<'a>) -> Option<(&'static Command, &'a str)> {
    let matches = COMMANDS.iter().filter_map(|command| {
        let mut words = words.clone();
        let is_next = |name| words.next().is_some_and(|word| word.eq_ignore_ascii_case(name));
        command.name.split(' ').all(is_next).then(|| (command, words.rest()))
    });
    matches.max_by_key(|(command, _)| command.name.len())
}

pub async fn run(player: &mut Player, line: &str) -> Answer {
    if player.viewer.is_some() && !has_slash(line) {
        return viewer::step(player, line).await;
    }
    let mut words = words_of(line);
    if let Some((command, arguments)) = find(words.clone()) {
        check_permission(player, command.who)?;
        let usage = format!("/{} {}", command.name, command.arguments);
        if command.arguments.is_empty() {
            Words::new(arguments).finish(usage.trim_end())?;
        } else if arguments.is_empty() && !command.arguments.starts_with('[') {
            return Err(Code::BadArgument.because(format!("Something is missing. Type: {usage}")));
        }
        return (command.run)(player, arguments).await;
    }
    let word = words.next().unwrap_or_default().to_lowercase();
    match (word.as_str(), word.parse::<Game>()) {
        ("", _) if !has_slash(line) => Ok(Reply::default()),
        ("" | "?", _) => general::help(player, "").await,
        (_, Ok(game)) => {
            check_permission(player, Who::Players)?;
            general::play(player, game, words.rest()).await
        }
        _ => Err(unknown(player, &word)),
    }
}

fn check_permission(player: &Player, who: Who) -> Result<(), Refusal> {
    let (me, classroom) = (player.me(), &player.server.classroom);
    let ask_for_code = "Type /login and the code that you were given. If you have none, ask staff.";
    match who {
        Who::Players if !me.is_listed() && !classroom.allows(&me, |lab| lab.allows_guests) => {
            Err(Code::LoginRequired
                .because(format!("This lab is closed to guests. {ask_for_code}")))
        }
        Who::Class if !me.is_listed() => Err(Code::LoginRequired
            .because(format!("That is for students on the class list. {ask_for_code}"))),
        Who::Staff if !me.is_staff() => Err(Code::Forbidden.because("Only staff can do that.")),
        _ => Ok(()),
    }
}

fn unknown(player: &Player, word: &str) -> Refusal {
    let allowed = COMMANDS.iter().filter(|it| check_permission(player, it.who).is_ok());
    let known = Game::VARIANTS.iter().copied().chain(allowed.map(|command| command.name));
    let exercise = player.server.classroom.exercise(word).ok();
    let guess = match (word, exercise) {
        (_, Some(exercise)) => Some(format!("/start {}", exercise.name)),
        ("exit" | "bye" | "q" | "x", _) => Some("/quit".to_owned()),
        _ => nearest(word, known).map(|name| match name.parse::<Game>() {
            Ok(_) => name.to_owned(),
            Err(_) => format!("/{name}"),
        }),
    };
    let guess = guess.map(|guess| format!(" Did you mean {guess}?")).unwrap_or_default();
    let advice = match player.live {
        Some(_) => "Game commands take no slash. Type /help for both kinds.",
        None => "This is the lobby: type navigate, walk or wumpus to play, or /help.",
    };
    Code::UnknownCommand.because(format!("{} is not a command.{guess}\n{advice}", quoted(word)))
}

/// Reads one number, or none. `what` describes it, with an example.
fn optional_number<T: std::str::FromStr>(text: &str, what: &str) -> Result<Option<T>, Refusal> {
    let number = |text: &str| text.trim_matches(is_separator).trim_start_matches('#').parse().ok();
    match text {
        "" => Ok(None),
        _ => number(text).map(Some).ok_or_else(|| crate::game::words::wrong(text, what)),
    }
}

/// Reads `on`, `off`, or nothing for the opposite of `current`.
fn switch(text: &str, current: bool) -> Result<bool, Refusal> {
    match text.to_lowercase().as_str() {
        "" => Ok(!current),
        "on" | "yes" => Ok(true),
        "off" | "no" => Ok(false),
        _ => Err(crate::game::words::wrong(text, "on or off")),
    }
}

/// Finds a player by handle. Staff can also use a name or an id, and find those who are away.
async fn find_player(player: &Player, name: &str) -> Result<Arc<Identity>, Refusal> {
    let name = name.trim_start_matches('@').to_owned();
    let present = player.server.hub.seats_where(|it| it.handle.eq_ignore_ascii_case(&name));
    let present = present.first().map(|seat| seat.identity());
    if !player.me().is_staff() || present.as_ref().is_some_and(|it| it.code_hash.is_none()) {
        return present.ok_or_else(|| not_on(&name));
    }
    match player.server.store.look_up(move |db| Ok(roster::find(db, &name, true))).await? {
        Ok(account) => Ok(Arc::new(account.into())),
        Err(roster::Error::Store(error)) => Err(error.into()),
        Err(roster::Error::Refused(why)) => {
            Err(Code::NotFound.because(format!("No match: {why}.")))
        }
    }
}

/// A player's connections, of which there is at least one.
async fn find_present(
    player: &Player,
    name: &str,
) -> Result<(Arc<Identity>, Vec<Arc<Seat>>), Refusal> {
    let identity = find_player(player, name).await?;
    let seats = player.server.hub.seats_of(identity.owner);
    if seats.is_empty() { Err(not_on(name)) } else { Ok((identity, seats)) }
}

fn not_on(name: &str) -> Refusal {
    Code::NotFound
        .because(format!("Nobody called {} is on. Type /who to see who is.", quoted(name)))
}
