//! Readies each list for the solve: decides its surfaces, carries over last step's impulses and splits the body's mass
//! among its rows. Reads: history, states. Writes: half contacts, next states.

use rayon::prelude::*;

use super::cache::{cached, unpack_normal};
use super::mass_split::joints_with_rows;
use super::stiffness::Stiffness;
use crate::backend::History;
use crate::cpu::arrays::{Arrays, CHUNK, resize_with_slack};
use crate::cpu::broad_phase::filter::owns;
use crate::cpu::broad_phase::joint_list::End;
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::math::dimension::{Spin, Twist, Vector, pole_of, tangents, transported};
use crate::cpu::math::real::{Real, VectorOps};
#[cfg(dim2)]
use crate::cpu::narrow_phase::collider::Collider;
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::half_contact::{HalfContact, Rows, Start, pole_in};
#[cfg(dim2)]
use crate::cpu::narrow_phase::internal_edges::Opening;
use crate::cpu::narrow_phase::manifold::Manifold;
use crate::cpu::narrow_phase::pair::ContactPair;
use crate::cpu::narrow_phase::surface::{Surfaces, is_adjusted};
use crate::layout::{
    CONTACT_POLE_SHIFT, CONTACT_REFUSED, CONTACT_TOUCHED, CONTACT_WAIT, CONTACT_WEIGHT, CachedContact, LOADED, Params,
    State,
};
#[cfg(dim2)]
use crate::layout::{HAS_HOOK, PARTNER_PASSIVE, PARTNER_STATIC};
use crate::space::{OTHER_POINTS, TANGENTS, each};
use crate::tuning::{CONTACT_TOLERANCE, FAR_WEIGHT, MARGIN, SAME_NORMAL};

/// What `prepare` reads besides the scene.
#[derive(Clone, Copy)]
pub(crate) struct Past<'a> {
    pub history: &'a History,
    pub surfaces: Surfaces<'a>,
}

/// A pair's weight, in `CONTACT_WEIGHT`ths and not yet cut to a whole number. It counts by how near it comes in this
/// step: smoothly, since a jump in stiffness would stir a pile.
#[inline(always)]
pub(crate) fn weight_of<R: Real>(
    params: &Params,
    manifold: &Manifold<R>,
    size: R,
    own: Twist<R>,
    other: Twist<R>,
) -> R {
    let mut nearest = manifold.first.gap + manifold.parting(&manifold.first, own, other).at_most(0.0) * params.dt;
    for point in manifold.other_points() {
        nearest = nearest.at_most(point.gap + manifold.parting(point, own, other).at_most(0.0) * params.dt);
    }
    let weight = R::pick(manifold.solid, -nearest / (size * MARGIN) + 2.0, size.constant(0.0));
    weight.at_least(FAR_WEIGHT).at_most(1.0) * CONTACT_WEIGHT as f32
}

fn recalled<'a>(
    history: &'a History,
    pair: &ContactPair,
    contact: &HalfContact,
    gap: f32,
) -> Option<&'a CachedContact> {
    let is_near = gap < CONTACT_TOLERANCE * pair.size;
    is_near
        .then(|| cached(history, pair.own.proxy.slot, pair.other.proxy.slot, (contact.partner, contact.parts)))
        .flatten()
}

/// What the hook lets a body pass through, with every internal edge in place.
#[cfg(dim2)]
fn opening(scene: &Scene, past: Past, own: &Collider, list: &[HalfContact]) -> Opening {
    let mut opening = Opening::NONE;
    let statics = list.iter().filter(|contact| contact.partner & (PARTNER_STATIC | PARTNER_PASSIVE) == PARTNER_STATIC);
    let pairs = statics.map(|contact| (contact, ContactPair::new(scene, own, contact.partner, contact.parts)));
    if pairs.clone().any(|(_, pair)| pair.surface.internal_edges != 0) {
        for (contact, pair) in pairs {
            let gap = pair.manifold().gap();
            if past
                .surfaces
                .decide(scene, &pair, (gap, recalled(past.history, &pair, contact, gap).is_some()))
                .is_none()
            {
                opening.widen(scene, &pair);
            }
        }
    }
    opening
}

/// What the contact cache has of a pair, as its owner saw it.
pub(crate) struct Recalled<R: Real> {
    pub normal: Vector<R>,
    pub pole: R,
    pub loads: Rows<R>,
    pub mean_load: R,
}

impl<R: Real> Recalled<R> {
    /// Whether it carries over, and as what impulses and mean.
    #[inline(always)]
    pub fn carried(
        &self,
        params: &Params,
        (manifold, pole): (&Manifold<R>, R),
        owns: R::Mask,
        inv_mass: R,
    ) -> (R::Mask, Rows<R>, R) {
        let side = R::pick(owns, inv_mass.constant(1.0), inv_mass.constant(-1.0));
        let old = tangents(self.normal, self.pole);
        let frames = [each!(k in TANGENTS => old[k] * side), tangents(manifold.normal, pole)];
        let loads = Rows {
            first: self.loads.first,
            others: each!(k in OTHER_POINTS => manifold.if_several(self.loads.others[k])),
            friction: transported(self.loads.friction, frames),
            rolling: self.loads.rolling * side,
        };
        let per_load = inv_mass.constant(params.h) / inv_mass;
        let carries = manifold.solid & (side * self.normal.dot(manifold.normal)).above(SAME_NORMAL);
        (carries, loads * per_load, self.mean_load * per_load)
    }
}

