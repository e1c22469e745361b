//! Keeps the step's contacts for the next, and reports those that someone watches.
//! Reads: half contacts, states, and the motions that the step began with. Writes: history, reports.

use rayon::prelude::*;

use crate::backend::History;
use crate::cpu::arrays::{Arrays, Census, both, resize_with_slack};
use crate::cpu::broad_phase::filter::{is_watched, owns, senses};
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::broad_phase::table::Table;
use crate::cpu::math::bits::ones;
use crate::cpu::math::dimension::{NORMAL_UNIT, Spin, fold_normal, unfold_normal};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::math::real::{Order, Real};
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::half_contact::{HalfContact, Rows, Start};
use crate::layout::{
    ASLEEP, CONTACT_POLE, CONTACT_REFUSED, CONTACT_SENSED, CONTACT_TOUCHED, CONTACT_WAIT, CachedContact, Extent,
    HAS_LISTENERS, PARTNER_INDEX, Params, Proxy, REPORT_CONTACT, REPORT_SENSOR, Report, SENSED_NEAR, SENSED_OVERLAP,
    SENSOR, SLEEPS,
};
use crate::space::Vector;
use crate::tuning::{CONTACT_TOLERANCE, TOUCH_SLOP};

/// One chunk's contacts, each of its movers' slot and number of them, and its reports.
#[derive(Default)]
pub(crate) struct Collected {
    pub contacts: Vec<CachedContact>,
    pub owners: Vec<(u32, u32)>,
    pub reports: Vec<Report>,
}

impl Collected {
    /// Adds the contacts that a mover owns.
    #[inline(always)]
    pub fn add_owner(&mut self, (scene, census): (&Scene, &Census), index: u32, collect: impl FnOnce(&mut Self)) {
        let before = self.contacts.len();
        collect(self);
        if !census.is_asleep(index as usize) {
            self.owners.push((scene.proxies[index as usize].slot, (self.contacts.len() - before) as u32));
        }
    }
}

/// What the last step left of the pair of two slots, and of those parts.
#[inline]
pub(crate) fn cached(history: &History, slot: u32, other: u32, (partner, parts): (u32, u32)) -> Option<&CachedContact> {
    let (owner, partner) = if owns(slot, other, partner) { (slot, other) } else { (other, slot) };
    let contacts = history.of(owner as usize);
    contacts
        .binary_search_by_key(&(partner, parts), |contact| (contact.partner & PARTNER_INDEX, contact.parts))
        .ok()
        .map(|place| &contacts[place])
}

/// Cutting off its fraction rounds it.
#[inline(always)]
pub(crate) fn in_normal_units<R: Real>(component: R) -> R {
    // A restored rotation, and so a normal, may be a little longer than 1.
    component.clamped(component.constant(1.0)) * NORMAL_UNIT + component.constant(0.5).copysign(component)
}

#[inline]
pub(crate) fn pack_normal(normal: Vector) -> u32 {
    let [low, high] = fold_normal::<f32>(normal).map(|component| in_normal_units(component) as i16 as u16 as u32);
    low | high << 16
}

#[inline]
pub(crate) fn unpack_normal(packed: u32) -> Vector {
    unfold_normal([packed as i16, (packed >> 16) as i16].map(f32::from)).normalize_or_zero()
}

#[inline(never)]
pub(crate) fn report_sensor(scene: &Scene, index: u32, contact: &HalfContact, reports: &mut Vec<Report>) {
    let own = scene.mover(index);
    let end = contact.pair(scene, &own);
    let overlapped = if contact.flags & CONTACT_SENSED != 0 { SENSED_OVERLAP } else { 0 };
    let is_near = end.bare_separation(0.0, end.delta).gap < CONTACT_TOLERANCE * end.size;
    let sensed = overlapped | if is_near { SENSED_NEAR } else { 0 };
    for (sensor, visitor) in [(&own.proxy, &end.other.proxy), (&end.other.proxy, &own.proxy)] {
        if sensed != 0 && senses(sensor.flags, visitor.flags) {
            reports.push(scene.report_of(REPORT_SENSOR | sensed, sensor.slot, visitor.slot));
        }
    }
}

