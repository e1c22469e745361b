//! A scene's named materials, and what a body takes from the one that it names.

use super::Simulation;
use super::spelling::{quote, unknown};
use crate::material::ContactValues;
use crate::{Body, Error, Material, MaterialPair, Result};

type Value = fn(&mut ContactValues) -> &mut Option<f32>;

/// The keys that a material, a pair and a body share.
pub(super) const CONTACT_KEYS: &[(&str, Value)] = &[
    ("friction", |values| &mut values.friction),
    ("restitution", |values| &mut values.restitution),
    ("rolling_friction", |values| &mut values.rolling_friction[0]),
    #[cfg(dim3)]
    ("twisting_friction", |values| &mut values.rolling_friction[1]),
    ("cohesion", |values| &mut values.cohesion),
    ("youngs_modulus", |values| &mut values.youngs_modulus),
    ("poisson_ratio", |values| &mut values.poisson_ratio),
];

impl ContactValues {
    fn given(mut self) -> impl Iterator<Item = (&'static str, f32)> {
        CONTACT_KEYS.iter().filter_map(move |(key, value)| Some((*key, (*value(&mut self))?)))
    }

    fn with(mut self, key: &str, number: f32) -> Result<Self> {
        let stranger = || Error::invalid("a value", quote(key), "one of those that a material or a pair has");
        let (_, value) = CONTACT_KEYS.iter().find(|(known, _)| *known == key).ok_or_else(stranger)?;
        *value(&mut self) = Some(number);
        Ok(self)
    }
}

impl Material {
    /// The values that it has, under the keys of a `[[material]]`.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
        self.density.map(|density| ("density", density)).into_iter().chain(self.values.given())
    }

    /// Sets one of the [`values`](Self::values).
    pub fn with_value(self, key: &str, value: f32) -> Result<Self> {
        Ok(if key == "density" { self.density(value) } else { Self { values: self.values.with(key, value)?, ..self } })
    }
}

impl MaterialPair {
    /// The values that it has, under the keys of a `[[pair]]`.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
        self.values.given()
    }

    /// Sets one of the [`values`](Self::values).
    pub fn with_value(self, key: &str, value: f32) -> Result<Self> {
        Ok(Self { values: self.values.with(key, value)?, ..self })
    }
}

impl Simulation {
    /// Its scene's materials, for bodies that are added later. A snapshot keeps them.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// Replaces the [`materials`](Self::materials). Bodies keep the values that they have.
    pub fn set_materials(&mut self, materials: Vec<Material>) {
        self.materials = materials;
    }
}

pub(super) fn named<'a>(materials: &'a [Material], name: &str) -> Result<&'a Material> {
    materials.iter().find(|material| material.name() == name).ok_or_else(|| unknown_name(materials, name))
}

fn unknown_name(materials: &[Material], name: &str) -> Error {
    let hint = match materials {
        [] => "the scene has none".to_owned(),
        _ => unknown("material", name, materials.iter().map(|material| material.name())),
    };
    Error::invalid("material", quote(name), format!("the name of a [[material]]: {hint}"))
}

/// Gives a body its material's values, but for the keys that it has of its own.
pub(super) fn apply(materials: &[Material], body: &mut Body, is_own: impl Fn(&str) -> bool) -> Result<()> {
    let Some(name) = body.material else { return Ok(()) };
    let found = materials.iter().find(|material| material.name == name);
    let mut material = *found.ok_or_else(|| unknown_name(materials, name.text()))?;
    for (_, value) in CONTACT_KEYS.iter().filter(|(key, _)| is_own(key)) {
        *value(&mut material.values) = None;
    }
    material.density = body.density.or(material.density);
    *body = body.material(&material);
    Ok(())
}
