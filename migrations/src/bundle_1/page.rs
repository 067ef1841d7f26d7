//! The page as a whole.

use askama::Template;
use observer_engine::history::trust::{PublicKey, TrustBody};
use observer_engine::history::{Act, Body, State};
use observer_engine::model::blob::Blobs;
use observer_engine::model::id::{ActId, Nonce};

use super::scene::{Gallery, Picture};
use super::story::{Row, Story};
use super::wording;

/// What a bundle holds.
pub struct Bundle<'a> {
    pub project: &'a Nonce,
    /// Without one, the bundle holds the whole log.
    pub change: Option<ActId>,
    /// The sequence number of the chain's last entry.
    pub last_entry: u64,
    /// That entry's hash, in hex.
    pub last_hash: &'a str,
    /// Oldest first.
    pub acts: &'a [SignedAct<'a>],
    pub blobs: &'a dyn Blobs,
}

/// An act, with the key that signed it if its signature is valid.
pub struct SignedAct<'a> {
    pub id: ActId,
    pub act: &'a Act,
    pub signer: Option<&'a PublicKey>,
}

#[derive(Template)]
#[template(path = "bundle-1/page.html")]
struct Page<'a> {
    title: String,
    is_of_one_change: bool,
    project: &'a str,
    last_entry: u64,
    last_hash: &'a str,
    /// Newest first.
    changes: Vec<Story>,
    /// Approvals and trust acts that are part of no change shown.
    others: Vec<Row>,
    pictures: Vec<Picture>,
}

impl Page<'_> {
    fn story_heading(&self) -> &'static str {
        if self.is_of_one_change { "h1" } else { "h2" }
    }
}

/// Makes a bundle's page. It fails if the result of an attempt cannot be read.
pub fn page(bundle: &Bundle, state: State) -> Result<String, String> {
    let mut gallery = Gallery::new(bundle.blobs);
    let mut changes = Vec::new();
    for change in state.changes().iter().rev() {
        if bundle.change.is_none_or(|id| id == change.id()) {
            changes.push(Story::of(change, state, &mut gallery)?);
        }
    }
    let title = match changes.first() {
        Some(story) if bundle.change.is_some() => story.title.clone(),
        _ => "Evidence of a project".into(),
    };
    let page = Page {
        title,
        is_of_one_change: bundle.change.is_some(),
        project: bundle.project.as_str(),
        last_entry: bundle.last_entry,
        last_hash: bundle.last_hash,
        changes,
        others: bundle.acts.iter().filter_map(|signed| row_outside_changes(signed, bundle.change)).collect(),
        pictures: gallery.pictures,
    };
    page.render().map_err(|error| error.to_string())
}

/// The row of an approval or a trust act, unless the story of a change tells of it.
fn row_outside_changes(signed: &SignedAct, only_change: Option<ActId>) -> Option<Row> {
    let is_shown = |landed: ActId| only_change.is_none_or(|only| only == landed);
    let mut comment = None;
    let mut what = match &signed.act.body {
        Body::Trust(body @ TrustBody::Redact { reason, .. }) => {
            comment = Some(reason.as_str().into());
            wording::trust_act(body)
        }
        Body::Trust(body) => format!("Changed who is trusted: {}", wording::trust_act(body)),
        Body::Approve(body) if !body.change.is_some_and(is_shown) => {
            comment = body.message.as_ref().map(|message| message.as_str().into());
            format!("Approved how {} should look", wording::scene_names(body.scenes.keys()))
        }
        Body::Reference(body) if body.approves.is_some() => format!("Approved design {}", wording::design(&body.id)),
        _ => return None,
    };
    if signed.act.imported {
        what += " (imported, not witnessed)";
    }
    Some(Row {
        time: wording::time(signed.act.time),
        actor: signed.act.actor.as_str().into(),
        what,
        comment,
        signature: signed.signer.map(PublicKey::fingerprint),
    })
}
