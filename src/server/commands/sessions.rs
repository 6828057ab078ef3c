//! Listing and resuming sessions, and the leaderboard.

use serde_json::json;

use super::{Answer, find_player, optional_number};
use crate::game::words::is_separator;
use crate::model::{Code, ConnectionId, Owner, Refusal, SessionId};
use crate::replay::outcome_name;
use crate::server::clock::seconds_between;
use crate::server::message::{Message, Reply};
use crate::server::player::Player;
use crate::store::{Filter, SessionRow};
use crate::text::{brief_duration, counted, table};

/// A list fits a terminal's 24 lines.
const PAGE: u32 = 20;
/// How many unfinished sessions are searched for one that can be resumed.
const UNFINISHED_SEARCHED: u32 = 200;

pub const SESSION_ID: &str = "a session's number, like 17. Type /sessions for yours";

pub async fn newest(
    player: &Player,
    limit: u32,
    filter: Filter,
) -> Result<Vec<SessionRow>, Refusal> {
    let filter = Filter { newest_first: true, limit: Some(limit), ..filter };
    Ok(player.server.store.look_up(move |db| db.sessions(&filter)).await?)
}

pub fn mine(player: &Player) -> Filter {
    Filter { owner: Some(player.me().owner), ..Filter::default() }
}

/// The same for a session that is someone else's and one that does not exist.
pub fn not_yours(id: SessionId) -> Refusal {
    Code::NotFound.because(format!("You have no session {id}. Type /sessions for yours."))
}

pub async fn has_any(player: &Player) -> Result<bool, Refusal> {
    Ok(!newest(player, 1, mine(player)).await?.is_empty())
}

pub async fn own(player: &mut Player, before: &str) -> Answer {
    list(player, Some(player.me().owner), before, "/sessions").await
}

pub async fn all(player: &mut Player, before: &str) -> Answer {
    list(player, None, before, "/sessions all").await
}

pub async fn of(player: &mut Player, arguments: &str) -> Answer {
    let paged =
        arguments.rsplit_once(is_separator).filter(|(_, last)| last.parse::<SessionId>().is_ok());
    let (name, before) = paged.unwrap_or((arguments, ""));
    let whose = find_player(player, name).await?;
    list(player, Some(whose.owner), before, &format!("/sessions of {}", whose.handle)).await
}

async fn list(player: &Player, owner: Option<Owner>, before: &str, command: &str) -> Answer {
    let before = optional_number(before, SESSION_ID)?;
    let mut rows = newest(player, PAGE + 1, Filter { owner, before, ..Filter::default() }).await?;
    let has_more = rows.len() > PAGE as usize;
    rows.truncate(PAGE as usize);
    let (is_staff, now) = (player.me().is_staff(), player.server.clock.now());
    let cells = rows.iter().map(|row| {
        let kind = match (&row.attempt, row.race) {
            (Some(attempt), _) => format!(" (exercise {})", attempt.exercise),
            (_, Some(race)) => format!(" (race {race})"),
            _ => String::new(),
        };
        vec![
            row.id.to_string(),
            format!("{}{kind}", row.setup.game),
            outcome_name(row.standing.outcome).to_owned(),
            format!("{} ago", brief_duration(seconds_between(row.started, now))),
            if is_staff { format!("{} {}", row.player, row.name) } else { row.player.clone() },
        ]
    });
    let mut text = match rows.is_empty() {
        true => "No sessions.".to_owned(),
        false => table(&["Session", "Game", "Outcome", "Started", "Player"], cells),
    };
    if let Some(oldest) = rows.last().filter(|_| has_more) {
        text += &format!("For older ones, type {command} {}", oldest.id);
    }
    let fields = rows.iter().map(|row| {
        json!({
            "session": row.id,
            "game": row.setup.game,
            "outcome": row.standing.outcome,
            "started": row.started,
            "player": row.player,
            "name": is_staff.then_some(&row.name),
            "exercise": row.attempt.as_ref().map(|attempt| &attempt.exercise),
            "race": row.race,
        })
    });
    let sessions: Vec<_> = fields.collect();
    Ok(Message::new("sessions", text).with("sessions", sessions).with("more", has_more).into())
}

