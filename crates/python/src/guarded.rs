//! The lock around a world or a batch, which also keeps forks away from it.

use parking_lot::FairMutex;
use pyo3::prelude::*;

use crate::failure::{Failure, Result};
use crate::hook;

pub struct Guarded<R> {
    /// Fair, so that a thread that waits for it gets in between two batches of another's steps. It is `None` only
    /// while this is dropped.
    run: Option<FairMutex<R>>,
    process: u32,
    /// What a fork is told.
    refusal: &'static str,
}

impl<R> Guarded<R> {
    pub fn new(run: R, refusal: &'static str) -> Self {
        Self { run: Some(FairMutex::new(run)), process: std::process::id(), refusal }
    }

    /// The only way to the run. No thread waits for the lock while it holds the GIL, so they cannot deadlock.
    pub fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut R) -> Result<T> + Send) -> Result<T>
    where
        R: Send,
    {
        let run = self.run.as_ref().filter(|_| !self.is_inherited()).ok_or_else(|| Failure::runtime(self.refusal))?;
        hook::refuse_inside()?;
        py.detach(|| work(&mut run.lock()))
    }

    fn is_inherited(&self) -> bool {
        self.process != std::process::id()
    }
}

impl<R> Drop for Guarded<R> {
    /// In a fork, closing a device would wait for threads that only the parent has.
    fn drop(&mut self) {
        if self.is_inherited() {
            std::mem::forget(self.run.take());
        }
    }
}
