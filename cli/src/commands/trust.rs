//! `trust`: the signers and the policy.

use std::path::PathBuf;

use observer_engine::history::trust::{Email, Policy, Role};
use observer_engine::model::project::LOCK_FILE;

use super::common::{SUCCESS, project};
use super::flags::JsonFlag;
use super::output::{say_json, widest};
use crate::app::Result;
use crate::app::trust::{self, TrustCommand};

/// Say who may sign, and what must be signed. An admin signs each of these acts
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    format: JsonFlag,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Trust a key, or change its role. The first must be your own, as admin
    Add {
        /// The address that its owner acts under
        email: Email,
        /// Its public half
        #[arg(long, value_name = "FILE")]
        key: PathBuf,
        /// admin, approver or author. Each includes the ones after it
        #[arg(long, value_parser = |text: &str| serde_json::from_value::<Role>(text.into()))]
        role: Role,
    },
    /// Stop trusting an address's keys, or one key. What they signed before stands
    Revoke {
        #[arg(required_unless_present = "key")]
        email: Option<Email>,
        /// Only this public key
        #[arg(long, value_name = "FILE")]
        key: Option<PathBuf>,
    },
    /// Set the whole policy. What is not given is turned off
    Policy {
        /// Approving, accepting and landing need an approver's key, and other acts on a change an author's
        #[arg(long)]
        require_signed: bool,
        /// That, and whoever started a change or recorded its attempt cannot accept it
        #[arg(long)]
        separate_reviewer: bool,
        /// Only `change land`, or an admin, may replace a scene's baseline
        #[arg(long)]
        require_change: bool,
    },
    /// Show the signers and the policy
    List,
}

pub fn run(Args { action, format }: Args) -> Result<u8> {
    let command = match action {
        Action::List => None,
        Action::Add { email, key, role } => Some(TrustCommand::Add { email, key: trust::read_public_key(&key)?, role }),
        Action::Revoke { email, key } => {
            Some(TrustCommand::Revoke { email, key: key.as_deref().map(trust::read_public_key).transpose()? })
        }
        Action::Policy { require_signed, separate_reviewer, require_change } => {
            Some(TrustCommand::Policy(Policy { require_signed, separate_reviewer, require_change }))
        }
    };
    let project = project()?;
    let is_changed = command.is_some();
    let trust = match command {
        Some(command) => trust::change(&project, &command)?,
        None => trust::show(&project)?,
    };
    if format.json {
        say_json(&trust);
        return Ok(SUCCESS);
    }
    super::status::say_policy(trust.policy);
    say!("Root: {}", trust.root.map_or("none".into(), |key| key.fingerprint()));
    let width = widest(trust.signers.values().map(|signer| &signer.email));
    for (key, signer) in &trust.signers {
        say!("  {:width$}  {:8}  {}", signer.email, signer.role, key.fingerprint());
    }
    if is_changed {
        say!("Next: run `sync`, and commit {LOCK_FILE}, so that `gate` notices if the log loses this act");
    }
    Ok(SUCCESS)
}
