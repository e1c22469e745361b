//! Keeps the memory and the impulses of each pair that touched, and reports those that someone watches.

use super::law::Memory;
use super::springs::Springs;
use super::substep::spot_at;
use crate::cpu::broad_phase::filter::{is_watched, owns};
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::broad_phase::table::LANES;
use crate::cpu::math::dimension::{Spin, pole_of, tangents};
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::cpu::solver::cache::{Collected, pack_normal, report_sensor, unpack_normal};
use crate::layout::{
    CONTACT_POLE_SHIFT, CONTACT_REFUSED, CachedContact, HAS_LISTENERS, REPORT_CONTACT, Report, SENSOR,
};
use crate::space::{TANGENTS, Vector, each};

/// `normal_now` is asked only of a pair that is still in reach.
fn collect(
    scene: &Scene,
    [slot, other, parts]: [u32; 3],
    memory: &Memory,
    normal_now: impl FnOnce() -> Vector,
    to: &mut Collected,
) {
    let (impulse, slip) = (Vector::from(memory.impulse.0), Vector::from(memory.slip.0));
    if impulse == Vector::ZERO && !memory.is_near() {
        return;
    }
    // Vectors are split along the normal as it will be read, so that they come back whole.
    let packed = pack_normal(if memory.is_near() { normal_now() } else { slip });
    let (normal, depth) = (unpack_normal(packed), memory.overlap.max(0.0));
    let frame = tangents(normal, pole_of(normal));
    to.contacts.push(CachedContact {
        partner: other | (pole_of(normal) as u32) << CONTACT_POLE_SHIFT,
        parts,
        normal: packed,
        depth,
        normal_load: memory.overlap,
        tangent_load: each!(k in TANGENTS => if memory.is_near() { slip.dot(frame[k]) } else { 0.0 }),
        rolling_load: Spin::of(memory.roll),
        total_impulse: impulse.dot(normal),
        friction_impulse: each!(k in TANGENTS => impulse.dot(frame[k])),
        moment: Spin::of(memory.moment),
        ..CachedContact::default()
    });
    let flags = || scene.properties[slot as usize].flags | scene.properties[other as usize].flags;
    if scene.params.has(HAS_LISTENERS) && (impulse != Vector::ZERO || depth > 0.0) && is_watched(scene.params, flags())
    {
        to.reports.push(Report {
            normal,
            depth,
            strength: impulse.dot(normal),
            ..scene.report_of(REPORT_CONTACT, slot, other)
        });
    }
}

/// Collects the contacts that a mover owns.
pub(crate) fn collect_list(scene: &Scene, (chunk, springs): (&Chunk, &Springs), index: u32, to: &mut Collected) {
    let (slot, (rows, lane)) = (scene.proxies[index as usize].slot, chunk.seat_of(index));
    let mut shaped = springs.grains[chunk.seat_number(index) / LANES].shaped[lane].clone();
    for row in rows {
        let (other, partner) = (chunk.table.names[row].slot[lane], chunk.table.names[row].partner[lane]);
        let contact = (springs.circles[row].radius[lane] == 0.0).then(|| shaped.next()).flatten();
        match contact.map(|place| &springs.shaped[place as usize]) {
            _ if !owns(slot, other, partner) => {}
            None => {
                let normal =
                    || spot_at(scene, (chunk, springs), index, (row, lane)).map_or(Vector::ZERO, |spot| spot.normal);
                collect(scene, [slot, other, 0], &springs.rows[row].memory(lane), normal, to);
            }
            Some(contact)
                if (scene.properties[slot as usize].flags | scene.properties[other as usize].flags) & SENSOR != 0 =>
            {
                let sensed =
                    HalfContact { partner, parts: contact.parts, flags: contact.flags, ..HalfContact::default() };
                report_sensor(scene, index, &sensed, &mut to.reports);
            }
            Some(contact) if contact.flags & CONTACT_REFUSED == 0 => {
                let normal = || contact.pair(scene, &scene.mover(index)).manifold().normal;
                collect(scene, [slot, other, contact.parts], &contact.memory, normal, to);
            }
            Some(_) => {}
        }
    }
}
