//! Readies a pack's lists. A body with a seam, a passive pair, a surface to decide or a partner at its very centre is
//! then done again plainly.

use std::mem::offset_of;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::number::{Mask, Wide, Wide2, Words, each_lane, fields, lacks, lanes_of, load_words, only, prefetch_ahead};
use crate::backend::History;
use crate::cpu::CHUNK;
use crate::cpu::contact::Load;
use crate::cpu::geometry::nearest_image;
use crate::cpu::impact::{Nomination, impends};
use crate::cpu::lists::{Chunk, Column, LANES, Names, Notes, Pack, Row, vector_at};
use crate::cpu::meeting::{Party, STILL, Scene, couple, meet, static_proxy};
use crate::cpu::prepare::{Stiffness, nominate, prepare_body, record_of};
use crate::cpu::real::{Order, Vector};
use crate::cpu::surface::Surfaces;
use crate::layout::{
    ALIVE, CIRCLE, CachedContact, ENTRY_FIXED, ENTRY_PARTNER, ENTRY_PASSIVE, ENTRY_STATIC, ENTRY_TOUCHED, ENTRY_WAIT,
    HAS_HOOK, LIMITED, PARTNER_INDEX, Proxy, SURFACED, State,
};
use crate::tuning::CONTACT_TOLERANCE;

/// Eight bodies, with their slots and flags.
#[inline(always)]
fn parties<S: Simd>(simd: S, proxies: &Column<&Proxy>, states: &Column<&State>) -> (Party<Wide<S>>, [Words<S>; 2]) {
    let [x, y, half_x, half_y] = fields(simd, proxies, offset_of!(Proxy, origin));
    let [inv_mass, ..] = fields(simd, proxies, offset_of!(Proxy, inv_mass));
    let [friction_root, restitution, slot, flags] = fields(simd, proxies, offset_of!(Proxy, friction_root));
    let [offset_x, offset_y, velocity_x, velocity_y] = fields(simd, states, offset_of!(State, offset));
    let party = Party {
        origin: Wide2 { x, y },
        half: Wide2 { x: half_x, y: half_y },
        is_circle: !lacks(flags.to_bits(), CIRCLE),
        offset: Wide2 { x: offset_x, y: offset_y },
        velocity: Wide2 { x: velocity_x, y: velocity_y },
        inv_mass,
        friction_root,
        restitution,
    };
    (party, [slot.to_bits(), flags.to_bits()])
}

/// Most bodies own no more records than this.
const FEW: usize = 4;
const NO_RECORDS: [CachedContact; FEW] = [CachedContact {
    partner: 0,
    normal_load: 0.0,
    tangent_load: 0.0,
    total_impulse: 0.0,
    depth: 0.0,
    normal: 0,
    second_load: 0.0,
    rolling_load: 0.0,
    mean_load: 0.0,
    friction_impulse: 0.0,
}; FEW];

