//! Names and codes. There are no passwords: telnet is clear text, and students reuse them.

use super::stored;
use crate::lab::handles;
use crate::lab::timetable::{Access, Audience};
use crate::model::{
    ConnectionId, GuestId, Identity, Leak, LoginCode, Now, Owner, PlayerId, Refusal, RefusalCode,
    Role,
};
use crate::protocol::table::{self, CommandKind};
use crate::protocol::{Reply, ServerEvent};
use crate::server::player::{Mode, Player};
use crate::server::queries::people::identify;
use crate::server::queries::sessions::{newest, owned_by};
use crate::server::sessions;
use crate::world::{Classroom, arrivals};

pub async fn name(player: &mut Player, name: String) -> Result<Reply, Refusal> {
    player.world(|world, me, _| world.classroom.check_may_rename(&world.identity(me)))?;
    player.server.check_room_for_free_play()?;
    check_is_no_staff_name(player, &name).await?;
    let claimed = match player.me().owner {
        Owner::Guest(guest) => claim(player, guest, name.clone()).await?,
        Owner::Player(id) => rename(player, id, name.clone()).await?,
    };
    claimed.map(Reply::from).ok_or_else(|| {
        RefusalCode::NameTaken.because(format!(
            "The name {name} is taken. Choose another or, if it is yours, type /login and your code."
        ))
    })
}

async fn check_is_no_staff_name(player: &Player, handle: &str) -> Result<(), Refusal> {
    let me = player.me();
    let mut others = player.server.load_for(&me, |db| db.roster()).await?;
    others.retain(|it| it.role == Role::Staff && Owner::Player(it.id) != me.owner);
    if others.iter().any(|staff| handles::reads_as(handle, &staff.person.name)) {
        return Err(RefusalCode::NameTaken.because(format!(
            "The name {handle} could be taken for that of a member of staff. Choose another."
        )));
    }
    Ok(())
}

/// Returns `None` if the name is taken.
async fn claim(
    player: &Player,
    guest: GuestId,
    name: String,
) -> Result<Option<ServerEvent>, Refusal> {
    let code = LoginCode::random();
    let account = player.server.store.write(move |db| {
        let Some(account) = db.add_account(&name, Role::Named, &code)? else { return Ok(None) };
        db.adopt(guest, account.id)?;
        Ok(Some(account))
    });
    let Some(account) = account.await? else { return Ok(None) };
    let named = ServerEvent::Named { player: account.handle.clone(), code: code.to_string() };
    become_identity(player, account.into(), false);
    Ok(Some(named))
}

/// Returns `None` if the name is taken.
async fn rename(
    player: &Player,
    id: PlayerId,
    name: String,
) -> Result<Option<ServerEvent>, Refusal> {
    let handle = name.clone();
    if !player.server.store.write(move |db| db.rename(id, &handle)).await? {
        return Ok(None);
    }
    let me = player.me();
    tracing::info!(player = name, was = me.handle, "renamed");
    let renamed = Identity { handle: name.clone(), ..Identity::clone(&me) };
    player.world(|world, _, _| arrivals::update_identity(world, renamed));
    Ok(Some(ServerEvent::Renamed { player: name }))
}

/// `after` names a connection of the same player's that this one replaces.
pub async fn log_in(
    player: &mut Player,
    code: Option<LoginCode>,
    after: Option<ConnectionId>,
) -> Result<Reply, Refusal> {
    let (who, is_muted) = identify(&player.server, code, player.peer).await?;
    let me = player.me();
    let left = match (me.owner, who.owner) {
        (Owner::Guest(guest), Owner::Player(id)) => {
            // Most guests have played nothing, and must be able to log in when the disk is full.
            if !newest(&player.server, 1, owned_by(&me)).await?.is_empty() {
                player.server.store.write(move |db| db.adopt(guest, id)).await?;
            }
            Reply::default()
        }
        (was, is) if was == is => Reply::default(),
        // Whatever was begun under one name must not carry over to another.
        _ => sessions::return_to_lobby(player),
    };
    let about_labs = player.world(|world, _, now| about_labs(&world.classroom, &who, now));
    let welcome = ServerEvent::LoggedIn {
        player: who.handle.clone(),
        role: who.role,
        in_full: who.in_full(),
        about_labs,
    };
    become_identity(player, who, is_muted);
    let restored = player.world(|world, me, now| arrivals::welcome_back(world, me, after, now));
    if restored.iter().any(|event| matches!(event, ServerEvent::Watching { .. })) {
        player.mode = Mode::Watching;
    }
    Ok(left.then(welcome).then(restored).then(stored::reminder(player).await))
}

