//! A substep of Hertz's law for eight movers at once.

use std::mem::offset_of;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::bodies::States;
use super::number::{Wide, Wides, each_lane, inertia_of, lanes_of, load, prefetch_ahead, prefetch_part_ahead};
use crate::cpu::arrays::CHUNK;
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::hertz::law::{Memory, Spot, Terms};
use crate::cpu::hertz::motion::Carry;
use crate::cpu::hertz::springs::{Row, Springs, mapped, rolls};
use crate::cpu::hertz::substep::finished;
use crate::cpu::math::dimension::{InvMass, Spin, Twist, further};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::math::real::{Order, Real};
use crate::cpu::narrow_phase::collider::{STILL, Scene};
use crate::layout::{PARTNER_NAME, State};

/// The load on a pack's bodies from their pairs of circles.
#[inline(always)]
fn load_of_circles<S: Simd, const ROLLS: bool>(
    (simd, scene): (S, &Scene),
    (chunk, springs): (&Chunk, &mut Springs),
    number: usize,
    own: &States<S>,
) -> Twist<Wide<S>> {
    let (rows, own_radius) = (chunk.packs[number].rows(), load(simd, &springs.grains[number].radius));
    let mut sum = Twist::zero(simd);
    let all = chunk.table.names[rows.clone()].iter().zip(&springs.circles[rows.clone()]).zip(&mut springs.rows[rows]);
    for ((names, circles), row) in all {
        prefetch_ahead(simd, names, 8);
        prefetch_ahead(simd, circles, 6);
        if ROLLS {
            prefetch_ahead::<_, Row>(simd, row, 4);
        } else {
            prefetch_part_ahead::<_, Row>(simd, row, 4, 0..offset_of!(Row, memory.roll));
            prefetch_part_ahead::<_, Row>(simd, row, 4, offset_of!(Row, terms)..offset_of!(Row, terms.roll_damping));
        }
        // The names of statics, and of no partner, lie past the last mover.
        let states =
            each_lane!(lane => scene.states.get((names.partner[lane] & PARTNER_NAME) as usize).unwrap_or(&STILL));
        let moved = own.offset - States::gather(simd, &states).offset;
        let delta = nearest_image(scene.params, Wides::load(simd, &circles.apart) + moved);
        let (radius, reach) = (load(simd, &circles.radius), load(simd, &circles.reach));
        let mut memory = mapped!(Memory, column in row.memory => load(simd, column));
        if !((Real::sqrt(delta.dot(delta)) - (own_radius + radius)).below(reach) | memory.is_near()).any_true() {
            continue;
        }
        let twists = [own.twist, States::gather(simd, &states).twist];
        let spot = Spot::<Wide<S>>::of_circles(delta, [own_radius, radius], reach, twists);
        let terms = mapped!(Terms, column in row.terms => load(simd, column));
        sum = sum + memory.bear_circles((scene.params.h, ROLLS), &terms, &spot);
        let to = &mut row.memory;
        (to.overlap, to.slip, to.impulse) = (memory.overlap.into(), memory.slip.columns(), memory.impulse.columns());
        if ROLLS {
            (to.roll, to.moment) = (memory.roll.columns(), memory.moment.columns());
        }
    }
    sum
}

fn substep_packs<const ROLLS: bool>(scene: &Scene, chunk: &Chunk, springs: &mut Springs, next_states: &mut [State]) {
    dispatch!(Level::new(), simd => {
        // A copy, so that the compiler sees that no write changes it.
        let (scene, h) = (&Scene { params: &{ *scene.params }, ..*scene }, scene.params.h);
        for (number, pack) in chunk.packs.iter().enumerate() {
            prefetch_ahead(simd, pack, 2);
            prefetch_ahead(simd, &springs.grains[number], 2);
            let own = States::of_pack(simd, scene, pack);
            let sum = load_of_circles::<_, ROLLS>((simd, scene), (chunk, springs), number, &own);
            let (grains, zero) = (&springs.grains[number], load(simd, &[0.0; 8]));
            let masses = InvMass { linear: load(simd, &grains.inv_mass), unit_inertia: inertia_of(load(simd, &grains.inv_unit_inertia)) };
            let standing = Twist::<Wide<_>> {
                linear: Wides::load(simd, &grains.acceleration),
                angular: Spin::of(Wides::load(simd, &grains.angular_acceleration)),
            };
            let mut carry = mapped!(Carry, column in grains.carry => load(simd, column));
            let twist = carry.accelerated(h, own.twist, standing + masses.response(sum));
            let step = twist * zero.constant(h);
            let offset = carry.moved(own.offset, step.linear, (Wides::load(simd, &grains.travel), zero));
            States { offset, twist, turn: further::<Wide<_>>(own.turn, step.angular), ..own }.scatter(pack, next_states);

            let (plain, sums) = (grains.plain, sum.lanes());
            let mut carry: Carry<[f32; 8]> = mapped!(Carry, number in carry => (*number).into());
            for lane in lanes_of(plain.into()) {
                let index = pack.index[lane];
                next_states[index as usize % CHUNK] = finished(scene, index, springs, (number, lane), sums.get(lane));
                let theirs = &springs.grains[number].carry;
                carry.offset.set(lane, theirs.offset.get(lane));
                carry.velocity.set(lane, theirs.velocity.get(lane));
                carry.strayed[lane] = theirs.strayed[lane];
            }
            springs.grains[number].carry = carry;
        }
    });
}

pub(super) fn substep_chunk(scene: &Scene, chunk: &Chunk, springs: &mut Springs, next_states: &mut [State]) {
    let substep = if rolls(scene.params) { substep_packs::<true> } else { substep_packs::<false> };
    substep(scene, chunk, springs, next_states);
}
