//! How the page writes times, ids, statuses and trust acts.

use observer_engine::history::Git;
use observer_engine::history::trust::{Policy, PublicKey, Role, TrustBody};
use observer_engine::model::artifact::Time;
use observer_engine::model::id::ArtifactId;
use observer_engine::model::name::SceneName;
use observer_engine::model::status::Status;

// The classes of the style sheet that give a colour.
pub const GOOD: &str = "good";
pub const BAD: &str = "bad";
pub const UNSURE: &str = "unsure";

const MAX_KEYS_NAMED: usize = 8;

/// A few words in a colour.
pub struct Badge {
    pub tone: &'static str,
    pub words: &'static str,
}

pub fn verdict(status: Status) -> Badge {
    match status {
        Status::Pass => Badge { tone: GOOD, words: "Passed" },
        Status::Fail => Badge { tone: BAD, words: "Failed" },
        Status::ReviewRequired => Badge { tone: UNSURE, words: "Needs a look" },
        Status::Blocked => Badge { tone: UNSURE, words: "Could not be judged" },
    }
}

/// Such as `2026-01-31 09:00 UTC`. It is cut from the form in which an act stores its time.
pub fn time(time: Time) -> String {
    format!("{:.16} UTC", time.to_string().replace('T', " "))
}

pub fn scene_names<'a>(scenes: impl IntoIterator<Item = &'a SceneName>) -> String {
    scenes.into_iter().map(SceneName::as_str).collect::<Vec<_>>().join(", ")
}

pub fn commit(git: &Git) -> String {
    let edits = if git.dirty { " with uncommitted changes" } else { "" };
    format!("{:.12}{edits}", git.commit.as_str())
}

/// The start of the random part of a design's id, or the whole id if it has no such part.
pub fn design(id: &ArtifactId) -> &str {
    let is_random = |part: &str| part.len() == 32 && part.bytes().all(|c| matches!(c, b'0'..=b'9' | b'a'..=b'f'));
    match id.as_str().rsplit_once('-') {
        Some((_, last_part)) if is_random(last_part) => &last_part[..12],
        _ => id.as_str(),
    }
}

pub fn trust_act(body: &TrustBody) -> String {
    match body {
        TrustBody::Add { email, key, role } => {
            format!("add {} as {}, {}", email.as_str(), role_name(*role), key.fingerprint())
        }
        TrustBody::Revoke { keys } => format!("revoke {}", fingerprints(keys)),
        TrustBody::Policy(policy) => format!("policy: {}", demands(policy)),
        TrustBody::Redact { blobs, .. } => format!("Withdrew evidence (files: {})", blobs.len()),
    }
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Author => "author",
        Role::Approver => "approver",
        Role::Admin => "admin",
    }
}

fn fingerprints(keys: &[PublicKey]) -> String {
    let named = keys.iter().take(MAX_KEYS_NAMED).map(PublicKey::fingerprint).collect::<Vec<_>>().join(", ");
    if keys.len() > MAX_KEYS_NAMED { format!("{named} and {} more", keys.len() - MAX_KEYS_NAMED) } else { named }
}

fn demands(policy: &Policy) -> String {
    let mut demands = Vec::new();
    if policy.require_signed || policy.separate_reviewer {
        demands.push("require-signed");
    }
    if policy.separate_reviewer {
        demands.push("separate-reviewer");
    }
    if policy.require_change {
        demands.push("require-change");
    }
    if demands.is_empty() { "none".into() } else { demands.join(", ") }
}
