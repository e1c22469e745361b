//! Readies each body's links for the solve, and keeps what the solve made of them.
//! Reads: ties, proxies. Rewrites: states. Writes: each chunk's ends; at the end of the step, ties and reports.

use glam::Vec2;
use rayon::prelude::*;

use super::geometry::nearest_image;
use super::links::{End, ends_of, partner_of, span};
use super::meeting::Scene;
use super::prepare::Stiffness;
use super::report::report_of;
use super::{Arrays, CHUNK};
use crate::layout::{
    ASLEEP, DYNAMIC, ENTRY_FIXED, ENTRY_HIT, ENTRY_STATIC, Joint, JointEnd, LINKED, NONE, OptionalState, Params, Proxy,
    REPORT_BROKE, Report,
};

use crate::tuning::LINK_SLOP;

/// The ends of one chunk's movers.
#[derive(Default)]
pub(crate) struct Ends {
    pub all: Vec<End>,
    /// Where each mover's ends start, and then where the last one's stop. It is empty in a world with no links.
    starts: Vec<u32>,
    /// Each mover's warm start, and the number of ways in which its links split its mass.
    sums: Vec<(Vec2, f32)>,
}

impl Ends {
    #[inline(always)]
    pub fn range(&self, index: u32) -> std::ops::Range<usize> {
        let mover = index as usize % CHUNK;
        self.starts.get(mover..mover + 2).map_or(0..0, |starts| starts[0] as usize..starts[1] as usize)
    }

    #[inline(always)]
    pub fn of(&mut self, index: u32) -> &mut [End] {
        let range = self.range(index);
        &mut self.all[range]
    }
}

/// The partner as an entry would name it, its origin and its inverse mass.
fn far_end(scene: &Scene, optional_states: &[OptionalState], tie: &Joint, slot: u32) -> (u32, Vec2, f32) {
    if slot == NONE {
        return (ENTRY_STATIC | ENTRY_FIXED, tie.anchor, 0.0);
    }
    let index = optional_states[slot as usize].index;
    match scene.proxies.get(index as usize).filter(|proxy| proxy.slot == slot) {
        Some(other) => (index | if other.flags & DYNAMIC == 0 { ENTRY_FIXED } else { 0 }, other.origin, other.inv_mass),
        None => (ENTRY_STATIC | ENTRY_FIXED, scene.properties[slot as usize].acceleration_or_anchor, 0.0),
    }
}

fn tie_body(
    scene: &Scene,
    (joints, optional_states): (&[Joint], &[OptionalState]),
    index: usize,
    own: &Proxy,
    ends: &mut Vec<End>,
) -> (Vec2, f32) {
    let (mut impulse, mut stiffness) = (Vec2::ZERO, Stiffness { trace: 0.0, lean: Vec2::ZERO });
    for (place, side, tie) in ends_of(joints, &scene.properties[own.slot as usize]).filter(|(.., tie)| tie.broken == 0)
    {
        let (partner, origin, inv_mass) = far_end(scene, optional_states, tie, tie.bodies[1 - side]);
        let mut now = JointEnd {
            apart: nearest_image(scene.params, own.origin - origin),
            partner,
            inv_mass: own.inv_mass + inv_mass,
            impulse: tie.tension * scene.params.h,
            take_up: tie.take_up,
            ..JointEnd::default()
        };
        let offset = scene.states[index].offset - partner_of(scene.states, &now).offset;
        if now.apart + offset == Vec2::ZERO {
            // Ends at the very same place part along x.
            now.apart.x += [LINK_SLOP, -LINK_SLOP][side] * tie.length;
        }
        let (_, direction) = span::<f32>(scene.params, now.apart + offset);
        now.applied = direction * -now.impulse;
        impulse += now.applied;
        stiffness.add(Stiffness::along(direction, 0.0, 1.0));
        let Joint { flags, length, stiffness, damping, strength, .. } = *tie;
        let leads = if side == 0 || partner & ENTRY_FIXED != 0 { place as u32 } else { NONE };
        ends.push(End { now, flags, length, stiffness, damping, strength, leads });
    }
    (impulse, stiffness.greatest())
}

pub(crate) fn tie(params: &Params, arrays: &mut Arrays) {
    let Arrays { properties, proxies, states, optional_states, joints, chunks, order, .. } = arrays;
    (0..).zip(order.iter()).for_each(|(index, &(slot, _))| optional_states[slot as usize].index = index);
    let scene = Scene { params, properties, proxies, states };
    (chunks.par_iter_mut().zip(proxies.par_chunks(CHUNK)).enumerate()).for_each(|(number, (chunk, proxies))| {
        let Ends { all, starts, sums } = &mut chunk.ends;
        all.clear();
        starts.clear();
        sums.clear();
        for (index, own) in (number * CHUNK..).zip(proxies) {
            starts.push(all.len() as u32);
            let pulls = own.flags & (LINKED | DYNAMIC | ASLEEP) == LINKED | DYNAMIC;
            sums.push(if pulls {
                tie_body(&scene, (joints, optional_states), index, own, all)
            } else {
                (Vec2::ZERO, 0.0)
            });
        }
        starts.push(all.len() as u32);
    });
    (&*chunks, proxies.par_chunks(CHUNK), states.par_chunks_mut(CHUNK)).into_par_iter().for_each(
        |(chunk, proxies, states)| {
            for ((&(impulse, ways), own), state) in chunk.ends.sums.iter().zip(proxies).zip(states) {
                (state.velocity, state.inv_share) = (state.velocity + own.inv_mass * impulse, ways);
            }
        },
    );
}

/// Writes the step's result into the ties, and reports those that broke.
pub(crate) fn keep(params: &Params, arrays: &mut Arrays) {
    let Arrays { properties, proxies, states, joints, chunks, announced, .. } = arrays;
    let scene = Scene { params, properties, proxies, states };
    for &End { now, leads: place, .. } in
        chunks.iter().flat_map(|chunk| &chunk.ends.all).filter(|end| end.leads != NONE)
    {
        let tie = &mut joints[place as usize];
        (tie.tension, tie.force, tie.take_up) =
            (now.impulse * params.inv_h, now.total_impulse / params.dt, now.take_up);
        if now.partner & ENTRY_HIT != 0 {
            (tie.tension, tie.force, tie.broken) = (0.0, 0.0, 1);
            let [a, b] = tie.bodies;
            let about = report_of(&scene, REPORT_BROKE, a, if b == NONE { a } else { b });
            announced.push(Report { tie: place, joint_generation: tie.generation, ..about });
        }
    }
}
