//! The addresses that players are told, at the start and on the projector.

use axum::http::Uri;
use tokio::net::TcpListener;

use super::Network;
use super::addresses::reachable_addresses;
use crate::protocol::lab_records::JoinAddresses;
use crate::server::queries::people::STAFF_CODE_RULE;
use crate::text::listed;

fn port_of(listener: &Option<TcpListener>) -> Option<u16> {
    Some(listener.as_ref()?.local_addr().ok()?.port())
}

/// As it stands before a port.
fn bracketed(host: &str) -> String {
    if host.contains(':') { format!("[{host}]") } else { host.to_owned() }
}

impl Network {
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
        let join = self.join_addresses();
        let tls_command = join.tls_command();
        let JoinAddresses { url, host, port, tls_port } = join;
        let first_port = port.or(tls_port).or(port_of(&self.web)).unwrap_or_default();
        let listening = bracketed(&self.host.to_string());
        let mut text = format!("wumpd is listening on {listening}:{first_port}. To play:\n");
        if let Some(port) = port {
            text += &format!("  telnet {host} {port}\n  nc {host} {port}\n");
        }
        if let Some(command) = tls_command {
            text += &format!("  {command}\n");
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
        let is_in_clear = port.is_some() || (self.web.is_some() && self.certificate.is_none());
        if is_in_clear && !self.host.is_loopback() && !self.plain_staff {
            text += &format!("{STAFF_CODE_RULE}\n");
        }
        text
    }

    pub(super) fn addresses_for_projector(&self) -> JoinAddresses {
        let mut addresses = self.join_addresses();
        if self.has_proxy() && self.host.is_loopback() {
            // The proxy carries only the page, so the projector must not offer telnet.
            addresses.port = None;
        }
        addresses
    }
}
