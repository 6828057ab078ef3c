//! Runs the lines that are not for a game: server commands, games' names and the replay viewer's.
//!
//! Permission, rate limit and audit come from the table in `protocol`, and are enforced here, once.

mod account;
mod company;
mod general;
mod grants;
mod help;
mod lab;
mod racing;
mod stored;
mod timetable;

pub use account::screen_for_codes;
pub use help::greeting;

use super::player::{Mode, Player};
use super::queries;
use super::queries::people::check_permission;
use crate::lab::timetable::Change;
use crate::model::Refusal;
use crate::protocol::table::{self, CommandKind, CommandSpec, RateLimit, has_slash};
use crate::protocol::{Command, Reply, ServerEvent};

/// Answers one line.
pub async fn run(player: &mut Player, line: &str) {
    let is_for_viewer = matches!(player.mode, Mode::Replaying { .. }) && !has_slash(line);
    let found = if is_for_viewer { None } else { table::find(line) };
    let answer = match found {
        Some((spec, arguments)) => run_checked(player, spec, arguments).await,
        None if is_for_viewer => stored::step_replay(player, line).await,
        None => general::not_a_command(player, line).await,
    };
    let kind = found.map_or(CommandKind::Plain, |(spec, _)| spec.kind);
    if kind != CommandKind::Heartbeat {
        player.change_stamp();
        player.world(|world, me, now| world.note_input(me, now));
    }
    if answer.is_ok() && !kind.is_automatic() && !line.trim().is_empty() {
        player.lost_session = None;
    }
    if !kind.is_automatic() {
        player.world(|world, me, now| world.note_effort(me, answer.is_err(), now));
    }
    player.reply(answer.unwrap_or_else(Reply::refusal));
}

async fn run_checked(
    player: &mut Player,
    spec: &CommandSpec,
    arguments: &str,
) -> Result<Reply, Refusal> {
    let me = player.me();
    check_permission(&player.server, &me, spec.permission)?;
    let command = spec.parse(arguments)?;
    if let Some(limit) = spec.rate_limit {
        check_rate(player, limit).await?;
    }
    let reply = execute(player, command).await?;
    if spec.kind == CommandKind::Audited && me.is_staff() {
        let subject = reply.subject.as_deref().unwrap_or_default();
        let action = reply.action.as_deref().unwrap_or(spec.name);
        tracing::info!(target: "wumpd::staff", staff = me.handle, action, subject, "staff action");
    }
    Ok(reply)
}

async fn execute(player: &mut Player, command: Command) -> Result<Reply, Refusal> {
    match command {
        Command::Help { topic } => help::help(player, &topic),
        Command::Quit => Ok(general::quit(player)),
        Command::Lobby => Ok(general::lobby(player)),
        Command::History => general::history(player),
        Command::Json => Ok(general::json(player)),
        Command::Ping => Ok(Reply::default()),

        Command::Name(name) => account::name(player, name).await,
        Command::Login { code, after } => account::log_in(player, code, after).await,
        Command::Logout => account::log_out(player),
        Command::Key => account::key(player),

        Command::Sessions { of, before } => stored::list(player, of, before).await,
        Command::Resume { session, after } => stored::resume(player, session, after).await,
        Command::Replay(session) => stored::open_replay(player, session).await,
        Command::Top => Ok(queries::sessions::top(&player.server, &player.me()).await?.into()),

        Command::Who => Ok(company::who(player)),
        Command::Watch(name) => company::watch(player, &name).await,
        Command::Private(setting) => Ok(company::private(player, setting)),
        Command::Quiet(setting) => Ok(company::quiet(player, setting)),
        Command::Say(message) => company::say(player, message),
        Command::Tell { name_and_words } => company::tell(player, &name_and_words).await,
        Command::Announce(message) => Ok(company::announce(player, message)),
        Command::Mute { name, is_on } => company::mute(player, &name, is_on).await,
        Command::Kick(name) => company::kick(player, &name).await,

        Command::Race { minutes } => racing::open(player, minutes),
        Command::RaceClass { minutes, section } => {
            racing::open_for_class(player, minutes, &section).await
        }
        Command::RaceStop(section) => racing::stop_for_class(player, &section).await,
        Command::Join(which) => racing::join(player, &which),
        Command::Go(choice) => racing::go(player, &choice).await,
        Command::Leave => racing::leave(player).await,

        Command::Lab(id) => lab::overview(player, &id).await,
        Command::Start(exercise) => lab::start(player, &exercise).await,
        Command::Submission(id) => lab::submission(player, id).await,
        Command::RaiseHand(question) => Ok(lab::raise_hand(player, question).await),
        Command::HandDown => Ok(lab::hand_down(player).await),
        Command::Lower(name) => lab::lower(player, &name).await,
        Command::Board(scope) => Ok(ServerEvent::ClassBoard(
            queries::class::board(&player.server, &player.me(), &scope).await?,
        )
        .into()),
        Command::Report(scope) => {
            let report = queries::class::report(&player.server, &player.me(), &scope).await?;
            Ok(ServerEvent::Report(Box::new(report)).into())
        }

        Command::Timetable(scope) => {
            let timetable = queries::lab::timetable(&player.server, &player.me(), &scope).await?;
            Ok(ServerEvent::FullTimetable(timetable).into())
        }
        Command::Open(scope) => timetable::open(player, &scope).await,
        Command::Close(scope) => timetable::change(player, &scope, Change::Close).await,
        Command::ResetTimes(scope) => timetable::change(player, &scope, Change::Reset).await,
        Command::ResetExtensions(scope) => grants::reset_all(player, &scope).await,
        Command::Extend { scope, extent } => grants::extend(player, &scope, extent).await,
        Command::Retry { name_and_exercise } => grants::retry(player, &name_and_exercise).await,
        Command::NewCode(name) => grants::new_code(player, &name).await,
    }
}

/// Applies a command's rate limit.
async fn check_rate(player: &Player, limit: RateLimit) -> Result<(), Refusal> {
    let delay = player.world(|world, me, now| world.check_rate(me, limit, now))?;
    if !delay.is_zero() {
        tokio::time::sleep(delay).await;
    }
    Ok(())
}