fn carry_over(
    params: &Params,
    pair: &ContactPair,
    manifold: &Manifold,
    cached: &CachedContact,
    contact: &mut HalfContact,
) {
    let CachedContact { normal_load: first, other_loads: others, tangent_load: friction, mean_load, .. } = *cached;
    let loads = Rows { first, others, friction, rolling: cached.rolling_load.parts() };
    let recalled = Recalled { normal: unpack_normal(cached.normal), pole: pole_in(cached.partner), loads, mean_load };
    let owns = owns(pair.own.proxy.slot, pair.other.proxy.slot, contact.partner);
    if let (true, impulse, mean) = recalled.carried(params, (manifold, pair.surface.pole), owns, pair.inv_mass()) {
        (contact.impulse, contact.mean_impulse) = (impulse, mean);
    }
}

/// Fills in a list that has only its partners and parts, and returns the body's first state.
fn prepare_body(scene: &Scene, past: Past, index: u32, list: &mut [HalfContact], ends: &[End]) -> State {
    let (params, own) = (scene.params, scene.mover(index));
    let (mut stiffness, mut status) =
        (Stiffness::of_joints(joints_with_rows(ends), own.inv_masses().unit_inertia), own.state.status);
    #[cfg(dim2)]
    let opening = if params.has(HAS_HOOK) { opening(scene, past, &own, list) } else { Opening::NONE };
    for contact in list {
        let mut pair = ContactPair::new(scene, &own, contact.partner, contact.parts);
        #[cfg(dim2)]
        opening.uncover(&mut pair);
        let (manifold, body_flags) = (pair.manifold(), own.proxy.flags | pair.other.proxy.flags);
        let (gap, normal, size) = (manifold.gap(), manifold.normal, pair.size);
        let cached = recalled(past.history, &pair, contact, gap);
        pair.surface.pole = pole_of(normal);
        contact.flags = cached.map_or(0, |cached| CONTACT_TOUCHED | cached.partner & CONTACT_WAIT);
        contact.flags |= (pair.surface.pole as u32) << CONTACT_POLE_SHIFT;
        if !contact.is_passive() && is_adjusted(params, body_flags) {
            match past.surfaces.decide(scene, &pair, (gap, cached.is_some())) {
                Some(surface) => pair.surface = surface,
                None => contact.flags |= CONTACT_REFUSED,
            }
        }
        contact.surface = pair.surface;
        contact.start =
            Start { partner_slot: pair.other.proxy.slot, body_flags, size, inv_mass: pair.inv_mass(), normal, gap };
        if !contact.is_passive() {
            cached.inspect(|cached| carry_over(params, &pair, &manifold, cached, contact));
            contact.flags |= weight_of(params, &manifold, size, own.state.twist(), pair.other.state.twist()) as u32;
            stiffness.add_contact(&manifold, &pair.friction_rows(&manifold), contact.weight());
            status |= if contact.is_loaded() { LOADED } else { 0 };
        }
    }
    State { status, inv_share: own.proxy.inv_mass * stiffness.ways(), ..own.state }
}

/// Prepares one mover of a chunk, and leaves a copy of its list in `list`.
#[inline(never)]
pub(crate) fn prepare_mover(
    scene: &Scene,
    past: Past,
    chunk: &mut Chunk,
    index: u32,
    list: &mut Vec<HalfContact>,
) -> State {
    list.clear();
    list.extend(chunk.names_of(index));
    let (state, (rows, lane)) = (prepare_body(scene, past, index, list, chunk.ends.of(index)), chunk.seat_of(index));
    rows.zip(list).for_each(|(row, contact)| chunk.table.set(row, lane, contact));
    state
}

/// Prepares a chunk's movers, and writes their first states.
pub(crate) type Prepare = fn(&Scene, Past, &mut Chunk, &mut [State]);

pub(crate) fn prepare_chunk(scene: &Scene, past: Past, chunk: &mut Chunk, next_states: &mut [State]) {
    let (movers, list): (Vec<_>, _) = (chunk.movers().collect(), &mut Vec::new());
    for index in movers {
        next_states[index as usize % CHUNK] = prepare_mover(scene, past, chunk, index, list);
    }
}

pub(crate) fn prepare(params: &Params, arrays: &mut Arrays, chunks: &mut [Chunk], kernel: Prepare) {
    let mut next_states = std::mem::take(&mut arrays.next_states);
    resize_with_slack(&mut next_states, arrays.states.len());
    let surfaces = Surfaces { optional_states: &arrays.optional_states, hook: arrays.hook.as_deref() };
    let (scene, past) = (arrays.scene(params, 0), Past { history: &arrays.history, surfaces });
    let work = (chunks, next_states.par_chunks_mut(CHUNK)).into_par_iter();
    work.for_each(|(chunk, next_states)| kernel(&scene, past, chunk, next_states));
    arrays.next_states = std::mem::replace(&mut arrays.states, next_states);
}
