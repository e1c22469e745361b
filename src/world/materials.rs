//! The backend's array of materials: the table of pairs, and then what each slot is made of.

use crate::backend::Patches;
use crate::layout::{
    BODY_MATERIAL_VECTORS, BodyMaterial, PAIR_MATERIAL_VECTORS, PATCH_MATERIALS, PairMaterial, ShapeVector,
};
use crate::material::{ContactValues, MaterialName, MaterialPair, paired_names};
use crate::space::{Each, Vector};
use crate::{Body, Settings};

#[derive(Default)]
pub(super) struct MaterialArray {
    /// Whether the backend has one. Until then, every slot's is all zeros.
    is_used: bool,
    /// The pairs that were last sent, and the materials that they name.
    pairs: Vec<MaterialPair>,
    names: Vec<MaterialName>,
}

fn table_entry(values: &ContactValues) -> PairMaterial {
    let (given, elasticity) = (|value: Option<f32>| value.unwrap_or(-1.0), values.elasticity());
    PairMaterial {
        friction: given(values.friction),
        restitution: given(values.restitution),
        rolling_friction: Each(values.rolling_friction.map(given)),
        cohesion: given(values.cohesion),
        compliance: given(elasticity.map(|each| 2.0 * each.compliance)),
        shear_compliance: given(elasticity.map(|each| 2.0 * each.shear_compliance)),
        ..PairMaterial::default()
    }
}

/// The pairs among this many materials.
fn triangle(materials: usize) -> usize {
    materials * (materials + 1) / 2
}

impl MaterialArray {
    pub fn pair_vectors(&self) -> u32 {
        triangle(self.names.len()) as u32 * PAIR_MATERIAL_VECTORS
    }

    pub fn vectors(&self, slots: usize) -> u32 {
        if self.is_used { self.pair_vectors() + slots as u32 * BODY_MATERIAL_VECTORS } else { 0 }
    }

    fn number_of(&self, name: MaterialName) -> usize {
        self.names.binary_search(&name).map_or(0, |place| place + 1)
    }

    pub fn is_behind(&self, settings: &Settings) -> bool {
        self.pairs != settings.pairs
    }

    /// Sends the table of pairs. That moves the slots' entries, so they all have to follow.
    pub fn patch_pairs(&mut self, patches: &mut Patches, settings: &Settings) {
        (self.is_used, self.pairs, self.names) = (true, settings.pairs.clone(), paired_names(&settings.pairs));
        let mut table = vec![table_entry(&ContactValues::default()); triangle(self.names.len())];
        for pair in &self.pairs {
            let [a, b] = pair.names.map(|name| self.number_of(name) - 1);
            table[triangle(a.max(b)) + a.min(b)] = table_entry(&pair.values);
        }
        for (place, entry) in table.into_iter().enumerate() {
            patches.push(PATCH_MATERIALS, place * size_of::<PairMaterial>(), entry);
        }
    }

    pub fn patch_slot(&mut self, patches: &mut Patches, slot: usize, body: &Body, settings: &Settings) {
        self.is_used |= settings.is_hertz() || body.cohesion > 0.0;
        if !self.is_used {
            return;
        }
        let elasticity = body.elasticity().unwrap_or_default();
        let material = BodyMaterial {
            hold: if body.is_held() { body.hold } else { Vector::ZERO },
            number: body.material.map_or(0, |name| self.number_of(name) as u32),
            #[cfg(dim3)]
            unused: Vector::ZERO,
            cohesion_root: body.cohesion.sqrt(),
            compliance: elasticity.compliance,
            shear_compliance: elasticity.shear_compliance,
            damping: body.damping,
            angular_damping: body.angular_damping,
        };
        let start = self.pair_vectors() as usize * size_of::<ShapeVector>();
        patches.push(PATCH_MATERIALS, start + slot * size_of::<BodyMaterial>(), material);
    }
}
