//! The students' page of the manual, with this server's addresses in its examples.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::Uri;
use axum::response::Html;
use axum::routing::get;

use super::assets::{Assets, with_links_from};
use super::site::Site;
use crate::protocol::lab_records::JoinAddresses;

const GUIDE: &str = include_str!("../../docs/student.md");

pub fn routes() -> Router<Arc<Site>> {
    Router::new().route("/guide", get(show)).route("/guide/", get(show))
}

async fn show(State(site): State<Arc<Site>>, uri: Uri) -> Html<String> {
    let markdown = with_addresses(&site.join);
    let parser = pulldown_cmark::Parser::new_ext(&markdown, pulldown_cmark::Options::ENABLE_TABLES);
    let mut guide = String::new();
    pulldown_cmark::html::push_html(&mut guide, parser);
    let frame = Assets::text("guide.html").unwrap_or_default();
    with_links_from(uri.path(), &frame.replace("GUIDE", &guide))
}

fn with_addresses(join: &JoinAddresses) -> String {
    let JoinAddresses { url, host, port, .. } = join;
    let terminal = join.tls_command().or(port.map(|port| format!("telnet {host} {port}")));
    let terminal = terminal.unwrap_or("This server has no telnet, so use a browser.".to_owned());
    GUIDE
        .replace("telnet lab.example.edu 2323", &terminal)
        .replace("http://lab.example.edu:8023/", url)
}
