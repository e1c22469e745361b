//! Arrays on their way in and out. Those that come in are copied, since other threads run once the GIL is let go.

use numpy::{Element, IntoPyArray, PyArray1, PyArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use shingle::glam::Vec2;
use shingle::scene::{Column, read_columns};
use shingle::{Body, Kind, Shape};

/// A kind crosses as its index here.
pub const KINDS: [(&str, Kind); 3] =
    [("dynamic", Kind::Dynamic), ("kinematic", Kind::Kinematic), ("static", Kind::Static)];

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
    /// For an array that holds x and y by turns.
    pub fn vector_at(&self, row: usize) -> Vec2 {
        at(self.0.as_chunks().0, row).into()
    }
}

pub fn at<T: Copy>(values: &[T], row: usize) -> T {
    if let [shared] = values { *shared } else { values[row] }
}

/// Bodies' fields, by name.
pub struct Fields(pub Vec<(String, Column)>);

impl FromPyObject<'_, '_> for Fields {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let fields = object.cast::<PyDict>()?;
        fields.iter().map(|(name, array)| Ok((name.extract()?, column(&array)?))).collect::<PyResult<_>>().map(Self)
    }
}

impl Fields {
    /// The shape that each row's sizes and lists describe.
    pub fn shapes(&self, rows: usize) -> shingle::Result<Vec<Shape>> {
        let names = ["radius", "width", "height", "length", "points", "chain", "closed", "parts"];
        let columns: Vec<_> = self.0.iter().filter(|(name, _)| names.contains(&name.as_str())).cloned().collect();
        Ok(read_columns(rows, &columns)?.iter().map(Body::get_shape).collect())
    }
}

fn column(array: &Bound<'_, PyAny>) -> PyResult<Column> {
    if let Ok(Values(numbers)) = array.extract() {
        Ok(Column::Numbers(numbers))
    } else if let Ok(Values(layers)) = array.extract() {
        Ok(Column::Layers(layers))
    } else if let Ok(Values(wholes)) = array.extract() {
        Ok(Column::Wholes(wholes))
    } else if let Ok(Values(flags)) = array.extract() {
        Ok(Column::Flags(flags))
    } else if array.is_instance_of::<PyList>() {
        array.extract().map(Column::Lists)
    } else {
        let Values::<u8>(codes) = array.extract()?;
        let kinds: Option<_> = codes.iter().map(|&code| Some(KINDS.get(usize::from(code))?.1)).collect();
        kinds.map(Column::Kinds).ok_or_else(|| PyValueError::new_err("no kind has this code"))
    }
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

    pub fn put_vectors(&self, [x, y]: [&str; 2], vectors: impl Iterator<Item = Vec2> + Clone) -> PyResult<()> {
        self.put(x, vectors.clone().map(|vector| vector.x))?;
        self.put(y, vectors.map(|vector| vector.y))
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

    pub fn put_column(&self, name: &str, column: Column) -> PyResult<()> {
        match column {
            Column::Numbers(values) => self.put(name, values),
            Column::Layers(values) => self.put(name, values),
            Column::Wholes(values) => self.put(name, values),
            Column::Flags(values) => self.put(name, values),
            Column::Kinds(values) => self.put_codes(name, &KINDS, values),
            Column::Lists(texts) => {
                self.put(name, texts.iter().map(|text| PyString::new(self.0.py(), text).into_any().unbind()))
            }
            _ => Err(unknown_to_python(name)),
        }
    }
}

fn unknown_to_python(column: &str) -> PyErr {
    PyTypeError::new_err(format!("the column {column} holds a value that has no form in Python"))
}
