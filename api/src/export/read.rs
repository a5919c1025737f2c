//! Reads an export, also after Windows or a JSON tool has been at it: any spacing, line ends, order of keys
//! and byte-order mark will do, since digests are of the canonical form.

use std::io::Read;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use umpire_domain::{Body, Malformed};
use umpire_openapi::reply::Checkpoint;
use umpire_store::{Entry, Hash, Head, Salt, canonical};

use super::values::Values;
use super::{FORMAT, VERSION};

/// Why a file cannot be read as an export.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct Damage {
    line: usize,
    cause: String,
}

pub(super) fn damage(line: usize, cause: impl Into<String>) -> Damage {
    Damage { line, cause: cause.into() }
}

/// An export that has the right shape. Nothing in it has been checked.
pub(crate) struct Export {
    pub(super) lines: Vec<Line>,
    pub(super) checkpoint: Checkpoint,
    pub(super) checkpoint_line: usize,
    /// Those that follow a campaign's.
    pub(crate) battles: Vec<Self>,
}

/// One entry, as the file gives it.
pub(super) struct Line {
    pub(super) number: usize,
    pub(super) seq: u64,
    pub(super) digest: Hash,
    pub(super) hash: Hash,
    /// `None` if it is sealed.
    pub(super) open: Option<OpenLine>,
}

pub(super) struct OpenLine {
    pub(super) salt: Salt,
    pub(super) canonical: Box<RawValue>,
    /// A body that makes no sense is a finding of the audit, which can still check its place in the chain.
    pub(super) body: Result<Body, Malformed>,
}

impl Export {
    /// Reads no further than the first line that is out of shape.
    pub(crate) fn read(file: impl Read) -> Result<Self, Damage> {
        let mut values = Values::new(file);
        let (number, header) = values.next().unwrap_or_else(|| Err(damage(1, "the file is empty")))?;
        let mut export = Self::read_log(number, &header, &mut values)?;
        for battle in 1..=header["battles"].as_u64().unwrap_or(0) {
            let last = export.battles.last().unwrap_or(&export).checkpoint_line;
            let cut_off = || {
                damage(
                    last + 1,
                    format!(
                        "the export is cut off: game {battle} of its {} should follow",
                        header["battles"]
                    ),
                )
            };
            let (number, header) = values.next().ok_or_else(cut_off)??;
            export.battles.push(Self::read_log(number, &header, &mut values)?);
        }
        match values.next() {
            Some(extra) => Err(damage(extra?.0, "there is more after the checkpoint, which ends an export")),
            None => Ok(export),
        }
    }

    /// Reads from a header, which is on line `number`, to its checkpoint.
    fn read_log(
        mut number: usize,
        header: &Value,
        values: &mut impl Iterator<Item = Result<(usize, Value), Damage>>,
    ) -> Result<Self, Damage> {
        check_header(header).map_err(|cause| damage(number, cause))?;
        let mut lines: Vec<Line> = Vec::new();
        for next in values {
            let last_seq = lines.last().map_or(0, |line| line.seq);
            let value;
            (number, value) = next.map_err(|Damage { line, cause }| {
                damage(line, format!("{cause}, at seq {}", last_seq.saturating_add(1)))
            })?;
            if value.get("signature").is_none() {
                lines.push(entry(number, &value)?);
            } else {
                return Ok(Self {
                    lines,
                    checkpoint: shaped(number, &value)?,
                    checkpoint_line: number,
                    battles: Vec::new(),
                });
            }
        }
        let missing = lines.last().map_or(1, |line| line.seq.saturating_add(1));
        Err(damage(
            number + 1,
            format!("the export is cut off: seq {missing} or the checkpoint should follow"),
        ))
    }

    pub(crate) fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    /// Each entry's body, unless it is sealed or makes no sense.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = Option<&Body>> {
        self.lines.iter().map(|line| line.open.as_ref()?.body.as_ref().ok())
    }

    /// Every body, if all are there.
    pub(crate) fn whole_log(&self) -> Option<Vec<Body>> {
        self.bodies().map(Option::<&Body>::cloned).collect()
    }

    /// The entries of an export that is whole and sound, as the store keeps them.
    pub(crate) fn into_entries(self) -> Vec<Entry> {
        let link = |head: &mut Head, OpenLine { salt, canonical, .. }| {
            let entry = Entry::link(*head, canonical, salt);
            *head = entry.head();
            Some(entry)
        };
        self.lines.into_iter().filter_map(|line| line.open).scan(Head::EMPTY, link).collect()
    }
}

/// Reads a checkpoint from a file that holds one, or from an earlier export.
pub(crate) fn read_checkpoint(file: impl Read) -> Result<Checkpoint, Damage> {
    let mut last = None;
    for next in Values::new(file) {
        if last.insert(next?).1.get("signature").is_some() {
            break;
        }
    }
    let (number, value) = last.ok_or_else(|| damage(1, "the file is empty"))?;
    shaped(number, &value)
}

fn check_header(header: &Value) -> Result<(), String> {
    match (header["format"] == FORMAT, header["version"].as_u64()) {
        (true, Some(VERSION)) => Ok(()),
        (true, _) => Err(format!(
            "the export has version {:.20}, and this Umpire reads version {VERSION}",
            header["version"].to_string()
        )),
        _ if header.is_array() => {
            Err("an export has one JSON value a line, not a list of them; `jq -c '.[]'` unpacks one".into())
        }
        _ => Err(format!("an export starts with a header whose `format` is `{FORMAT}`")),
    }
}

fn entry(number: usize, value: &Value) -> Result<Line, Damage> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Written {
        seq: u64,
        body: Option<Value>,
        salt: Option<Salt>,
        digest: Hash,
        hash: Hash,
    }

    let Written { seq, body, salt, digest, hash } = shaped(number, value)?;
    let open = match (body, salt) {
        (Some(body), Some(salt)) => {
            let canonical = canonical(&body).map_err(|error| damage(number, error.to_string()))?;
            // Read from the very bytes that the digest covers.
            let body = serde_json::from_str(canonical.get()).or_else(|_| umpire_domain::read(&body));
            Some(OpenLine { salt, canonical, body })
        }
        (None, None) => None,
        _ => return Err(damage(number, format!("seq {seq} has only one of `body` and `salt`"))),
    };
    Ok(Line { number, seq, digest, hash, open })
}

fn shaped<T: DeserializeOwned>(number: usize, value: &Value) -> Result<T, Damage> {
    umpire_domain::read(value).map_err(|fault| damage(number, fault.to_string()))
}
