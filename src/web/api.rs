//! What the page reads. It comes over HTTP, so that no reading can be taken for a move.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use super::site::Site;
use crate::game::words::wrong;
use crate::model::{Identity, LoginCode, Refusal, RefusalCode, SessionId};
use crate::protocol::lab_records::ProjectorPage;
use crate::protocol::records::RaceTable;
use crate::protocol::table::{self, Permission};
use crate::protocol::{Scope, ServerEvent};
use crate::replay::{Cursor, outcome_name};
use crate::server::Server;
use crate::server::queries::offers::{self, Offers};
use crate::server::queries::replays::Replay;
use crate::server::queries::{class, lab, people, sessions, timetable};
use crate::store::Filter;

type ApiResult<T = ServerEvent> = Result<Json<T>, Refusal>;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/api/projector", get(projector))
        .route("/api/lab", get(overview))
        .route("/api/board", get(board))
        .route("/api/report", get(report))
        .route("/api/timetable", get(full_timetable))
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
        let (me, _) = people::identify(&site.server, LoginCode::parse(code)).await?;
        let asker = Self { server: Arc::clone(&site.server), me };
        asker.needs(Permission::Players)?;
        Ok(asker)
    }
}

impl Asker {
    fn needs(&self, permission: Permission) -> Result<(), Refusal> {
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
        Self { what: lab, section: Some(section).filter(|name| !name.is_empty()) }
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
    Ok(Json(ServerEvent::ClassBoard(class::board(&asker.server, &query.into()).await?)))
}

async fn report(asker: Asker, Query(query): Query<ScopeQuery>) -> ApiResult {
    asker.may_use("report")?;
    Ok(Json(ServerEvent::Report(Box::new(class::report(&asker.server, &query.into()).await?))))
}

async fn full_timetable(asker: Asker, Query(query): Query<ScopeQuery>) -> ApiResult {
    asker.may_use("timetable")?;
    Ok(Json(ServerEvent::FullTimetable(timetable::full(&asker.server, &query.into()).await?)))
}

async fn list_offers(Asker { server, me }: Asker) -> Json<Offers> {
    Json(offers::to(&server, &me))
}

async fn race(Asker { server, me }: Asker) -> ApiResult<RaceTable> {
    class::racers(&server, &me).map(Json)
}

#[derive(Deserialize)]
struct SessionsQuery {
    before: Option<SessionId>,
    /// A player, as staff commands name one. Others only ever get their own sessions.
    of: Option<String>,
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

async fn replay(Asker { server, me }: Asker, Path(session): Path<SessionId>) -> ApiResult {
    Replay::open(&server, &me, Some(session)).await?.introduce(&server, &me).await.map(Json)
}

async fn frame(
    Asker { server, me }: Asker,
    Path((session, number)): Path<(SessionId, usize)>,
) -> ApiResult {
    let replay = Replay::open(&server, &me, Some(session)).await?;
    Ok(Json(replay.frame(&*replay.timeline(&server, &me).await?, Cursor::whole(number))))
}

async fn transcript(
    Asker { server, me }: Asker,
    Path((session, from)): Path<(SessionId, usize)>,
) -> ApiResult {
    let replay = Replay::open(&server, &me, Some(session)).await?;
    Ok(Json(replay.transcript(&*replay.timeline(&server, &me).await?, from)))
}
