//! Arrays on their way in and out. Those that come in are copied, since other threads run once the GIL is let go.

use numpy::{Element, IntoPyArray, PyArray1, PyArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::components::{AXES, Components};

/// A value for each row, or one that all rows share.
pub struct Values<T>(pub Vec<T>);

impl<T: Element + Copy> FromPyObject<'_, '_> for Values<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(object.cast::<PyArray1<T>>()?.to_vec()?))
    }
}

impl<T: Copy> Values<T> {
    pub fn at(&self, row: usize) -> T {
        at(&self.0, row)
    }
}

impl Values<f32> {
    /// For an array that holds one row's components after another's.
    pub fn vector_at<V: Components>(&self, row: usize) -> V {
        V::from_components(if self.0.len() == V::COUNT { &self.0 } else { &self.0[row * V::COUNT..] })
    }
}

pub fn at<T: Copy>(values: &[T], row: usize) -> T {
    if let [shared] = values { *shared } else { values[row] }
}

/// Named arrays of one length, which the Python half joins into a structured array.
pub struct Table<'py>(pub Bound<'py, PyDict>);

impl<'py> Table<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self(PyDict::new(py))
    }

    pub fn put<T: Element>(&self, name: &str, values: impl IntoIterator<Item = T>) -> PyResult<()> {
        self.0.set_item(name, Vec::from_iter(values).into_pyarray(self.0.py()))
    }

    pub fn put_ids(&self, name: &str, ids: impl IntoIterator<Item = u64>) -> PyResult<()> {
        self.put(name, ids.into_iter().map(u64::cast_signed))
    }

    /// Puts -1 where there is none.
    pub fn put_optional_ids(&self, name: &str, ids: impl IntoIterator<Item = Option<u64>>) -> PyResult<()> {
        self.put(name, ids.into_iter().map(|id| id.map_or(-1, u64::cast_signed)))
    }

    /// Puts a column for each component.
    pub fn put_components<V: Components>(
        &self,
        names: &[impl AsRef<str>],
        values: impl Iterator<Item = V> + Clone,
    ) -> PyResult<()> {
        let column = |index: usize| values.clone().map(move |value| value.components()[index]);
        names.iter().enumerate().try_for_each(|(index, name)| self.put(name.as_ref(), column(index)))
    }

    /// Puts a column for each axis, named by its letter after the prefix.
    pub fn put_vectors<V: Components>(&self, prefix: &str, vectors: impl Iterator<Item = V> + Clone) -> PyResult<()> {
        self.put_components(&AXES.map(|axis| format!("{prefix}{axis}"))[..V::COUNT], vectors)
    }

    /// Puts each value's index among the `known`.
    pub fn put_codes<T: PartialEq>(
        &self,
        name: &str,
        known: &[(&str, T)],
        values: impl IntoIterator<Item = T>,
    ) -> PyResult<()> {
        let code = |value| (0_u8..).zip(known).find_map(|(code, (_, known))| (*known == value).then_some(code));
        let codes: Option<Vec<u8>> = values.into_iter().map(code).collect();
        self.put(name, codes.ok_or_else(|| unknown_to_python(name))?)
    }
}

pub fn unknown_to_python(column: &str) -> PyErr {
    PyTypeError::new_err(format!("the column {column} holds a value that has no form in Python"))
}
