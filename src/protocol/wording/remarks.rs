//! The greeting, the help and the small talk.

use crate::game::{Game, RACE_OPENING};
use crate::protocol::remark::{Help, Remark};
use crate::text::counted;

pub const VIEWER_HELP: &str = "\
Press Enter for the next line. Type b to go back, a number or end to jump,
list for the transcript from here, and q to leave the replay.
";

fn games() -> String {
    let lines: String = Game::all().map(|game| format!("  {}\n", game.summary())).collect();
    format!("Type a game's name to play it:\n{lines}")
}

pub fn remark(remark: &Remark) -> String {
    match remark {
        Remark::Greeting { player, lab } => {
            let lab = lab.as_ref().map(|lab| {
                let who = match lab.allows_guests {
                    true => "Students",
                    false => "This lab is closed to guests. To begin",
                };
                format!("{}\n{who}: type /login and the code that you were given.", lab.title)
            });
            format!(
                "Welcome to wumpd. You are {player}.\n{}/help lists the commands, and /quit \
                 leaves.\n{}",
                games(),
                lab.unwrap_or_default()
            )
        }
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
            format!("Extended {who} by {}. For them:", counted(minutes, "minute"))
        }
    }
}

pub fn help(topic: &Help) -> String {
    let line = |usage: &str, help: &str| format!("  {usage:28} {help}\n");
    match topic {
        Help::Commands { commands, here } => format!(
            "Server commands work everywhere, and in the lobby need no slash:\n{}\n{}",
            commands.iter().map(|(usage, help)| line(usage, help)).collect::<String>(),
            help(here)
        ),
        Help::Command { usage, help } => line(usage, help),
        Help::Lobby => format!(
            "{}Add seed=NUMBER to repeat a game, and dice=c for the numbers of C's rand().",
            games()
        ),
        Help::Viewer => VIEWER_HELP.into(),
        Help::Game(text) => (*text).into(),
    }
}
