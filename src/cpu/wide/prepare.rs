//! Readies a pack's lists. A body with hulls or internal edges near it, a passive pair, a surface to decide or a partner at its
//! very centre is then done again plainly.

use std::mem::offset_of;

use fearless_simd::{Level, dispatch};

use super::bodies::{States, poles, weights};
use super::manifold::{Pairs, measure};
use super::number::{
    Fields, Ints, Mask, Wide, WideVector, Words, each_lane, inertia_of, lacks, lanes_of, load_words, only,
    prefetch_ahead,
};
use crate::backend::History;
use crate::cpu::arrays::CHUNK;
use crate::cpu::broad_phase::joint_list::Ends;
use crate::cpu::broad_phase::lists::{Chunk, Pack};
use crate::cpu::broad_phase::table::{Column, LANES, Names, Notes, Table, Turning};
use crate::cpu::math::dimension::{pole_of, unfold_normal};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::math::real::{Order, VectorOps};
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::friction::FrictionRows;
use crate::cpu::narrow_phase::half_contact::{HalfContact, Rows};
use crate::cpu::narrow_phase::pair::{Material, Surface};
use crate::cpu::solver::cache::cached;
use crate::cpu::solver::mass_split::joints_with_rows;
use crate::cpu::solver::prepare::{Past, Recalled, prepare_mover, weight_of};
use crate::cpu::solver::stiffness::Stiffness;
use crate::layout::{
    ALIVE, CIRCLE, CONTACT_POLE_SHIFT, CONTACT_TOUCHED, CONTACT_WAIT, CachedContact, HAS_HOOK, HAS_MATERIAL_PAIRS,
    LIMITED, LOADED, PARTNER_FIXED, PARTNER_HULLS, PARTNER_INDEX, PARTNER_NAME, PARTNER_PASSIVE, PARTNER_STATIC, Proxy,
    SURFACED, State,
};
use crate::space::{DIMENSIONS, Each};
use crate::tuning::CONTACT_TOLERANCE;

use fearless_simd::prelude::*;

struct Proxies<S: Simd> {
    origin: WideVector<S>,
    inv_mass: Wide<S>,
    slot: Words<S>,
    flags: Words<S>,
    material: Material<Wide<S>>,
}

impl<S: Simd> Proxies<S> {
    #[inline(always)]
    fn gather(simd: S, proxies: &Column<&Proxy>) -> Self {
        let all = Fields::new(simd, proxies);
        let (slot, flags) =
            (all.number(offset_of!(Proxy, slot)).to_bits(), all.number(offset_of!(Proxy, flags)).to_bits());
        let material = Material {
            friction_root: all.number(offset_of!(Proxy, friction_root)),
            restitution: all.number(offset_of!(Proxy, restitution)),
            rolling_friction: all.numbers(offset_of!(Proxy, rolling_friction)),
            inv_unit_inertia: all.number(offset_of!(Proxy, inv_unit_inertia)),
            size: all.number(offset_of!(Proxy, size)),
            is_circle: !lacks(flags, CIRCLE),
        };
        let (origin, inv_mass) = (all.numbers(offset_of!(Proxy, origin)), all.number(offset_of!(Proxy, inv_mass)));
        Self { origin, inv_mass, slot, flags, material }
    }
}

/// Most bodies own no more cached contacts than this.
const FEW: usize = 4;