/// The normal of a pair that met during the step: on their free paths if those meet, or else about where they ended it.
#[inline(never)]
fn normal_on_meeting(scene: &Scene, index: u32, contact: &HalfContact) -> Vector {
    let own = scene.mover(index);
    let end = contact.pair(scene, &own);
    let remainder = |proxy: &Proxy| scene.motions[proxy.slot as usize].remainder;
    let arms = end.hulls.map_or(Vector::ZERO, |hulls| hulls.own.arm - hulls.other.arm);
    let apart = nearest_image(scene.params, own.proxy.origin - end.other.proxy.origin + arms);
    end.normal_on_paths(apart + (remainder(&own.proxy) - remainder(&end.other.proxy)), end.delta)
}

/// The loads that a pair's impulses and their mean come to.
#[inline(always)]
pub(crate) fn loads_of<R: Real>(params: &Params, (impulse, mean): (Rows<R>, R), inv_mass: R) -> (Rows<R>, R) {
    // The sign of a zero follows the order of the movers, which a restore changes. Taking −0 away makes every zero +0.
    let loads = impulse * inv_mass * mean.constant(params.inv_h) - Rows::splat(mean.constant(-0.0));
    (loads, mean * inv_mass * params.inv_h)
}

#[inline(always)]
fn collect(
    scene: &Scene,
    (index, slot): (u32, u32),
    (table, row, lane): (&Table, usize, usize),
    collected: &mut Collected,
) {
    let contact = table.get(row, lane);
    let Start { partner_slot, body_flags, size, inv_mass, normal, gap } = contact.start;
    if body_flags & SENSOR != 0 {
        return report_sensor(scene, index, &table.get(row, lane), &mut collected.reports);
    }
    if contact.flags & CONTACT_REFUSED != 0 {
        return;
    }
    let (normal, depth) = if gap < CONTACT_TOLERANCE * size {
        (normal, (-gap).at_least(0.0))
    } else {
        (normal_on_meeting(scene, index, &table.get(row, lane)), 0.0)
    };
    let (loads, mean_load) = loads_of(scene.params, (contact.impulse, contact.mean_impulse), inv_mass);
    collected.contacts.push(CachedContact {
        partner: partner_slot | contact.flags & (CONTACT_POLE | CONTACT_WAIT),
        normal_load: loads.first,
        tangent_load: loads.friction,
        total_impulse: contact.total_normal,
        depth,
        normal: pack_normal(normal),
        other_loads: loads.others,
        rolling_load: Spin::of(loads.rolling),
        mean_load,
        friction_impulse: contact.total_friction,
        moment: contact.total_moment,
        parts: contact.parts,
    });
    if is_watched(scene.params, body_flags) {
        let about = scene.report_of(REPORT_CONTACT, slot, partner_slot);
        collected.reports.push(Report { normal, depth, strength: contact.total_normal, ..about });
    }
}

/// Moves the sleepers' contacts to the front, where they stay until someone sleeps or wakes, and reports the watched
/// ones. Returns their number.
fn keep_sleepers(params: &Params, arrays: &mut Arrays, reports: &mut Vec<Report>) -> usize {
    fn sleepers(proxies: &[Proxy]) -> impl Iterator<Item = u32> {
        proxies.iter().filter(|proxy| proxy.flags & ASLEEP != 0).map(|proxy| proxy.slot)
    }
    let Arrays { history, proxies, kept, .. } = arrays;
    let kept = *kept.get_or_insert_with(|| {
        let mut contacts = Vec::new();
        for slot in sleepers(proxies) {
            let first = contacts.len() as u32;
            contacts.extend_from_slice(history.of(slot as usize));
            history.extents[slot as usize].first = first;
        }
        history.records[..contacts.len()].copy_from_slice(&contacts);
        contacts.len()
    });
    let (scene, properties) = (arrays.scene(params, 0), &arrays.properties);
    for slot in sleepers(if params.has(HAS_LISTENERS) { &arrays.proxies } else { &[] }) {
        for contact in arrays.history.of(slot as usize) {
            let other = contact.partner & PARTNER_INDEX;
            if is_watched(params, properties[slot as usize].flags | properties[other as usize].flags) {
                let (normal, depth, strength) = (unpack_normal(contact.normal), contact.depth, contact.total_impulse);
                reports.push(Report { normal, depth, strength, ..scene.report_of(REPORT_CONTACT, slot, other) });
            }
        }
    }
    kept
}

