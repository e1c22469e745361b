//! What the bodies of a table or a dump take from the `[[import]]` that reads it.

use super::draft::Draft;
use super::{Scene, check_room, materials};
use crate::{Body, Result, memory};

/// A file that is a scene by itself has the default, under which a material is only a name.
#[derive(Default)]
pub(super) struct Defaults {
    draft: Draft,
    /// The import's keys, if there is one.
    keys: Option<Vec<&'static str>>,
}

impl Defaults {
    pub fn of_import(draft: Draft, keys: Vec<&'static str>) -> Self {
        Self { draft, keys: Some(keys) }
    }

    pub fn has_shape(&self) -> bool {
        self.draft.shape().is_ok()
    }

    /// What a row's values are written over.
    pub fn blank_row(&self) -> Draft {
        let mut draft = self.draft.clone();
        (draft.body.mass, draft.body.density) = (None, None);
        draft
    }

    /// Adds the mass or density, and the material's values, that neither the row nor the import gave.
    pub fn complete(&self, Draft { body, .. }: &mut Draft, scene: &Scene, in_row: impl Fn(&str) -> bool) -> Result<()> {
        let Some(keys) = &self.keys else { return Ok(()) };
        if body.mass.or(body.density).is_none() {
            (body.mass, body.density) = (self.draft.body.mass, self.draft.body.density);
        }
        materials::apply(&scene.materials, body, |key| keys.contains(&key) || in_row(key))
    }

    /// Checks a row's body, and adds it to the scene.
    pub fn add(&self, draft: &Draft, scene: &mut Scene) -> Result<Body> {
        let (body, count) = (draft.finish()?, scene.bodies.len());
        // A file by itself has no settings, so its law is not yet known.
        if self.keys.is_some() {
            body.validate_for_law(&scene.settings)?;
        }
        check_room(count, 1)?;
        memory::reserve("the scene's bodies", &mut scene.bodies, count + 1)?;
        scene.bodies.push(body);
        Ok(body)
    }
}
