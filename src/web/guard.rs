//! Keeps other web sites from using this one through a visitor's browser.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, AsHeaderName, HeaderMap, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::server::lock;
use crate::text::{printable, shortened};
use crate::world::{Rate, TokenBucket};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      connect-src 'self'";
/// Enough to see what is wrong with a proxy, and too few to fill a disk.
const LOGGED_REFUSALS: Rate = Rate::per_second(1, 20);

/// Knows the names by which this server may be reached.
pub struct Guard {
    is_on_loopback: bool,
    /// From `--web-host` and the certificate, each perhaps with a port.
    public_hosts: Vec<String>,
    has_proxy: bool,
    logged: Mutex<TokenBucket>,
}

/// The host of `host:port`, in lower case.
fn name_of(authority: &str) -> Option<String> {
    let authority = authority.parse::<Authority>().ok().filter(|it| !it.as_str().contains('@'))?;
    Some(authority.host().trim_matches(['[', ']']).to_lowercase())
}

fn text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

impl Guard {
    /// `host` is the address that the server listens on.
    pub fn new(host: IpAddr, public_hosts: Vec<String>, has_proxy: bool) -> Self {
        Self {
            is_on_loopback: host.is_loopback(),
            public_hosts,
            has_proxy,
            logged: Mutex::default(),
        }
    }

    fn is_public_name(&self, authority: &str) -> bool {
        let name = name_of(authority);
        name.is_some() && self.public_hosts.iter().any(|host| name_of(host) == name)
    }

    /// A site can point its own name at 127.0.0.1, and would then count as the same origin.
    fn is_our_host(&self, host: &str) -> bool {
        let is_local = |name: String| {
            name == "localhost" || name.parse().is_ok_and(|it: IpAddr| it.is_loopback())
        };
        !self.is_on_loopback || name_of(host).is_some_and(is_local) || self.is_public_name(host)
    }

    /// The header that rules a request out, if one does, and its value.
    fn foreign_header<'a>(&self, headers: &'a HeaderMap) -> Option<(&'static str, &'a str)> {
        let host = text(headers, header::HOST).unwrap_or_default();
        if !self.is_our_host(host) {
            return Some(("Host", host));
        }
        // Browsers always send an Origin with a WebSocket. A program that sends none is no site.
        let origin = text(headers, header::ORIGIN)?;
        let authority = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
        let is_ours =
            authority.is_some_and(|it| it.eq_ignore_ascii_case(host) || self.is_public_name(it));
        (!is_ours).then_some(("Origin", origin))
    }

    fn refuse(&self, header: &str, value: &str) -> Response {
        let value = shortened(&printable(value), 100);
        if lock(&self.logged).take(LOGGED_REFUSALS, Instant::now()) {
            tracing::warn!(header, value, "refused a request; behind a proxy, add --web-host NAME");
        }
        let why = format!(
            "This server does not answer to the {header} {value}\n\
             If that is a proxy in front of it, start it with --web-host NAME.\n"
        );
        (StatusCode::FORBIDDEN, why).into_response()
    }

    /// Safari before 16 does not let `'self'` cover a WebSocket, so the policy names its address.
    fn policy(&self, headers: &HeaderMap) -> String {
        let asked = text(headers, header::HOST).filter(|host| self.is_our_host(host));
        let hosts = asked.into_iter().chain(self.public_hosts.iter().map(String::as_str));
        let is_plain = |host: &&str| {
            !host.is_empty()
                && host.chars().all(|it| it.is_ascii_alphanumeric() || ".-:".contains(it))
        };
        let sources = hosts.filter(is_plain).map(|host| format!(" ws://{host} wss://{host}"));
        POLICY.to_owned() + &sources.collect::<String>()
    }

    /// Whose request this is. A proxy on this machine is believed, or the whole campus would share
    /// its limits. It adds the address that it saw after any that the client made up.
    pub fn client(&self, peer: SocketAddr, headers: &HeaderMap) -> SocketAddr {
        if !(self.has_proxy && peer.ip().is_loopback()) {
            return peer;
        }
        let last = headers.get_all("x-forwarded-for").iter().next_back();
        let forwarded =
            last.and_then(|it| it.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        forwarded.map_or(peer, |address: IpAddr| SocketAddr::new(address.to_canonical(), 0))
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let policy = HeaderValue::try_from(guard.policy(request.headers()));
    let mut response = match guard.foreign_header(request.headers()) {
        Some((header, value)) => guard.refuse(header, value),
        None => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(
        header::CONTENT_SECURITY_POLICY,
        policy.unwrap_or(HeaderValue::from_static(POLICY)),
    );
    for (name, value) in [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // The page must match the server that it talks to, and a shared computer must keep no scores.
        (header::CACHE_CONTROL, "no-store"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}