/// Collects the contacts that a mover owns.
pub(crate) fn collect_list(scene: &Scene, chunk: &Chunk, index: u32, collected: &mut Collected) {
    let (slot, (rows, lane), table) = (scene.proxies[index as usize].slot, chunk.seat_of(index), &chunk.table);
    // Which are wanted is as good as random, so they are found without a branch for each.
    for first in rows.clone().step_by(u64::BITS as usize) {
        let (stretch, mut wanted) = (first..rows.end.min(first + u64::BITS as usize), 0u64);
        let all = table.names[stretch.clone()].iter().zip(&table.rows[stretch.clone()]).zip(&table.notes[stretch]);
        for (number, ((names, row), notes)) in all.enumerate() {
            let has_touched = (row.total_normal[lane] != 0.0)
                | (notes.gap[lane] < -TOUCH_SLOP * row.size[lane])
                | (row.flags[lane] & CONTACT_TOUCHED != 0);
            let is_sensed = notes.body_flags[lane] & SENSOR != 0;
            wanted |=
                u64::from(owns(slot, names.slot[lane], names.partner[lane]) & (has_touched | is_sensed)) << number;
        }
        for number in ones(wanted) {
            collect(scene, (index, slot), (table, first + number, lane), collected);
        }
    }
}

/// Collects those of a chunk's movers. `wide/cache.rs` does the same row by row, so change the two together.
pub(crate) type Collect = fn((&Scene, &Census), &Chunk, &mut Collected);

pub(crate) fn collect_chunk(at: (&Scene, &Census), chunk: &Chunk, to: &mut Collected) {
    chunk.movers().for_each(|index| to.add_owner(at, index, |to| collect_list(at.0, chunk, index, to)));
}

/// `collect` is that of the contact law.
pub(crate) fn cache_contacts(
    params: &Params,
    arrays: &mut Arrays,
    (chunks, collect): (&[Chunk], impl Fn((&Scene, &Census), &Chunk, &mut Collected) + Sync),
    all: &mut Vec<Collected>,
    reports: &mut Vec<Report>,
) {
    let kept = if params.has(SLEEPS) { keep_sleepers(params, arrays, reports) } else { 0 };
    let scene = arrays.scene(params, params.substeps);
    all.resize_with(chunks.len(), Collected::default);
    (chunks, &mut *all).into_par_iter().for_each(|(chunk, collected)| {
        collected.contacts.clear();
        collected.owners.clear();
        collect((&scene, &arrays.census), chunk, collected);
    });
    all.iter_mut().for_each(|collected| reports.append(&mut collected.reports));

    let History { records, extents } = &mut arrays.history;
    resize_with_slack(records, kept + all.iter().map(|collected| collected.contacts.len()).sum::<usize>());
    let copy_contacts = || {
        let mut rest = &mut records[kept..];
        for Collected { contacts, .. } in all.iter() {
            rest.split_off_mut(..contacts.len()).expect("sized above").copy_from_slice(contacts);
        }
    };
    let write_extents = || {
        let mut first = kept as u32;
        for &(slot, count) in all.iter().flat_map(|collected| &collected.owners) {
            extents[slot as usize] = Extent { first, count };
            first += count;
        }
    };
    both(arrays.proxies.len(), copy_contacts, write_extents);
}

#[test]
fn a_normal_that_is_a_little_too_long_stays_within_its_bits() {
    assert_eq!([1.001f32, -1.001].map(|component| in_normal_units(component) as i32), [32767, -32767]);
}
