//! The `[[material]]` and `[[pair]]` entries.

use std::collections::HashSet;

use super::table::{Item, Table};
use crate::material::{ContactValues, validate_pairs};
use crate::scene::csv::is_missing;
use crate::scene::materials::{CONTACT_KEYS, named};
use crate::{Material, MaterialPair, Result};

pub(super) fn materials(root: Table<'_>) -> Result<Vec<Material>> {
    let (mut materials, mut names) = (Vec::new(), HashSet::new());
    for table in root.tables("material")? {
        let values = values(table, &["name", "density"])?;
        let name = table.require("name")?;
        let material = Material::new(name.string()?).map_err(|error| name.error(error))?;
        if is_missing(material.name()) {
            return Err(name.refuse("another name, since a table's cell with this one is an empty cell"));
        }
        if !names.insert(material.name) {
            return Err(name.refuse("a name that no other [[material]] has"));
        }
        let material = Material { density: table.optional("density", Item::number)?, values, ..material };
        material.validate().map_err(|error| table.locate(error))?;
        materials.push(material);
    }
    Ok(materials)
}

pub(super) fn pairs(root: Table<'_>, materials: &[Material]) -> Result<Vec<MaterialPair>> {
    let (mut pairs, mut seen) = (Vec::new(), HashSet::new());
    for table in root.tables("pair")? {
        let values = values(table, &["materials"])?;
        let names = table.require("materials")?;
        let Some(&[a, b]) = names.list().as_deref() else {
            return Err(names.refuse("two names in brackets, such as [\"sand\", \"steel\"]"));
        };
        let [a, b] = [a, b].map(|name| named(materials, name.string()?).map_err(|error| name.error(error)));
        let pair = MaterialPair { values, ..MaterialPair::new(a?, b?) };
        if !seen.insert(pair.names) {
            return Err(names.error(format!("the pair of {} comes twice; keep one", pair.names().join(" and "))));
        }
        pair.validate().map_err(|error| table.locate(error))?;
        pairs.push(pair);
    }
    validate_pairs(&pairs).map_err(|error| root.text.error_at(root.offset_of("pair"), error))?;
    Ok(pairs)
}

fn values(table: Table<'_>, own_keys: &[&'static str]) -> Result<ContactValues> {
    table.allow("key", own_keys.iter().copied().chain(CONTACT_KEYS.iter().map(|(key, _)| *key)))?;
    let mut values = ContactValues::default();
    for (key, value) in CONTACT_KEYS {
        *value(&mut values) = table.optional(key, Item::number)?;
    }
    Ok(values)
}
