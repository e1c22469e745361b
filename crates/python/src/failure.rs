//! The library's errors as Python's exceptions.

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use shingle::Error;

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception in waiting. Making one needs no GIL.
pub struct Failure(PyErr);

impl Failure {
    pub fn value(message: String) -> Self {
        Self(PyValueError::new_err(message))
    }

    pub fn runtime(message: &'static str) -> Self {
        Self(PyRuntimeError::new_err(message))
    }

    pub fn writing(cause: impl ToString) -> Self {
        Self(PyOSError::new_err(cause.to_string()))
    }

    /// For a bulk call in which each of the user's rows became this many items.
    pub fn in_rows(error: Error, items_per_row: usize) -> Self {
        match error {
            Error::Item { index, cause, .. } => Self::value(format!("row {}: {cause}", index / items_per_row)),
            Error::NoAdapter | Error::Device(_) | Error::Threads(_) => Self(PyRuntimeError::new_err(error.to_string())),
            Error::OutOfMemory { .. } => Self(PyMemoryError::new_err(error.to_string())),
            _ => Self::value(error.to_string()),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::in_rows(error, 1)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
