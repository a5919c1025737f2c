//! `umpire serve`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use actix_web::HttpServer;
use actix_web::rt::{System, signal};
use tracing_subscriber::EnvFilter;
use umpire_store::Store;

use super::Failure;
use crate::http;
use crate::service::Service;

#[derive(clap::Args)]
pub(super) struct Settings {
    /// The address to listen on; port 0 picks a free one
    #[arg(long, env = "UMPIRE_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDR")]
    listen: String,
    /// The folder that holds the games; it is created if missing
    #[arg(long, env = "UMPIRE_DATA", default_value = "umpire-data", value_name = "DIR")]
    data: PathBuf,
    /// What to log on standard error, such as `warn` or `debug`
    #[arg(long, env = "UMPIRE_LOG", default_value = "warn,umpire=info", value_name = "FILTER")]
    log: String,
}

pub(super) fn run(settings: Settings, out: &mut impl Write) -> Result<(), Failure> {
    let Settings { listen, data, log } = settings;
    start_logging(&log)?;
    let service = Arc::new(Service::new(Store::open(&data)?));
    System::new().block_on(async {
        let stop = stop_signal()?;
        let for_workers = service.clone();
        actix_web::rt::spawn(service.clone().keep_watch());
        let server = HttpServer::new(move || http::app(for_workers.clone()))
            .tcp_nodelay(true)
            .shutdown_signal(async move {
                stop.await;
                service.close_streams();
            })
            .bind(&listen)
            .map_err(|error| format!("cannot listen on {listen}: {error}"))?;
        for address in server.addrs() {
            writeln!(out, "Umpire is listening on http://{address}")?;
        }
        Ok(server.run().await?)
    })
}

/// Lines for a person at a terminal, and JSON for anything else.
fn start_logging(filter: &str) -> Result<(), Failure> {
    let filter = EnvFilter::try_new(filter).map_err(|error| format!("--log {filter}: {error}"))?;
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    if io::stderr().is_terminal() {
        logger.init()
    } else {
        logger.json().flatten_event(true).init()
    }
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()> + Send> {
    use signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()> + Send> {
    Ok(async { _ = signal::ctrl_c().await })
}
