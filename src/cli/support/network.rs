//! The flags that say where the server listens, the sockets that they lead to, and the addresses
//! that players are told.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use axum::http::Uri;
use tokio::net::TcpListener;

use super::addresses::{bind, reachable_addresses, resolve};
use crate::protocol::lab_records::JoinAddresses;
use crate::server::certificate::{Certificate, CertificateFiles};
use crate::server::{self, Server};
use crate::text::listed;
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

/// Sockets that are bound, and on which nobody is accepted yet.
pub struct Network {
    host: IpAddr,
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

fn port_of(listener: &Option<TcpListener>) -> Option<u16> {
    Some(listener.as_ref()?.local_addr().ok()?.port())
}

/// As it stands before a port.
fn bracketed(host: &str) -> String {
    if host.contains(':') { format!("[{host}]") } else { host.to_owned() }
}

impl Network {
    /// `--web-host`, and then the certificate's names.
    fn public_hosts(&self) -> Vec<String> {
        let given = self.web_hosts.iter().filter_map(Uri::authority).map(ToString::to_string);
        given.chain(self.certificate.iter().flat_map(|certificate| certificate.names())).collect()
    }

    fn join_addresses(&self) -> JoinAddresses {
        let address = reachable_addresses(self.host)[0].to_string();
        let given = self.web_hosts.first();
        let web_port = port_of(&self.web).unwrap_or_default();
        // A client checks the certificate against the name that it was given, so an address won't do.
        let host = match &self.certificate {
            Some(certificate) => given
                .and_then(Uri::host)
                .map(str::to_owned)
                .or_else(|| certificate.names().into_iter().next()),
            None => None,
        };
        let host = host.unwrap_or(address);
        let url = match (given, &self.certificate) {
            (Some(url), _) if url.scheme().is_some() => {
                format!("{}/", url.to_string().trim_end_matches('/'))
            }
            // The port that browsers reach may be forwarded to another.
            (Some(name), _) if name.port().is_some() => format!("https://{name}/"),
            (_, Some(_)) if web_port == 443 => format!("https://{}/", bracketed(&host)),
            (_, Some(_)) => format!("https://{}:{web_port}/", bracketed(&host)),
            (Some(proxy), None) => format!("https://{proxy}/"),
            (None, None) => format!("http://{}:{web_port}/", bracketed(&host)),
        };
        JoinAddresses { url, host, port: port_of(&self.plain), tls_port: port_of(&self.secure) }
    }

    /// How to connect, in whole lines.
    pub fn directions(&self) -> String {
        let JoinAddresses { url, host, port, tls_port } = self.join_addresses();
        let first_port = port.or(tls_port).or(port_of(&self.web)).unwrap_or_default();
        let listening = bracketed(&self.host.to_string());
        let mut text = format!("wumpd is listening on {listening}:{first_port}. To play:\n");
        if let Some(port) = port {
            text += &format!("  telnet {host} {port}\n  nc {host} {port}\n");
        }
        if let Some(port) = tls_port {
            text += &format!("  openssl s_client -quiet -connect {}:{port}\n", bracketed(&host));
        }
        if let Some(port) = port_of(&self.web) {
            if self.has_proxy() {
                text += &format!("  http://{}:{port}/\n  through your proxy: ", bracketed(&host));
            } else {
                text += "  ";
            }
            text += &format!("{url}\n");
        }
        if self.certificate.as_ref().is_some_and(|certificate| !certificate.covers(&host)) {
            text += &format!(
                "The certificate is not for {host}, so browsers will refuse it. \
                 Add --web-host with a name that it is for.\n"
            );
        }
        let others = &reachable_addresses(self.host)[1..];
        if self.host.is_loopback() && !self.has_proxy() {
            text += "Only this machine can connect. For a class, add --host 0.0.0.0\n";
        } else if !others.is_empty() {
            text += &format!("This machine is also {}.\n", listed(others, "and"));
        }
        text
    }

    fn has_proxy(&self) -> bool {
        !self.web_hosts.is_empty() && self.certificate.is_none()
    }

    /// Starts a task for each socket. They run until the server stops.
    pub fn accept(self, server: &Arc<Server>) {
        let guard = Guard::new(self.host, self.public_hosts(), self.has_proxy());
        let mut for_the_class = self.join_addresses();
        if self.has_proxy() && self.host.is_loopback() {
            // The proxy carries only the page, so the projector must not offer telnet.
            for_the_class.port = None;
        }
        let site = Site::new(Arc::clone(server), guard, for_the_class);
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
            tokio::spawn(web::accept_browsers(listener, tls, site));
        }
    }
}
