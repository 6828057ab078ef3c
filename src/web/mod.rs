//! The web site: a few embedded files, and a WebSocket to the same player task as telnet's.

mod assets;
mod guard;
mod socket;

use std::collections::VecDeque;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Extension, Json, Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};

use crate::server::{Server, listener};
use guard::Guard;

const HEADER_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// Bounds a reader that stalls. A WebSocket has left this connection's task long before.
const CONNECTION_LIFETIME: Duration = Duration::from_secs(60);
/// Anyone can ask for the projector's figures, so they are worked out at most this often.
const PROJECTOR_FRESHNESS: Duration = Duration::from_millis(500);

pub struct Site {
    server: Arc<Server>,
    guard: Guard,
    /// How others reach the server.
    join: Value,
    projector: Mutex<Option<(Instant, Value)>>,
}

impl Site {
    pub fn new(
        server: Arc<Server>,
        host: IpAddr,
        proxy_names: &[String],
        url: String,
        telnet: SocketAddr,
    ) -> Self {
        let join = json!({ "url": url, "host": telnet.ip(), "port": telnet.port() });
        Self { server, guard: Guard::new(host, proxy_names), join, projector: Mutex::default() }
    }
}

/// Runs until the server stops. `axum::serve` would bound neither connections nor time.
pub async fn accept_browsers(listener: TcpListener, site: Site) {
    let site = Arc::new(site);
    let router = Router::new()
        .route("/ws", get(socket::upgrade))
        .route("/api/projector", get(projector))
        .fallback(get(assets::serve))
        .layer(middleware::from_fn_with_state(Arc::clone(&site), guard::check))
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

async fn projector(State(site): State<Arc<Site>>) -> Result<Json<Value>, StatusCode> {
    let mut cached = site.projector.lock().await;
    if let Some((_, figures)) = cached.as_ref().filter(|(at, _)| at.elapsed() < PROJECTOR_FRESHNESS)
    {
        return Ok(Json(figures.clone()));
    }
    let mut figures = site.server.projector().await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    figures["join"] = site.join.clone();
    *cached = Some((Instant::now(), figures.clone()));
    Ok(Json(figures))
}