/// What the cache has of the wanted pairs: whether it has them, their waits, and their loads.
#[inline(always)]
fn recall<S: Simd>(
    simd: S,
    (history, nothing): (&History, &[CachedContact; FEW]),
    (pack, names): (&Pack, &Names),
    (wanted, owns): (Mask<S>, Mask<S>),
) -> (Mask<S>, Words<S>, Recalled<Wide<S>>) {
    let slots = load_words(simd, &pack.slot);
    let others = wanted.select(load_words(simd, &names.slot), slots);
    let (owners, sought): (Column<u32>, _) = (owns.select(slots, others).into(), owns.select(others, slots));
    let extents = each_lane!(lane => history.extents[owners[lane] as usize]);
    let counts = Words::load_array(simd, each_lane!(lane => extents[lane].count));
    let ends = Words::load_array(simd, each_lane!(lane => extents[lane].first)) + FEW as u32;
    let in_reach = counts.simd_le(FEW as u32) & ends.simd_le(history.records.len() as u32);

    // Counting the contacts before the one sought takes no branch, so the lanes' reads overlap.
    let few = each_lane!(lane => {
        history.records.get(extents[lane].first as usize..).and_then(<[_]>::first_chunk).unwrap_or(nothing)
    });
    let mut places = Words::splat(simd, 0);
    for place in 0..FEW as u32 - 1 {
        let partners = Words::load_array(simd, each_lane!(lane => few[lane][place as usize].partner)) & PARTNER_INDEX;
        places = (partners.simd_lt(sought) & counts.simd_gt(place + 1)).select(places + 1, places);
    }
    let places: Column<u32> = places.into();
    let mut contacts = each_lane!(lane => &few[lane][places[lane] as usize % FEW]);
    let mut exist = (counts.simd_gt(0) & in_reach).to_bitmask();
    for lane in lanes_of((wanted & !in_reach).to_bitmask()) {
        if let Some(contact) = cached(history, pack.slot[lane], names.slot[lane], (names.partner[lane], 0)) {
            (contacts[lane], exist) = (contact, exist | 1 << lane);
        }
    }
    let all = Fields::new(simd, &contacts);
    let partner = all.number(offset_of!(CachedContact, partner)).to_bits();
    // A body whose shape has just been changed may have left contacts of its parts.
    let is_whole = all.number(offset_of!(CachedContact, parts)).to_bits().simd_eq(0);
    let found = wanted & is_whole & Mask::from_bitmask(simd, exist) & (partner & PARTNER_INDEX).simd_eq(sought);
    let packed = all.number(offset_of!(CachedContact, normal)).to_bits().cast_signed();
    let normal = unfold_normal::<Wide<S>>([((packed << 16) >> 16).to_float(), (packed >> 16).to_float()]);
    let normal = normal * (Wide::splat(simd, 1.0) / normal.length());
    let loads = Rows {
        first: all.number(offset_of!(CachedContact, normal_load)),
        others: all.numbers(offset_of!(CachedContact, other_loads)),
        friction: all.numbers(offset_of!(CachedContact, tangent_load)),
        rolling: all.numbers(offset_of!(CachedContact, rolling_load)),
    };
    let mean_load = all.number(offset_of!(CachedContact, mean_load));
    (found, partner & CONTACT_WAIT, Recalled { normal, pole: poles(partner), loads, mean_load })
}

