//! Telling the process that imported the module from its forks.

use std::sync::OnceLock;

static IMPORTER: OnceLock<u32> = OnceLock::new();

pub fn note_import() {
    IMPORTER.get_or_init(std::process::id);
}

pub fn is_fork() -> bool {
    IMPORTER.get() != Some(&std::process::id())
}