/// What the last step's records say of the wanted entries: the bits that they gain, and their loads.
#[inline(always)]
fn recall<S: Simd>(
    simd: S,
    history: &History,
    slots: Words<S>,
    (row, notes): (&Row, &Notes),
    wanted: Mask<S>,
) -> (Words<S>, Load<Wide<S>>) {
    let zero = Wide::splat(simd, 0.0);
    if !wanted.any_true() {
        return (zero.to_bits(), Load { normal: zero, tangent: zero });
    }
    let others = wanted.select(load_words(simd, &notes.slot), slots);
    let owned = !lacks(load_words(simd, &row.partner), ENTRY_FIXED) | slots.simd_lt(others);
    let (owners, sought): (Column<u32>, _) = (owned.select(slots, others).into(), owned.select(others, slots));
    let extents = each_lane!(lane => history.extents[owners[lane] as usize]);
    let counts = Words::load_array(simd, each_lane!(lane => extents[lane].count));
    let ends = Words::load_array(simd, each_lane!(lane => extents[lane].first)) + FEW as u32;
    let in_reach = counts.simd_le(FEW as u32) & ends.simd_le(history.records.len() as u32);

    // Counting the records before the one sought takes no branch, so the lanes' reads overlap.
    let few = each_lane!(lane => {
        history.records.get(extents[lane].first as usize..).and_then(<[CachedContact]>::first_chunk).unwrap_or(&NO_RECORDS)
    });
    let mut places = Words::splat(simd, 0);
    for place in 0..FEW as u32 - 1 {
        let partners = Words::load_array(simd, each_lane!(lane => few[lane][place as usize].partner)) & PARTNER_INDEX;
        places = (partners.simd_lt(sought) & counts.simd_gt(place + 1)).select(places + 1, places);
    }
    let places: Column<u32> = places.into();
    let mut records = each_lane!(lane => &few[lane][places[lane] as usize % FEW]);
    let mut exist = (counts.simd_gt(0) & in_reach).to_bitmask();
    for lane in lanes_of((wanted & !in_reach).to_bitmask()) {
        if let Some(record) = record_of(history, slots[lane], notes.slot[lane], row.partner[lane]) {
            (records[lane], exist) = (record, exist | 1 << lane);
        }
    }
    let [partner, normal, tangent, _] = fields(simd, &records, offset_of!(CachedContact, partner));
    let found = wanted & Mask::from_bitmask(simd, exist) & (partner.to_bits() & PARTNER_INDEX).simd_eq(sought);
    let bits = found.select(partner.to_bits() & ENTRY_WAIT | ENTRY_TOUCHED, zero.to_bits());
    (bits, Load { normal: only(normal, found), tangent: only(tangent, found) })
}

