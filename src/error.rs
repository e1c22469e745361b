//! The one error type of the library.

use std::fmt::Display;
use std::path::PathBuf;

use crate::{BodyId, JointId, LinkId};

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. A call that refuses its input leaves the world as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is outside its range.
    #[error("{field} is {value}; it must be {requirement}")]
    #[non_exhaustive]
    Invalid {
        /// The value's name, as scene files spell it.
        field: &'static str,
        /// The value that was given.
        value: String,
        /// What would have been accepted.
        requirement: String,
    },
    /// One item of a bulk call was refused, and with it the whole call.
    #[error("item {index}: {cause}")]
    #[non_exhaustive]
    Item {
        /// The item's place in the input, from 0.
        index: usize,
        /// Why it was refused.
        cause: Box<Error>,
    },
    /// The handle's body has been removed.
    #[error("{0} is not in this world; it may have been removed")]
    StaleHandle(BodyId),
    /// The handle's link has been removed, by itself or with one of its bodies.
    #[error("{0} is not in this world; it may have been removed")]
    StaleLink(LinkId),
    /// A contact hook's WGSL was refused.
    #[error("the contact hook{}: {problem}", line.map(|n| format!(", line {n}")).unwrap_or_default())]
    #[non_exhaustive]
    Hook {
        /// The line at fault in the user's own text, from 1, where there is one.
        line: Option<u64>,
        /// What is wrong there.
        problem: String,
    },
    /// The world needs more of something than Shingle or the device allows.
    #[error("{needed} {what} are needed, but the limit is {limit}")]
    #[non_exhaustive]
    Limit {
        /// What ran out.
        what: &'static str,
        /// At least this many are needed.
        needed: u64,
        /// The most that there can be.
        limit: u64,
    },
    /// The system or the GPU refused memory. The call or the step was not carried out, and the world stays usable.
    #[error("out of {memory}: {} MB more for {what} were refused", bytes.div_ceil(1_000_000))]
    #[non_exhaustive]
    OutOfMemory {
        /// Which memory ran out, in words.
        memory: &'static str,
        /// What it was for.
        what: &'static str,
        /// How much was asked for.
        bytes: u64,
    },
    /// A file could not be read, understood or written.
    #[error("{}{}: {problem}", path.display(), line.map(|n| format!(", line {n}")).unwrap_or_default())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// The line at fault, from 1, where there is one.
        line: Option<u64>,
        /// What is wrong there.
        problem: String,
    },
    /// The bytes are not a whole snapshot that this version can open.
    #[error("not a usable snapshot: {0}")]
    Snapshot(String),
    /// The GPU backend was asked for, and the machine has no adapter.
    #[error(
        "no GPU adapter found; install your graphics card's Vulkan, Metal or Direct3D 12 driver, \
         or software Vulkan (on Debian and Ubuntu: apt-get install mesa-vulkan-drivers)"
    )]
    NoAdapter,
    /// The device was lost or refused work. Build a new world, from a snapshot if there is one.
    #[error("the GPU device failed: {0}")]
    Device(String),
    /// The CPU backend could not start its threads.
    #[error("could not start the CPU threads: {0}")]
    Threads(String),
    /// The handle's joint has been removed, by itself or with one of its bodies.
    #[error("{0} is not in this world; it may have been removed")]
    StaleJoint(JointId),
    /// What was given for one world of a batch was refused, and with it the whole call.
    #[error("world {index}: {cause}")]
    #[non_exhaustive]
    World {
        /// The world's number, from 0.
        index: usize,
        /// Why it was refused.
        cause: Box<Error>,
    },
}

impl Error {
    pub(crate) fn invalid(field: &'static str, value: impl Display, requirement: impl Display) -> Self {
        Self::Invalid { field, value: value.to_string(), requirement: requirement.to_string() }
    }

    pub(crate) fn file(path: impl Into<PathBuf>, line: Option<u64>, problem: impl Display) -> Self {
        Self::File { path: path.into(), line, problem: problem.to_string() }
    }

    /// The error of a bulk call that was made for a single item, as that of the item.
    pub(crate) fn of_only_item(self) -> Self {
        if let Self::Item { cause, .. } = self { *cause } else { self }
    }

    #[cfg(feature = "scene")]
    pub(crate) fn in_world(self, index: usize) -> Self {
        Self::World { index, cause: Box::new(self) }
    }

    pub(crate) fn in_item(self, index: usize) -> Self {
        Self::Item { index, cause: Box::new(self) }
    }
}
