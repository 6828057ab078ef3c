//! The site's files, embedded in the binary.

use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::site::Site;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("assets/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "index.html",
    "projector.html",
    "icon.svg",
    "base.css",
    "views.css",
    "drawings.css",
    "projector.css",
    "app.js",
    "board.js",
    "cave.js",
    "connection.js",
    "dom.js",
    "drawing.js",
    "grids.js",
    "play.js",
    "projector.js",
    "replay.js",
    "sessions.js",
    "terminal.js",
];

pub fn routes() -> Router<Arc<Site>> {
    Router::new().fallback(get(serve))
}

async fn serve(uri: Uri) -> Response {
    let is_replay =
        |path: &str| path.strip_prefix("replay/").is_some_and(|id| id.parse::<u64>().is_ok());
    let name = match uri.path().trim_matches('/') {
        "" | "board" | "replay" => "index.html",
        "projector" => "projector.html",
        "favicon.ico" => "icon.svg",
        path if is_replay(path) => "index.html",
        path => path,
    };
    let Some((_, content)) = FILES.iter().find(|(known, _)| *known == name) else {
        return (StatusCode::NOT_FOUND, "There is no such page. The game is at /\n")
            .into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], *content).into_response()
}
