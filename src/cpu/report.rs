//! Records the step's contacts, and reports those that someone watches.
//! Reads: entries, states, and the motions that the step began with. Writes: history, reports.

use glam::{Vec2, vec2};
use rayon::prelude::*;

use super::Arrays;
use super::geometry::{nearest_image, separation, sweep};
use super::lists::{LANES, Notes, Row, vector_at};
use super::meeting::{Meeting, Scene, meet};
use super::real::Order;
use super::roles::{is_watched, owns, senses};
use crate::layout::{
    ASLEEP, CachedContact, ENTRY_REFUSED, ENTRY_TOUCHED, ENTRY_WAIT, Entry, Extent, HAS_LISTENERS, Motion,
    PARTNER_INDEX, Params, Proxy, REPORT_CONTACT, REPORT_SENSOR, Report, SENSED_NEAR, SENSED_OVERLAP, SENSOR, SLEEPS,
};
use crate::tuning::{CONTACT_TOLERANCE, TOUCH_SLOP};

/// One chunk's records, and each of its movers' slot and number of records.
#[derive(Default)]
pub(crate) struct Draft {
    pub records: Vec<CachedContact>,
    pub owners: Vec<(u32, u32)>,
}

pub(crate) fn report_of(scene: &Scene, kind: u32, a: u32, b: u32) -> Report {
    let generation = |slot: u32| scene.properties[slot as usize].generation;
    let (a_generation, b_generation) = (generation(a), generation(b));
    Report { job: scene.params.job, kind, a, a_generation, b, b_generation, ..Report::default() }
}

#[inline]
fn pack_normal(normal: Vec2) -> u32 {
    let pack = |component: f32| (component * 32767.0 + 0.5f32.copysign(component)) as i16 as u16 as u32;
    pack(normal.x) | pack(normal.y) << 16
}

pub(crate) fn unpack_normal(packed: u32) -> Vec2 {
    vec2(f32::from(packed as i16), f32::from((packed >> 16) as i16)).normalize_or_zero()
}

#[inline(never)]
fn report_sensor(scene: &Scene, own: &Proxy, entry: &Entry, end: &Meeting, reports: &mut Vec<Report>) {
    let overlapped = if entry.total_impulse > 0.0 { SENSED_OVERLAP } else { 0 };
    let near = if separation(end.hull, end.delta).gap < CONTACT_TOLERANCE * end.size { SENSED_NEAR } else { 0 };
    for (sensor, visitor) in [(own, &end.other), (&end.other, own)] {
        if overlapped | near != 0 && senses(sensor.flags, visitor.flags) {
            reports.push(report_of(scene, REPORT_SENSOR | overlapped | near, sensor.slot, visitor.slot));
        }
    }
}

/// The normal of a pair that met during the step: on their free paths if those meet, or else about where they ended it.
#[inline(never)]
fn normal_on_meeting(scene: &Scene, motions: &[Motion], index: usize, partner: u32, exposed: u32) -> Vec2 {
    let own = &scene.proxies[index];
    let mut end = meet(scene, own, &scene.states[index], partner);
    end.seams &= !exposed;
    let remainder = |proxy: &Proxy| motions[proxy.slot as usize].remainder;
    let start = nearest_image(scene.params, own.origin - end.other.origin) + (remainder(own) - remainder(&end.other));
    let travel = own.travel - end.other.travel;
    let time = sweep(end.hull, start, travel);
    end.separation_at(if time <= 1.0 { start + time * travel } else { end.delta }).normal
}