#[inline(always)]
fn prepare_pack<S: Simd>(
    simd: S,
    (scene, history, surfaces): (&Scene, &History, Surfaces),
    pack: &mut Pack,
    (rows, notes, names): (&mut [Row], &mut [Notes], &[Names]),
    statics: &mut Column<Proxy>,
    next_states: &mut [State],
) {
    let params = scene.params;
    let proxies = each_lane!(lane => &scene.proxies[pack.index[lane] as usize]);
    let states = each_lane!(lane => &scene.states[pack.index[lane] as usize]);
    let (own, [slots, flags]) = parties(simd, &proxies, &states);
    let [_, _, x, y] = fields(simd, &proxies, offset_of!(Proxy, travel));
    (pack.acceleration, pack.inv_mass) = (Wide2 { x, y }.columns(), own.inv_mass.into());
    (pack.size, pack.limited) = (own.half.min_element().into(), (!lacks(flags, LIMITED)).to_bitmask() as u8);

    pack.slot = slots.into();
    let mut stiffness = Stiffness { trace: Wide::splat(simd, 0.0), lean: Wide2::zero(simd) };
    let (mut impulse, mut nominations) = (Wide2::zero(simd), [Nomination::NOBODY; LANES]);
    let (mut round, mut unusual) = (own.is_circle, 0);
    for (place, ((row, notes), names)) in (0u32..).zip(rows.iter_mut().zip(notes.iter_mut()).zip(names)) {
        prefetch_ahead(simd, row, 6);
        prefetch_ahead(simd, notes, 6);
        (row.partner, notes.slot) = (names.partner, names.slot);
        let (partners, present) = (load_words(simd, &row.partner), load_words(simd, &pack.count).simd_gt(place));
        for lane in lanes_of((present & !lacks(partners, ENTRY_STATIC)).to_bitmask()) {
            statics[lane] = static_proxy(scene.properties, notes.slot[lane]);
            if scene.properties[notes.slot[lane] as usize].seams_or_ties != 0 {
                (unusual, pack.loud) = (unusual | 1 << lane, pack.loud | ENTRY_STATIC);
            }
        }
        // The names of statics, and of no partner, lie past the last mover.
        let names = each_lane!(lane => (row.partner[lane] & ENTRY_PARTNER) as usize);
        let (other, [_, other_flags]) = parties(
            simd,
            &each_lane!(lane => scene.proxies.get(names[lane]).unwrap_or(&statics[lane])),
            &each_lane!(lane => scene.states.get(names[lane]).unwrap_or(&STILL)),
        );
        let pair = couple(params, &own, &other, lacks(partners, ENTRY_FIXED));
        let touch = pair.bare_separation_at(pair.delta);
        let plain_surface = lacks(flags | other_flags, if params.has(HAS_HOOK) { ALIVE } else { SURFACED });
        let usual =
            present & plain_surface & lacks(partners, ENTRY_PASSIVE) & pair.delta.abs().max_element().above(0.0);
        unusual |= (present & !usual).to_bitmask();
        round &= other.is_circle | !present;

        let near = usual & touch.gap.below(pair.size * CONTACT_TOLERANCE);
        let (bits, loads) = recall(simd, history, slots, (row, notes), near);
        (row.partner, notes.flags) = ((partners | bits).into(), (flags | other_flags).into());
        let (per_load, bears) = (Wide::splat(simd, params.h) / pair.inv_mass, usual & touch.solid);
        let carried =
            Load { normal: only(loads.normal * per_load, bears), tangent: only(loads.tangent * per_load, bears) };
        impulse = impulse + carried.along(touch.normal).only(bears);
        let part = Stiffness::of(params, &pair, &touch);
        stiffness.add(Stiffness { trace: only(part.trace, usual), lean: part.lean.only(usual) });

        (row.normal_impulse, row.tangent_impulse) = (carried.normal.into(), carried.tangent.into());
        (row.total_impulse, row.apart) = ([0.0; LANES], nearest_image(params, own.origin - other.origin).columns());
        (row.radius, row.size, row.inv_mass) = (pair.hull.radius.into(), pair.size.into(), pair.inv_mass.into());
        (notes.surface_speed, notes.exposed) = ([0.0; LANES], [0; LANES]);
        (row.friction, row.restitution) = (pair.friction.into(), pair.restitution.into());
        (notes.core, notes.normal, notes.gap) = (pair.hull.core.columns(), touch.normal.columns(), touch.gap.into());
        for lane in lanes_of((usual & impends(params, carried.normal, &pair, &touch)).to_bitmask()) {
            let pair = meet(scene, proxies[lane], states[lane], row.partner[lane]);
            nominate(params, &row.entry(lane), &pair, &mut nominations[lane]);
        }
    }
    pack.round = round.all_true();

    let [.., by_links] = fields(simd, &states, offset_of!(State, velocity));
    let velocities = (own.velocity + impulse * own.inv_mass).columns();
    let inv_shares: Column = (own.inv_mass * (stiffness.greatest() + by_links).at_least(1.0)).into();
    for lane in 0..(pack.movers as usize).min(LANES) {
        let (velocity, intent) = (vector_at(&velocities, lane), nominations[lane].intent);
        next_states[pack.index[lane] as usize % CHUNK] =
            State { offset: states[lane].offset, velocity, intent, inv_share: inv_shares[lane] };
    }
    for lane in lanes_of(unusual) {
        next_states[pack.index[lane] as usize % CHUNK] =
            prepare_body(scene, (history, surfaces), (pack, lane), rows, notes);
    }
    pack.belts = unusual != 0 && notes.iter().any(|notes| notes.surface_speed != [0.0; LANES]);
}

pub(crate) fn prepare(
    level: Level,
    scene: &Scene,
    (history, surfaces): (&History, Surfaces),
    chunk: &mut Chunk,
    next_states: &mut [State],
) {
    dispatch!(level, simd => {
        let (scene, mut statics) = (&Scene { params: &{ *scene.params }, ..*scene }, Column::default());
        for pack in &mut chunk.packs {
            let rows = (&mut chunk.rows[pack.rows()], &mut chunk.notes[pack.rows()], &chunk.names[pack.rows()]);
            prepare_pack(simd, (scene, history, surfaces), pack, rows, &mut statics, next_states);
        }
    });
}
