//! Keeps other web sites from using this one through a visitor's browser.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

pub struct Guard {
    is_on_loopback: bool,
    proxy_names: Vec<String>,
}

/// The host of `host:port`, in lower case.
fn name_of(authority: &str) -> Option<String> {
    let authority = authority.parse::<Authority>().ok().filter(|it| !it.as_str().contains('@'))?;
    Some(authority.host().trim_matches(['[', ']']).to_lowercase())
}

/// The `host:port` of a URL.
fn authority_of(url: &str) -> Option<&str> {
    url.strip_prefix("http://").or(url.strip_prefix("https://")).map(|it| it.trim_end_matches('/'))
}

impl Guard {
    pub fn new(host: IpAddr, proxy_names: &[String]) -> Self {
        let proxy_names =
            proxy_names.iter().filter_map(|it| name_of(authority_of(it).unwrap_or(it)));
        Self { is_on_loopback: host.is_loopback(), proxy_names: proxy_names.collect() }
    }

    fn is_proxy(&self, authority: &str) -> bool {
        name_of(authority).is_some_and(|name| self.proxy_names.contains(&name))
    }

    /// A site can point its own name at 127.0.0.1, and would then count as the same origin.
    fn is_our_host(&self, host: &str) -> bool {
        let is_local = |name: String| {
            name == "localhost" || name.parse().is_ok_and(|it: IpAddr| it.is_loopback())
        };
        !self.is_on_loopback || name_of(host).is_some_and(is_local) || self.is_proxy(host)
    }

    fn refusal(&self, headers: &HeaderMap) -> Option<&'static str> {
        let text =
            |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        if !self.is_our_host(host) {
            return Some(
                "This server does not answer to that name. Behind a proxy, start it with \
                 --web-host NAME.\n",
            );
        }
        // Browsers always send an Origin with a WebSocket. A program that sends none is no site.
        let origin = authority_of(text(header::ORIGIN)?);
        let is_ours =
            origin.is_some_and(|origin| origin.eq_ignore_ascii_case(host) || self.is_proxy(origin));
        (!is_ours).then_some("Pages of other sites may not use this server.\n")
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(request.headers()) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // The page must always match the server that it talks to.
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
