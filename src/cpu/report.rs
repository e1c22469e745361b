//! Records the step's contacts, and reports those that someone watches.
//! Reads: entries, states, and the motions that the step began with. Writes: history, reports.

use glam::{Vec2, vec2};
use rayon::prelude::*;

use super::Arrays;
use super::geometry::{nearest_image, separation, sweep};
use super::lists::{in_chunks, partner_slot};
use super::meeting::{Meeting, Scene, meet};
use super::roles::{is_watched, owns, senses};
use crate::layout::{
    ENTRY_TOUCHED, ENTRY_WAIT, Entry, Extent, Params, Proxy, REPORT_CONTACT, REPORT_SENSOR, Record, Report,
    SENSED_NEAR, SENSED_OVERLAP, SENSOR,
};
use crate::tuning::{CONTACT_TOLERANCE, TINY, TOUCH_SLOP};

/// One chunk's records, and each of its movers' slot and number of records.
#[derive(Default)]
pub(crate) struct Draft {
    pub records: Vec<Record>,
    pub owners: Vec<(u32, u32)>,
}

pub(crate) fn report_of(scene: &Scene, kind: u32, a: &Proxy, b: &Proxy) -> Report {
    let generation = |proxy: &Proxy| scene.properties[proxy.slot as usize].generation;
    let (a_generation, b_generation) = (generation(a), generation(b));
    Report { job: scene.params.job, kind, a: a.slot, a_generation, b: b.slot, b_generation, ..Report::default() }
}

#[inline]
fn pack_normal(normal: Vec2) -> u32 {
    let pack = |component: f32| (component * 32767.0 + 0.5f32.copysign(component)) as i16 as u16 as u32;
    pack(normal.x) | pack(normal.y) << 16
}

pub(crate) fn unpack_normal(packed: u32) -> Vec2 {
    vec2(f32::from(packed as i16), f32::from((packed >> 16) as i16)).normalize_or_zero()
}

fn report_sensor(scene: &Scene, own: &Proxy, entry: &Entry, end: &Meeting, reports: &mut Vec<Report>) {
    let overlapped = if entry.total_impulse > 0.0 { SENSED_OVERLAP } else { 0 };
    let near = if separation(end.hull, end.delta).gap < CONTACT_TOLERANCE * end.size { SENSED_NEAR } else { 0 };
    for (sensor, visitor) in [(own, &end.other), (&end.other, own)] {
        if overlapped | near != 0 && senses(sensor.flags, visitor.flags) {
            reports.push(report_of(scene, REPORT_SENSOR | overlapped | near, sensor, visitor));
        }
    }
}

/// The pair's normal and depth, if it was in contact in this step.
#[inline]
fn contact_of(scene: &Scene, own: &Proxy, entry: &Entry, end: &Meeting) -> Option<(Vec2, f32)> {
    let remainder = |proxy: &Proxy| scene.motions[proxy.slot as usize].remainder;
    let start = nearest_image(scene.params, own.origin - end.other.origin) + (remainder(own) - remainder(&end.other));
    let start = if start == Vec2::ZERO { end.delta * TINY.sqrt() } else { start };
    let touch = end.separation_at(start);
    if entry.total_impulse == 0.0 && touch.gap >= -TOUCH_SLOP * end.size && entry.partner & ENTRY_TOUCHED == 0 {
        return None;
    }
    if touch.gap < CONTACT_TOLERANCE * end.size {
        return Some((touch.normal, (-touch.gap).max(0.0)));
    }
    // They met during the step: on their free paths if those meet, or else about where they ended it.
    let travel = own.travel - end.other.travel;
    let time = sweep(end.hull, start, travel);
    Some((end.separation_at(if time <= 1.0 { start + time * travel } else { end.delta }).normal, 0.0))
}

pub(crate) fn report(params: &Params, arrays: &mut Arrays) {
    let Arrays { properties, motions, history, proxies, states, entries, reports, drafts, .. } = arrays;
    let scene = Scene { params, properties, motions, proxies, states };
    drafts.resize_with(reports.len(), Draft::default);
    (in_chunks(proxies, entries), &mut *drafts, reports).into_par_iter().for_each(|(mut lists, draft, reports)| {
        draft.records.clear();
        draft.owners.clear();
        for (index, own, list) in lists.iter() {
            let before = draft.records.len();
            for entry in list.iter().filter(|entry| owns(own.slot, partner_slot(proxies, entry.partner), entry.partner))
            {
                let end = meet(&scene, own, &states[index], entry.partner);
                if (own.flags | end.other.flags) & SENSOR != 0 {
                    report_sensor(&scene, own, entry, &end, reports);
                } else if let Some((normal, depth)) = contact_of(&scene, own, entry, &end) {
                    draft.records.push(Record {
                        partner: end.other.slot | entry.partner & ENTRY_WAIT,
                        normal_load: entry.normal_impulse * end.inv_mass * params.inv_h,
                        tangent_load: entry.tangent_impulse * end.inv_mass * params.inv_h,
                        total_impulse: entry.total_impulse,
                        depth,
                        normal: pack_normal(normal),
                    });
                    if is_watched(params, own, &end.other) {
                        let about = report_of(&scene, REPORT_CONTACT, own, &end.other);
                        reports.push(Report { normal, depth, strength: entry.total_impulse, ..about });
                    }
                }
            }
            draft.owners.push((own.slot, (draft.records.len() - before) as u32));
        }
    });

    super::resize_with_slack(&mut history.records, drafts.iter().map(|draft| draft.records.len()).sum());
    let mut first = 0;
    for draft in drafts.iter() {
        history.records[first as usize..][..draft.records.len()].copy_from_slice(&draft.records);
        for &(slot, count) in &draft.owners {
            history.extents[slot as usize] = Extent { first, count };
            first += count;
        }
    }
}
