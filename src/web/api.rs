//! What the page reads. It comes over HTTP, so that no reading can be taken for a move.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::export;
use super::site::Site;
use crate::game::Game;
use crate::game::words::wrong;
use crate::model::{Identity, LoginCode, RaceId, Refusal, RefusalCode, Role, SessionId};
use crate::protocol::lab_records::{LabScores, ProjectorPage};
use crate::protocol::records::RaceTable;
use crate::protocol::table::{self, Permission};
use crate::protocol::{Scope, SectionChoice, ServerEvent};
use crate::replay::{Cursor, outcome_name};
use crate::server::Server;
use crate::server::queries::replays::ReplayPermit;
use crate::server::queries::{class, lab, people, sessions};
use crate::store::Filter;
use crate::text::quoted;

type ApiResult<T = ServerEvent> = Result<Json<T>, Refusal>;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/api/projector", get(projector))
        .route("/api/lab", get(overview))
        .route("/api/board", get(board))
        .route("/api/report", get(report))
        .route("/api/timetable", get(full_timetable))
        .route("/api/students", get(list_students))
        .route("/api/offers", get(list_offers))
        .route("/api/race", get(race))
        .route("/api/sessions", get(list_sessions))
        .route("/api/replay/{session}", get(replay))
        .route("/api/replay/{session}/frame/{number}", get(frame))
        .route("/api/replay/{session}/transcript/{number}", get(transcript))
}

/// Whoever sent `Authorization: Bearer CODE`. A browser never adds that header by itself, so no
/// other site can make it ask.
pub struct Asker {
    pub server: Arc<Server>,
    pub me: Identity,
}

impl FromRequestParts<Arc<Site>> for Asker {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> Result<Self, Refusal> {
        let header = request.headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok());
        let code = header
            .and_then(|header| header.strip_prefix("Bearer "))
            .ok_or_else(|| RefusalCode::LoginRequired.because("Log in to see this."))?;
        let peer = request.extensions.get().copied().expect("each connection adds its peer");
        let (me, _) = people::identify(&site.server, LoginCode::parse(code), peer).await?;
        let asker = Self { server: Arc::clone(&site.server), me };
        asker.needs(Permission::Players)?;
        Ok(asker)
    }
}

impl Asker {
    pub fn needs(&self, permission: Permission) -> Result<(), Refusal> {
        people::check_permission(&self.server, &self.me, permission)
    }

    /// A view is for those who may use the command that shows the same.
    fn may_use(&self, command: &str) -> Result<(), Refusal> {
        self.needs(table::find(command).map_or(Permission::Staff, |(spec, _)| spec.permission))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self.code {
            RefusalCode::LoginRequired | RefusalCode::LoginFailed | RefusalCode::Forbidden => {
                StatusCode::FORBIDDEN
            }
            RefusalCode::NotFound => StatusCode::NOT_FOUND,
            RefusalCode::StoreFailed => StatusCode::SERVICE_UNAVAILABLE,
            // The body's code says more.
            _ => StatusCode::BAD_REQUEST,
        };
        (status, Json(json!({ "code": self.code, "text": self.message }))).into_response()
    }
}

/// Limits an answer to one lab, one section or both. An empty value is as good as none.
#[derive(Deserialize)]
struct ScopeQuery {
    #[serde(default)]
    lab: String,
    #[serde(default)]
    section: String,
}

impl From<ScopeQuery> for Scope {
    fn from(ScopeQuery { lab, section }: ScopeQuery) -> Self {
        let section = match section.trim() {
            "" => SectionChoice::Unsaid,
            "*" => SectionChoice::Every,
            _ => SectionChoice::Named(section),
        };
        Self { what: lab, section }
    }
}

async fn projector(
    State(site): State<Arc<Site>>,
    Query(query): Query<ScopeQuery>,
) -> ApiResult<ProjectorPage> {
    let projection = class::projection(&site.server, &query.into()).await?;
    Ok(Json(ProjectorPage { projection, join: site.join.clone() }))
}

async fn overview(asker: Asker, Query(query): Query<ScopeQuery>) -> ApiResult {
    asker.may_use("lab")?;
    Ok(Json(ServerEvent::Lab(lab::overview(&asker.server, &asker.me, &query.lab).await?)))
}

async fn board(asker: Asker, Query(query): Query<ScopeQuery>) -> ApiResult {
    asker.may_use("board")?;
    Ok(Json(ServerEvent::ClassBoard(class::board(&asker.server, &asker.me, &query.into()).await?)))
}

async fn report(asker: Asker, Query(query): Query<ScopeQuery>) -> ApiResult {
    asker.may_use("report")?;
    Ok(Json(ServerEvent::Report(Box::new(
        class::report(&asker.server, &asker.me, &query.into()).await?,
    ))))
}

async fn full_timetable(asker: Asker, Query(query): Query<ScopeQuery>) -> ApiResult {
    asker.may_use("timetable")?;
    Ok(Json(ServerEvent::FullTimetable(
        lab::timetable(&asker.server, &asker.me, &query.into()).await?,
    )))
}

