//! Bodies' fields as the library's columns, and back.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use super::library::scene::{Column, read_columns};
use super::library::{self, Body, Kind, Shape};
use crate::columns::{Table, Values, at, unknown_to_python};

/// A kind crosses as its index here.
pub const KINDS: [(&str, Kind); 3] =
    [("dynamic", Kind::Dynamic), ("kinematic", Kind::Kinematic), ("static", Kind::Static)];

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
    pub fn get(&self, wanted: &str) -> Option<&Column> {
        self.0.iter().find_map(|(name, column)| (name == wanted).then_some(column))
    }

    pub fn number(&self, name: &str, row: usize) -> Option<f32> {
        if let Column::Numbers(values) = self.get(name)? { Some(at(values, row)) } else { None }
    }

    /// The shape that each row's sizes and lists describe.
    pub fn shapes(&self, rows: usize) -> library::Result<Vec<Shape>> {
        let names =
            ["radius", "width", "height", "depth", "length", "points", "chain", "closed", "mesh", "scale", "parts"];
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

pub fn put(table: &Table<'_>, name: &str, column: Column) -> PyResult<()> {
    match column {
        Column::Numbers(values) => table.put(name, values),
        Column::Layers(values) => table.put(name, values),
        Column::Wholes(values) => table.put(name, values),
        Column::Flags(values) => table.put(name, values),
        Column::Kinds(values) => table.put_codes(name, &KINDS, values),
        Column::Lists(texts) => {
            table.put(name, texts.iter().map(|text| PyString::new(table.0.py(), text).into_any().unbind()))
        }
        _ => Err(unknown_to_python(name)),
    }
}
