//! Works out each pair's terms, and recalls its memory. Reads: history, materials. Writes: springs.

use rayon::prelude::*;

use super::law::{Memory, Terms, effective_radius};
use super::springs::{Grains, Shaped, Springs};
use crate::backend::History;
use crate::cpu::arrays::{Arrays, resize_with_slack};
use crate::cpu::broad_phase::filter::owns;
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::math::dimension::{Spin, pole_of, tangents};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::narrow_phase::collider::{Collider, STILL, Scene};
use crate::cpu::narrow_phase::half_contact::pole_in;
use crate::cpu::narrow_phase::pair::ContactPair;
use crate::cpu::narrow_phase::surface::{Surfaces, is_adjusted};
use crate::cpu::solver::cache::{cached, unpack_normal};
use crate::cpu::solver::prepare::Past;
use crate::layout::{
    CIRCLE, CONTACT_PART_SHIFT, CONTACT_REFUSED, LIMITED, PARTNER_FIXED, PARTNER_HULLS, PARTNER_INDEX, PARTNER_PASSIVE,
    PARTNER_STATIC, PairMaterial, Params, Proxy,
};
use crate::space::{Each, TANGENTS, Vector, each};
use crate::tuning::{CONTACT_TOLERANCE, HUGE, ROUNDING};

/// The radii of a pair's two parts, or 0 for one that counts as flat.
fn radii_of(pair: &ContactPair) -> [f32; 2] {
    match &pair.hulls {
        Some(hulls) => [&hulls.own, &hulls.other].map(|part| if part.count == 1 { part.radius } else { 0.0 }),
        None => [pair.own, &pair.other].map(|body| if body.is_circle() { body.half.x } else { 0.0 }),
    }
}

/// To a grain, a held wall is as heavy as any other wall.
#[inline(always)]
fn terms_of(
    scene: &Scene,
    [own, other]: [&Proxy; 2],
    partner: u32,
    (mixed, radii): (&PairMaterial, [f32; 2]),
) -> Terms {
    let yielding = |body: &Proxy| if is_held(scene, body) { 0.0 } else { body.inv_mass };
    let (inv_mass, size) = match partner & PARTNER_FIXED {
        0 => (yielding(own) + yielding(other), own.size.min(other.size)),
        _ => (yielding(own), own.size),
    };
    let spans = (own.half + own.travel.abs()) + (other.half + other.travel.abs());
    let slack = 2.0 * ROUNDING * ((own.origin - other.origin).abs() + spans).max_element();
    let terms = Terms::new(mixed, (effective_radius(radii), size), inv_mass, slack);
    if partner & PARTNER_PASSIVE != 0 { Terms { reach: terms.reach, slack, ..Terms::default() } } else { terms }
}

#[inline(always)]
fn is_held(scene: &Scene, body: &Proxy) -> bool {
    body.flags & LIMITED != 0 && scene.material_of(body.slot).is_held()
}

#[inline(always)]
fn recalled(history: &History, [own, other]: [u32; 2], names: (u32, u32)) -> Option<Memory> {
    let cached = cached(history, own, other, names)?;
    let side = if owns(own, other, names.0) { 1.0 } else { -1.0 };
    let frame = tangents(unpack_normal(cached.normal), pole_in(cached.partner));
    let slip = each!(k in TANGENTS => frame[k] * cached.tangent_load[k]).sum() * side;
    let roll = cached.rolling_load.parts() * side;
    Some(Memory { overlap: cached.normal_load, slip: Each(slip.to_array()), roll, ..Memory::blank() })
}

#[inline(never)]
fn shaped(scene: &Scene, past: Past, own: &Collider, (partner, parts): (u32, u32)) -> Shaped {
    let mut pair = ContactPair::new(scene, own, partner, parts);
    let (manifold, other) = (pair.manifold(), pair.other.proxy);
    let is_near = manifold.gap() < CONTACT_TOLERANCE * pair.size;
    let memory = is_near.then(|| recalled(past.history, [own.proxy.slot, other.slot], (partner, parts))).flatten();
    let (mut mixed, is_passive) = (scene.mixture(&own.proxy, &other), partner & PARTNER_PASSIVE != 0);
    let mut is_refused =
        !is_passive && is_held(scene, &own.proxy) && (partner & PARTNER_FIXED != 0 || is_held(scene, &other));
    pair.surface.pole = pole_of(manifold.normal);
    if !is_passive && is_adjusted(scene.params, own.proxy.flags | other.flags) {
        let decided = past.surfaces.decide(scene, &pair, (manifold.gap(), memory.is_some()));
        (is_refused, pair.surface) = (is_refused || decided.is_none(), decided.unwrap_or(pair.surface));
        (mixed.friction, mixed.restitution) = (pair.surface.friction, pair.surface.restitution);
    }
    Shaped {
        partner,
        parts,
        flags: (CONTACT_REFUSED * u32::from(is_refused)) | pair.own_part_in(scene, parts) << CONTACT_PART_SHIFT,
        surface: pair.surface,
        normal: manifold.normal,
        terms: terms_of(scene, [&own.proxy, &other], partner, (&mixed, radii_of(&pair))),
        memory: memory.unwrap_or_else(Memory::blank),
    }
}

