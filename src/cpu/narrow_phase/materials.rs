//! What two bodies' materials make of their pair: by the rules, or as the table of pairs says.

use super::collider::Scene;
use crate::layout::{BODY_MATERIAL_VECTORS, BodyMaterial, PAIR_MATERIAL_VECTORS, PairMaterial, Proxy};
use crate::space::{SPIN_FRICTIONS, Vector, each};

impl BodyMaterial {
    pub fn is_held(&self) -> bool {
        self.hold != Vector::ZERO
    }
}

impl Scene<'_> {
    #[inline]
    pub fn material_of(&self, slot: u32) -> BodyMaterial {
        let place = (self.params.pair_vectors + slot * BODY_MATERIAL_VECTORS) as usize;
        let vectors = self.materials.get(place..place + BODY_MATERIAL_VECTORS as usize);
        vectors.map(|vectors| bytemuck::cast_slice(vectors)[0]).unwrap_or_default()
    }

    #[inline]
    pub fn mixture(&self, own: &Proxy, other: &Proxy) -> PairMaterial {
        let (ours, theirs) = (self.material_of(own.slot), self.material_of(other.slot));
        let ruled = PairMaterial {
            friction: own.friction_root * other.friction_root,
            restitution: own.restitution.max(other.restitution),
            rolling_friction: each!(k in SPIN_FRICTIONS => own.rolling_friction[k].max(other.rolling_friction[k])),
            cohesion: ours.cohesion_root * theirs.cohesion_root,
            compliance: ours.compliance + theirs.compliance,
            shear_compliance: ours.shear_compliance + theirs.shear_compliance,
            ..PairMaterial::default()
        };
        let (Some(low), high) = (ours.number.min(theirs.number).checked_sub(1), ours.number.max(theirs.number)) else {
            return ruled;
        };
        let place = (high * (high - 1) / 2 + low) * PAIR_MATERIAL_VECTORS;
        let vectors = &self.materials[place as usize..][..PAIR_MATERIAL_VECTORS as usize];
        let given: PairMaterial = bytemuck::cast_slice(vectors)[0];
        let or = |given: f32, ruled: f32| if given < 0.0 { ruled } else { given };
        PairMaterial {
            friction: or(given.friction, ruled.friction),
            restitution: or(given.restitution, ruled.restitution),
            rolling_friction: each!(k in SPIN_FRICTIONS => or(given.rolling_friction[k], ruled.rolling_friction[k])),
            cohesion: or(given.cohesion, ruled.cohesion),
            compliance: or(given.compliance, ruled.compliance),
            shear_compliance: or(given.shear_compliance, ruled.shear_compliance),
            ..ruled
        }
    }
}
