//! Applies a job's patches. Rewrites: the lasting arrays.

use bytemuck::cast_slice_mut;

use super::arrays::Arrays;
use crate::backend::Patches;
use crate::layout::{
    PATCH_ADD_TO_MOTIONS, PATCH_EXTENTS, PATCH_JOINTS, PATCH_MOTIONS, PATCH_MOVERS, PATCH_NODES, PATCH_OPTIONAL_STATES,
    PATCH_PROPERTIES,
};

pub(crate) fn edit(arrays: &mut Arrays, patches: &Patches) {
    for patch in &patches.list {
        let array: &mut [u32] = match patch.action {
            PATCH_PROPERTIES => cast_slice_mut(&mut arrays.properties),
            PATCH_MOTIONS | PATCH_ADD_TO_MOTIONS => cast_slice_mut(&mut arrays.motions),
            PATCH_MOVERS => &mut arrays.movers,
            PATCH_NODES => cast_slice_mut(&mut arrays.nodes),
            PATCH_EXTENTS => cast_slice_mut(&mut arrays.history.extents),
            PATCH_OPTIONAL_STATES => cast_slice_mut(&mut arrays.optional_states),
            PATCH_JOINTS => cast_slice_mut(&mut arrays.joints),
            action => unreachable!("patch action {action}"),
        };
        let words = &patches.words[patch.source as usize..][..patch.length as usize];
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