fn prepare_chunk(scene: &Scene, past: Past, chunk: &Chunk, springs: &mut Springs) {
    let (params, names) = (scene.params, &chunk.table.names);
    let Springs { grains, circles, rows, shaped: others, hits } = springs;
    grains.clear();
    circles.clear();
    rows.clear();
    others.clear();
    hits.clear();
    resize_with_slack(circles, names.len());
    resize_with_slack(rows, names.len());
    for pack in &chunk.packs {
        let mut all = Grains::default();
        for (lane, &index) in pack.movers().iter().enumerate() {
            let (own, first) = (&scene.proxies[index as usize], others.len() as u32);
            let is_grain = own.flags & CIRCLE != 0 && !is_held(scene, own);
            for row in pack.rows_of(lane) {
                let partner = names[row].partner[lane];
                let (other, state) = match partner & PARTNER_STATIC {
                    0 => (
                        &scene.proxies[(partner & PARTNER_INDEX) as usize],
                        &scene.states[(partner & PARTNER_INDEX) as usize],
                    ),
                    _ => (&scene.static_proxy(partner & PARTNER_INDEX), &STILL),
                };
                let (apart, flags) = (nearest_image(params, own.origin - other.origin), own.flags | other.flags);
                let delta = apart + (scene.states[index as usize].offset - state.offset);
                // The two ways round differently, so the choice must not go by who listens.
                let is_special = is_adjusted(params, flags) || params.hit_speed < HUGE;
                let is_plain = partner & (PARTNER_PASSIVE | PARTNER_HULLS) == 0 && !is_special && delta != Vector::ZERO;
                if !(is_plain && is_grain && other.flags & CIRCLE != 0 && !is_held(scene, other)) {
                    others.push(shaped(scene, past, &scene.mover(index), (partner, chunk.table.parts_at(row, lane))));
                    continue;
                }
                let terms =
                    terms_of(scene, [own, other], partner, (&scene.mixture(own, other), [own.size, other.size]));
                circles[row].apart.set(lane, Each(apart.to_array()));
                (circles[row].radius[lane], circles[row].reach[lane]) = (other.size, terms.reach);
                rows[row].set_terms(lane, &terms);
                if delta.length() - (own.size + other.size) < CONTACT_TOLERANCE * own.size.max(other.size)
                    && let Some(memory) = recalled(past.history, [own.slot, other.slot], (partner, 0))
                {
                    rows[row].set_memory(lane, &memory);
                }
            }
            all.shaped[lane] = first..others.len() as u32;
            all.plain |= u8::from(own.flags & (CIRCLE | LIMITED) != CIRCLE || !all.shaped[lane].is_empty()) << lane;
            (all.radius[lane], all.inv_mass[lane], all.inv_unit_inertia[lane]) =
                (own.size, own.inv_mass, own.inv_unit_inertia);
            all.travel.set(lane, Each(own.travel.to_array()));
            all.acceleration.set(lane, Each(own.acceleration.to_array()));
            all.angular_acceleration.set(lane, own.angular_acceleration.parts());
        }
        // Idle lanes are worked on too, and would divide by a radius of 0.
        all.radius[pack.movers as usize..].fill(1.0);
        grains.push(all);
    }
}

pub(crate) fn prepare(params: &Params, arrays: &Arrays, chunks: &[Chunk], springs: &mut Vec<Springs>) {
    let surfaces = Surfaces { optional_states: &arrays.optional_states, hook: arrays.hook.as_deref() };
    let (scene, past) = (arrays.scene(params, 0), Past { history: &arrays.history, surfaces });
    springs.resize_with(chunks.len(), Springs::default);
    (chunks, springs).into_par_iter().for_each(|(chunk, springs)| prepare_chunk(&scene, past, chunk, springs));
}
