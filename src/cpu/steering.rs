//! Gives each steered body the acceleration that takes it to its target velocity in this step, or as much of that as it
//! has. Reads: steerings, motions. Rewrites: properties' accelerations.

use rayon::prelude::*;

use super::arrays::{Arrays, CHUNK};
use super::math::dimension::bounded;
use crate::layout::Params;

pub(crate) fn steer(params: &Params, Arrays { properties, motions, steerings, .. }: &mut Arrays) {
    let (bodies, worlds) = properties.split_at_mut(params.slot_count as usize);
    let after_slots = Params { slot_count: 0, ..*params };
    let all = (bodies, &*motions, &*steerings).into_par_iter().with_min_len(CHUNK).enumerate();
    all.for_each(|(slot, (body, motion, steering))| {
        if steering.max_acceleration > 0.0 {
            let unsteered = steering.standing + after_slots.around(worlds, slot as u32).gravity * body.gravity_scale;
            let wanted = bounded((steering.target_velocity - motion.velocity) / params.dt - unsteered);
            let share = steering.max_acceleration / wanted.length().max(steering.max_acceleration);
            body.acceleration = steering.standing + share * wanted;
        }
    });
}
