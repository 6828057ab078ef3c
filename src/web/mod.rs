//! The web site: a few embedded files, and a WebSocket to the same player task as telnet's.

mod api;
mod assets;
mod guard;
mod site;
mod socket;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use axum::routing::get;
use axum::{Extension, Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::server::listener;
pub use guard::Guard;
pub use site::Site;

const HEADER_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// Bounds a reader that stalls. A WebSocket has left this connection's task long before.
const CONNECTION_LIFETIME: Duration = Duration::from_secs(60);

/// Runs until the server stops. `axum::serve` would bound neither connections nor time.
pub async fn accept_browsers(listener: TcpListener, site: Site) {
    let site = Arc::new(site);
    let router = Router::new()
        .route("/ws", get(socket::upgrade))
        .merge(api::routes())
        .merge(assets::routes())
        .layer(middleware::from_fn_with_state(Arc::clone(&site.guard), guard::check))
        .with_state(Arc::clone(&site));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES);

    let mut connections: VecDeque<JoinHandle<_>> = VecDeque::new();
    while let Some((stream, peer)) = listener::accept(&listener, &site.server).await {
        connections.retain(|connection| !connection.is_finished());
        // Refusing newcomers would let silent connections lock the class out, so the oldest goes.
        if connections.len() >= site.server.limits.spare_descriptors
            && let Some(oldest) = connections.pop_front()
        {
            oldest.abort();
            let _ = oldest.await;
        }
        let service =
            TowerToHyperService::new(tower_layer::Layer::layer(&Extension(peer), router.clone()));
        let connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
        connections.push_back(tokio::spawn(timeout(CONNECTION_LIFETIME, connection)));
    }
}
