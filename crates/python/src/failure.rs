//! Exceptions that are made without the GIL.

use pyo3::PyErr;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception in waiting.
pub struct Failure(PyErr);

impl Failure {
    pub fn value(message: String) -> Self {
        Self(PyValueError::new_err(message))
    }

    pub fn runtime(message: &'static str) -> Self {
        Self(PyRuntimeError::new_err(message))
    }

    pub fn system(cause: impl ToString) -> Self {
        Self(PyOSError::new_err(cause.to_string()))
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
