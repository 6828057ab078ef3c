//! `wumpd serve`

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use tokio::net::TcpListener;

use super::support::addresses::{bind, reachable_addresses, resolve};
use super::support::console::print;
use super::support::{inputs, logging};
use crate::server::{self, Clock};
use crate::store::Folder;
use crate::web;
use crate::world::Limits;

const USUAL_WEB_PORT: u16 = 8023;

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on; 0.0.0.0 or :: lets a class in
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port for telnet and netcat; 0 picks a free one
    #[arg(long, default_value_t = 2323)]
    port: u16,
    /// The port for browsers; 0 picks a free one [default: 8023]
    #[arg(long, value_name = "PORT")]
    web_port: Option<u16>,
    /// Serve no web page
    #[arg(long)]
    no_web: bool,
    /// The name by which browsers reach a proxy in front of the web page; may be repeated
    #[arg(long, value_name = "NAME")]
    web_host: Vec<String>,
    /// Run the lab in this file
    #[arg(long, value_name = "FILE")]
    lab: Option<PathBuf>,
    #[command(flatten)]
    log: logging::Args,
    /// The most connections; 0 for no limit [default: what the descriptor limit allows]
    #[arg(long, value_name = "N")]
    max_connections: Option<usize>,
    /// The most connections from one address; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 1024)]
    max_per_address: usize,
    /// Lines a second for each connection, after a burst of 2000; 0 for no limit, and none on new
    /// names and sessions
    #[arg(long, value_name = "N", default_value_t = 200)]
    max_rate: u32,
    /// Close a connection that is idle this long, in seconds or like 90m; 0 for no limit
    #[arg(long, value_name = "TIME", default_value = "3600", value_parser = super::support::dates::seconds)]
    idle_timeout: u64,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    // Threads of their own do all that waits for the disk. For the rest, one is as fast as several.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let log = logging::start(&args.log)?;
    let result = runtime.block_on(serve(args, folder));
    runtime.shutdown_background();
    log.finish();
    result
}

async fn serve(args: Args, folder: &Folder) -> Result<()> {
    let lab = args.lab.as_deref().map(inputs::lab).transpose()?;
    let limits = args.limits();
    let host = resolve(&args.host)?;
    let players = bind(host, args.port, "--port")?;
    let browsers = (!args.no_web).then(|| args.bind_web(host)).transpose()?;
    let stop_requested = stop_signal()?;

    let addresses = reachable_addresses(host);
    let telnet = SocketAddr::new(addresses[0], players.local_addr()?.port());
    let mut banner = format!("wumpd is listening on {}. To play:\n", players.local_addr()?);
    banner += &format!("  telnet {0} {1}\n  nc {0} {1}\n", telnet.ip(), telnet.port());
    let about_lab = lab.as_ref().map(|lab| format!("Lab {}: {}\n", lab.id, lab.title));

    let server = server::start(folder, lab, limits, Clock::System).await?;
    tokio::spawn(server::accept_players(players, Arc::clone(&server)));
    if let Some(browsers) = browsers {
        let url =
            format!("http://{}/", SocketAddr::new(addresses[0], browsers.local_addr()?.port()));
        banner += &format!("  {url}\n");
        let site =
            web::Site::new(Arc::clone(&server), web::Guard::new(host, &args.web_host), url, telnet);
        tokio::spawn(web::accept_browsers(browsers, site));
    }
    if host.is_loopback() {
        banner += "Only this machine can connect. For a class, add --host 0.0.0.0\n";
    } else if addresses.len() > 1 {
        banner +=
            &format!("This machine is also {}.\n", crate::text::listed(&addresses[1..], "and"));
    }
    banner += &format!(
        "{}Data is in {}. Ctrl-C stops the server.\n",
        about_lab.unwrap_or_default(),
        folder.path().display()
    );
    // Nobody may be reading, which is no reason to stop.
    let _ = print(banner);

    let failure = tokio::select! {
        () = stop_requested => None,
        reason = server.store.failed() => Some(reason),
    };
    tracing::info!("stopping");
    let closed = server::stop(&server).await;
    if let Some(reason) = failure {
        bail!("stopped, because nothing more can be stored: {reason}");
    }
    if let Err(error) = closed {
        tracing::warn!(%error, "every move is stored, but the journal could not be compacted");
    }
    Ok(())
}

impl Args {
    fn limits(&self) -> Limits {
        let descriptors = rlimit::increase_nofile_limit(1 << 20).unwrap_or(1024) as usize;
        // The database, the log and the listeners take about 24.
        let spare_descriptors = (descriptors / 16).clamp(4, 1024);
        let allowed = descriptors.saturating_sub(24 + 2 * spare_descriptors).max(1);
        Limits {
            connections: Some(self.max_connections.unwrap_or(allowed)).filter(|it| *it > 0),
            per_address: Some(self.max_per_address).filter(|it| *it > 0),
            lines_per_second: Some(self.max_rate).filter(|it| *it > 0),
            idle_seconds: Some(self.idle_timeout).filter(|it| *it > 0),
            spare_descriptors,
        }
    }

    /// Whoever lets one port be picked is running servers side by side, and wants no clash.
    fn bind_web(&self, host: IpAddr) -> Result<TcpListener> {
        let flags = "--web-port (or add --no-web)";
        match bind(host, self.web_port.unwrap_or(USUAL_WEB_PORT), flags) {
            Err(_) if self.port == 0 && self.web_port.is_none() => bind(host, 0, flags),
            bound => bound,
        }
    }
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // Once caught, SIGXFSZ no longer kills: a file-size limit fails a write as a full disk does.
    drop(signal(SignalKind::from_raw(25))?);
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
