//! The list of hidden files and folders that exist now, for a thread that must end the process without unwinding.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A draft's place on the list. Drop it after the draft itself.
pub struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        lock().retain(|path| *path != self.0);
    }
}

fn lock() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a draft and lists it, with no moment between the two at which the process can end.
pub fn list<T>(make: impl FnOnce() -> Result<T>, path_of: fn(&T) -> &Path) -> Result<(T, Listing)> {
    let mut drafts = lock();
    let draft = make()?;
    let path = path_of(&draft).to_owned();
    drafts.push(path.clone());
    Ok((draft, Listing(path)))
}

/// Does some brief work on a listed folder, which must not be removed meanwhile.
pub fn undisturbed<T>(work: impl FnOnce() -> T) -> T {
    let _drafts = lock();
    work()
}

/// Removes every draft, and stalls any thread that would make another.
pub fn remove_all_for_good() {
    let drafts = lock();
    for path in drafts.iter() {
        // One that has just been committed is no longer there.
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    std::mem::forget(drafts);
}
