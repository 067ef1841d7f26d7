//! The envelope that places an act in the chain.

use blake3::Hash;

use crate::Head;

/// The log format that this version writes.
pub const FORMAT: u32 = 1;

const DOMAIN: &[u8] = b"frontend-observer entry\n";
const UNSIGNED: [u8; 32] = [0; 32];

/// An act that has no position yet.
#[derive(Clone, Debug)]
pub struct NewEntry {
    pub stream: String,
    pub act: Vec<u8>,
    /// Empty for an unsigned act.
    pub signature: Vec<u8>,
}

/// The order and types of these fields are the format.
#[derive(Clone, Debug, PartialEq, Eq, bincode::Encode, bincode::Decode)]
pub struct Entry {
    pub version: u32,
    /// Counts from 1.
    pub seq: u64,
    pub prev: [u8; 32],
    pub stream_digest: [u8; 32],
    pub act_id: [u8; 32],
    pub signature_digest: [u8; 32],
    pub hash: [u8; 32],
    pub act: Vec<u8>,
    pub signature: Vec<u8>,
}

impl Entry {
    pub(crate) fn after(head: Head, new: NewEntry) -> Self {
        let mut entry = Self {
            version: FORMAT,
            seq: head.seq + 1,
            prev: head.hash.into(),
            stream_digest: blake3::hash(new.stream.as_bytes()).into(),
            act_id: blake3::hash(&new.act).into(),
            signature_digest: signature_digest(&new.signature),
            hash: [0; 32],
            act: new.act,
            signature: new.signature,
        };
        entry.hash = entry.header_hash();
        entry
    }

    /// The head of a log that ends with this entry.
    pub fn head(&self) -> Head {
        Head { seq: self.seq, hash: self.hash.into() }
    }

    pub fn is_in_stream(&self, stream: &str) -> bool {
        blake3::hash(stream.as_bytes()) == self.stream_digest
    }

    /// What proves the entry's place without its act, as one line. `prev` is the hash in the line before.
    pub fn header(&self) -> String {
        let [stream, act, signature, hash] =
            [self.stream_digest, self.act_id, self.signature_digest, self.hash].map(Hash::from);
        format!("{} {} {stream} {act} {signature} {hash}", self.version, self.seq)
    }

    /// The entry after `head` that a header describes. Its act and its signature are empty.
    pub fn from_header(line: &str, head: Head) -> Result<Self, String> {
        let digests = line
            .split(' ')
            .skip(2)
            .take(5)
            .map(|word| word.parse::<Hash>().ok().map(Into::into))
            .collect::<Option<Vec<_>>>();
        let Some(&[stream_digest, act_id, signature_digest, _]) = digests.as_deref() else {
            return Err("its header cannot be read".into());
        };
        let (act, signature) = (Vec::new(), Vec::new());
        let mut entry = Self {
            version: FORMAT,
            seq: head.seq + 1,
            prev: head.hash.into(),
            stream_digest,
            act_id,
            signature_digest,
            hash: [0; 32],
            act,
            signature,
        };
        entry.hash = entry.header_hash();
        if entry.header() == line { Ok(entry) } else { Err("its header does not follow from the one before it".into()) }
    }

    /// Tests that the entry agrees with itself and comes right after `head`.
    pub fn check(&self, head: Head) -> Result<(), String> {
        let problem = if self.seq != head.seq + 1 {
            return Err(format!("entry {} stands in its place", self.seq));
        } else if head.hash != self.prev {
            "it does not name the hash of the entry before it"
        } else if self.header_hash() != self.hash {
            "its hash does not match its header"
        } else if blake3::hash(&self.act) != self.act_id {
            "its act does not match the act id"
        } else if signature_digest(&self.signature) != self.signature_digest {
            "its signature does not match the signature digest"
        } else {
            return Ok(());
        };
        Err(problem.into())
    }

    fn header_hash(&self) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new();
        hasher.update(DOMAIN).update(&self.version.to_le_bytes()).update(&self.seq.to_le_bytes());
        hasher.update(&self.prev).update(&self.stream_digest).update(&self.act_id).update(&self.signature_digest);
        hasher.finalize().into()
    }
}

fn signature_digest(signature: &[u8]) -> [u8; 32] {
    if signature.is_empty() { UNSIGNED } else { blake3::hash(signature).into() }
}
