//! The flags that say where the server listens, and the sockets that they lead to.

mod addresses;
mod directions;

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use axum::http::Uri;
use tokio::net::TcpListener;

use self::addresses::{bind, reachable_addresses, resolve};
use crate::server::certificate::{Certificate, CertificateFiles};
use crate::server::{self, Server};
use crate::web::{self, Guard, Site};

const USUAL_TLS_PORT: u16 = 2324;
const USUAL_WEB_PORT: u16 = 8023;

#[derive(clap::Args)]
#[group(id = "network")]
pub struct Args {
    /// The address to listen on; 0.0.0.0 or :: lets a class in
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port for telnet and netcat; 0 picks a free one
    #[arg(long, default_value_t = 2323)]
    port: u16,
    /// Close that port, so that no code crosses the network in clear text
    #[arg(long)]
    no_plain: bool,
    /// Accept staff codes in clear text from other machines; whoever overhears one is then staff
    #[arg(long)]
    pub plain_staff: bool,
    /// The port for browsers; 0 picks a free one [default: 8023]
    #[arg(long, value_name = "PORT")]
    web_port: Option<u16>,
    /// Serve no web page
    #[arg(long)]
    no_web: bool,
    /// The name or URL by which browsers reach the page, as through a proxy; may be repeated
    #[arg(long, value_name = "NAME", value_parser = web_host)]
    web_host: Vec<Uri>,
    /// Serve the page over HTTPS, and the line protocol on --tls-port, with this PEM certificate
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The port for the line protocol over TLS; 0 picks a free one [default: 2324]
    #[arg(long, value_name = "PORT", requires = "tls_cert")]
    tls_port: Option<u16>,
}

fn web_host(text: &str) -> Result<Uri, &'static str> {
    let uri = text.trim_end_matches('/').parse().ok().filter(|uri: &Uri| uri.host().is_some());
    uri.ok_or("give a name like lab.example.edu, or a URL like https://example.edu/wumpd/")
}

/// The page's address as someone gave it, ending in a slash.
pub fn page_url(text: &str) -> Result<String, &'static str> {
    let is_whole = web_host(text).is_ok_and(|uri| uri.scheme().is_some());
    let url = is_whole.then(|| format!("{}/", text.trim_end_matches('/')));
    url.ok_or("give the whole address, like http://lab.example.edu:8023/")
}

/// Where a class finds the page of `wumpd serve --host 0.0.0.0` on this machine.
pub fn usual_page_url() -> String {
    format!("http://{}:{USUAL_WEB_PORT}/", reachable_addresses([0, 0, 0, 0].into())[0])
}

/// Sockets that are bound, and on which nobody is accepted yet.
pub struct Network {
    host: IpAddr,
    plain_staff: bool,
    web_hosts: Vec<Uri>,
    certificate: Option<Arc<Certificate>>,
    plain: Option<TcpListener>,
    secure: Option<TcpListener>,
    web: Option<TcpListener>,
}

impl Args {
    pub fn has_tls(&self) -> bool {
        self.tls_cert.is_some()
    }

    pub fn bind(&self) -> Result<Network> {
        if self.no_plain && self.no_web && !self.has_tls() {
            return Err(anyhow!(
                "with --no-plain and --no-web, nobody could connect; add --tls-cert"
            ));
        }
        let host = resolve(&self.host)?;
        let certificate = self.certificate()?;
        let plain = (!self.no_plain).then(|| bind(host, self.port, "--port"));
        let secure = self
            .has_tls()
            .then(|| self.bind_usual(host, self.tls_port, USUAL_TLS_PORT, "--tls-port"));
        let web_flags = "--web-port (or add --no-web)";
        let web =
            (!self.no_web).then(|| self.bind_usual(host, self.web_port, USUAL_WEB_PORT, web_flags));
        Ok(Network {
            host,
            plain_staff: self.plain_staff,
            web_hosts: self.web_host.clone(),
            certificate,
            plain: plain.transpose()?,
            secure: secure.transpose()?,
            web: web.transpose()?,
        })
    }

    fn certificate(&self) -> Result<Option<Arc<Certificate>>> {
        let Some((chain, key)) = self.tls_cert.clone().zip(self.tls_key.clone()) else {
            return Ok(None);
        };
        let public_name = self.web_host.first().and_then(Uri::host).map(str::to_owned);
        let files = CertificateFiles { chain, key, public_name };
        Certificate::load(files).map(Some).map_err(|fault| anyhow!(fault))
    }

    /// Whoever lets one port be picked is running servers side by side, and wants no clash.
    fn bind_usual(
        &self,
        host: IpAddr,
        given: Option<u16>,
        usual: u16,
        flag: &str,
    ) -> Result<TcpListener> {
        match bind(host, given.unwrap_or(usual), flag) {
            Err(_) if self.port == 0 && given.is_none() => bind(host, 0, flag),
            bound => bound,
        }
    }
}

impl Network {
    /// `--web-host`, and then the certificate's names.
    fn public_hosts(&self) -> Vec<String> {
        let given = self.web_hosts.iter().filter_map(Uri::authority).map(ToString::to_string);
        given.chain(self.certificate.iter().flat_map(|certificate| certificate.names())).collect()
    }

    fn has_proxy(&self) -> bool {
        !self.web_hosts.is_empty() && self.certificate.is_none()
    }

    /// Starts a task for each socket. They run until the server stops.
    pub fn accept(self, server: &Arc<Server>) {
        let guard = Guard::new(self.host, self.public_hosts(), self.has_proxy());
        let site = Site::new(Arc::clone(server), guard, self.addresses_for_projector());
        let tls = self.certificate.as_ref().map(Certificate::acceptor);
        if let Some(certificate) = self.certificate {
            tokio::spawn(certificate.follow_renewals());
        }
        if let Some(listener) = self.plain {
            tokio::spawn(server::accept_players(listener, None, Arc::clone(server)));
        }
        if let Some(listener) = self.secure {
            tokio::spawn(server::accept_players(listener, tls.clone(), Arc::clone(server)));
        }
        if let Some(listener) = self.web {
            server.page.get_or_init(|| site.join.url.clone());
            tokio::spawn(web::accept_browsers(listener, tls, site));
        }
    }
}
