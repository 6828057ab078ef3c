//! Every server command in one table, which the server enforces for telnet and the web alike.

use super::arguments::Arguments;
use super::command::Command::{self, *};
use super::command::SessionsOf::{Everyone, Me};
use crate::game::words::{Words, is_separator};
use crate::model::Refusal;

/// Who may use a command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Permission {
    Anyone,
    /// Anyone, unless the lab is closed to guests.
    Players,
    /// Those on the class list.
    Class,
    Staff,
}

/// What can be asked for only so often. `world::rates` says how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RateLimit {
    Sessions,
    Names,
    Chat,
    /// Watching, joining and raising a hand, each of which puts a notice on someone's screen.
    Requests,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CommandKind {
    Plain,
    /// When staff use it, the log says so.
    Audited,
    /// A client sends it by itself, as after a reload, so it tells nothing of how a student does.
    Automatic,
    /// Automatic, and the only kind of line that may hold a login code.
    Login,
    /// Automatic, and neither keeps a connection from being idle nor makes a click stale.
    Heartbeat,
}

impl CommandKind {
    pub fn is_automatic(self) -> bool {
        matches!(self, Self::Automatic | Self::Login | Self::Heartbeat)
    }
}

/// Something that a command is refused without, such as chat being on. It only keeps the command out
/// of a lab's help and hints: the command's own code does the refusing, and gives the reason.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Chatting,
    Watching,
    Renaming,
    Racing,
    BeingGuest,
    BeingLoggedIn,
}

pub struct CommandSpec {
    /// The heading under which the help lists it.
    pub task: &'static str,
    pub permission: Permission,
    pub rate_limit: Option<RateLimit>,
    pub kind: CommandKind,
    pub need: Option<Need>,
    /// One word, or more for a variant with a permission or an audit of its own.
    pub name: &'static str,
    /// As the help shows them.
    pub arguments: &'static str,
    pub help: &'static str,
    parse: fn(Arguments) -> Result<Command, Refusal>,
}

macro_rules! commands {
    (@limit -) => { None };
    (@limit $limit:ident) => { Some(RateLimit::$limit) };
    (@need) => { None };
    (@need $need:ident) => { Some(Need::$need) };
    ($($task:literal: $($who:ident $limit:tt $kind:ident $name:literal $arguments:literal
       $help:literal $parse:expr $(, needs $need:ident)?;)*)*) => {
        &[$($(CommandSpec {
            task: $task,
            permission: Permission::$who,
            rate_limit: commands!(@limit $limit),
            kind: CommandKind::$kind,
            need: commands!(@need $($need)?),
            name: $name,
            arguments: $arguments,
            help: $help,
            parse: $parse,
        },)*)*]
    };
}

