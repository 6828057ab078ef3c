//! The greeting, the help and the small talk.

use super::timetables::span;
use crate::game::{Game, RACE_OPENING};
use crate::protocol::remark::{Help, LabNotice, Remark};
use crate::text::{counted, listed};

pub const VIEWER_HELP: &str = "\
Press Enter for the next line. Type b to go back, a number or end to jump,
list for the transcript from here, and q to leave the replay.
";

const AFTER_LOGIN: &str = "\
Once you are logged in, /lab shows your exercises, /start NAME begins one,
and /hand asks staff for help. Staff see the class with /board.
";

fn games(games: impl IntoIterator<Item = Game>) -> String {
    let lines: String = games.into_iter().map(|game| format!("  {}\n", game.summary())).collect();
    format!("Type a game's name to play it:\n{lines}")
}

fn about_lab(LabNotice { title, games: for_guests }: &LabNotice) -> String {
    let for_guests = match for_guests[..] {
        [] => "This lab is closed to guests.\n".to_owned(),
        _ => format!("Free play earns no points. {}", games(for_guests.clone())),
    };
    format!(
        "{title}\nTo begin, type /login and the code that you were given.\n{AFTER_LOGIN}{for_guests}"
    )
}

pub fn remark(remark: &Remark) -> String {
    match remark {
        Remark::Greeting { player, lab, is_exposed } => format!(
            "Welcome to wumpd. You are {player}.\n{}{}/help lists the commands, and /quit leaves.",
            lab.as_ref().map_or_else(|| games(Game::all()), about_lab),
            if *is_exposed {
                "Staff: this connection is not encrypted, so do not type your code here.\n"
            } else {
                ""
            }
        ),
        Remark::HowToLeave => "To leave, type /quit".into(),
        Remark::StillHere => "wumpd is here.".into(),
        Remark::SpeakingJson => "From now on, each line gets one JSON object.".into(),
        Remark::InLobby => "You are in the lobby.".into(),
        Remark::InSessionAlready(session) => format!("You are in session {session} already."),
        Remark::FreePlay { exercise } => {
            format!("This is free play, for no points. The exercise is /start {exercise}")
        }
        Remark::RaceRules { race, minutes } => {
            format!("Race {race} is on, for {}. {RACE_OPENING}", counted(minutes, "minute"))
        }
        Remark::RaceIsOn { race, racers } => {
            format!("Race {race} is on, with {}.", counted(racers, "racer"))
        }
        Remark::RaceStopped(race) => format!("You have ended race {race}."),
        Remark::HandIsUp => {
            "Your hand is up, and staff can see it. To lower it, type /hand down".into()
        }
        Remark::HandIsDown => "Your hand is down.".into(),
        Remark::Lowered { who } => format!("The hand of {who} is down."),
        Remark::Muted { who, is_on: true } => format!("You have muted {who}."),
        Remark::Muted { who, is_on: false } => format!("You have unmuted {who}."),
        Remark::Kicked { who } => format!("You have kicked {who}. They can connect again."),
        Remark::Extended { who, minutes } => {
            format!("Extended {who} by {}. For them:", span(*minutes))
        }
        Remark::Unextended { who } => format!("The extension of {who} is off. For them:"),
        Remark::AttemptGiven { who, exercise, attempts } => {
            format!(
                "{who} now has {} in all at {exercise}. For them:",
                counted(attempts, "attempt")
            )
        }
        Remark::ExtensionsReset(names) if names.is_empty() => {
            "Nobody had an extension there.".into()
        }
        Remark::ExtensionsReset(names) => {
            format!("Took back the extensions and extra attempts of {}.", listed(names, "and"))
        }
        Remark::Reopened(all) => all.iter().map(|what| format!("This reopens {what}.\n")).collect(),
        Remark::StillPlaying(all) => {
            all.iter().map(|(who, status)| format!("{who} has more time: {status}.\n")).collect()
        }
    }
}

pub fn help(topic: &Help) -> String {
    let line = |usage: &str, help: &str| format!("  {usage:31} {help}\n");
    let lines = |all: &[(String, &str)]| all.iter().map(|it| line(&it.0, it.1)).collect::<String>();
    match topic {
        Help::Commands { commands, here } => format!(
            "Server commands work everywhere, and in the lobby need no slash:\n{}\n{}",
            lines(commands),
            help(here)
        ),
        // A game's help and its question need the room.
        Help::Lab { commands, here, .. } if matches!(**here, Help::Game(_)) => {
            let names = commands.iter().filter_map(|(usage, _)| usage.split(' ').next());
            let names = listed(names.chain(["/help all"]), "and");
            format!("{names} work here too.\n{}", help(here))
        }
        Help::Lab { needs_login, commands, here } => {
            let (first, rest) = commands.split_at(commands.len().min(1));
            let after_login = if *needs_login { AFTER_LOGIN } else { "" };
            let more = line("/help all", "every other command");
            format!("{}{after_login}{}{more}{}", lines(first), lines(rest), help(here))
        }
        Help::Command { usage, help } => line(usage, help),
        Help::Lobby(playable) if playable.is_empty() => String::new(),
        Help::Lobby(playable) => format!(
            "{}Add seed=NUMBER to repeat a game, and dice=c for the numbers of C's rand().",
            games(playable.clone())
        ),
        Help::Viewer => VIEWER_HELP.into(),
        Help::Game(text) => (*text).into(),
    }
}
