//! Lists of stored sessions, and the leaderboard.

use std::cmp::Reverse;

use super::replays::secrets_for;
use crate::lab::{Course, Exercise};
use crate::model::{Identity, Refusal, RefusalCode, Role, SessionId};
use crate::protocol::ServerEvent;
use crate::protocol::records::{LeaderRow, SessionSummary};
use crate::server::Server;
use crate::session::elapsed_ms;
use crate::store::{Db, Filter, Leader, SessionRow};
use crate::world::Stakes;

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
        RefusalCode::NotFound
            .because(format!("You have no session {id}. Type /sessions for yours."))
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
    let filters = server.world.with(|world, _| under_every_name(world.classroom.course(), filter));
    let search = move |db: &Db| {
        let mut rows = Vec::new();
        for filter in &filters {
            rows.extend(db.sessions(filter)?);
        }
        rows.sort_by_key(|row| Reverse(row.id));
        Ok(rows)
    };
    let mut rows = match owner {
        Some(_) => server.store.look_up(search).await?,
        None => server.store.report(search).await?,
    };
    let more = rows.len() > PAGE as usize;
    rows.truncate(PAGE as usize);
    let mut sessions = Vec::new();
    for row in rows {
        sessions.push(summary(server, me, row).await?);
    }
    Ok(ServerEvent::Sessions { sessions, more, command })
}

/// A lab or an exercise that was renamed has attempts stored under each of its names.
fn under_every_name(course: &Course, mut filter: Filter) -> Vec<Filter> {
    let mut filters = Vec::new();
    let asked_for = filter.labs.clone();
    for lab in course.labs().filter(|lab| asked_for.is_empty() || asked_for.contains(&lab.id)) {
        if !asked_for.is_empty() {
            filter.labs.extend_from_slice(&lab.former_ids);
        }
        let Some(typed) = &filter.exercise else { continue };
        let names = lab.exercise(typed).into_iter().flat_map(Exercise::names);
        for name in names.filter(|name| *name != typed) {
            let labs = lab.ids().cloned().collect();
            filters.push(Filter { labs, exercise: Some(name.clone()), ..filter.clone() });
        }
    }
    filters.push(filter);
    filters
}

pub async fn summary(
    server: &Server,
    me: &Identity,
    row: SessionRow,
) -> Result<SessionSummary, Refusal> {
    let served = server.world.with(|world, _| {
        let (timetable, exercise) = world.classroom.course().exercise_of(row.attempt.as_ref()?)?;
        Some((timetable.lab.filter().labs, exercise.clone()))
    });
    let (lab_ids, served) = served.unzip();
    let mut number = None;
    if let Some(attempt) = &row.attempt {
        let labs = lab_ids.unwrap_or_else(|| vec![attempt.lab.clone()]);
        let earlier =
            Filter { owner: Some(row.owner), labs, before: Some(row.id), ..Filter::default() };
        let is_at_same = |other: &&SessionRow| match &served {
            Some(exercise) => exercise.counts(other),
            None => other.attempt == row.attempt,
        };
        let earlier = server.store.look_up(move |db| db.sessions(&earlier)).await?;
        number = Some(earlier.iter().filter(is_at_same).count() + 1);
    }
    let worth =
        served.as_ref().zip(row.standing.share).map(|(it, share)| (it.score(share), it.points));
    let (score, points) = worth.unzip();
    let (may_resume, may_replay) =
        (may_resume(server, me, &row), secrets_for(server, me, &row).is_ok());
    let (lab, stored_name) = row.attempt.map(|attempt| (attempt.lab, attempt.exercise)).unzip();
    let exercise = served.map(|exercise| exercise.name).or(stored_name);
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
        may_resume,
        may_replay,
        age_seconds: elapsed_ms(row.started, server.world.now().time) / 1000,
    })
}

pub fn may_resume(server: &Server, me: &Identity, row: &SessionRow) -> bool {
    let stakes = Stakes { attempt: row.attempt.clone(), race: row.race };
    let is_allowed = server.world.with(|world, now| {
        world
            .check_stakes(me, &stakes, now)
            .and_then(|()| world.check_game(me, row.setup.game, &stakes, now))
    });
    row.owner == me.owner && row.standing.outcome.is_none() && is_allowed.is_ok()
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
