//! The acts of a log, each in its place in the chain.

use observer_engine::history::Act;
use observer_engine::history::trust::PublicKey;
use observer_engine::model::id::ActId;
use observer_store::{Entry, Hash, NewEntry, Position, signer_of};
use serde_json::{Value, json};

use crate::app::project::{Error, Project, Result, key_of};

/// An act in its place in the chain.
#[derive(Clone, Debug)]
pub struct Recorded {
    pub seq: u64,
    pub id: ActId,
    /// The hash of its entry, which covers all entries up to it.
    pub hash: Hash,
    pub act: Act,
    /// What the id and the signature cover.
    pub bytes: Vec<u8>,
    /// Armoured. Empty if the act is not signed.
    pub signature: Vec<u8>,
    /// The key that made that signature, if it is valid.
    pub signer: Option<PublicKey>,
}

/// An act whose signature may be wrong.
pub(crate) struct Unverified {
    pub recorded: Recorded,
    /// What is wrong with its signature.
    pub forgery: Option<String>,
}

impl Recorded {
    pub(crate) fn new(entry: Entry) -> Result<Self, String> {
        let Unverified { recorded, forgery } = Self::unverified(entry)?;
        match forgery {
            Some(problem) => Err(problem),
            None => Ok(recorded),
        }
    }

    /// Reads an act even if its signature is wrong. It then has no signer.
    pub(crate) fn unverified(entry: Entry) -> Result<Unverified, String> {
        let seq = entry.seq;
        let act = Act::parse(&entry.act).map_err(|problem| format!("entry {seq} cannot be read: {problem}"))?;
        if !entry.is_in_stream(act.stream.as_str()) {
            return Err(format!("entry {seq} names another stream than its act does"));
        }
        let mut signer = None;
        let mut forgery = None;
        if !entry.signature.is_empty() {
            match signer_of(&entry.act, &entry.signature).and_then(|key| key_of(&key)) {
                Ok(key) => signer = Some(key),
                Err(problem) => forgery = Some(format!("entry {seq}: {problem}")),
            }
        }
        let recorded = Self {
            seq,
            id: ActId(entry.act_id),
            hash: entry.hash.into(),
            act,
            bytes: entry.act,
            signature: entry.signature,
            signer,
        };
        Ok(Unverified { recorded, forgery })
    }

    /// The same act and signature, for another place in a chain.
    pub(crate) fn entry(&self) -> NewEntry {
        NewEntry { stream: self.act.stream.to_string(), act: self.bytes.clone(), signature: self.signature.clone() }
    }

    /// The act's own fields, after `seq`, `id` and `hash`.
    pub fn to_json(&self) -> Value {
        let mut value = json!({ "seq": self.seq, "id": self.id, "hash": self.hash.to_hex().as_str() });
        if let (Some(fields), Value::Object(act)) =
            (value.as_object_mut(), observer_engine::model::json::to_value(&self.act))
        {
            fields.extend(act);
        }
        if let Some(key) = &self.signer {
            value["signer"] = key.as_str().into();
            value["signature"] = String::from_utf8_lossy(&self.signature).into();
        }
        value
    }
}

/// The acts, oldest first. The chain is checked on the way.
pub fn log(project: &Project) -> Result<impl Iterator<Item = Result<Recorded>> + use<>> {
    Ok(entries(project)?.map(|entry| Recorded::new(entry?).map_err(Error::damaged)))
}

pub(crate) fn entries(project: &Project) -> Result<impl Iterator<Item = Result<Entry>> + use<>> {
    Ok(project.log().read(Position::START)?.flat_map(|frame| match frame {
        Ok(entries) => entries.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error.into())],
    }))
}
