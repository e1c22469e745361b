//! Marks the sensors that a body overlaps at any time in a substep's move.

use crate::cpu::math::dimension::Twist;
use crate::cpu::narrow_phase::collider::{Collider, Scene};
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::layout::{CONTACT_SENSED, SENSOR};
use crate::tuning::TOUCH_SLOP;

/// The move bends after the time `bend`, if the body had an impact.
pub(crate) fn sense(scene: &Scene, own: &Collider, list: &mut [HalfContact], bend: f32, step: Twist) {
    for contact in list.iter_mut().filter(|contact| contact.start.body_flags & SENSOR != 0) {
        if contact.flags & CONTACT_SENSED == 0 {
            let pair = contact.pair(scene, own);
            let (inset, before) = (TOUCH_SLOP * pair.size, bend * pair.velocity());
            let after = pair.relative(scene.params.h, step) - before;
            if pair.sweep(inset, pair.delta, before).min(pair.sweep(inset, pair.delta + before, after)) <= 1.0 {
                contact.flags |= CONTACT_SENSED;
            }
        }
    }
}
