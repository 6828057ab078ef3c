//! Names and codes. There are no passwords: telnet is clear text, and students reuse them.

use std::sync::Arc;
use std::time::Duration;

use super::{Answer, sessions};
use crate::model::{Code, Identity, LoginCode, Owner, Refusal, Role};
use crate::server::limits::Ration;
use crate::server::message::{Message, Reply};
use crate::server::player::Player;
use crate::store::Account;
use crate::text::{is_plain_word, quoted};

/// Only the connection that guessed waits: a whole class shares one address.
const WRONG_CODE_DELAY: Duration = Duration::from_secs(1);

fn check_name(name: &str) -> Result<(), Refusal> {
    if !(2..=20).contains(&name.len()) || !is_plain_word(name) {
        return Err(Code::BadArgument.because(format!(
            "{} cannot be a name. Use 2 to 20 letters (a-z), digits, '-', '_' or '.', with \
             no spaces.",
            quoted(name)
        )));
    }
    if name.to_ascii_lowercase().starts_with("guest-") {
        return Err(Code::NameTaken.because("Names that start with guest- are kept for guests."));
    }
    Ok(())
}

pub async fn name(player: &mut Player, name: &str) -> Answer {
    check_name(name)?;
    player.spend(Ration::Name).await?;
    let (me, handle) = (player.me(), name.to_owned());
    let taken = || {
        Code::NameTaken.because(format!(
            "The name {name} is taken. Choose another or, if it is yours, type /login and \
             your code."
        ))
    };
    match me.owner {
        Owner::Guest(guest) => {
            let code = LoginCode::random();
            let claim = player.server.store.write(move |db| {
                let account = db.add_account(&handle, Role::Named, &code)?;
                account.map(|account| db.adopt(guest, account.id).map(|()| account)).transpose()
            });
            let account = claim.await?.ok_or_else(taken)?;
            become_account(player, account);
            let text = format!(
                "You are now {name}. Your code is {code}\n\
                 Write it down: it is shown only once. Type /login and the code to come back."
            );
            Ok(Message::new("named", text)
                .with("player", name)
                .with("code", code.to_string())
                .into())
        }
        Owner::Player(id) => {
            if !player.server.store.write(move |db| db.rename(id, &handle)).await? {
                return Err(taken());
            }
            tracing::info!(player = name, was = me.handle, "renamed");
            let renamed = Arc::new(Identity { handle: name.to_owned(), ..Identity::clone(&me) });
            for seat in player.server.hub.seats_of(me.owner) {
                seat.status().identity = Arc::clone(&renamed);
            }
            let text = format!("You are now {name}. Your code stays the same.");
            Ok(Message::new("renamed", text).with("player", name).into())
        }
    }
}

/// No reply repeats what was typed, since even a wrong code is nearly a right one.
pub async fn login(player: &mut Player, text: &str) -> Answer {
    let hash = LoginCode::parse(text).map(|code| code.hash());
    let account = match hash {
        Some(hash) => player.server.store.look_up(move |db| db.account_with_code(&hash)).await?,
        None => None,
    };
    let Some(account) = account else {
        tokio::time::sleep(WRONG_CODE_DELAY).await;
        return Err(Code::LoginFailed.because(match hash {
            Some(_) => "That code is not known here. Check each character, or ask for a new code.",
            None => "That is not a code. A code has twelve letters and digits: XXXX-XXXX-XXXX.",
        }));
    };
    let id = account.id;
    let left = match player.me().owner {
        Owner::Guest(guest) => {
            // Most guests have played nothing, and must be able to log in when the disk is full.
            if sessions::has_any(player).await? {
                player.server.store.write(move |db| db.adopt(guest, id)).await?;
            }
            Reply::default()
        }
        Owner::Player(current) if current == id => Reply::default(),
        Owner::Player(_) => leave_everything(player),
    };
    become_account(player, account);
    let me = player.me();
    let mut text = format!("Welcome, {}.", me.in_full());
    if me.is_listed() {
        player.server.hub.trim_connections_of(me.owner);
        text += &format!(" The class sees you as {}.\n", me.handle);
        text += player.server.classroom.lab.as_ref().map_or("", |lab| match lab.welcome.as_str() {
            "" => "Type /lab to see your exercises.",
            welcome => welcome,
        });
    }
    let welcome = Message::new("logged_in", text).with("player", &me.handle).with("role", me.role);
    Ok(left.then(welcome).then(sessions::reminder(player).await))
}

pub async fn logout(player: &mut Player, _: &str) -> Answer {
    if player.me().role == Role::Guest {
        return Err(Code::WrongState.because("You are not logged in. To hang up, type /quit."));
    }
    let left = leave_everything(player);
    let guest = Arc::new(player.server.hub.new_guest());
    tracing::info!(player = player.me().handle, now = guest.handle, "logged out");
    let text = format!("You are logged out, and are now {}.", guest.handle);
    player.seat.status().identity = guest;
    Ok(left.then(Message::new("logged_out", text)))
}

/// Whatever was begun under one name must not carry over to another.
fn leave_everything(player: &mut Player) -> Reply {
    let left = player.clear_desk();
    player.leave_race();
    player.seat.shed_watchers(|_| true);
    left
}

fn become_account(player: &mut Player, account: Account) {
    tracing::info!(player = account.handle, was = player.me().handle, "logged in");
    let mut status = player.seat.status();
    // A guest who was muted stays so under a new name.
    status.is_muted = account.is_muted || (status.is_muted && account.role == Role::Named);
    status.identity = Arc::new(account.into());
}
