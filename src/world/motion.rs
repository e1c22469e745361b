//! The patches that set the parts of a body's motion that edits have changed, and leave the rest to the backend.

use std::mem::{offset_of, replace, take};

use glam::Vec2;

use super::slots::{
    ANGLE, MOTION, OMEGA, OMEGA_CHANGE, POSITION, Slot, VELOCITY, VELOCITY_CHANGE, VELOCITY_X, VELOCITY_Y,
};
use crate::backend::Patches;
use crate::geometry::rotation_of;
use crate::layout::{Motion, PATCH_ADD_TO_MOTIONS, PATCH_MOTIONS, PATCH_POSE, PoseEdit};

/// `centre` is in the body's own frame.
pub(super) fn patch_motion(patches: &mut Patches, slot: usize, found: &mut Slot, changed: u16, centre: Vec2) {
    let old_centre = replace(&mut found.sent_centre, centre);
    let (velocity_change, omega_change) = (take(&mut found.velocity_change), take(&mut found.spin.omega_change));
    let (body, start) = (&found.body, slot * size_of::<Motion>());
    let (position, angle, velocity, omega) =
        (body.position, body.angle, body.velocity + velocity_change, body.omega + omega_change);
    if changed & MOTION == MOTION {
        let position = if centre == Vec2::ZERO { position } else { position + rotation_of(angle).rotate(centre) };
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
    let (moves, turns) = (changed & POSITION != 0, changed & ANGLE != 0);
    if centre != old_centre || (centre != Vec2::ZERO && (moves || turns)) {
        // Only the backend knows the rest of its pose.
        let (sets_origin, sets_rotation, rotation) = (moves.into(), turns.into(), rotation_of(angle));
        let edit = PoseEdit { old_centre, new_centre: centre, origin: position, rotation, sets_origin, sets_rotation };
        patches.push(PATCH_POSE, start, edit);
    } else {
        if moves {
            patches.push(PATCH_MOTIONS, start + offset_of!(Motion, position), [position; 2]);
            patches.push(PATCH_MOTIONS, start + offset_of!(Motion, remainder), Vec2::ZERO);
        }
        if turns {
            patches.push(PATCH_MOTIONS, start + offset_of!(Motion, rotation), rotation_of(angle));
        }
    }
    if turns {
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
