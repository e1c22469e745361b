//! Named materials, the values of a pair of them, and the law by which bodies touch.

use std::collections::HashMap;
use std::sync::{LazyLock, PoisonError, RwLock};

use crate::error::{Error, Result};
use crate::range;
use crate::space::SPIN_FRICTIONS;
use crate::tuning::LEAST_RESTITUTION;

/// The most materials that a world's pairs may name.
pub(crate) const MOST_PAIRED: usize = 255;
const LONGEST_NAME: usize = 64;
pub(crate) const DEFAULT_POISSON_RATIO: f32 = 0.3;

/// The damping ratio that gives a restitution under Hertz's law.
pub(crate) fn damping_ratio(restitution: f32) -> f32 {
    let decrement = -libm::logf(restitution.max(LEAST_RESTITUTION));
    decrement / (std::f32::consts::PI.powi(2) + decrement * decrement).sqrt()
}

/// How touching bodies push on each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContactLaw {
    /// As nearly rigid as the substeps allow.
    #[default]
    Rigid,
    /// With a material's own stiffness: Hertz's normal force and Mindlin's tangential spring. Each dynamic body needs a
    /// [`youngs_modulus`](crate::Body::youngs_modulus), and the world takes no links, joints or sleep.
    Hertz,
}

/// A material's name, as a place in a table that the process shares. That keeps a `Body` small and `Copy`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct MaterialName(u16);

#[derive(Default)]
struct Names {
    texts: Vec<&'static str>,
    places: HashMap<&'static str, MaterialName>,
}

static NAMES: LazyLock<RwLock<Names>> = LazyLock::new(RwLock::default);

impl MaterialName {
    pub fn new(text: &str) -> Result<Self> {
        let is_word = text.starts_with(char::is_alphabetic) && text.trim() == text && !text.contains(char::is_control);
        if !is_word || text.chars().count() > LONGEST_NAME {
            let shown: String = text.chars().take(LONGEST_NAME).collect();
            let needed = format!("a name of up to {LONGEST_NAME} characters that starts with a letter");
            return Err(Error::invalid("material", format!("{shown:?}"), needed));
        }
        let names = &mut *NAMES.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = names.places.get(text) {
            return Ok(known);
        }
        let needed = names.texts.len() as u64 + 1;
        let full = |_| Error::Limit { what: "names of materials", needed, limit: needed - 1 };
        let (name, text) = (Self(names.texts.len().try_into().map_err(full)?), &*text.to_owned().leak());
        names.texts.push(text);
        names.places.insert(text, name);
        Ok(name)
    }

    pub fn text(self) -> &'static str {
        NAMES.read().unwrap_or_else(PoisonError::into_inner).texts[usize::from(self.0)]
    }
}

impl std::fmt::Debug for MaterialName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.text().fmt(formatter)
    }
}

/// What a material, or a pair of them, says of a contact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ContactValues {
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
    pub rolling_friction: [Option<f32>; SPIN_FRICTIONS],
    pub cohesion: Option<f32>,
    pub youngs_modulus: Option<f32>,
    pub poisson_ratio: Option<f32>,
}

impl ContactValues {
    pub fn validate(&self) -> Result<()> {
        let spins = ["rolling_friction", "twisting_friction"].into_iter().zip(self.rolling_friction);
        let ranges = [
            ("friction", self.friction, 0.0, range::LARGEST),
            ("restitution", self.restitution, 0.0, 1.0),
            ("cohesion", self.cohesion, 0.0, range::LARGEST_MASS),
            ("youngs_modulus", self.youngs_modulus, 1e-6, 1e15),
            ("poisson_ratio", self.poisson_ratio, -0.9, 0.5),
        ];
        (ranges.into_iter().chain(spins.map(|(field, value)| (field, value, 0.0, range::LARGEST)))).try_for_each(
            |(field, value, low, high)| value.map_or(Ok(()), |value| range::between(field, value, low, high)),
        )
    }

    pub fn elasticity(&self) -> Option<Elasticity> {
        Some(Elasticity::new(self.youngs_modulus?, self.poisson_ratio.unwrap_or(DEFAULT_POISSON_RATIO)))
    }
}

/// What follows from Young's modulus E and Poisson's ratio ν, with G the shear modulus.
#[derive(Clone, Copy, Default)]
pub(crate) struct Elasticity {
    /// (1 − ν²) / E and (2 − ν) / G. A pair's 1 / E* and 1 / G* are their sums.
    pub compliance: f32,
    pub shear_compliance: f32,
    /// The speed of a Rayleigh wave, at a density of 1.
    pub wave_speed: f32,
}

