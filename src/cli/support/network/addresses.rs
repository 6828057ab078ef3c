//! Where the server listens, and how others reach it.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result, anyhow};
use tokio::net::TcpListener;

use crate::server::listener;

pub fn resolve(host: &str) -> Result<IpAddr> {
    let found = (host.trim_matches(['[', ']']), 0).to_socket_addrs().ok();
    let address = found.and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    address.map(|it| it.ip()).with_context(|| {
        format!("--host {host} is no address; try 127.0.0.1, or 0.0.0.0 for a class")
    })
}

pub fn bind(host: IpAddr, port: u16, flag: &str) -> Result<TcpListener> {
    listener::bind(SocketAddr::new(host, port)).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!("port {port} is in use; choose another with {flag}"),
        ErrorKind::PermissionDenied => {
            anyhow!("port {port} needs privileges; choose one above 1023 with {flag}")
        }
        _ => anyhow!("cannot listen on {host} ({error}); choose another address with --host"),
    })
}

/// Addresses that others can type, the likeliest first. Never empty.
pub fn reachable_addresses(host: IpAddr) -> Vec<IpAddr> {
    if !host.is_unspecified() {
        return vec![host];
    }
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|it| {
        !it.is_loopback() && !it.is_link_local() && (host.is_ipv6() || it.ip().is_ipv4())
    });
    let is_virtual = |name: &str| {
        ["docker", "br-", "veth", "virbr", "vmnet", "tun", "utun"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    interfaces.sort_by_key(|it| (is_virtual(&it.name), it.ip().is_ipv6()));
    match interfaces.is_empty() {
        true => vec![IpAddr::from([127, 0, 0, 1])],
        false => interfaces.iter().map(if_addrs::Interface::ip).collect(),
    }
}
