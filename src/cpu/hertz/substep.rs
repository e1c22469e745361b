//! One substep of every mover: it sums its forces, first from circles and then from the rest, each in its list's order, and
//! moves. Rewrites: springs. Writes: next states.

use rayon::prelude::*;

use super::law::Spot;
use super::motion::{Carry, advanced};
use super::springs::{Springs, mapped, rolls};
use crate::cpu::arrays::{Arrays, CHUNK, resize_with_slack};
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::math::dimension::Twist;
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::narrow_phase::collider::{STILL, Scene};
use crate::layout::{CONTACT_REFUSED, PARTNER_NAME, Params, State};
use crate::space::Vector;
use crate::tuning::CONTACT_TOLERANCE;

/// Takes a substep of a chunk's movers, and writes their next states.
pub(crate) type Substep = fn(&Scene, &Chunk, &mut Springs, &mut [State]);

/// Adds a mover's other half contacts to the load from its circles, and moves it.
#[inline(never)]
pub(crate) fn finished(
    scene: &Scene,
    index: u32,
    springs: &mut Springs,
    (pack, lane): (usize, usize),
    mut load: Twist,
) -> State {
    let (own, grains, mut burden) = (scene.mover(index), &mut springs.grains[pack], 0.0);
    let list = &mut springs.shaped[grains.shaped[lane].start as usize..grains.shaped[lane].end as usize];
    for place in 0..list.len() {
        if let (before, [contact, after @ ..]) = list.split_at_mut(place)
            && contact.flags & CONTACT_REFUSED == 0
        {
            let (more, mass) = contact.bear(scene, &own, [before, after], &mut springs.hits);
            (load, burden) = (load + more, burden + mass);
        }
    }
    let mut carry = mapped!(Carry, column in grains.carry => column[lane]);
    let state = advanced(scene, &own, (load, burden), &mut carry);
    grains.carry.offset.set(lane, carry.offset);
    grains.carry.velocity.set(lane, carry.velocity);
    grains.carry.strayed[lane] = carry.strayed;
    state
}

/// Where a row's pair of circles touches, if the lane has one.
pub(super) fn spot_at(
    scene: &Scene,
    (chunk, springs): (&Chunk, &Springs),
    index: u32,
    (row, lane): (usize, usize),
) -> Option<Spot<f32>> {
    let (circles, own) = (&springs.circles[row], &scene.states[index as usize]);
    let other = scene.states.get((chunk.table.names[row].partner[lane] & PARTNER_NAME) as usize).unwrap_or(&STILL);
    let delta = nearest_image(scene.params, Vector::from(circles.apart.get(lane).0) + (own.offset - other.offset));
    let radii = [scene.proxies[index as usize].size, circles.radius[lane]];
    (radii[1] > 0.0).then(|| Spot::<f32>::of_circles(delta, radii, circles.reach[lane], [own.twist(), other.twist()]))
}

pub(crate) fn substep_chunk(scene: &Scene, chunk: &Chunk, springs: &mut Springs, next_states: &mut [State]) {
    for (number, pack) in chunk.packs.iter().enumerate() {
        for (lane, &index) in pack.movers().iter().enumerate() {
            let mut load = Twist::ZERO;
            for row in pack.rows_of(lane) {
                let (spot, mut memory) =
                    (spot_at(scene, (chunk, springs), index, (row, lane)), springs.rows[row].memory(lane));
                if let Some(spot) = spot.filter(|spot| spot.is_near || memory.is_near()) {
                    let terms = springs.rows[row].terms(lane);
                    load = load + memory.bear_circles((scene.params.h, rolls(scene.params)), &terms, &spot);
                    springs.rows[row].set_memory(lane, &memory);
                }
            }
            next_states[index as usize % CHUNK] = finished(scene, index, springs, (number, lane), load);
        }
    }
}

/// Takes every substep, and returns the skin that would just have held every body.
pub(crate) fn solve(
    params: &Params,
    arrays: &mut Arrays,
    (chunks, springs): (&[Chunk], &mut [Springs]),
    kernel: Substep,
) -> f32 {
    let mut next_states = std::mem::take(&mut arrays.next_states);
    resize_with_slack(&mut next_states, arrays.states.len());
    for substep in 0..params.substeps {
        let scene = arrays.scene(params, substep);
        let work = (chunks, &mut *springs, next_states.par_chunks_mut(CHUNK)).into_par_iter();
        work.for_each(|(chunk, springs, next_states)| kernel(&scene, chunk, springs, next_states));
        std::mem::swap(&mut arrays.states, &mut next_states);
    }
    arrays.next_states = next_states;
    let packs = chunks.iter().zip(&*springs).flat_map(|(chunk, springs)| chunk.packs.iter().zip(&springs.grains));
    let movers = packs.flat_map(|(pack, grains)| pack.movers().iter().zip(grains.carry.strayed));
    let needs =
        movers.map(|(&index, strayed)| (&arrays.proxies[index as usize], strayed)).filter(|(own, _)| own.is_solved());
    needs.map(|(own, strayed)| strayed + CONTACT_TOLERANCE * own.size - (own.margin - params.skin)).fold(0.0, f32::max)
}
