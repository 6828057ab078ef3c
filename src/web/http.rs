//! Serves HTTP connections, in the clear or over TLS. `axum::serve` would bound neither their
//! number nor their time.

use std::sync::Arc;
use std::time::Duration;

use axum::routing::get;
use axum::{Extension, Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::site::Site;
use super::{api, assets, export, guard, guide, qr, socket, submissions};
use crate::server::listener::{self, BoundedTasks};

const HEADER_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// Bounds a reader that stalls. A WebSocket has left this connection's task long before.
const CONNECTION_LIFETIME: Duration = Duration::from_secs(60);
/// Long enough for a large upload over a poor link.
const LAST_REQUEST_TIMEOUT: Duration = Duration::from_mins(4);
const NEEDS_TLS: &str = "HTTP/1.1 400 Bad Request\r\ncontent-type: text/plain\r\n\
                         connection: close\r\n\r\nStart the address with https:// instead.\n";

/// Runs until the server stops.
pub async fn accept_browsers(listener: TcpListener, tls: Option<TlsAcceptor>, site: Site) {
    let site = Arc::new(site);
    let router = Router::new()
        .route("/ws", get(socket::upgrade))
        .merge(api::routes())
        .merge(submissions::routes())
        .merge(export::routes())
        .merge(guide::routes())
        .merge(qr::routes())
        .merge(assets::routes())
        .layer(middleware::from_fn_with_state(Arc::clone(&site.guard), guard::check))
        .with_state(Arc::clone(&site));
    let mut connections = BoundedTasks::new(site.server.limits.spare_descriptors);
    while let Some((stream, peer)) = listener::accept(&listener, &site.server).await {
        let peer = if tls.is_some() { peer.over_tls() } else { peer };
        let router = router.clone().layer(Extension(peer));
        let tls = tls.clone();
        let connection = async move {
            match tls {
                None => answer_requests(stream, router).await,
                Some(tls) => {
                    if let Some(stream) = listener::handshake(stream, tls, NEEDS_TLS).await {
                        answer_requests(stream, router).await;
                    }
                }
            }
        };
        connections.spawn(connection).await;
    }
}

async fn answer_requests(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    router: Router,
) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES);
    let connection = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    let mut connection = std::pin::pin!(connection.with_upgrades());
    if timeout(CONNECTION_LIFETIME, connection.as_mut()).await.is_err() {
        // This closes an idle connection at once, and lets an upload finish.
        connection.as_mut().graceful_shutdown();
        // However it ends, there is nobody to tell.
        let _ = timeout(LAST_REQUEST_TIMEOUT, connection).await;
    }
}
