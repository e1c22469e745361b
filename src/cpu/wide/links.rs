//! The links of a pack's bodies, the k-th end of each at once.

use std::mem::offset_of;

use fearless_simd::prelude::*;

use super::number::{Wide, Wide2, Words, each_lane, fields, lacks, lanes_of, only, structs};
use super::solve::{intents_and_inv_shares, motions};
use crate::cpu::gather::Part;
use crate::cpu::links::{End, Pull, partner_of, respond};
use crate::cpu::lists::Pack;
use crate::cpu::meeting::Scene;
use crate::cpu::tie::Ends;
use crate::layout::{ENTRY_FIXED, ENTRY_HIT, JOINT_ROPE, JOINT_SPRING, JointEnd};
use crate::tuning::HUGE;

/// As `links::pull` for each lane. It also returns a bit for each lane that has a link.
#[inline(always)]
pub(super) fn pull<S: Simd>(simd: S, scene: &Scene, pack: &Pack, ends: &mut Ends) -> (Part<Wide<S>>, Wide2<S>, u64) {
    let ranges = each_lane!(lane => if lane < pack.movers as usize { ends.range(pack.index[lane]) } else { 0..0 });
    let counts = Words::load_array(simd, each_lane!(lane => ranges[lane].len() as u32));
    let own = each_lane!(lane => &scene.states[pack.index[lane] as usize]);
    let ((offset, velocity), (_, inv_share)) = (motions(simd, &own), intents_and_inv_shares(simd, &own));
    let zero = Wide2::zero(simd);
    let (mut part, mut push) = (Part { impulse: zero, change: zero, clearance: Wide::splat(simd, HUGE) }, zero);
    for place in 0..counts.reduce_max() {
        // A lane that has run out reads some other end, and is masked.
        let row = each_lane!(lane => &ends.all[(ranges[lane].start + place as usize).min(ends.all.len() - 1)]);
        let [apart_x, apart_y, applied_x, applied_y] = fields(simd, &row, offset_of!(JointEnd, apart));
        let [partner, job, inv_mass, impulse] = fields(simd, &row, offset_of!(JointEnd, partner));
        let [total_impulse, take_up, flags, length] = fields(simd, &row, offset_of!(JointEnd, total_impulse));
        let [stiffness, damping, strength, _] = fields(simd, &row, offset_of!(End, stiffness));
        let others = each_lane!(lane => partner_of(scene.states, &row[lane].now));
        let (other_offset, other_velocity) = motions(simd, &others);
        let (partner, apart) = (partner.to_bits(), Wide2 { x: apart_x, y: apart_y });
        let before = Pull {
            delta: apart + (offset - other_offset),
            velocity: velocity - other_velocity,
            inv_shares: inv_share + only(intents_and_inv_shares(simd, &others).1, lacks(partner, ENTRY_FIXED)),
            inv_mass,
            impulse,
            take_up,
            is_rope: !lacks(flags.to_bits(), JOINT_ROPE),
            is_spring: !lacks(flags.to_bits(), JOINT_SPRING),
            length,
            stiffness,
            damping,
            strength,
        };
        let after = respond(scene.params, &before);
        let (holds, applied) = (counts.simd_gt(place) & lacks(partner, ENTRY_HIT), after.on_body.only(!after.snaps));
        part.change = part.change + (after.on_body - Wide2 { x: applied_x, y: applied_y }).only(holds);
        (part.impulse, push) = (part.impulse + applied.only(holds), push + after.push.only(holds));

        let partner = Wide::from_bits(after.snaps.select(partner | ENTRY_HIT, partner));
        let first = structs([apart.x, apart.y, applied.x, applied.y]);
        let second = structs([partner, job, inv_mass, after.impulse]);
        let third = structs([total_impulse + after.impulse, after.take_up, flags, length]);
        for lane in lanes_of(holds.to_bitmask()) {
            let words: &mut [f32; 16] = bytemuck::cast_mut(&mut ends.all[ranges[lane].start + place as usize]);
            first[lane].store_slice(&mut words[..4]);
            second[lane].store_slice(&mut words[4..8]);
            third[lane].store_slice(&mut words[8..12]);
        }
    }
    (part, push, counts.simd_gt(0).to_bitmask())
}
