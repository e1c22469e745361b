//! Readies each body's ends of joints for the solve, and keeps what the solve made of them.
//! Reads: joints, proxies. Writes: each chunk's ends; at the end of the step, joints and reports.

use rayon::prelude::*;

use super::joint_setup::{commit_loads, commit_pose};
use crate::cpu::arrays::{Arrays, CHUNK};
use crate::cpu::broad_phase::filter::ends_of;
use crate::cpu::broad_phase::joint_list::{End, Ends, GenericEnd, JointSetup};
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::math::periodic::nearest_image;
use crate::layout::{
    HAS_GENERIC_JOINTS, JOINT_GENERIC, JOINT_PIVOTS, JOINT_SLIDES, JOINT_SPRING, Joint, JointEnd, LINKED, NONE,
    PARTNER_FIXED, PARTNER_STATIC, Params, REPORT_BROKE, REPORT_JOINT_BROKE, Report,
};
use crate::space::Vector;
use crate::tuning::{JOINT_SLOP, SPRING_LIMIT};

/// The partner as a half contact would name it, and where it is.
fn far_end(arrays: &Arrays, joint: &Joint, slot: u32) -> (u32, Vector) {
    if slot == NONE {
        return (NONE, joint.anchor);
    }
    let name = match arrays.index_of(slot) {
        Some(index) if arrays.proxies[index as usize].is_solved() => index,
        Some(index) => index | PARTNER_FIXED,
        None => slot | PARTNER_STATIC | PARTNER_FIXED,
    };
    (name, arrays.motions[slot as usize].position)
}

fn end_of(params: &Params, arrays: &Arrays, index: usize, (place, side, joint): (usize, usize, &Joint)) -> End {
    let (own, slot) = (&arrays.proxies[index], joint.bodies[1 - side]);
    let (partner, origin) = far_end(arrays, joint, slot);
    let (mut inv_mass, mut inv_share) = (0.0, 0.0);
    for slot in [Some(own.slot), (partner & PARTNER_FIXED == 0).then_some(slot)].into_iter().flatten() {
        let (body, joints) = (&arrays.properties[slot as usize], arrays.optional_states[slot as usize].joint_count);
        (inv_mass, inv_share) = (inv_mass + body.inv_mass, inv_share + body.inv_mass * joints as f32);
    }
    let mut apart = nearest_image(params, own.origin - origin);
    if apart + (arrays.states[index].offset - arrays.scene(params, 0).state_of(partner).offset) == Vector::ZERO {
        // Ends at the very same place part along x.
        apart.x += [JOINT_SLOP, -JOINT_SLOP][side] * joint.length;
    }
    let Joint { flags, length, damping, strength, .. } = *joint;
    // The limit counts joints, and not their directions: a stiffness that varied with the pose would do work.
    let stiffness = (joint.stiffness * params.h / inv_mass).min(SPRING_LIMIT * params.inv_h / inv_share);
    let is_rigid_or_damped = flags & JOINT_SPRING == 0 || damping > 0.0;
    let per_force = if is_rigid_or_damped { params.h } else { 0.0 };
    let (impulse, mean_impulse) = (joint.tension * per_force, joint.mean_tension * per_force);
    let now = JointEnd { apart, partner, inv_mass, stiffness, impulse, mean_impulse, ..JointEnd::default() };
    let leads = if side == 0 || partner & PARTNER_FIXED != 0 { place as u32 } else { NONE };
    End { now, flags, length, damping, strength, leads }
}

fn generic_end_of(params: &Params, arrays: &Arrays, (place, side, joint): (usize, usize, &Joint)) -> GenericEnd {
    if joint.flags & JOINT_GENERIC == 0 {
        return GenericEnd::default();
    }
    let generic = &arrays.generic_joints[place];
    GenericEnd::new(params, JointSetup::new(params, arrays, joint, generic), side, generic)
}

/// `ends` has each end's joint, its body's seat and its own place.
fn pair_ends(generic: &mut [GenericEnd], mut ends: Vec<(usize, usize, u32)>) {
    ends.sort_unstable();
    for pair in ends.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        generic[pair[1].2 as usize].earlier = Some(pair[0].2);
    }
}

/// `mirrors` is as in `Kernels`.
pub(crate) fn ready_ends(params: &Params, arrays: &Arrays, chunks: &mut [Chunk], mirrors: bool) {
    (chunks.par_iter_mut().zip(arrays.proxies.par_chunks(CHUNK)).enumerate()).for_each(|(number, (chunk, proxies))| {
        let (mut ends, mut seated) = (std::mem::take(&mut chunk.ends), Vec::new());
        let Ends { all, generic, starts } = &mut ends;
        all.clear();
        generic.clear();
        starts.clear();
        for (index, own) in (number * CHUNK..).zip(proxies) {
            starts.push(all.len() as u32);
            if own.flags & LINKED != 0 && own.is_solved() {
                let whole =
                    || ends_of(&arrays.joints, &arrays.properties[own.slot as usize]).filter(|end| end.2.broken == 0);
                all.extend(whole().map(|end| end_of(params, arrays, index, end)));
                if params.has(HAS_GENERIC_JOINTS) {
                    for end in whole() {
                        seated.push((end.0, chunk.seat_number(index as u32), generic.len() as u32));
                        generic.push(generic_end_of(params, arrays, end));
                    }
                }
            }
        }
        starts.push(all.len() as u32);
        if mirrors {
            pair_ends(generic, seated);
        }
        chunk.ends = ends;
    });
}

/// Writes the step's result into the joints, and reports those that broke.
pub(crate) fn commit_joints(params: &Params, arrays: &mut Arrays, chunks: &[Chunk], reports: &mut Vec<Report>) {
    for &End { now, leads: place, .. } in
        chunks.iter().flat_map(|chunk| &chunk.ends.all).filter(|end| end.leads != NONE)
    {
        let joint = &mut arrays.joints[place as usize];
        (joint.tension, joint.force, joint.mean_tension) =
            (now.impulse * params.inv_h, now.total_impulse / params.dt, now.mean_impulse * params.inv_h);
        if now.snapped != 0 {
            (joint.tension, joint.force, joint.broken) = (0.0, 0.0, 1);
            let ([a, b], joint_generation) = (joint.bodies, joint.generation);
            let kind = if joint.flags & (JOINT_PIVOTS | JOINT_SLIDES) != 0 { REPORT_JOINT_BROKE } else { REPORT_BROKE };
            let about = arrays.scene(params, 0).report_of(kind, a, if b == NONE { a } else { b });
            reports.push(Report { joint: place, joint_generation, ..about });
        }
    }
    for (end, solved) in chunks.iter().flat_map(|chunk| chunk.ends.all.iter().zip(&chunk.ends.generic)) {
        if end.leads != NONE && end.flags & JOINT_GENERIC != 0 {
            commit_loads(params, (&end.now, solved), &mut arrays.generic_joints[end.leads as usize]);
        }
    }
    for (joint, generic) in arrays.joints.iter().zip(&mut arrays.generic_joints) {
        if joint.flags & JOINT_GENERIC != 0 {
            commit_pose(params, &arrays.motions, joint, generic);
        }
    }
}
