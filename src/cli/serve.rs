//! `wumpd serve`

use std::env;

use anyhow::{Result, bail, ensure};

use super::support::console::print;
use super::support::{dates, labs, logging, network, signals};
use crate::server::{Clock, Server};
use crate::store::{self, Folder};
use crate::world::Limits;

/// For the database, the log and the listeners.
const OWN_DESCRIPTORS: usize = 34;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    network: network::Args,
    #[command(flatten)]
    labs: labs::Args,
    #[command(flatten)]
    log: logging::Args,
    /// The most connections; 0 for no limit [default: what the descriptor limit allows]
    #[arg(long, value_name = "N")]
    max_connections: Option<usize>,
    /// The most connections from one address; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 1024)]
    max_per_address: usize,
    /// Lines a second for each connection, after a burst of 2000; 0 for no limit, and none on bytes
    /// stored, new names and sessions
    #[arg(long, value_name = "N", default_value_t = 200)]
    max_rate: u32,
    /// Close a connection that is idle this long, in seconds or like 90m; 0 for no limit
    #[arg(long, value_name = "TIME", default_value = "3600", value_parser = dates::seconds)]
    idle_timeout: u64,
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let log = logging::start(&args.log)?;
    let result = runtime.block_on(serve(args, folder));
    runtime.shutdown_background();
    log.finish();
    result
}

async fn serve(args: Args, folder: &Folder) -> Result<()> {
    check_service_has_data(folder)?;
    let labs = args.labs.read()?;
    let limits = args.limits();
    let network = args.network.bind()?;
    let stop_requested = signals::stop_requested()?;

    let server = Server::start(folder, labs, limits, Clock::System).await?;
    let banner = format!(
        "{}{}Data is in {}. Ctrl-C stops the server.\n",
        network.directions(),
        labs::served_by(&server),
        folder.path().display()
    );
    network.accept(&server);
    // Nobody may be reading, which is no reason to stop.
    let _ = print(banner);

    let failure = tokio::select! {
        () = stop_requested => None,
        reason = server.store.failed() => Some(reason),
    };
    tracing::info!("stopping");
    match (failure, server.stop().await) {
        (Some(reason), _) | (None, Err(store::Error::Failed(reason))) => bail!(reason),
        (None, Err(error)) => {
            tracing::warn!(%error, "every move is stored, but the journal could not be compacted");
        }
        (None, Ok(())) => {}
    }
    Ok(())
}

/// systemd makes a service's folder anew if it is missing, so an empty one is no sign of a first
/// start. And nobody watches a service start, so nobody would see that it knows no student.
fn check_service_has_data(folder: &Folder) -> Result<()> {
    let is_services = env::var_os("STATE_DIRECTORY").is_some_and(|folders| {
        env::split_paths(&folders).any(|it| it.is_absolute() && folder.path().starts_with(it))
    });
    ensure!(
        !is_services || folder.has_database(),
        "there is no database in {0}, and a service never starts on an empty one. If it was moved \
         or lost, put it back or run `wumpd --data {0} restore BACKUP`. To begin afresh, add a \
         member of staff with `wumpd --data {0} roster add NAME --staff`",
        folder.path().display()
    );
    Ok(())
}

impl Args {
    fn limits(&self) -> Limits {
        let descriptors = rlimit::increase_nofile_limit(1 << 20).unwrap_or(1024) as usize;
        let spare_descriptors = (descriptors / 16).clamp(4, 1024);
        // Closing connections, page requests and TLS handshakes each have that many.
        let spare = spare_descriptors * if self.network.has_tls() { 3 } else { 2 };
        let allowed = descriptors.saturating_sub(OWN_DESCRIPTORS + spare).max(1);
        Limits {
            connections: Some(self.max_connections.unwrap_or(allowed)).filter(|it| *it > 0),
            per_address: Some(self.max_per_address).filter(|it| *it > 0),
            lines_per_second: Some(self.max_rate).filter(|it| *it > 0),
            idle_seconds: Some(self.idle_timeout).filter(|it| *it > 0),
            spare_descriptors,
            plain_staff: self.network.plain_staff,
        }
    }
}
