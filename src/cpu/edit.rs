//! Applies a job's patches. Rewrites: the lasting arrays.

use bytemuck::{cast_slice, cast_slice_mut};

use super::arrays::Arrays;
use crate::backend::Patches;
use crate::layout::PATCH_MATERIALS;
#[cfg(dim3)]
use crate::layout::PATCH_SPIN;
#[cfg(dim3)]
use crate::layout::SpinEdit;
use crate::layout::{
    Motion, PATCH_ADD_TO_MOTIONS, PATCH_EXTENTS, PATCH_GENERIC_JOINTS, PATCH_JOINTS, PATCH_MOTIONS, PATCH_MOVERS,
    PATCH_NODES, PATCH_OPTIONAL_STATES, PATCH_POSE, PATCH_PROPERTIES, PATCH_SHAPES, PATCH_STEERINGS, PoseEdit,
};
use crate::space::rotate;
#[cfg(dim3)]
use crate::space::{into_frame, symmetric};

fn pose(motion: &mut Motion, edit: PoseEdit) {
    let origin = motion.position - rotate(motion.rotation, edit.old_centre);
    let origin = if edit.sets_origin != 0 { edit.origin } else { origin };
    motion.rotation = if edit.sets_rotation != 0 { edit.rotation } else { motion.rotation };
    motion.position = origin + rotate(motion.rotation, edit.new_centre);
    (motion.previous, motion.remainder) = (motion.position, Default::default());
}

#[cfg(dim3)]
fn spin(motion: &mut Motion, SpinEdit { diagonal, products, change, omega, sets_omega }: SpinEdit) {
    let gained = rotate(motion.rotation, symmetric(diagonal, products) * into_frame(motion.rotation, change));
    motion.omega = gained + if sets_omega != 0 { omega } else { motion.omega };
}

pub(crate) fn edit(arrays: &mut Arrays, patches: &Patches) {
    for patch in &patches.list {
        let words = &patches.words[patch.source as usize..][..patch.length as usize];
        let array: &mut [u32] = match patch.action {
            PATCH_PROPERTIES => cast_slice_mut(&mut arrays.properties),
            PATCH_MOTIONS | PATCH_ADD_TO_MOTIONS => cast_slice_mut(&mut arrays.motions),
            PATCH_MOVERS => &mut arrays.movers,
            PATCH_NODES => cast_slice_mut(&mut arrays.nodes),
            PATCH_EXTENTS => {
                arrays.kept = None;
                cast_slice_mut(&mut arrays.history.extents)
            }
            PATCH_OPTIONAL_STATES => cast_slice_mut(&mut arrays.optional_states),
            PATCH_JOINTS => cast_slice_mut(&mut arrays.joints),
            PATCH_GENERIC_JOINTS => cast_slice_mut(&mut arrays.generic_joints),
            PATCH_STEERINGS => cast_slice_mut(&mut arrays.steerings),
            PATCH_SHAPES => cast_slice_mut(&mut arrays.shapes),
            PATCH_MATERIALS => cast_slice_mut(&mut arrays.materials),
            PATCH_POSE => {
                pose(
                    &mut arrays.motions[4 * patch.destination as usize / size_of::<Motion>()],
                    bytemuck::pod_read_unaligned(cast_slice(words)),
                );
                continue;
            }
            #[cfg(dim3)]
            PATCH_SPIN => {
                spin(&mut arrays.motions[4 * patch.destination as usize / size_of::<Motion>()], cast_slice(words)[0]);
                continue;
            }
            action => unreachable!("patch action {action}"),
        };
        let destination = &mut array[patch.destination as usize..][..words.len()];
        if patch.action == PATCH_ADD_TO_MOTIONS {
            for (old, &added) in destination.iter_mut().zip(words) {
                *old = (f32::from_bits(*old) + f32::from_bits(added)).to_bits();
            }
        } else {
            destination.copy_from_slice(words);
        }
    }
}