pub static COMMANDS: &[CommandSpec] = commands! {
//  Who     Limit    Kind      Name       Arguments       Help
//      how to read the arguments, and any `Need`
"Follow the class":
    Staff   -        Plain     "board"    "[LAB] [section NAME]" "the class, and who needs help"
        |it| Ok(Board(it.scope()));
    Staff   -        Plain     "report"   "[LAB] [section NAME]" "what to teach again"
        |it| Ok(Report(it.scope()));
    Staff   -        Plain     "sessions all" "[BEFORE]"  "list everyone's sessions"
        |it| Ok(Sessions { of: Everyone, before: it.session()? });
    Staff   -        Plain     "sessions of" "NAME [BEFORE]" "list one player's sessions"
        |it| it.sessions_of();

"Set the times":
    Staff   -        Plain     "timetable" "[LAB] [section NAME]" "the times and extensions in force"
        |it| Ok(Timetable(it.scope()));
    Staff   -        Audited   "open"     "[WHAT] [SPAN] [section NAME]" "open an exercise or a lab now"
        |it| Ok(Open(it.scope()));
    Staff   -        Audited   "close"    "[WHAT] [section NAME]" "close an exercise or a lab now"
        |it| Ok(Close(it.scope()));
    Staff   -        Audited   "extend"   "[NAME] [WHAT] SPAN" "more time, like 10 or 2d, or off"
        |it| it.extend();
    Staff   -        Audited   "timetable reset" "[WHAT]" "go back to the lab file's times"
        |it| Ok(ResetTimes(it.scope()));
    Staff   -        Audited   "timetable reset extensions" "[WHAT]" "take back what students were given"
        |it| Ok(ResetExtensions(it.scope()));

"Help one student":
    Staff   -        Audited   "lower"    "NAME"          "lower a student's hand"
        |it| it.required().map(Lower);
    Staff   -        Audited   "retry"    "NAME EXERCISE" "give a student another attempt"
        |it| Ok(Retry { name_and_exercise: it.required()? });
    Staff   -        Audited   "newcode"  "NAME"          "replace a student's code"
        |it| it.required().map(NewCode);

"Keep order":
    Staff   -        Audited   "announce" "TEXT"          "tell everyone, even the quiet"
        |it| it.required().map(Announce);
    Staff   -        Audited   "mute"     "NAME"          "stop someone from chatting"
        |it| Ok(Mute { name: it.required()?, is_on: true });
    Staff   -        Audited   "unmute"   "NAME"          "let them chat again"
        |it| Ok(Mute { name: it.required()?, is_on: false });
    Staff   -        Audited   "kick"     "NAME"          "close someone's connections"
        |it| it.required().map(Kick);

"Do a lab":
    Class   -        Plain     "lab"      "[LAB]"         "your exercises and scores"
        |it| Ok(Lab(it.optional()));
    Class   -        Plain     "start"    "NAME"          "begin or resume an exercise"
        |it| it.required().map(Start);
    Class   -        Plain     "submission" "[ID]"        "read the report on your program"
        |it| it.submission().map(Submission);
    Class   Requests Plain     "hand"     "[TEXT|down]"   "ask staff for help"
        |it| Ok(it.hand());

"Play":
    Players -        Plain     "history"  ""              "draw your game's undo list"
        |it| it.none(History);
    Anyone  -        Plain     "lobby"    ""              "set a game aside, or stop watching"
        |it| it.none(Lobby);
    Players -        Plain     "sessions" "[BEFORE]"      "list your sessions"
        |it| Ok(Sessions { of: Me, before: it.session()? });
    Players -        Automatic "resume"   "[ID]"          "go on with an unfinished session"
        |it| it.resume();
    Players -        Plain     "replay"   "[ID]"          "step through a finished session"
        |it| it.session().map(Replay);
    Players -        Plain     "top"      ""              "the best Wumpus hunters"
        |it| it.none(Top);

"Meet others":
    Players -        Plain     "who"      ""              "who is on"
        |it| it.none(Who);
    Players Requests Audited   "watch"    "NAME"          "follow someone's games"
        |it| it.required().map(Watch), needs Watching;
    Players -        Plain     "private"  "[on|off]"      "forbid or allow watching you"
        |it| it.switch().map(Private);
    Players Chat     Plain     "say"      "TEXT"          "talk to everyone"
        |it| it.required().map(Say), needs Chatting;
    Players Chat     Plain     "tell"     "NAME TEXT"     "talk to one player"
        |it| it.tell(), needs Chatting;
    Players -        Plain     "quiet"    "[on|off]"      "turn chat off or on"
        |it| it.switch().map(Quiet);

"Race":
    Players Requests Plain     "race"     "[MINUTES]"     "open a Wumpus race"
        |it| Ok(Race { minutes: it.race_minutes()? }), needs Racing;
    Staff   -        Audited   "race class" "[MINUTES] [section NAME]" "open a race for the class"
        |it| it.race_class();
    Players Requests Plain     "join"     "[RACE|HOST]"   "join a race"
        |it| Ok(Join(it.optional()));
    Players -        Plain     "go"       ""              "start the race that you host"
        |it| it.only_section(Go);
    Players -        Plain     "leave"    ""              "leave a race"
        |it| it.none(Leave);
    Staff   -        Audited   "race stop" "[section NAME]" "end the class's race now"
        |it| it.only_section(RaceStop);

"Come and go":
    Anyone  -        Login     "login"    "CODE"          "log in with your code"
        |it| it.login();
    Anyone  -        Plain     "logout"   ""              "become a guest again"
        |it| it.none(Logout), needs BeingLoggedIn;
    Players Names    Plain     "name"     "NAME"          "claim or change your name"
        |it| it.new_name(), needs Renaming;
    Anyone  -        Plain     "help"     "[TOPIC]"       "this list, or one topic"
        |it| Ok(Help { topic: it.optional() });
    Anyone  -        Plain     "quit"     ""              "hang up, leaving a game open"
        |it| it.none(Quit);

"Write a client":
    Anyone  -        Automatic "json"     ""              "answer in JSON, for bots"
        |it| it.none(Json);
    Players -        Automatic "key"      ""              "as a guest, get a code to reconnect with"
        |it| it.none(Key), needs BeingGuest;
    Anyone  -        Heartbeat "ping"     ""              "see whether the server answers"
        |it| it.none(Ping);
};

impl CommandSpec {
    /// Like `/tell NAME TEXT`.
    pub fn usage(&self) -> String {
        format!("/{} {}", self.name, self.arguments).trim_end().to_owned()
    }

    pub fn parse(&self, arguments: &str) -> Result<Command, Refusal> {
        (self.parse)(Arguments { text: arguments, usage: &self.usage() })
    }
}

pub fn has_slash(line: &str) -> bool {
    line.trim_start_matches(is_separator).starts_with('/')
}

/// The words of a line, without its slash.
pub fn words_of(line: &str) -> Words<'_> {
    Words::new(line.trim_start_matches(|it| is_separator(it) || it == '/'))
}

/// The command that a line starts with, and the rest of the line.
pub fn find(line: &str) -> Option<(&'static CommandSpec, &str)> {
    let words = words_of(line);
    let matches = COMMANDS.iter().filter_map(|command| {
        let mut words = words.clone();
        let is_next = |name| words.next().is_some_and(|word| word.eq_ignore_ascii_case(name));
        command.name.split(' ').all(is_next).then(|| (command, words.rest()))
    });
    matches.max_by_key(|(command, _)| command.name.len())
}

/// Splits `/at STAMP LINE`, by which a click says what was on the screen when it was made.
pub fn split_stamp(line: &str) -> Option<(&str, &str)> {
    let (start, rest) = line.split_at_checked("/at ".len())?;
    start.eq_ignore_ascii_case("/at ").then(|| rest.split_once(' ').unwrap_or((rest, "")))
}