/// Returns a bit for each lane that is to be done again.
#[inline(always)]
fn prepare_pack<S: Simd>(
    simd: S,
    (scene, history): (&Scene, (&History, &[CachedContact; FEW])),
    (pack, table, ends, has_rolled): (&mut Pack, &mut Table, &mut Ends, &mut bool),
    statics: &mut Column<Proxy>,
    next_states: &mut [State],
) -> u64 {
    let (params, zero) = (scene.params, Wide::splat(simd, 0.0));
    let proxies = each_lane!(lane => &scene.proxies[pack.index[lane] as usize]);
    let (own, mut state) = (Proxies::gather(simd, &proxies), States::of_pack(simd, scene, pack));
    let all = Fields::new(simd, &proxies);
    (pack.acceleration, pack.slot) = (all.numbers(offset_of!(Proxy, acceleration)).columns(), own.slot.into());
    pack.angular_acceleration = all.numbers(offset_of!(Proxy, angular_acceleration)).columns();
    pack.corner = only(all.numbers::<DIMENSIONS>(offset_of!(Proxy, half)).sum(), !own.material.is_circle).into();
    // In 3D, whatever is no sphere has an inertia that turns with it.
    let tumbling = if cfg!(dim3) { (!own.material.is_circle).to_bitmask() } else { 0 };
    pack.plain |= tumbling as u8;
    (pack.inv_mass, pack.inv_unit_inertia) = (own.inv_mass.into(), own.material.inv_unit_inertia.into());
    (pack.size, pack.limited) = (own.material.size.into(), (!lacks(own.flags, LIMITED)).to_bitmask() as u8);

    let mut joints = [0.0; LANES];
    if !ends.all.is_empty() {
        for (lane, &index) in pack.index.iter().enumerate() {
            joints[lane] = joints_with_rows(ends.of(index));
            pack.plain |= u8::from(!ends.range(index).is_empty()) << lane;
        }
    }
    let mut stiffness = Stiffness::of_joints(Wide::load_array(simd, joints), inertia_of(own.material.inv_unit_inertia));
    let mut unusual = tumbling;
    for (number, place) in (0u32..).zip(pack.rows()) {
        let (names, row) = (&table.names[place], &mut table.rows[place]);
        prefetch_ahead(simd, row, 6);
        prefetch_ahead(simd, &table.notes[place], 6);
        let (partners, present) = (load_words(simd, &names.partner), load_words(simd, &pack.count).simd_gt(number));
        let (yields, is_mover) = (lacks(partners, PARTNER_FIXED), lacks(partners, PARTNER_STATIC));
        for lane in lanes_of((present & !is_mover).to_bitmask()) {
            statics[lane] = scene.static_proxy(names.slot[lane]);
            unusual |= u64::from(scene.properties[names.slot[lane] as usize].shape != 0) << lane;
        }
        pack.is_driven |= (is_mover & !yields).any_true();
        let mut other = Proxies::gather(
            simd,
            &each_lane!(lane => {
                scene.proxies.get((names.partner[lane] & PARTNER_NAME) as usize).unwrap_or(&statics[lane])
            }),
        );
        other.material.inv_unit_inertia = only(other.material.inv_unit_inertia, yields);
        let (mine, theirs, flags) = (&own.material, &other.material, own.flags | other.flags);
        let (size, inv_mass) =
            (yields.select(mine.size.at_most(theirs.size), mine.size), own.inv_mass + only(other.inv_mass, yields));
        let ((friction, restitution), rolling_arms) =
            (mine.friction_and_restitution(theirs), mine.rolling_arms(theirs));
        (row.friction, row.restitution, row.size) = (friction.into(), restitution.into(), size.into());
        row.apart = nearest_image(params, own.origin - other.origin).columns();
        row.radius = only(theirs.size, mine.is_circle & theirs.is_circle).into();

        let partner = States::of_partners(simd, scene, pack, &names.partner);
        let turns = (mine.inv_unit_inertia + theirs.inv_unit_inertia).above(0.0);
        let (manifold, unmeasured) =
            measure(simd, scene, &Pairs { pack, names, row, own: &state, other: &partner, present, turns });
        let is_adjusted = !lacks(flags, if params.has(HAS_HOOK | HAS_MATERIAL_PAIRS) { ALIVE } else { SURFACED });
        let usual = present & !is_adjusted & !unmeasured & lacks(partners, PARTNER_PASSIVE | PARTNER_HULLS);
        unusual |= (present & !usual).to_bitmask();
        // A covered face stays so, where centres that coincide soon part.
        pack.plain |= (unmeasured & !is_mover).to_bitmask() as u8;

        let weight = weight_of(params, &manifold, size, state.twist, partner.twist);
        let pole = pole_of(manifold.normal);
        let bits: Words<S> = (weight.to_int::<Ints<S>>() | pole.to_int::<Ints<S>>() << CONTACT_POLE_SHIFT).bitcast();
        let mut bits = usual.select(bits, zero.to_bits());
        let (mut impulse, mut mean) = (Rows::splat(zero), zero);
        let (near, owns) =
            (usual & manifold.gap().below(size * CONTACT_TOLERANCE), !yields | own.slot.simd_lt(other.slot));
        if near.any_true() {
            let (found, waited, recalled) = recall(simd, history, (pack, names), (near, owns));
            let (carries, carried, carried_mean) = recalled.carried(params, (&manifold, pole), owns, inv_mass);
            bits = found.select(bits | waited | CONTACT_TOUCHED, bits);
            (impulse, mean) = (carried.only(found & carries), only(carried_mean, found & carries));
            *has_rolled |= impulse.rolling.abs().sum().above(0.0).any_true();
            state.status = impulse.is_loaded().select(state.status | LOADED, state.status);
        }
        let surface = Surface { friction, restitution, speed: Each::splat(zero), pole, internal_edges: 0 };
        stiffness.add_contact(&manifold, &FrictionRows::of(&manifold, size, &surface, rolling_arms), weights(bits));

        (row.flags, row.mean_impulse) = (bits.into(), mean.into());
        (row.first_impulse, row.friction_impulse) = (impulse.first.into(), impulse.friction.columns());
        (row.total_normal, row.total_friction) = Default::default();
        table.notes[place] = Notes {
            body_flags: flags.into(),
            inv_mass: inv_mass.into(),
            normal: manifold.normal.columns(),
            gap: manifold.gap().into(),
            ..Notes::default()
        };
        if let Some(turning) = table.turning.get_mut(place) {
            *turning = Turning {
                other_impulses: impulse.others.columns(),
                rolling_impulse: impulse.rolling.columns(),
                total_moment: Each::default(),
                inv_unit_inertia: theirs.inv_unit_inertia.into(),
                rolling_arms: rolling_arms.columns(),
            };
        }
    }
    States { inv_share: own.inv_mass * stiffness.ways(), ..state }.scatter(pack, next_states);
    unusual
}

