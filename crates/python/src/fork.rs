//! Telling the process that imported the module from its forks.

use std::sync::OnceLock;

use crate::failure::{Failure, Result};

static IMPORTER: OnceLock<u32> = OnceLock::new();

pub fn note_import() {
    IMPORTER.get_or_init(std::process::id);
}

pub fn is_fork() -> bool {
    IMPORTER.get() != Some(&std::process::id())
}

/// Runs work that uses rayon. A fork inherits the global pool without its threads, and would wait on it for ever.
pub fn with_threads<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if is_fork() { rayon::ThreadPoolBuilder::new().build().map_err(Failure::system)?.install(work) } else { work() }
}
