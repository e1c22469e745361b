//! Handles to bodies, links and joints.

use std::fmt;

macro_rules! handle {
    ($name:ident, $thing:literal, $buffers:literal) => {
        #[doc = concat!("A handle to a ", $thing, ". Once the ", $thing, " is removed, the handle never names another.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) slot: u32,
            pub(crate) generation: u32,
        }

        impl $name {
            #[doc = concat!("Its index in the world's ", $buffers, ". That is fixed for its life, and reused afterwards.")]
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

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "{} {}v{}", $thing, self.slot, self.generation)
            }
        }
    };
}

handle!(BodyId, "body", "buffers");
handle!(LinkId, "link", "buffer of links");
handle!(JointId, "joint", "buffer of links");
