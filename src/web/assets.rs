//! The site's files, embedded in the binary.

use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use rust_embed::Embed;

use super::site::Site;

#[derive(Embed)]
#[folder = "src/web/assets"]
pub struct Assets;

impl Assets {
    /// `name` is a path within the `assets` folder. Every file there is text.
    pub fn text(name: &str) -> Option<String> {
        Self::get(name).map(|file| String::from_utf8_lossy(&file.data).into_owned())
    }
}

pub fn routes() -> Router<Arc<Site>> {
    Router::new().fallback(get(serve))
}

async fn serve(uri: Uri) -> Response {
    let path = uri.path().trim_matches('/');
    let name = match path.split('/').collect::<Vec<_>>()[..] {
        ["" | "board" | "timetable" | "replay"] | ["handin", _, _] => "index.html",
        ["replay" | "submission", id] if id.parse::<u64>().is_ok() => "index.html",
        ["projector"] => "projector.html",
        ["favicon.ico"] => "icon.svg",
        _ => path,
    };
    let Some(content) = Assets::text(name) else {
        let page = Assets::text("missing.html").unwrap_or_default();
        return (StatusCode::NOT_FOUND, with_links_from(uri.path(), &page)).into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => return with_links_from(uri.path(), &content).into_response(),
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], content).into_response()
}

/// A proxy may put the site under any path, so a page's links are relative. They are written as
/// from the root, and must climb back there from a path like `/replay/17`.
pub fn with_links_from(path: &str, page: &str) -> Html<String> {
    let depth = path.matches('/').count().saturating_sub(1);
    Html(page.replace("=\"./", &format!("=\"./{}", "../".repeat(depth))))
}
