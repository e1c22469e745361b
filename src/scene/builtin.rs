//! Finding a built-in scene by its name.

use super::Scene;
use super::colouring::Colouring;
use super::dimension::SCENES;
use crate::{Error, Result};

const DEFAULT_BODIES: usize = 10_000;

type Recipe = fn(usize) -> Result<Scene>;

pub(super) struct Entry {
    name: &'static str,
    about: &'static str,
    colouring: Colouring,
    recipe: Recipe,
    default_bodies: usize,
}

pub(super) const fn entry(name: &'static str, about: &'static str, colouring: Colouring, recipe: Recipe) -> Entry {
    Entry { name, about, colouring, recipe, default_bodies: DEFAULT_BODIES }
}

impl Entry {
    pub const fn sized(self, default_bodies: usize) -> Self {
        Self { default_bodies, ..self }
    }
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    SCENES.iter().map(|entry| entry.name)
}

pub(super) fn about(name: &str) -> Option<&'static str> {
    find(name).map(|entry| entry.about)
}

pub(super) fn scene(name: &str, bodies: Option<usize>) -> Result<Scene> {
    let Some(entry) = find(name) else {
        return Err(Error::invalid("scene", name, format!("one of {}", names().collect::<Vec<_>>().join(", "))));
    };
    Ok(Scene { colouring: entry.colouring, ..(entry.recipe)(bodies.unwrap_or(entry.default_bodies))? })
}

fn find(name: &str) -> Option<&'static Entry> {
    SCENES.iter().find(|entry| entry.name == name)
}

/// Multiples of the golden ratio spread evenly over [0, 1), and any other engine's test can repeat them.
pub(super) fn scatter(index: usize) -> f64 {
    (index as f64 * 0.618_033_988_7).fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_bodies_are_valid_and_too_many_are_refused() {
        for name in names() {
            assert!(scene(name, Some(0)).unwrap().bodies.iter().all(|body| body.validate().is_ok()));
            assert!(matches!(scene(name, Some(usize::MAX)), Err(Error::Limit { .. })));
        }
    }
}
