//! Named materials and their pairs, from Python and back, and what a body takes from the one that it names.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use super::fields::Fields;
use super::library::scene::Column;
use super::library::{self, Body, Material, MaterialPair};
use crate::failure::{Failure, Result};

/// Numbers, under the keys of a scene file.
type Values = Vec<(String, f32)>;
pub type NewMaterial = (String, Values);
pub type NewPair = ([String; 2], Values);

/// The known materials, and then the new ones.
pub fn joined(known: &[Material], new: &[NewMaterial]) -> Result<Vec<Material>> {
    let mut all = known.to_vec();
    for (name, values) in new {
        let made =
            values.iter().try_fold(Material::new(name)?, |material, (key, value)| material.with_value(key, *value))?;
        made.validate().map_err(|error| Failure::value(format!("material {name:?}: {error}")))?;
        match all.iter().find(|material| material.name() == name) {
            None => all.push(made),
            Some(old) if *old == made => {}
            Some(_) => {
                return Err(Failure::value(format!(
                    "material {name:?} already has other values, which its bodies would keep; \
                     define another name, and edit their material"
                )));
            }
        }
    }
    Ok(all)
}

pub fn pair(materials: &[Material], ([a, b], values): &NewPair) -> Result<MaterialPair> {
    let refuse = |problem| Failure::value(format!("the pair of {a:?} and {b:?}: {problem}"));
    let blank = MaterialPair::new(named(materials, a).map_err(refuse)?, named(materials, b).map_err(refuse)?);
    let made = values.iter().try_fold(blank, |pair, (key, value)| pair.with_value(key, *value))?;
    made.validate().map_err(|error| refuse(error.to_string()))?;
    Ok(made)
}

fn named<'a>(materials: &'a [Material], name: &str) -> std::result::Result<&'a Material, String> {
    materials.iter().find(|material| material.name() == name).ok_or_else(|| {
        let known = Vec::from_iter(materials.iter().map(Material::name)).join(", ");
        let known = if known.is_empty() { "this world has none" } else { &known };
        format!("material is {name:?}; it must be a name from the setting materials ({known})")
    })
}

/// A row's material, if it names one, without the values that the row has of its own.
pub fn of_row(materials: &[Material], fields: &Fields, row: usize) -> Result<Option<Material>> {
    let Some(Column::Lists(names)) = fields.get("material") else { return Ok(None) };
    let name = &names[if names.len() == 1 { 0 } else { row }];
    if name.is_empty() {
        return Ok(None);
    }
    let material = named(materials, name).map_err(|problem| Failure::value(format!("row {row}: {problem}")))?;
    let is_own = |key| match key {
        "density" => fields.get(key).or(fields.get("mass")).is_some(),
        // An array has no empty cells, so 0 stands for one.
        "youngs_modulus" => fields.number(key, row).is_some_and(|modulus| modulus != 0.0),
        _ => fields.get(key).is_some(),
    };
    let mut rest = material.values().filter(|&(key, _)| !is_own(key));
    Ok(Some(rest.try_fold(Material::new(name)?, |material, (key, value)| material.with_value(key, value))?))
}

/// The bodies that these fields describe, each with its material's values.
pub fn bodies(materials: &[Material], fields: &Fields, rows: usize) -> Result<Vec<Body>> {
    let mut bodies = library::scene::read_columns(rows, &fields.0)?;
    for (row, body) in bodies.iter_mut().enumerate().filter(|(_, body)| body.get_material().is_some()) {
        if let Some(material) = of_row(materials, fields, row)? {
            *body = body.material(&material);
        }
    }
    Ok(bodies)
}

pub fn describe<'py>(py: Python<'py>, materials: &[Material]) -> PyResult<Bound<'py, PyDict>> {
    let entry = |material: &Material| Ok((material.name(), material.values().into_py_dict(py)?));
    materials.iter().map(entry).collect::<PyResult<Vec<_>>>()?.into_py_dict(py)
}

pub fn describe_pairs<'py>(py: Python<'py>, pairs: &[MaterialPair]) -> PyResult<Bound<'py, PyDict>> {
    let entry = |pair: &MaterialPair| Ok((<(_, _)>::from(pair.names()), pair.values().into_py_dict(py)?));
    pairs.iter().map(entry).collect::<PyResult<Vec<_>>>()?.into_py_dict(py)
}
