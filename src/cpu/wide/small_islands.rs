//! A cycle of passes over a small island, for eight half contacts or ends of joints at once. Each leaves its impulse in
//! a list, which the bodies then sum in the order that the plain code does.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::abreast::{Abreast, abreast};
use super::number::{Fields, Mask, Wide, each_lane};
use crate::cpu::broad_phase::joint_list::PerRow;
use crate::cpu::broad_phase::table::{Column, LANES};
use crate::cpu::math::dimension::{Spin, Twist};
use crate::cpu::math::real::{Real, VectorOps};
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::half_contact::Rows;
use crate::cpu::solver::body_sweep::{Measured, is_soft};
use crate::cpu::solver::chebyshev::{Cycle, Pass};
use crate::cpu::solver::contact::Constraint;
use crate::cpu::solver::joint_laws::Laws;
use crate::cpu::solver::joint_rows::{Factors, pair_motion};
use crate::cpu::solver::small_islands::{self, Island};
use crate::layout::Params;
use crate::space::{DIMENSIONS, Each, SPIN_AXES, each};

/// An island with fewer half contacts and ends is quicker in the plain code.
const FEWEST_ROWS: usize = 4;

/// A twist in whole vectors of four words.
type Packed = Each<f32, { (DIMENSIONS + SPIN_AXES).next_multiple_of(4) }>;

#[inline(always)]
fn packed(twist: Twist) -> Packed {
    let mut words = Packed::default();
    words.0[..DIMENSIONS].copy_from_slice(&twist.linear.axes().0);
    words.0[DIMENSIONS..][..SPIN_AXES].copy_from_slice(&twist.angular.parts().0);
    words
}

#[inline(always)]
fn unpacked(words: Packed) -> Twist {
    let angular = Spin::of(each!(k in SPIN_AXES => words[DIMENSIONS + k]));
    Twist { linear: f32::vector(each!(k in DIMENSIONS => words[k])), angular }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, twists: &[Packed], places: &Column<usize>) -> Twist<Wide<S>> {
    let all = Fields::new(simd, &each_lane!(lane => &twists[places[lane]]));
    Twist { linear: all.numbers(0), angular: Spin::of(all.numbers(4 * DIMENSIONS)) }
}

#[inline(always)]
fn scatter<S: Simd>(simd: S, twist: Twist<Wide<S>>, twists: &mut [Packed], places: &Column<usize>) {
    let mut all = Fields::zero(simd);
    all.set(0, twist.linear);
    all.set(4 * DIMENSIONS, twist.angular.parts());
    all.scatter(twists, *places);
}

/// A half contact or an end: its place in the island's list of those, and the places of its two bodies' twists.
#[derive(Clone, Copy)]
struct Seat<'a, T> {
    place: usize,
    bodies: [usize; 2],
    rows: &'a T,
}

impl<'a, T> Seat<'a, T> {
    /// A partner that is no member has its twist put after theirs.
    #[inline(always)]
    fn new(place: usize, own: usize, measured: &'a Measured<T>, twists: &mut Vec<Packed>) -> Self {
        let other = measured.partner().unwrap_or_else(|driven| {
            twists.push(packed(driven));
            twists.len() - 1
        });
        Self { place, bodies: [own, other], rows: &measured.rows }
    }
}

/// Up to eight seats, of which the last fills the lanes that are left.
#[inline(always)]
fn filled<T>(seats: &[T]) -> Column<&T> {
    each_lane!(lane => &seats[usize::min(lane, seats.len() - 1)])
}

struct Contacts<S: Simd> {
    places: Column<usize>,
    bodies: [Column<usize>; 2],
    rows: Constraint<Wide<S>>,
    impulse: Rows<Wide<S>>,
    step: Rows<Wide<S>>,
}

impl<S: Simd> Contacts<S> {
    #[inline(always)]
    fn of(simd: S, island: &Island, twists: &mut Vec<Packed>) -> Vec<Self> {
        // Those with one point go together, and so do those with several.
        let mut seats = [(); 2].map(|()| Vec::with_capacity(island.contacts.len()));
        for (own, member) in island.members.iter().enumerate() {
            for place in member.contacts.clone() {
                let is_soft = |measured: &&Measured<_>| is_soft(&island.contacts[place], &measured.rows);
                if let Some(measured) = island.constraints[place].as_ref().filter(is_soft) {
                    let has_others = measured.rows.manifold.others.is_some();
                    seats[usize::from(has_others)].push(Seat::new(place, own, measured, twists));
                }
            }
        }
        let mut all = Vec::with_capacity(island.contacts.len() / LANES + 2);
        for seats in seats.iter().flat_map(|seats| seats.chunks(LANES)) {
            let seats = filled(seats);
            let (places, rows) = (each_lane!(lane => seats[lane].place), each_lane!(lane => seats[lane].rows));
            let contacts = each_lane!(lane => &island.contacts[places[lane]]);
            all.push(Self {
                places,
                bodies: each!(side in 2 => each_lane!(lane => seats[lane].bodies[side])).0,
                rows: Abreast::abreast(simd, rows),
                impulse: abreast!(simd, contacts.impulse),
                step: abreast!(simd, contacts.step),
            });
        }
        all
    }

