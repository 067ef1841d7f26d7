//! The last acknowledged entry. Without it, a log cut at a frame's edge would look whole.

use std::fmt;

use bincode::de::{Decode, Decoder};
use bincode::enc::{Encode, Encoder};
use bincode::error::{DecodeError, EncodeError};
use blake3::Hash;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    pub seq: u64,
    pub hash: Hash,
}

impl Head {
    pub const EMPTY: Self = Self { seq: 0, hash: Hash::from_bytes([0; 32]) };

    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        Self::from_file(format!("{text}\n").as_bytes())
    }

    pub(crate) fn to_file(self) -> String {
        format!("{self}\n")
    }

    /// Each head has one spelling, so no byte of the file can change unnoticed.
    pub(crate) fn from_file(bytes: &[u8]) -> Option<Self> {
        let (seq, hash) = str::from_utf8(bytes).ok()?.trim_end().split_once(' ')?;
        let head = Self { seq: seq.parse().ok()?, hash: hash.parse().ok()? };
        (head.to_file().as_bytes() == bytes && (head.seq > 0 || head == Self::EMPTY)).then_some(head)
    }
}

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.seq, self.hash)
    }
}

impl Encode for Head {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> Result<(), EncodeError> {
        (self.seq, self.hash.as_bytes()).encode(encoder)
    }
}

impl<Context> Decode<Context> for Head {
    fn decode<D: Decoder<Context = Context>>(decoder: &mut D) -> Result<Self, DecodeError> {
        let (seq, hash): (u64, [u8; 32]) = Decode::decode(decoder)?;
        Ok(Self { seq, hash: hash.into() })
    }
}

bincode::impl_borrow_decode!(Head);
