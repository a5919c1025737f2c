//! `umpire backup` and `umpire restore`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;
use umpire_openapi::Operation;
use umpire_store::{Inventory, Store, check_backup};

use super::{Failure, open};

/// So that a scheduled backup of a service that has hung ends before the next.
const LONGEST_BACKUP: Duration = Duration::from_secs(6 * 60 * 60);

#[derive(clap::Args)]
pub(super) struct Backup {
    /// Where to save it. A file that is there is replaced only by a whole backup
    file: PathBuf,
    /// The running service
    #[arg(long, env = "UMPIRE_URL", default_value = "http://127.0.0.1:8080")]
    url: String,
    /// The service's operator key. Other users can see an argument, so prefer the variable
    #[arg(long, env = "UMPIRE_OPERATOR_KEY", hide_env_values = true, value_name = "KEY")]
    operator_key: Option<String>,
    /// Read the data folder of a service that is stopped, instead
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct Restore {
    /// The backup; `-` for standard input
    file: PathBuf,
    /// The folder to make, which must be missing or empty
    #[arg(long, env = "UMPIRE_DATA", default_value = "umpire-data", value_name = "DIR")]
    data: PathBuf,
}

pub(super) fn backup(settings: &Backup, out: &mut impl Write) -> Result<(), Failure> {
    let path = std::path::absolute(&settings.file)?;
    let folder = path.parent().unwrap_or(&path);
    let unsaved = |error: io::Error| format!("cannot save {}: {error}", settings.file.display());
    // Only its owner can read it, and it goes if anything fails.
    let mut draft = NamedTempFile::new_in(folder).map_err(unsaved)?;
    match &settings.data {
        Some(data) => Store::open_existing(data)?.backup(BufWriter::new(&mut draft)).map_err(unsaved)?,
        None => _ = io::copy(&mut download(settings)?, &mut draft).map_err(unsaved)?,
    }
    draft.as_file().sync_all().and_then(|()| draft.rewind()).map_err(unsaved)?;
    let inventory = check_backup(BufReader::new(&mut draft))
        .map_err(|error| format!("the backup is not whole: {error}"))?;
    // The file that is there may hold the last sound copy of what this one leaves out.
    let is_kept = !inventory.damaged.is_empty() && path.exists();
    let name = if is_kept { settings.file.with_added_extension("partial") } else { settings.file.clone() };
    draft.persist(&name).map_err(|error| unsaved(error.error))?;
    if cfg!(unix) {
        File::open(folder).and_then(|folder| folder.sync_all()).map_err(unsaved)?;
    }
    report(&inventory, "Saved", &name, out)
}

fn download(Backup { url, operator_key, .. }: &Backup) -> Result<impl io::Read, Failure> {
    let key = operator_key
        .as_ref()
        .ok_or("give the operator key in UMPIRE_OPERATOR_KEY, or a folder with --data")?;
    if !url.starts_with("http://") {
        return Err(format!(
            "--url {url}: expected the service's own address, such as http://127.0.0.1:8080"
        )
        .into());
    }
    // The key goes to the address that was given, and no other.
    let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    let patience = Some(Duration::from_secs(60));
    let agent: ureq::Agent =
        config.timeout_connect(patience).timeout_global(Some(LONGEST_BACKUP)).build().into();
    let request = agent.get(format!("{}{}", url.trim_end_matches('/'), Operation::GetBackup.path()));
    let reply = request.header("Authorization", format!("Bearer {key}")).call();
    let (head, mut body) = reply.map_err(|error| format!("cannot reach {url}: {error}"))?.into_parts();
    let cause = match head.status.as_u16() {
        200 => return Ok(body.into_reader()),
        401 => "that is not its operator key".to_owned(),
        _ => {
            let problem: serde_json::Value = serde_json::from_slice(&body.read_to_vec()?).unwrap_or_default();
            problem["detail"].as_str().unwrap_or("it does not seem to be Umpire").escape_debug().to_string()
        }
    };
    Err(format!("{url} answers {}: {cause}", head.status).into())
}

pub(super) fn restore(Restore { file, data }: &Restore, out: &mut impl Write) -> Result<(), Failure> {
    report(&Store::restore(data, BufReader::new(open(file)?))?, "Restored", data, out)
}

/// Damage is a failure, although the rest is done, so that a scheduled backup is noticed.
fn report(inventory: &Inventory, done: &str, place: &Path, out: &mut impl Write) -> Result<(), Failure> {
    let Inventory { streams, entries, damaged, .. } = inventory;
    writeln!(out, "{done} {streams} games and campaigns, with {entries} entries, to {}", place.display())?;
    let damaged: Vec<_> = damaged.iter().map(|(game, cause)| format!("{game} ({cause})")).collect();
    match damaged.is_empty() {
        true => Ok(()),
        false => {
            Err(format!("these are damaged, and left out: {}", damaged.join(", ").escape_debug()).into())
        }
    }
}
