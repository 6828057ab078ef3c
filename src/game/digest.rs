//! A short fingerprint of a state, by which a replay is checked against the original.

use std::fmt;
use std::hash::Hasher;
use std::str::FromStr;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(pub u32);

/// Feeds FNV-1a explicit little-endian bytes. A derived `Hash` may differ between compilers and
/// machines, and stored digests must hold for ever.
#[derive(Default)]
pub struct Digester(FnvHasher);

impl Digester {
    pub fn number(&mut self, number: impl Into<u64>) {
        self.0.write(&number.into().to_le_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.write(bytes);
    }

    pub fn finish(self) -> Digest {
        let hash = self.0.finish();
        Digest((hash ^ (hash >> 32)) as u32)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

impl FromStr for Digest {
    type Err = std::num::ParseIntError;

    fn from_str(hex: &str) -> Result<Self, Self::Err> {
        u32::from_str_radix(hex, 16).map(Self)
    }
}