impl Elasticity {
    pub fn new(youngs_modulus: f32, poisson_ratio: f32) -> Self {
        let shear_modulus = youngs_modulus / (2.0 + 2.0 * poisson_ratio);
        Self {
            compliance: (1.0 - poisson_ratio * poisson_ratio) / youngs_modulus,
            shear_compliance: (2.0 - poisson_ratio) / shear_modulus,
            wave_speed: shear_modulus.sqrt() * (0.1631 * poisson_ratio + 0.8766),
        }
    }
}

/// A named set of values for bodies: see [`Body::material`](crate::Body::material).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Material {
    pub(crate) name: MaterialName,
    pub(crate) density: Option<f32>,
    pub(crate) values: ContactValues,
}

/// The values with which two materials meet, in place of the rules that mix their bodies' own. What is not set here still
/// follows those rules. A `youngs_modulus` counts as that of both.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct MaterialPair {
    pub(crate) names: [MaterialName; 2],
    pub(crate) values: ContactValues,
}

macro_rules! setters {
    ($($(#[$only:meta])* $name:ident => $field:ident $([$place:literal])?,)*) => {$(
        #[doc = concat!("See [`Body::", stringify!($name), "`](super::Body::", stringify!($name), ").")]
        $(#[$only])*
        pub fn $name(mut self, $name: f32) -> Self {
            self.values.$field$([$place])? = Some($name);
            self
        }
    )*};
}

macro_rules! contact_setters {
    () => {
        setters! {
            friction => friction,
            restitution => restitution,
            rolling_friction => rolling_friction[0],
            #[cfg(dim3)]
            twisting_friction => rolling_friction[1],
            cohesion => cohesion,
            youngs_modulus => youngs_modulus,
            poisson_ratio => poisson_ratio,
        }
    };
}

impl Material {
    /// A material with no values yet. Its name starts with a letter, and has up to 64 characters.
    pub fn new(name: &str) -> Result<Self> {
        Ok(Self { name: MaterialName::new(name)?, density: None, values: ContactValues::default() })
    }

    /// See [`Body::density`](crate::Body::density).
    pub fn density(self, density: f32) -> Self {
        Self { density: Some(density), ..self }
    }

    contact_setters!();

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    /// Checks every value.
    pub fn validate(&self) -> Result<()> {
        self.density.map_or(Ok(()), |density| range::between("density", density, 0.0, range::LARGEST_MASS))?;
        self.values.validate()
    }
}

impl MaterialPair {
    /// The pair of these two, in either order, with no values yet. They may be the same.
    pub fn new(a: &Material, b: &Material) -> Self {
        let mut names = [a.name, b.name];
        names.sort_by_key(|name| name.text());
        Self { names, values: ContactValues::default() }
    }

    contact_setters!();

    /// The names of its materials.
    pub fn names(&self) -> [&'static str; 2] {
        self.names.map(MaterialName::text)
    }

    /// Checks every value.
    pub fn validate(&self) -> Result<()> {
        if let (Some(ratio), None) = (self.values.poisson_ratio, self.values.youngs_modulus) {
            return Err(Error::invalid("poisson_ratio", ratio, "left out of a pair that has no youngs_modulus"));
        }
        self.values.validate()
    }
}

/// The materials that some pairs name, in order.
pub(crate) fn paired_names(pairs: &[MaterialPair]) -> Vec<MaterialName> {
    let mut names: Vec<_> = pairs.iter().flat_map(|pair| pair.names).collect();
    names.sort_unstable();
    names.dedup();
    names
}

pub(crate) fn validate_pairs(pairs: &[MaterialPair]) -> Result<()> {
    let named = paired_names(pairs).len();
    if named > MOST_PAIRED {
        return Err(Error::Limit { what: "materials in pairs", needed: named as u64, limit: MOST_PAIRED as u64 });
    }
    let mut seen = std::collections::HashSet::new();
    if let Some([a, b]) = pairs.iter().find(|pair| !seen.insert(pair.names)).map(MaterialPair::names) {
        return Err(Error::invalid("the pair", format!("{a} and {b} again"), "given once"));
    }
    pairs.iter().try_for_each(MaterialPair::validate)
}
