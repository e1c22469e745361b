//! Handles to bodies and links.

use std::fmt;

/// A handle to a body. Once the body is removed, the handle never names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl BodyId {
    /// The body's index in the world's buffers. It is fixed for the body's life, and reused afterwards.
    pub fn slot(self) -> usize {
        self.slot as usize
    }

    /// The handle as one integer, for storing outside Rust.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    /// The inverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> 32) as u32 }
    }
}

impl fmt::Display for BodyId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "body {}v{}", self.slot, self.generation)
    }
}

/// A handle to a link. Once the link is removed, the handle never names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl LinkId {
    /// The link's index in the world's buffer of links. It is fixed for the link's life, and reused afterwards.
    pub fn slot(self) -> usize {
        self.slot as usize
    }

    /// The handle as one integer, for storing outside Rust.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    /// The inverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> 32) as u32 }
    }
}

impl fmt::Display for LinkId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "link {}v{}", self.slot, self.generation)
    }
}
