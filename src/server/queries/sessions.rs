//! Lists of stored sessions, and the leaderboard.

use crate::model::{Code, Identity, Refusal, Role, SessionId};
use crate::protocol::ServerEvent;
use crate::protocol::records::{LeaderRow, SessionSummary};
use crate::server::shared::Server;
use crate::session::elapsed_ms;
use crate::store::{Filter, Leader, SessionRow};

/// A list fits a terminal's 24 lines.
const PAGE: u32 = 20;
const LEADERS_SHOWN: usize = 10;

pub fn owned_by(who: &Identity) -> Filter {
    Filter { owner: Some(who.owner), ..Filter::default() }
}

pub async fn newest(
    server: &Server,
    limit: u32,
    filter: Filter,
) -> Result<Vec<SessionRow>, Refusal> {
    let filter = Filter { newest_first: true, limit: Some(limit), ..filter };
    Ok(server.store.look_up(move |db| db.sessions(&filter)).await?)
}

/// The refusal is the same for a session that is someone else's and one that does not exist.
pub async fn one(server: &Server, id: SessionId, among: Filter) -> Result<SessionRow, Refusal> {
    newest(server, 1, Filter { id: Some(id), ..among }).await?.pop().ok_or_else(|| {
        Code::NotFound.because(format!("You have no session {id}. Type /sessions for yours."))
    })
}

/// One page, newest first. Only staff see more than their own. `command` lists the next page.
pub async fn list(
    server: &Server,
    me: &Identity,
    filter: Filter,
    command: String,
) -> Result<ServerEvent, Refusal> {
    let owner = if me.is_staff() { filter.owner } else { Some(me.owner) };
    let filter = Filter { owner, newest_first: true, limit: Some(PAGE + 1), ..filter };
    let mut rows = match owner {
        Some(_) => server.store.look_up(move |db| db.sessions(&filter)).await?,
        None => server.store.report(move |db| db.sessions(&filter)).await?,
    };
    let more = rows.len() > PAGE as usize;
    rows.truncate(PAGE as usize);
    let mut sessions = Vec::new();
    for row in rows {
        sessions.push(summary(server, me, row).await?);
    }
    Ok(ServerEvent::Sessions { sessions, more, command })
}

pub async fn summary(
    server: &Server,
    me: &Identity,
    row: SessionRow,
) -> Result<SessionSummary, Refusal> {
    let mut number = None;
    if let Some(attempt) = row.attempt.clone() {
        let earlier = Filter {
            owner: Some(row.owner),
            lab: Some(attempt.lab),
            exercise: Some(attempt.exercise),
            before: Some(row.id),
            ..Filter::default()
        };
        number = Some(server.store.look_up(move |db| db.sessions(&earlier)).await?.len() + 1);
    }
    let worth = server.world.with(|world, _| {
        let exercise = world.classroom.exercise_of(row.attempt.as_ref()?)?;
        Some((exercise.score(row.standing.share?), exercise.points))
    });
    let (score, points) = worth.unzip();
    let (lab, exercise) = row.attempt.map(|attempt| (attempt.lab, attempt.exercise)).unzip();
    Ok(SessionSummary {
        session: row.id,
        game: row.setup.game,
        outcome: row.standing.outcome,
        started: row.started,
        player: row.player,
        name: me.is_staff().then_some(row.name),
        lab,
        exercise,
        attempt: number,
        share: row.standing.share,
        score,
        points,
        race: row.race,
        age_seconds: elapsed_ms(row.started, server.world.now().time) / 1000,
    })
}

/// The best, and wherever `me` stands.
pub async fn top(server: &Server, me: &Identity) -> Result<ServerEvent, Refusal> {
    let (leaders, roster) = server.load_for(me, |db| Ok((db.leaders()?, db.roster()?))).await?;
    let staff_name = |handle: &str| {
        let found = roster.iter().find(|it| it.role == Role::Staff && it.handle == handle);
        found.map(|account| account.person.name.clone())
    };
    let ranked = leaders.into_iter().zip(1..);
    let shown =
        ranked.filter(|(leader, rank)| *rank <= LEADERS_SHOWN || leader.player == me.handle);
    let leaders =
        shown.map(|(Leader { player, clean_wins, wins, played, average_turns }, rank)| LeaderRow {
            rank,
            staff: staff_name(&player),
            player,
            clean_wins,
            wins,
            played,
            average_turns,
        });
    Ok(ServerEvent::Top { leaders: leaders.collect() })
}
