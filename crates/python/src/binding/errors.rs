//! The library's errors as Python's exceptions.

use pyo3::exceptions::{PyMemoryError, PyRuntimeError};

use super::library::Error;
use crate::failure::Failure;

/// For a bulk call whose items are not the user's rows.
pub fn in_rows(error: Error, row_of: impl FnOnce(usize) -> usize) -> Failure {
    match error {
        Error::Item { index, cause, .. } => Failure::value(format!("row {}: {cause}", row_of(index))),
        Error::NoAdapter | Error::Device(_) | Error::Threads(_) => PyRuntimeError::new_err(error.to_string()).into(),
        Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()).into(),
        _ => Failure::value(error.to_string().replace("--ignore-columns", "ignore_columns")),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        in_rows(error, |item| item)
    }
}