    #[inline(always)]
    fn relax(&mut self, simd: S, at: (&Params, &Pass), twists: &[Packed], changes: &mut [Packed]) {
        let (own, other) = (gather(simd, twists, &self.bodies[0]), gather(simd, twists, &self.bodies[1]));
        let impulse = self.rows.relaxed(at, own, other, self.impulse, self.step);
        (self.impulse, self.step) = (impulse, impulse - self.impulse);
        scatter(simd, self.rows.on_body(self.step), changes, &self.places);
    }

    #[inline(always)]
    fn write_back(&self, island: &mut Island) {
        let (impulse, step) = (self.impulse.columns(), self.step.columns());
        for (lane, &place) in self.places.iter().enumerate() {
            (island.contacts[place].impulse, island.contacts[place].step) = (impulse.get(lane), step.get(lane));
        }
    }
}

struct Ends<S: Simd> {
    places: Column<usize>,
    /// In the order of the joint.
    bodies: [Column<usize>; 2],
    is_second: Mask<S>,
    factors: Factors<Wide<S>>,
    laws: Laws<Wide<S>>,
    impulse: PerRow<Wide<S>>,
    step: PerRow<Wide<S>>,
}

impl<S: Simd> Ends<S> {
    #[inline(always)]
    fn of(simd: S, params: &Params, island: &Island, twists: &mut Vec<Packed>) -> Vec<Self> {
        let mut seats = Vec::with_capacity(island.blocks.len());
        for (own, member) in island.members.iter().enumerate() {
            for place in member.ends.clone() {
                if let Some(Some(measured)) = island.blocks.get(place) {
                    let (mut seat, end) = (Seat::new(place, own, measured, twists), &island.generic_ends[place]);
                    seat.bodies = end.in_pair_order(own, seat.bodies[1]).into();
                    seats.push((seat, end.laws(params, &measured.rows)));
                }
            }
        }
        let mut all = Vec::with_capacity(seats.len().div_ceil(LANES));
        for seats in seats.chunks(LANES) {
            let seats = filled(seats);
            let places = each_lane!(lane => seats[lane].0.place);
            let ends = each_lane!(lane => &island.generic_ends[places[lane]]);
            all.push(Self {
                places,
                bodies: each!(side in 2 => each_lane!(lane => seats[lane].0.bodies[side])).0,
                is_second: abreast!(simd, ends.is_second),
                factors: abreast!(simd, seats.0.rows.factors),
                laws: abreast!(simd, seats.1),
                impulse: abreast!(simd, ends.impulse),
                step: abreast!(simd, ends.step),
            });
        }
        all
    }

    #[inline(always)]
    fn relax(&mut self, simd: S, at: (&Params, &Pass), twists: &[Packed], changes: &mut [Packed]) {
        let motion = pair_motion(gather(simd, twists, &self.bodies[0]), gather(simd, twists, &self.bodies[1]));
        let impulse = self.laws.relaxed(at, &self.factors, motion, (self.impulse, self.step));
        (self.impulse, self.step) = (impulse, impulse - self.impulse);
        scatter(simd, self.factors.on_body(self.is_second, self.step), changes, &self.places);
    }

    #[inline(always)]
    fn write_back(&self, island: &mut Island) {
        let (impulse, step) = (self.impulse.columns(), self.step.columns());
        for (lane, &place) in self.places.iter().enumerate() {
            (island.generic_ends[place].impulse, island.generic_ends[place].step) = (impulse.get(lane), step.get(lane));
        }
    }
}

pub(super) fn take_passes(island: &mut Island, scene: &Scene, cycle: Cycle) {
    let has_links = island.joints.iter().any(Option::is_some);
    if has_links || island.contacts.len() + island.ends.len() < FEWEST_ROWS {
        return small_islands::take_passes(island, scene, cycle);
    }
    dispatch!(Level::new(), simd => {
        // A copy, so that the compiler sees that no write changes it.
        let params = &{ *scene.params };
        let mut twists = Vec::with_capacity(island.states.len() + island.contacts.len() + island.ends.len());
        twists.extend(island.states.iter().map(|state| packed(state.twist())));
        let mut contacts = Contacts::of(simd, island, &mut twists);
        let mut ends = Ends::of(simd, params, island, &mut twists);
        let mut changes = vec![Packed::default(); island.contacts.len() + island.ends.len()];
        let (of_contacts, of_ends) = changes.split_at_mut(island.contacts.len());
        for pass in cycle.passes() {
            for eight in &mut contacts {
                eight.relax(simd, (params, &pass), &twists, of_contacts);
            }
            for eight in &mut ends {
                eight.relax(simd, (params, &pass), &twists, of_ends);
            }
            for ((member, masses), twist) in island.members.iter().zip(&island.masses).zip(&mut twists) {
                let mut change = Packed::default();
                for list in [&of_contacts[member.contacts.clone()], &of_ends[member.ends.clone()]] {
                    for &part in list {
                        change = change + part;
                    }
                }
                *twist = *twist + packed(masses.response(unpacked(change)));
            }
        }
        for eight in &contacts {
            eight.write_back(island);
        }
        for eight in &ends {
            eight.write_back(island);
        }
        for (state, &twist) in island.states.iter_mut().zip(&twists) {
            *state = state.with_twist(unpacked(twist));
        }
    });
}
