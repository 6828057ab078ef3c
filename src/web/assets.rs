//! The site's files, embedded in the binary.

use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

use super::site::Site;

/// That of `/replay/17/`.
const DEEPEST_PAGE: usize = 2;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("assets/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "app.js",
    "icon.svg",
    "index.html",
    "projector.html",
    "projector.js",
    "core/connection.js",
    "core/events.js",
    "core/feeds.js",
    "core/input.js",
    "core/lines.js",
    "core/link.js",
    "core/navigation.js",
    "core/replays.js",
    "core/restore.js",
    "core/site.js",
    "core/state.js",
    "core/storage.js",
    "draw/cave.js",
    "draw/dom.js",
    "draw/grids.js",
    "draw/list.js",
    "draw/parts.js",
    "draw/picture.js",
    "draw/standings.js",
    "replay/exported.html",
    "replay/exported.js",
    "replay/screen.js",
    "replay/transcript.js",
    "replay/viewer.js",
    "style/base.css",
    "style/drawings.css",
    "style/page.css",
    "style/projector.css",
    "style/split.css",
    "style/tables.css",
    "views/board.js",
    "views/fields.js",
    "views/games.js",
    "views/header.js",
    "views/lab.js",
    "views/lobby.js",
    "views/play.js",
    "views/quizzes.js",
    "views/race.js",
    "views/report.js",
    "views/scope.js",
    "views/sessions.js",
    "views/terminal.js",
    "views/timetable.js",
];

pub fn routes() -> Router<Arc<Site>> {
    Router::new().fallback(get(serve))
}

/// `name` is a path within the `assets` folder.
pub fn file(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == name).map(|(_, content)| *content)
}

async fn serve(uri: Uri) -> Response {
    let is_replay =
        |path: &str| path.strip_prefix("replay/").is_some_and(|id| id.parse::<u64>().is_ok());
    let name = match uri.path().trim_matches('/') {
        "" | "board" | "timetable" | "replay" => "index.html",
        "projector" => "projector.html",
        "favicon.ico" => "icon.svg",
        path if is_replay(path) => "index.html",
        path => path,
    };
    let Some(content) = file(name) else {
        return (StatusCode::NOT_FOUND, "There is no such page.\n").into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => return Html(with_links_from(uri.path(), content)).into_response(),
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], content).into_response()
}

/// A proxy may put the site under any path, so a page's links are relative. They are written as
/// from the root, and must climb back there from a path like `/replay/17`.
fn with_links_from(path: &str, page: &str) -> String {
    let depth = path.matches('/').count().saturating_sub(1).min(DEEPEST_PAGE);
    page.replace("=\"./", &format!("=\"./{}", "../".repeat(depth)))
}
