//! Names and codes. There are no passwords: telnet is clear text, and students reuse them.

use super::stored;
use crate::lab::handles;
use crate::lab::timetable::{Access, Audience};
use crate::model::{
    ConnectionId, GuestId, Identity, LoginCode, Now, Owner, PlayerId, Refusal, RefusalCode, Role,
};
use crate::protocol::details::{LabWelcome, OpenTimes, TimesOf};
use crate::protocol::{Reply, ServerEvent};
use crate::server::player::{Mode, Player};
use crate::server::queries::people::identify;
use crate::server::queries::sessions::{newest, owned_by};
use crate::server::sessions;
use crate::world::Classroom;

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
    player.world(|world, _, _| world.update_identity(renamed));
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
    let lab_welcome = player.world(|world, _, now| lab_welcome(&world.classroom, &who, now));
    let welcome = ServerEvent::LoggedIn {
        player: who.handle.clone(),
        role: who.role,
        in_full: who.in_full(),
        lab_welcome,
    };
    become_identity(player, who, is_muted);
    let restored = player.world(|world, me, now| world.welcome_back(me, after, now));
    if restored.iter().any(|event| matches!(event, ServerEvent::Watching { .. })) {
        player.mode = Mode::Watching;
    }
    Ok(left.then(welcome).then(restored).then(stored::reminder(player).await))
}

/// The words of the lab that matters most to someone who logs in, and what they must know of it.
fn lab_welcome(classroom: &Classroom, who: &Identity, now: Now) -> Option<LabWelcome> {
    let timetables = classroom.course().by_relevance(Audience::of(who), now.time);
    let nearest = &timetables.first()?.lab;
    let shut_out_of = timetables.iter().filter_map(|timetable| {
        let access = timetable.lab_access(Audience::of(who), now.time);
        let is_over = timetable.lab_access(Audience::Everyone, now.time).is_over();
        (access == Access::NoSection && !is_over).then(|| OpenTimes {
            of: TimesOf::Lab(timetable.lab.id.clone()),
            status: access.describe(&timetable.lab),
        })
    });
    match who.role {
        Role::Guest | Role::Named => None,
        Role::Staff => Some(LabWelcome::Staff { problems: classroom.problems() }),
        Role::Student => Some(LabWelcome::Student {
            welcome: nearest.welcome.clone(),
            shut_out_of: shut_out_of.collect(),
        }),
    }
}

fn become_identity(player: &Player, who: Identity, is_muted: bool) {
    if player.is_logged || who.is_staff() {
        tracing::info!(player = who.handle, was = player.me().handle, "logged in");
    }
    player.world(|world, me, now| world.log_in(me, who, is_muted, now));
}

pub fn log_out(player: &mut Player) -> Result<Reply, Refusal> {
    let was = player.me();
    if was.role == Role::Guest {
        return Err(
            RefusalCode::WrongState.because("You are not logged in. To hang up, type /quit.")
        );
    }
    let left = sessions::return_to_lobby(player);
    player.world(|world, me, now| world.log_out(me, now));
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
    player.world(|world, me, _| world.give_guest_key(me, code.hash()));
    Ok(ServerEvent::GuestKey { code: code.to_string() }.into())
}
