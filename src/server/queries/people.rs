//! Finds out who is meant by a code or a name, and what they may do.

use std::sync::Arc;
use std::time::Duration;

use crate::game::words::is_separator;
use crate::lab::roster;
use crate::model::{Identity, LoginCode, Refusal, RefusalCode, Role};
use crate::protocol::records::Offers;
use crate::protocol::table::Permission;
use crate::server::Server;
use crate::server::listener::Peer;
use crate::text::quoted;
use crate::world::{arrivals, chat, racing};

/// Only the connection that guessed waits: a whole class shares one address.
const WRONG_CODE_DELAY: Duration = Duration::from_secs(1);

pub const STAFF_CODE_RULE: &str = "Staff can log in only over TLS, on the server's own machine or \
                                   through its proxy, unless the server has --plain-staff.";

/// Whose code this is, and whether staff have muted them.
pub async fn identify(
    server: &Server,
    code: Option<LoginCode>,
    peer: Peer,
) -> Result<(Identity, bool), Refusal> {
    if let Some(hash) = code.map(|code| code.hash()) {
        if let Some(account) = server.store.look_up(move |db| db.account_with_code(&hash)).await? {
            if account.role == Role::Staff && !server.takes_staff_codes_from(peer) {
                return Err(RefusalCode::Forbidden.because(format!(
                    "That is a staff code, and it has just crossed the network in clear text, so \
                     it was not accepted. Replace it with `wumpd roster reset`. {STAFF_CODE_RULE}"
                )));
            }
            let is_muted = account.is_muted;
            return Ok((account.into(), is_muted));
        }
        if let Some(guest) = server.world.with(|world, _| arrivals::guest_with_key(world, &hash)) {
            return Ok((guest, false));
        }
    }
    tokio::time::sleep(WRONG_CODE_DELAY).await;
    Err(RefusalCode::LoginFailed.because(match code {
        Some(_) => "That code is not known here. Check each character, or ask for a new code.",
        None => "That is not a code. A code has twelve letters and digits: XXXX-XXXX-XXXX.",
    }))
}

pub fn check_permission(
    server: &Server,
    who: &Identity,
    needed: Permission,
) -> Result<(), Refusal> {
    server.world.with(|world, _| world.classroom.check_permission(who, needed))
}

/// Finds a player who is on, by handle. Staff can also use a name or an id, and find the absent.
pub async fn find(server: &Server, asker: &Identity, name: &str) -> Result<Arc<Identity>, Refusal> {
    if let Some(found) = find_by_handle(server, asker, name) {
        return found;
    }
    let name = name.to_owned();
    let found = server.store.report(move |db| Ok(roster::find(db, &name, true))).await?;
    Ok(Arc::new(found.map_err(refusal)?.into()))
}

/// The same for text that starts with a name. Also returns the rest.
pub async fn find_leading(
    server: &Server,
    asker: &Identity,
    text: &str,
) -> Result<(Arc<Identity>, String), Refusal> {
    let (first, rest) = text.split_once(is_separator).unwrap_or((text, ""));
    if let Some(found) = find_by_handle(server, asker, first.trim_end_matches(':')) {
        return Ok((found?, rest.trim_start_matches(is_separator).to_owned()));
    }
    let text = text.to_owned();
    let found = server.store.report(move |db| {
        Ok(roster::find_leading(db, &text).map(|(account, rest)| (account, rest.to_owned())))
    });
    let (account, rest) = found.await?.map_err(refusal)?;
    Ok((Arc::new(account.into()), rest))
}

/// `None` leaves it to the stored accounts, which only staff may search, and which have no guests.
fn find_by_handle(
    server: &Server,
    asker: &Identity,
    name: &str,
) -> Option<Result<Arc<Identity>, Refusal>> {
    let handle = name.trim_start_matches('@');
    match server.world.with(|world, _| world.find_handle(handle)) {
        Some(found) if found.role == Role::Guest || !asker.is_staff() => Some(Ok(found)),
        None if !asker.is_staff() => Some(Err(not_on(handle))),
        Some(_) | None => None,
    }
}

fn refusal(error: roster::Error) -> Refusal {
    match error {
        roster::Error::Store(error) => error.into(),
        roster::Error::Refused(why) => {
            RefusalCode::NotFound.because(format!("Whom do you mean? {why}."))
        }
    }
}

pub fn not_on(name: &str) -> Refusal {
    RefusalCode::NotFound
        .because(format!("Nobody called {} is on. Type /who to see who is.", quoted(name)))
}

/// What the lobby may offer a player, so that the page has no button that would be refused.
pub fn offers(server: &Server, me: &Identity) -> Offers {
    server.world.with(|world, now| {
        let (players, total) = chat::who(world, me, now);
        Offers {
            games: world.classroom.free_games(me, now.time),
            naming: world.classroom.check_may_rename(me).is_ok(),
            chat: chat::check_may_chat(world, me).is_ok(),
            players,
            total,
            races: racing::races_for(world, me, now),
        }
    })
}
