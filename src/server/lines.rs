//! Sends each input where it belongs: to the game, to a command, or back with a refusal.

use super::player::{ActiveSession, Departure, Mode, Player};
use super::reader::Reader;
use super::tuning::{boxed, end_stage};
use super::{commands, notices, playing};
use crate::model::{Leak, LoginCode, Refusal, RefusalCode};
use crate::protocol::details::GoodbyeDetail;
use crate::protocol::records::GoodbyeReason;
use crate::protocol::table::{self, CommandKind, has_slash};
use crate::protocol::{Remark, ServerEvent};
use crate::session::Action;
use crate::wire::Input;

/// Deals with the next input and, if that is a move, with the moves that came with it.
pub async fn handle(player: &mut Player, reader: &mut Reader) {
    end_stage().await;
    let Some(input) = reader.take() else { return };
    match input {
        Input::Line(line) => {
            if let Err(refusal) = handle_line(player, line, reader).await {
                player.reply(refusal.into());
            }
        }
        Input::Unreadable(refusal) => player.reply(refusal.into()),
        Input::Negotiation(answer) => player.output.telnet(answer),
        // Whoever presses Ctrl-C may be trying to get out, so a person is told how.
        Input::Interrupt(_) if player.output.is_json() => {}
        Input::Interrupt(_) => player.notify(ServerEvent::Info { remark: Remark::HowToLeave }),
        Input::AreYouThere => player.notify(ServerEvent::Info { remark: Remark::StillHere }),
        Input::Noise => {}
        Input::End => {
            boxed(notices::handle_all(player)).await;
            player.leave(Departure::Closed);
        }
        Input::Foreign(why) => {
            let reason = GoodbyeReason::Foreign;
            player.leave(Departure::Goodbye(reason));
            let detail = Some(GoodbyeDetail::Foreign(why));
            player.notify(ServerEvent::Goodbye { reason, detail });
        }
    }
}

async fn handle_line(
    player: &mut Player,
    line: String,
    reader: &mut Reader,
) -> Result<(), Refusal> {
    // A click on the page carries a stamp of the state that it was made in. The second half of a
    // double click carries an old one, and is refused below.
    let (stamp, line) = match table::split_stamp(&line) {
        Some((stamp, rest)) => (Some(stamp.to_owned()), rest.to_owned()),
        None => (None, line),
    };
    let line = login_for_bare_code(player, &line).await?.unwrap_or(line);
    let is_move = matches!(player.mode, Mode::Playing(_)) && !has_slash(&line);
    let is_login =
        !is_move && table::find(&line).is_some_and(|(it, _)| it.kind == CommandKind::Login);
    if !is_login {
        check_for_code(player, &line).await?;
    }
    if !is_move {
        // News that came before a command precedes its reply.
        boxed(notices::handle_all(player)).await;
    }
    if stamp.is_some_and(|stamp| stamp != player.stamp()) {
        return Err(
            RefusalCode::Stale.because("Things had changed since that click, so it did nothing.")
        );
    }
    if is_move {
        playing::confirm_giving_up(player, &line)?;
        play(player, line, reader).await;
        end_stage().await;
    } else if player.is_staying() {
        boxed(commands::run(player, &line)).await;
    }
    Ok(())
}

async fn play(player: &mut Player, first: String, reader: &mut Reader) {
    // Until an attempt has begun, each line must be looked at by itself.
    let may_batch = !player.mode.session().is_some_and(ActiveSession::is_untouched_attempt);
    let is_plain_move =
        |line: &str| may_batch && !has_slash(line) && LoginCode::leak_in(line).is_none();
    let rest = std::iter::from_fn(|| reader.take_line_if(is_plain_move));
    let actions = std::iter::once(first).chain(rest).map(Action::Line);
    match playing::play(player, actions).await {
        Ok(played) => {
            for line in played {
                player.change_stamp();
                if line.is_ending {
                    player.reply(line.reply);
                } else {
                    player.reply_from(line.reply, Some(&line.activity));
                }
            }
        }
        Err(playing::NotPlayed { lines, refusal }) => {
            // If the session is no longer theirs to play, they hear why first.
            boxed(notices::handle(player)).await;
            (0..lines).for_each(|_| player.reply(refusal.clone().into()));
        }
    }
}

/// A right code alone in the lobby can only mean one thing.
async fn login_for_bare_code(player: &Player, line: &str) -> Result<Option<String>, Refusal> {
    let is_in_lobby = matches!(player.mode, Mode::Lobby | Mode::Watching);
    let code = LoginCode::parse(line).filter(|code| is_in_lobby && code.is_well_mixed());
    let Some(code) = code else { return Ok(None) };
    let is_right = player.server.store.look_up(move |db| db.knows_any_code(&[code])).await?;
    Ok(is_right.then(|| format!("/login {code}")))
}

/// Keeps a login code out of the log, the store and other players' sight.
async fn check_for_code(player: &Player, line: &str) -> Result<(), Refusal> {
    let holds_code = match LoginCode::leak_in(line) {
        None => false,
        Some(Leak::Plain) => true,
        Some(Leak::Possible(runs)) => {
            player.server.load_for(&player.me(), move |db| db.knows_any_code(&runs)).await?
        }
    };
    if holds_code {
        return Err(RefusalCode::HoldsSecret.because(
            "That line holds a login code, so it was dropped. Keep your code secret. \
             To log in, type /login and then the code.",
        ));
    }
    Ok(())
}
