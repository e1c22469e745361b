//! Collects a pack's contacts row by row. A body with a sensor, a listener or a pair that met during the step goes to
//! the plain code.

use std::mem::offset_of;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::number::{
    Fields, Ints, Mask, Wide, Wides, Words, each_lane, lacks, lanes_of, load, load_words, prefetch_ahead,
};
use crate::cpu::arrays::Census;
use crate::cpu::broad_phase::lists::{Chunk, Pack};
use crate::cpu::broad_phase::table::{Column, Table};
use crate::cpu::math::dimension::fold_normal;
use crate::cpu::math::real::Order;
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::half_contact::Rows;
use crate::cpu::solver::cache::{Collected, collect_list, in_normal_units, loads_of};
use crate::layout::{
    CONTACT_POLE, CONTACT_REFUSED, CONTACT_TOUCHED, CONTACT_WAIT, CachedContact, LISTENS, PARTNER_FIXED, SENSOR,
};
use crate::space::Each;
use crate::tuning::{CONTACT_TOLERANCE, TOUCH_SLOP};

/// The lanes of a row whose contact is kept, and those that need the plain code.
#[inline(always)]
fn kept_in_row<S: Simd>(simd: S, scene: &Scene, (pack, table): (&Pack, &Table), place: usize) -> [Mask<S>; 2] {
    let (names, row, notes) = (&table.names[place], &table.rows[place], &table.notes[place]);
    let present = load_words(simd, &pack.count).simd_gt(place as u32 - pack.first_row);
    let is_first = load_words(simd, &pack.slot).simd_lt(load_words(simd, &names.slot));
    let owns = present & (is_first | !lacks(load_words(simd, &names.partner), PARTNER_FIXED));
    let (flags, size, gap) = (load_words(simd, &row.flags), load(simd, &row.size), load(simd, &notes.gap));
    let has_touched =
        !load(simd, &row.total_normal).equals(0.0) | gap.below(size * -TOUCH_SLOP) | !lacks(flags, CONTACT_TOUCHED);
    let (kept, bodies) = (owns & has_touched & lacks(flags, CONTACT_REFUSED), load_words(simd, &notes.body_flags));
    let is_unusual = !gap.below(size * CONTACT_TOLERANCE) | !lacks(bodies | scene.params.listen_all, LISTENS);
    [kept, (kept & is_unusual) | (owns & !lacks(bodies, SENSOR))]
}

#[inline(always)]
fn contacts_of_row<S: Simd>(simd: S, scene: &Scene, table: &Table, place: usize) -> Fields<S> {
    let (row, notes, zero) = (&table.rows[place], &table.notes[place], Wide::splat(simd, 0.0));
    let (mut all, mut impulse, inv_mass) = (Fields::zero(simd), Rows::splat(zero), load(simd, &notes.inv_mass));
    (impulse.first, impulse.friction) = (load(simd, &row.first_impulse), Wides::load(simd, &row.friction_impulse));
    if let Some(turning) = table.turning.get(place) {
        impulse.others = Wides::load(simd, &turning.other_impulses);
        impulse.rolling = Wides::load(simd, &turning.rolling_impulse);
        all.set(offset_of!(CachedContact, moment), Wides::load(simd, &turning.total_moment));
    }
    if let Some(parts) = table.parts.get(place) {
        all.set(offset_of!(CachedContact, parts), Each([Wide::from_bits(load_words(simd, parts))]));
    }
    let (loads, mean_load) = loads_of(scene.params, (impulse, load(simd, &row.mean_impulse)), inv_mass);
    let [low, high] = fold_normal::<Wide<S>>(Wides::load(simd, &notes.normal));
    let (low, high) = (in_normal_units(low).to_int::<Ints<S>>(), in_normal_units(high).to_int::<Ints<S>>());
    let normal: Words<S> = ((low & 0xffff) | high << 16).bitcast();
    let partner =
        load_words(simd, &table.names[place].slot) | load_words(simd, &row.flags) & (CONTACT_POLE | CONTACT_WAIT);
    all.set(offset_of!(CachedContact, partner), Each([Wide::from_bits(partner)]));
    all.set(offset_of!(CachedContact, normal), Each([Wide::from_bits(normal)]));
    all.set(offset_of!(CachedContact, depth), Each([(-load(simd, &notes.gap)).at_least(0.0)]));
    all.set(offset_of!(CachedContact, normal_load), Each([loads.first]));
    all.set(offset_of!(CachedContact, other_loads), loads.others);
    all.set(offset_of!(CachedContact, tangent_load), loads.friction);
    all.set(offset_of!(CachedContact, rolling_load), loads.rolling);
    all.set(offset_of!(CachedContact, mean_load), Each([mean_load]));
    all.set(offset_of!(CachedContact, total_impulse), Each([load(simd, &row.total_normal)]));
    all.set(offset_of!(CachedContact, friction_impulse), Wides::load(simd, &row.total_friction));
    all
}

/// Returns a bit for each body that it has left to the plain code.
#[inline(always)]
fn collect_pack<S: Simd>(
    simd: S,
    (scene, census): (&Scene, &Census),
    lists @ (pack, table): (&Pack, &Table),
    to: &mut Collected,
) -> u64 {
    let (mut counts, mut plain) = (Words::splat(simd, 0), Mask::splat(simd, false));
    for place in pack.rows() {
        prefetch_ahead(simd, &table.rows[place], 8);
        prefetch_ahead(simd, &table.notes[place], 8);
        let [kept, unusual] = kept_in_row(simd, scene, lists, place);
        (counts, plain) = (kept.select(counts + 1, counts), plain | unusual);
    }
    let (counts, mut starts, first): (Column<u32>, Column<u32>, _) =
        (counts.into(), Column::default(), to.contacts.len());
    let (movers, mut end) = ((1 << pack.movers) - 1, 0);
    for lane in lanes_of(movers & !plain.to_bitmask()) {
        (starts[lane], end) = (end, end + counts[lane]);
        if !census.is_asleep(pack.index[lane] as usize) {
            to.owners.push((pack.slot[lane], counts[lane]));
        }
    }
    if end > 0 {
        // Lanes with nothing to keep write to a spare place at the end.
        to.contacts.resize(first + end as usize + 1, CachedContact::default());
        let mut cursors = load_words(simd, &starts);
        for place in pack.rows() {
            let kept = kept_in_row(simd, scene, lists, place)[0] & !plain;
            if kept.any_true() {
                let places: Column<u32> = kept.select(cursors, Words::splat(simd, end)).into();
                let places = each_lane!(lane => places[lane] as usize);
                contacts_of_row(simd, scene, table, place).scatter(&mut to.contacts[first..], places);
                cursors = kept.select(cursors + 1, cursors);
            }
        }
        to.contacts.pop();
    }
    plain.to_bitmask()
}

pub(super) fn collect_chunk(at @ (scene, _): (&Scene, &Census), chunk: &Chunk, to: &mut Collected) {
    dispatch!(Level::new(), simd => {
        for pack in &chunk.packs {
            for lane in lanes_of(collect_pack(simd, at, (pack, &chunk.table), to)) {
                to.add_owner(at, pack.index[lane], |to| collect_list(scene, chunk, pack.index[lane], to));
            }
        }
    });
}
