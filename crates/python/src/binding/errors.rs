//! The library's errors as Python's exceptions.

use pyo3::exceptions::{PyMemoryError, PyRuntimeError};

use super::library::Error;
use crate::failure::Failure;

/// For a bulk call in which each of the user's rows became this many items.
pub fn in_rows(error: Error, items_per_row: usize) -> Failure {
    match error {
        Error::Item { index, cause, .. } => Failure::value(format!("row {}: {cause}", index / items_per_row)),
        Error::NoAdapter | Error::Device(_) | Error::Threads(_) => PyRuntimeError::new_err(error.to_string()).into(),
        Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()).into(),
        _ => Failure::value(error.to_string()),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        in_rows(error, 1)
    }
}