/// The player's sessions that can be resumed, the one played last first.
async fn resumable(player: &Player) -> Result<Vec<SessionRow>, Refusal> {
    let unfinished = Filter { is_finished: Some(false), ..mine(player) };
    let mut rows = newest(player, UNFINISHED_SEARCHED, unfinished).await?;
    rows.retain(|row| player.check_resumable(row).is_ok());
    rows.sort_by_key(|row| std::cmp::Reverse(row.touched));
    Ok(rows)
}

/// For someone who has just logged in.
pub async fn reminder(player: &Player) -> Option<Message> {
    let mut rows = resumable(player).await.ok()?;
    rows.retain(|row| player.live.as_ref().is_none_or(|live| live.id != row.id));
    let SessionRow { id, setup, .. } = rows.first()?;
    let (count, game) = (counted(rows.len(), "unfinished session"), setup.game);
    let text = format!("You have {count}. To go on with the latest, {game}, type /resume {id}");
    Some(Message::new("resumable", text).with("session", id).with("count", rows.len()))
}

/// With `after CONNECTION`, it takes the session from that connection and from no other. That lets
/// a client reconnect by itself without snatching a session that its player has moved elsewhere.
pub async fn resume(player: &mut Player, arguments: &str) -> Answer {
    let arguments = arguments.to_lowercase();
    let (id, after) = arguments.split_once(" after ").unwrap_or((&arguments, ""));
    let after: Option<ConnectionId> = optional_number(after, "a connection's number")?;
    let row = match optional_number(id, SESSION_ID)? {
        Some(id) => {
            let found = newest(player, 1, Filter { id: Some(id), ..mine(player) }).await?.pop();
            found.ok_or_else(|| not_yours(id))?
        }
        None => resumable(player).await?.into_iter().next().ok_or_else(|| {
            Code::NotFound
                .because("You have no session to resume. If you played under a name, /login first.")
        })?,
    };
    let holder = player.server.hub.holder_of(row.id).filter(|holder| *holder != player.seat.id);
    if after.is_some() && holder.is_some() && holder != after {
        return Err(Code::InUse.because(format!(
            "Your session {0} is open on another connection. To move it here, type /resume {0}",
            row.id
        )));
    }
    player.resume(&row).await
}

pub async fn top(player: &mut Player, _: &str) -> Answer {
    const SHOWN: usize = 10;
    let (leaders, me) = (player.server.store.report(|db| db.leaders()).await?, player.me());
    let ranked =
        leaders.iter().zip(1..).filter(|(it, rank)| *rank <= SHOWN || it.player == me.handle);
    let rows = ranked.clone().map(|(leader, rank)| {
        vec![
            format!("{rank}."),
            leader.player.clone(),
            leader.clean_wins.to_string(),
            leader.wins.to_string(),
            leader.average_turns.map_or("-".to_owned(), |turns| format!("{turns:.1}")),
            leader.played.to_string(),
        ]
    });
    let text = match leaders.is_empty() {
        true => {
            "Nobody is ranked yet. Claim a /name and finish a wumpus without seed=, c, r or hint."
                .to_owned()
        }
        false => {
            table(&["#", "Player", "Clean wins", "Wins", "Average turns", "Played"], rows)
                + "A clean win takes no needless risk. Undone turns and risks count."
        }
    };
    let fields: Vec<_> = ranked.map(|(leader, rank)| Ranked { rank, leader }).collect();
    Ok(Reply::from(Message::new("top", text).with("leaders", fields)))
}

#[derive(serde::Serialize)]
struct Ranked<'a> {
    rank: usize,
    #[serde(flatten)]
    leader: &'a crate::store::Leader,
}
