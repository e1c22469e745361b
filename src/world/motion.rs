//! The patches that set the parts of a body's motion that edits have changed, and leave the rest to the backend.

use std::mem::{offset_of, take};

use glam::Vec2;

use super::slots::{
    ANGLE, MOTION, OMEGA, OMEGA_CHANGE, POSITION, Slot, VELOCITY, VELOCITY_CHANGE, VELOCITY_X, VELOCITY_Y,
};
use crate::backend::Patches;
use crate::geometry::rotation_of;
use crate::layout::{Motion, PATCH_ADD_TO_MOTIONS, PATCH_MOTIONS};

pub(super) fn patch_motion(patches: &mut Patches, slot: usize, found: &mut Slot, changed: u16) {
    let (velocity_change, omega_change) = (take(&mut found.velocity_change), take(&mut found.spin.omega_change));
    let (body, start) = (&found.body, slot * size_of::<Motion>());
    let (position, angle, velocity, omega) =
        (body.position, body.angle, body.velocity + velocity_change, body.omega + omega_change);
    if changed & MOTION == MOTION {
        let motion = Motion {
            position,
            previous: position,
            velocity,
            rotation: rotation_of(angle),
            angle,
            previous_angle: angle,
            omega,
            ..Motion::default()
        };
        return patches.push(PATCH_MOTIONS, start, motion);
    }
    if changed & POSITION != 0 {
        patches.push(PATCH_MOTIONS, start + offset_of!(Motion, position), [position; 2]);
        patches.push(PATCH_MOTIONS, start + offset_of!(Motion, remainder), Vec2::ZERO);
    }
    if changed & ANGLE != 0 {
        patches.push(PATCH_MOTIONS, start + offset_of!(Motion, rotation), rotation_of(angle));
        // The previous angle and the remainder follow.
        patches.push(PATCH_MOTIONS, start + offset_of!(Motion, angle), [angle, angle, 0.0]);
    }
    let rate = |patches: &mut Patches, offset: usize, (set, value): (u16, f32), (added, change): (u16, f32)| {
        if changed & set != 0 {
            patches.push(PATCH_MOTIONS, start + offset, value);
        } else if changed & added != 0 {
            patches.push(PATCH_ADD_TO_MOTIONS, start + offset, change);
        }
    };
    let offset = offset_of!(Motion, velocity);
    if changed & VELOCITY == VELOCITY {
        patches.push(PATCH_MOTIONS, start + offset, velocity);
    } else {
        rate(patches, offset, (VELOCITY_X, velocity.x), (VELOCITY_CHANGE, velocity_change.x));
        rate(patches, offset + size_of::<f32>(), (VELOCITY_Y, velocity.y), (VELOCITY_CHANGE, velocity_change.y));
    }
    rate(patches, offset_of!(Motion, omega), (OMEGA, omega), (OMEGA_CHANGE, omega_change));
}