fn needs_plain_sweeps(contact: &HalfContact) -> bool {
    contact.is_passive() || contact.partner & PARTNER_HULLS != 0 || contact.surface.speed != Each::default()
}

/// The table of pairs may overrule the bodies' own rolling friction.
fn mix_rolling_arms(scene: &Scene, chunk: &mut Chunk, index: u32, list: &[HalfContact]) {
    let (own, (rows, lane)) = (scene.mover(index), chunk.seat_of(index));
    for (row, contact) in chunk.table.turning.get_mut(rows).unwrap_or_default().iter_mut().zip(list) {
        row.rolling_arms.set(lane, contact.pair(scene, &own).rolling_arms());
    }
}

pub(super) fn prepare_chunk(scene: &Scene, past: Past, chunk: &mut Chunk, next_states: &mut [State]) {
    let (mut statics, nothing, list) = (Column::default(), Default::default(), &mut Vec::new());
    chunk.has_rolled = false;
    dispatch!(Level::new(), simd => {
        // A copy, so that the compiler sees that no write changes it.
        let copy = Scene { params: &{ *scene.params }, ..*scene };
        for number in 0..chunk.packs.len() {
            let lists = (&mut chunk.packs[number], &mut chunk.table, &mut chunk.ends, &mut chunk.has_rolled);
            for lane in lanes_of(prepare_pack(simd, (&copy, (past.history, &nothing)), lists, &mut statics, next_states)) {
                let index = chunk.packs[number].index[lane];
                next_states[index as usize % CHUNK] = prepare_mover(scene, past, chunk, index, list);
                chunk.packs[number].plain |= u8::from(list.iter().any(needs_plain_sweeps)) << lane;
                if scene.params.has(HAS_MATERIAL_PAIRS) {
                    mix_rolling_arms(scene, chunk, index, list);
                }
                chunk.has_rolled |= list.iter().any(|contact| contact.impulse.rolling != Each::default());
            }
        }
    });
}