/// The words of the lab that matters most to someone who logs in, and what they must know of it.
fn about_labs(classroom: &Classroom, who: &Identity, now: Now) -> String {
    let timetables = classroom.course().by_relevance(Audience::of(who), now.time);
    let warnings = || classroom.problems().iter().map(|it| format!("Warning: {it}\n")).collect();
    let Some(nearest) = timetables.first().map(|it| &it.lab) else {
        return if who.is_staff() { warnings() } else { String::new() };
    };
    let shut_out_of = timetables.iter().filter_map(|timetable| {
        let access = timetable.lab_access(Audience::of(who), now.time);
        let is_over = timetable.lab_access(Audience::Everyone, now.time).is_over();
        let lab = &timetable.lab;
        (access == Access::NoSection && !is_over)
            .then(|| format!("\nThe lab {} is {}.", lab.id, access.describe(lab)))
    });
    let (first, rest): (&str, String) = match who.role {
        Role::Guest | Role::Named => ("", String::new()),
        Role::Staff => ("Type /board to see the class, and /help for more.\n", warnings()),
        Role::Student if nearest.welcome.is_empty() => {
            ("Type /lab to see your exercises.", shut_out_of.collect())
        }
        Role::Student => (&nearest.welcome, shut_out_of.collect()),
    };
    first.to_owned() + &rest
}

fn become_identity(player: &Player, who: Identity, is_muted: bool) {
    if player.is_logged || who.is_staff() {
        tracing::info!(player = who.handle, was = player.me().handle, "logged in");
    }
    player.world(|world, me, now| arrivals::log_in(world, me, who, is_muted, now));
}

pub fn log_out(player: &mut Player) -> Result<Reply, Refusal> {
    let was = player.me();
    if was.role == Role::Guest {
        return Err(
            RefusalCode::WrongState.because("You are not logged in. To hang up, type /quit.")
        );
    }
    let left = sessions::return_to_lobby(player);
    player.world(arrivals::log_out);
    let guest = player.me().handle.clone();
    tracing::info!(player = was.handle, now = guest, "logged out");
    Ok(left.then(ServerEvent::LoggedOut { guest }))
}

pub fn key(player: &Player) -> Result<Reply, Refusal> {
    if player.me().role != Role::Guest {
        return Err(
            RefusalCode::WrongState.because("You have a code already. Come back with /login.")
        );
    }
    let code = LoginCode::random();
    player.world(|world, me, _| arrivals::give_guest_key(world, me, code.hash()));
    Ok(ServerEvent::GuestKey { code: code.to_string() }.into())
}

/// Keeps a login code out of the log, the store and other players' sight. Returns the line to run:
/// the same one or, for a right code alone in the lobby, the `/login` that was meant.
pub async fn screen_for_codes(
    player: &Player,
    line: &str,
    is_move: bool,
) -> Result<String, Refusal> {
    if !is_move && table::find(line).is_some_and(|(it, _)| it.kind == CommandKind::Login) {
        return Ok(line.to_owned());
    }
    let is_in_lobby = matches!(player.mode, Mode::Lobby | Mode::Watching);
    if let Some(code) = LoginCode::parse(line).filter(|code| is_in_lobby && code.is_well_mixed())
        && player.server.store.look_up(move |db| db.knows_any_code(&[code])).await?
    {
        return Ok(format!("/login {code}"));
    }
    let holds_code = match LoginCode::leak_in(line) {
        None => false,
        Some(Leak::Plain) => true,
        Some(Leak::Possible(codes)) => {
            player.server.load_for(&player.me(), move |db| db.knows_any_code(&codes)).await?
        }
    };
    if holds_code {
        return Err(RefusalCode::HoldsSecret.because(
            "That line holds a login code, or nearly one, so it was dropped. Keep your code \
             secret. To log in, type /login and then the code.",
        ));
    }
    Ok(line.to_owned())
}