/// The class list, so that staff can pick a student and tell namesakes apart.
async fn list_students(asker: Asker) -> ApiResult<Value> {
    asker.needs(Permission::Staff)?;
    let roster = asker.server.store.report(|db| db.roster()).await?;
    let students = roster.iter().filter(|account| account.role == Role::Student).map(|account| {
        let person = &account.person;
        json!({
            "player": account.handle,
            "name": person.name,
            "id": person.student_id,
            "sections": person.sections,
        })
    });
    Ok(Json(json!({ "students": students.collect::<Value>() })))
}

async fn list_offers(Asker { server, me }: Asker) -> Json<Value> {
    let mut answer = json!(people::offers(&server, &me));
    let entry = |game: Game| json!({ "game": game, "summary": game.about().summary });
    answer["catalog"] = Game::all().map(entry).collect();
    Json(answer)
}

#[derive(Deserialize)]
struct RaceQuery {
    race: Option<RaceId>,
}

async fn race(Asker { server, me }: Asker, Query(query): Query<RaceQuery>) -> ApiResult<RaceTable> {
    class::racers(&server, &me, query.race).map(Json)
}

#[derive(Deserialize)]
struct SessionsQuery {
    before: Option<SessionId>,
    /// A player, as staff commands name one. Others only ever get their own sessions.
    of: Option<String>,
    /// Whatever a list of sessions shows of one. See [`narrow_to`].
    what: Option<String>,
    lab: Option<String>,
    exercise: Option<String>,
    outcome: Option<String>,
}

async fn list_sessions(
    Asker { server, me }: Asker,
    Query(search): Query<SessionsQuery>,
) -> ApiResult {
    let mut filter = Filter {
        before: search.before,
        labs: search.lab.iter().map(|id| id.trim().to_lowercase()).collect(),
        exercise: search.exercise.map(|name| name.trim().to_lowercase()),
        ..Filter::default()
    };
    if let Some(what) = search.what {
        // A server without labs has sessions all the same.
        let labs = lab::overview(&server, &me, "").await.map(|it| it.labs).unwrap_or_default();
        narrow_to(&mut filter, &what, &labs)?;
    }
    if let Some(name) = search.of {
        filter.owner = Some(people::find(&server, &me, name.trim()).await?.owner);
    }
    match search.outcome {
        Some(word) if word == outcome_name(None) => filter.is_finished = Some(false),
        Some(word) => filter.outcome = Some(word.parse().map_err(|_| wrong(&word, "an outcome"))?),
        None => {}
    }
    sessions::list(&server, &me, filter, String::new()).await.map(Json)
}

/// Narrows a search to `LAB/EXERCISE`, a game, races, an exercise, or a lab by its id or title.
fn narrow_to(filter: &mut Filter, typed: &str, labs: &[LabScores]) -> Result<(), Refusal> {
    let what = typed.trim().to_lowercase();
    let titled = labs.iter().filter(|lab| lab.title.to_lowercase().contains(&what));
    let titled: Vec<_> = titled.map(|lab| lab.lab.clone()).collect();
    // The page's title for a game ends in its name, as `Hunt the Wumpus` does.
    let game_in_title = || what.rsplit(' ').next().filter(|_| titled.is_empty())?.parse().ok();
    if what.is_empty() {
        // There is nothing to narrow it to.
    } else if let Some(game) = what.parse().ok().or_else(game_in_title) {
        filter.game = Some(game);
    } else if matches!(
        what.trim_end_matches(|it: char| it.is_ascii_digit()),
        "race" | "race " | "races"
    ) {
        filter.only_races = true;
    } else if labs.iter().flat_map(|lab| &lab.exercises).any(|it| it.name == what) {
        filter.exercise = Some(what);
    } else if labs.iter().all(|lab| lab.lab != what) && !titled.is_empty() {
        filter.labs = titled;
    } else {
        // A lab that is no longer served is still found by its id. The list adds ", attempt 2".
        let name = what.split(',').next().unwrap_or_default();
        let (lab, exercise) = name.split_once('/').unwrap_or((name, ""));
        if lab.trim().contains(char::is_whitespace) {
            let why = format!("No game, lab or exercise is called {}.", quoted(typed.trim()));
            return Err(RefusalCode::NotFound.because(why));
        }
        filter.labs = vec![lab.trim().to_owned()];
        filter.exercise = Some(exercise.trim().to_owned()).filter(|name| !name.is_empty());
    }
    Ok(())
}

async fn replay(Asker { server, me }: Asker, Path(session): Path<SessionId>) -> ApiResult<Value> {
    let replay = ReplayPermit::open(&server, &me, Some(session)).await?;
    let mut answer = json!(replay.introduce(&server, &me).await?);
    let lines = replay.timeline(&server, &me).await?.last();
    answer["may_download"] = (lines <= export::MOST_LINES).into();
    Ok(Json(answer))
}

async fn frame(
    Asker { server, me }: Asker,
    Path((session, number)): Path<(SessionId, usize)>,
) -> ApiResult {
    let replay = ReplayPermit::open(&server, &me, Some(session)).await?;
    Ok(Json(replay.frame(&*replay.timeline(&server, &me).await?, Cursor::whole(number))))
}

async fn transcript(
    Asker { server, me }: Asker,
    Path((session, from)): Path<(SessionId, usize)>,
) -> ApiResult {
    let replay = ReplayPermit::open(&server, &me, Some(session)).await?;
    Ok(Json(replay.transcript(&*replay.timeline(&server, &me).await?, from)))
}
