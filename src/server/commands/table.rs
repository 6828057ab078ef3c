//! Every server command: its name, its help, who may use it, and what runs it.

use futures::future::BoxFuture;

use super::{
    Answer, account, chat, general, lab, presence, racing, sessions, staff, timetable, viewer,
};
use crate::server::player::Player;

/// Who may use a command. [`super::run`] enforces it, for telnet and the web alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    Anyone,
    /// Anyone, unless the lab is closed to guests.
    Players,
    /// Those on the class list.
    Class,
    Staff,
}

pub struct Command {
    /// One word, or two for a variant that other people may use.
    pub name: &'static str,
    /// As the help shows them. Empty if it takes none.
    pub arguments: &'static str,
    pub who: Who,
    pub help: &'static str,
    pub run: for<'a> fn(&'a mut Player, &'a str) -> BoxFuture<'a, Answer>,
}

macro_rules! commands {
    ($($who:ident $name:literal $arguments:literal $run:path, $help:literal;)*) => {
        &[$(Command {
            name: $name,
            arguments: $arguments,
            who: Who::$who,
            help: $help,
            run: |player, arguments| Box::pin($run(player, arguments)),
        }),*]
    };
}

pub static COMMANDS: &[Command] = commands! {
    Anyone  "help"     "[TOPIC]"       general::help,     "this list, or one topic";
    Anyone  "quit"     ""              general::quit,     "hang up, leaving a game open";
    Anyone  "lobby"    ""              general::lobby,    "set a game aside, or stop watching";
    Players "name"     "NAME"          account::name,     "claim or change your name";
    Anyone  "login"    "CODE"          account::login,    "return to your name";
    Anyone  "logout"   ""              account::logout,   "become a guest again";
    Players "sessions" "[BEFORE]"      sessions::own,     "list your sessions";
    Players "resume"   "[ID]"          sessions::resume,  "go on with an unfinished session";
    Players "replay"   "[ID]"          viewer::open,      "step through a finished session";
    Players "top"      ""              sessions::top,     "the best Wumpus hunters";
    Players "who"      ""              presence::who,     "who is on";
    Players "watch"    "NAME"          presence::watch,   "follow someone's games";
    Players "private"  "[on|off]"      presence::private, "forbid or allow watching you";
    Players "say"      "TEXT"          chat::say,         "talk to everyone";
    Players "tell"     "NAME TEXT"     chat::tell,        "talk to one player";
    Players "quiet"    "[on|off]"      chat::quiet,       "turn chat off or on";
    Players "race"     "[MINUTES]"     racing::open,      "open a Wumpus race";
    Players "join"     "[RACE|HOST]"   racing::join,      "join a race";
    Players "go"       ""              racing::go,        "start the race that you host";
    Players "leave"    ""              racing::leave,     "leave a race";
    Anyone  "json"     ""              general::json,     "answer in JSON, for bots";
    Class   "lab"      ""              lab::overview,     "your exercises and scores";
    Class   "start"    "NAME"          lab::start,        "begin or resume an exercise";
    Class   "hand"     "[TEXT|down]"   lab::hand,         "ask staff for help";
    Staff   "board"    ""              staff::board,      "the class, and who needs help";
    Staff   "lower"    "NAME"          staff::lower,      "lower a student's hand";
    Staff   "announce" "TEXT"          staff::announce,   "tell everyone, even the quiet";
    Staff   "mute"     "NAME"          staff::mute,       "stop someone from chatting";
    Staff   "unmute"   "NAME"          staff::unmute,     "let them chat again";
    Staff   "kick"     "NAME"          staff::kick,       "close someone's connections";
    Staff   "open"     "[EXERCISE]"    timetable::open,   "open an exercise now, or all";
    Staff   "close"    "[EXERCISE]"    timetable::close,  "close an exercise now, or all";
    Staff   "extend"   "NAME MINUTES"  timetable::extend, "give a student, or all, more time";
    Staff   "sessions all" "[BEFORE]"      sessions::all,     "list everyone's sessions";
    Staff   "sessions of" "NAME [BEFORE]" sessions::of,      "list one player's sessions";
    Staff   "race class" "[MINUTES]"     racing::open_class, "open a race for the whole class";
    Staff   "race stop" ""              racing::stop_class, "end the class's race now";
};
