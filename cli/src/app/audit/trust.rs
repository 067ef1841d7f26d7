//! Signers, policy and checkpoints.

use std::path::Path;

use observer_engine::history::trust::{Email, Policy, PublicKey, Role, Trust, TrustBody};
use observer_engine::history::{Body, Kind};
use observer_engine::model::json;
use observer_engine::model::project::Lock;
use observer_engine::model::status::Rule;
use observer_store::{Checkpoint, public_key};

use crate::app::log::{Ledger, Recorded, entries, published};
use crate::app::project::{Environment, Error, Project, Result, key_of, read_at_most, stamp};

/// For a key or a checkpoint.
const MAX_BYTES: u64 = 1 << 20;

fn read_small<T>(path: &Path, parse: impl Fn(&str) -> Result<T, String>) -> Result<T> {
    let parsed = read_at_most(path, MAX_BYTES).and_then(|bytes| parse(&json::text(&bytes)?));
    parsed.map_err(|problem| Error::Usage(format!("{}: {problem}", path.display())))
}

/// Reads an OpenSSH `.pub` file.
pub fn read_public_key(path: &Path) -> Result<PublicKey> {
    read_small(path, |text| key_of(&public_key(text)?))
}

/// A checkpoint, and the key that signed it.
pub fn read_checkpoint(path: &Path) -> Result<(Checkpoint, Option<PublicKey>)> {
    read_small(path, |text| {
        let (checkpoint, signer) = Checkpoint::parse(text)?;
        Ok((checkpoint, signer.as_deref().map(key_of).transpose()?))
    })
}

/// One change to the signers or the policy.
#[derive(Clone, Debug)]
pub enum TrustCommand {
    Add {
        email: Email,
        key: PublicKey,
        role: Role,
    },
    /// Every key of an address, or one key.
    Revoke {
        email: Option<Email>,
        key: Option<PublicKey>,
    },
    Policy(Policy),
}

/// Records one trust act, which the first admin or a later one must sign. The lock file then names it.
pub fn change(project: &Project, command: &TrustCommand) -> Result<Trust> {
    let trust = Ledger::open(project)?.decide(|decider| {
        let body = match command.clone() {
            TrustCommand::Add { email, key, role } => TrustBody::Add { email, key, role },
            TrustCommand::Policy(policy) => TrustBody::Policy(policy),
            TrustCommand::Revoke { email, key } => {
                TrustBody::Revoke { keys: decider.state().trust().keys_of(email.as_ref(), key.as_ref()) }
            }
        };
        decider.act(Kind::Trust, Body::Trust(body))?;
        Ok(decider.state().trust())
    })?;
    let guard = project.guard()?;
    if let Some(lock) = project.lock()? {
        guard.write_lock(&Lock { trust: trust.last_change, ..lock })?;
    }
    Ok(trust)
}

/// The signers and the policy now.
pub fn show(project: &Project) -> Result<Trust> {
    Ledger::open(project)?.read(|state| state.trust())
}

/// The text of a checkpoint of the log as it is now, and what to know about it. It writes nothing.
pub fn checkpoint(project: &Project) -> Result<(String, Vec<String>)> {
    let mut last = None;
    for entry in entries(project)? {
        last = Some(entry?);
    }
    let last =
        last.ok_or_else(|| Error::project("act-not-found", "the log is empty; run `capture`, or `sync --pull`"))?;
    let head = last.head();
    let recorded = Recorded::new(last).map_err(Error::damaged)?;
    let mut text =
        Checkpoint { project: recorded.act.project.to_string(), head, time: stamp().time.to_string() }.text();
    let mut notes = Vec::new();
    match Environment::read(project.root()).signer {
        Some(signer) => {
            let signature = signer.and_then(|signer| signer.sign(text.as_bytes()));
            text += &String::from_utf8_lossy(&signature.map_err(|problem| Rule::SigningFailed.because(problem))?);
        }
        None => notes.push("this checkpoint is unsigned, because there is no signing key".into()),
    }
    if published(project)?.is_some_and(|seq| seq < head.seq) {
        notes.push(
            "the newest acts are not published, and `sync` may yet put others before them; run `sync` first".into(),
        );
    }
    Ok((text, notes))
}
