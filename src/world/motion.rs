//! The patches that set the parts of a body's motion that edits have changed, and leave the rest to the backend.

use std::mem::{offset_of, replace, take};

use super::slots::{ANGLE, MOTION, OMEGA, OMEGA_CHANGE, POSITION, Slot, VELOCITY, VELOCITY_CHANGE, VELOCITY_X};
#[cfg(dim3)]
use crate::Body;
use crate::backend::Patches;
use crate::layout::{Motion, PATCH_ADD_TO_MOTIONS, PATCH_MOTIONS, PATCH_POSE, PoseEdit};
#[cfg(dim3)]
use crate::layout::{PATCH_SPIN, SpinEdit};
#[cfg(dim3)]
use crate::space::{AngVector, NO_SPIN, Rotation, into_frame, symmetric};
use crate::space::{DIMENSIONS, UNTURNED, Vector, rotate, rotation_of};

/// `centre` is in the body's own frame.
pub(super) fn patch_motion(patches: &mut Patches, slot: usize, found: &mut Slot, changed: u16, centre: Vector) {
    let old_centre = replace(&mut found.sent_centre, centre);
    let (velocity_change, omega_change) = (take(&mut found.velocity_change), take(&mut found.spin.omega_change));
    let (body, start) = (&found.body, slot * size_of::<Motion>());
    let (position, velocity) = (body.position, body.velocity + velocity_change);
    let (moves, turns) = (changed & POSITION != 0, changed & ANGLE != 0);
    // Games set every body's velocity in every step, and a sine would cost more than all the rest.
    let rotation = if turns { rotation_of(body.orientation) } else { UNTURNED };
    #[cfg(dim3)]
    let (omega_change, changed) = spin_up(patches, (start, body), turns.then_some(rotation), (omega_change, changed));
    let omega = body.omega + omega_change;
    if changed & MOTION == MOTION {
        let position = if centre == Vector::ZERO { position } else { position + rotate(rotation, centre) };
        return patches.push(
            PATCH_MOTIONS,
            start,
            Motion { velocity, omega, ..Motion::at(position, body.orientation) },
        );
    }
    if centre != old_centre || (centre != Vector::ZERO && (moves || turns)) {
        // Only the backend knows the rest of its pose.
        let (sets_origin, sets_rotation) = (moves.into(), turns.into());
        let edit = PoseEdit {
            old_centre,
            new_centre: centre,
            origin: position,
            rotation,
            sets_origin,
            sets_rotation,
            #[cfg(dim3)]
            unused: 0,
        };
        patches.push(PATCH_POSE, start, edit);
    } else {
        if moves {
            patches.push(PATCH_MOTIONS, start + offset_of!(Motion, position), position);
            patches.push(PATCH_MOTIONS, start + offset_of!(Motion, previous), position);
            patches.push(PATCH_MOTIONS, start + offset_of!(Motion, remainder), Vector::ZERO);
        }
        if turns {
            patches.push(PATCH_MOTIONS, start + offset_of!(Motion, rotation), rotation);
        }
    }
    if turns {
        // The previous angle and the remainder follow.
        #[cfg(dim2)]
        patches.push(PATCH_MOTIONS, start + offset_of!(Motion, angle), [body.orientation, body.orientation, 0.0]);
        #[cfg(dim3)]
        for (offset, part) in Motion::TURN_OFFSETS.into_iter().zip(UNTURNED.to_array()) {
            patches.push(PATCH_MOTIONS, start + offset, part);
        }
    }
    let offset = start + offset_of!(Motion, velocity);
    if changed & VELOCITY == VELOCITY {
        patches.push(PATCH_MOTIONS, offset, velocity);
    } else {
        for (axis, offset) in (0..DIMENSIONS).map(|axis| (axis, offset + axis * size_of::<f32>())) {
            if changed & VELOCITY_X << axis != 0 {
                patches.push(PATCH_MOTIONS, offset, velocity[axis]);
            } else if changed & VELOCITY_CHANGE != 0 {
                patches.push(PATCH_ADD_TO_MOTIONS, offset, velocity_change[axis]);
            }
        }
    }
    if changed & OMEGA != 0 {
        patches.push(PATCH_MOTIONS, start + offset_of!(Motion, omega), omega);
    } else if changed & OMEGA_CHANGE != 0 {
        patches.push(PATCH_ADD_TO_MOTIONS, start + offset_of!(Motion, omega), omega_change);
    }
}

/// What an angular impulse does depends on how the body is turned. If that has not just been set, this leaves it to the
/// backend. Returns the change of omega and the changes that are still to be sent.
#[cfg(dim3)]
fn spin_up(
    patches: &mut Patches,
    (start, body): (usize, &Body),
    rotation: Option<Rotation>,
    (change, changed): (AngVector, u16),
) -> (AngVector, u16) {
    if changed & OMEGA_CHANGE == 0 || body.shape.is_ball() {
        return (change, changed);
    }
    let [diagonal, products] = body.shape.anisotropy();
    if let Some(rotation) = rotation {
        return (rotate(rotation, symmetric(diagonal, products) * into_frame(rotation, change)), changed);
    }
    let sets_omega = (changed & OMEGA != 0).into();
    patches.push(PATCH_SPIN, start, SpinEdit { diagonal, products, change, omega: body.omega, sets_omega });
    (NO_SPIN, changed & !(OMEGA | OMEGA_CHANGE))
}