#[inline(always)]
fn report_entry(
    (scene, motions): (&Scene, &[Motion]),
    (index, slot): (usize, u32),
    (row, notes, lane): (&Row, &Notes, usize),
    records: &mut Vec<CachedContact>,
    reports: &mut Vec<Report>,
) {
    let (entry, other_slot, flags) = (row.entry(lane), notes.slot[lane], notes.flags[lane]);
    if flags & SENSOR != 0 {
        let own = &scene.proxies[index];
        return report_sensor(scene, own, &entry, &meet(scene, own, &scene.states[index], entry.partner), reports);
    }
    if entry.partner & ENTRY_REFUSED == ENTRY_REFUSED {
        return;
    }
    let (gap, size) = (notes.gap[lane], row.size[lane]);
    if (entry.total_impulse == 0.0) & (gap >= -TOUCH_SLOP * size) & (entry.partner & ENTRY_TOUCHED == 0) {
        return;
    }
    let (normal, depth) = if gap < CONTACT_TOLERANCE * size {
        (vector_at(&notes.normal, lane), (-gap).at_least(0.0))
    } else {
        (normal_on_meeting(scene, motions, index, entry.partner, notes.exposed[lane]), 0.0)
    };
    records.push(CachedContact {
        partner: other_slot | entry.partner & ENTRY_WAIT,
        normal_load: entry.normal_impulse * row.inv_mass[lane] * scene.params.inv_h,
        tangent_load: entry.tangent_impulse * row.inv_mass[lane] * scene.params.inv_h,
        total_impulse: entry.total_impulse,
        depth,
        normal: pack_normal(normal),
        ..CachedContact::default()
    });
    if is_watched(scene.params, flags) {
        let about = report_of(scene, REPORT_CONTACT, slot, other_slot);
        reports.push(Report { normal, depth, strength: entry.total_impulse, ..about });
    }
}

/// Moves the sleepers' records to the front, where they stay until someone sleeps or wakes, and reports the watched
/// ones. Returns their number.
fn keep_sleepers(params: &Params, arrays: &mut Arrays) -> usize {
    let Arrays { properties, history, proxies, states, announced, kept, .. } = arrays;
    let sleepers = || proxies.iter().filter(|proxy| proxy.flags & ASLEEP != 0).map(|proxy| proxy.slot);
    let kept = *kept.get_or_insert_with(|| {
        let mut records = Vec::new();
        for slot in sleepers() {
            let first = records.len() as u32;
            records.extend_from_slice(history.of(slot as usize));
            history.extents[slot as usize].first = first;
        }
        history.records[..records.len()].copy_from_slice(&records);
        records.len()
    });
    if params.has(HAS_LISTENERS) {
        let scene = Scene { params, properties, proxies, states };
        for (slot, record) in
            sleepers().flat_map(|slot| history.of(slot as usize).iter().map(move |record| (slot, record)))
        {
            let other = record.partner & PARTNER_INDEX;
            if is_watched(params, properties[slot as usize].flags | properties[other as usize].flags) {
                let (normal, depth, strength) = (unpack_normal(record.normal), record.depth, record.total_impulse);
                announced.push(Report { normal, depth, strength, ..report_of(&scene, REPORT_CONTACT, slot, other) });
            }
        }
    }
    kept
}

pub(crate) fn report(params: &Params, arrays: &mut Arrays) {
    let kept = if params.has(SLEEPS) { keep_sleepers(params, arrays) } else { 0 };
    let Arrays { properties, motions, history, proxies, states, chunks, reports, drafts, census, .. } = arrays;
    let scene = Scene { params, properties, proxies, states };
    drafts.resize_with(chunks.len(), Draft::default);
    (&*chunks, &mut *drafts, reports).into_par_iter().for_each(|(chunk, Draft { records, owners }, reports)| {
        records.clear();
        owners.clear();
        for pack in &chunk.packs {
            let (rows, notes) = (&chunk.rows[pack.rows()], &chunk.notes[pack.rows()]);
            for lane in 0..(pack.movers as usize).min(LANES) {
                let (index, before) = (pack.index[lane] as usize, records.len());
                let slot = pack.slot[lane];
                for (row, notes) in rows.iter().zip(notes).take(pack.count[lane] as usize) {
                    if owns(slot, notes.slot[lane], row.partner[lane]) {
                        report_entry((&scene, motions), (index, slot), (row, notes, lane), records, reports);
                    }
                }
                if !census.is_asleep(index) {
                    owners.push((slot, (records.len() - before) as u32));
                }
            }
        }
    });

    super::resize_with_slack(
        &mut history.records,
        kept + drafts.iter().map(|draft| draft.records.len()).sum::<usize>(),
    );
    let copy_records = || {
        let mut rest = &mut history.records[kept..];
        for draft in drafts.iter() {
            rest.split_off_mut(..draft.records.len()).expect("sized above").copy_from_slice(&draft.records);
        }
    };
    let write_extents = || {
        let mut first = kept as u32;
        for &(slot, count) in drafts.iter().flat_map(|draft| &draft.owners) {
            history.extents[slot as usize] = Extent { first, count };
            first += count;
        }
    };
    super::both(proxies.len(), copy_records, write_extents);
}
