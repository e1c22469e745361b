//! The outputs that could not be written. One that fails does not take the others with it.

use anyhow::{Result, anyhow};

#[derive(Default)]
pub struct Failures(Vec<String>);

impl Failures {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn note(&mut self, written: Result<()>) {
        // A snapshot that failed as a checkpoint is tried again at the end.
        let message = written.err().map(|error| format!("{error:#}")).filter(|message| !self.0.contains(message));
        self.0.extend(message);
    }

    /// Adds to an output that grows with the run. If that fails the output is dropped, which frees its draft's room.
    pub fn append_to<T>(&mut self, output: &mut Option<T>, append: impl FnOnce(&mut T) -> Result<()>) {
        if let Some(Err(error)) = output.as_mut().map(append) {
            *output = None;
            self.note(Err(error));
        }
    }

    pub fn into_error(self, step: u64) -> anyhow::Error {
        anyhow!("{}; the run ended after step {step}, and any other outputs are as of that step", self.0.join("; "))
    }
}
