//! Sums the bodies and the last step's contacts in each cell of some grids, or the loads on each wall.
//! Reads: properties, motions, history, materials.

use crate::backend::{Gauge, Survey};
use crate::cpu::arrays::Arrays;
use crate::cpu::hertz::law::{Terms, effective_radius};
use crate::cpu::math::dimension::{Spin, moment, tangents};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::half_contact::pole_in;
use crate::cpu::narrow_phase::hull::Hull;
#[cfg(dim3)]
use crate::cpu::narrow_phase::hull::own_anisotropy;
use crate::cpu::narrow_phase::hull_pair::parts_in;
use crate::cpu::narrow_phase::placed::Placed;
use crate::cpu::solver::cache::unpack_normal;
use crate::layout::{
    ALIVE, CELL_SUMS, CachedContact, DYNAMIC, HERTZ, PARTNER_INDEX, Params, SHAPE_PARTS, SUM_CONTACTS, SUM_COUNT,
    SUM_ELASTIC, SUM_IMPULSE, SUM_KINETIC, SUM_MASS, SUM_MOMENT, SUM_MOMENTUM, SUM_POTENTIAL, SUM_STRESS, SUM_VOLUME,
    WALL_SUMS,
};
use crate::space::{AngVector, DIMENSIONS, SPIN_AXES, TANGENTS, Vector, each, into_frame, rotate};
use crate::tuning::CONTACT_TOLERANCE;

/// What a contact did to one of its bodies in the step.
struct Side {
    slot: u32,
    /// From its centre to the contact.
    arm: Vector,
    impulse: Vector,
    /// That of rolling friction.
    couple: AngVector,
}

/// From a body's centre to where its part reaches furthest along a direction: a corner, or the middle of an edge or a face.
fn support(part: &Hull, direction: Vector) -> Vector {
    let (local, corners) = (into_frame(part.rotation, direction), (0..part.count).map(|k| part.corner(k)));
    let furthest = corners.clone().map(|corner| corner.dot(local)).fold(f32::MIN, f32::max);
    let level = corners.filter(|corner| corner.dot(local) >= furthest - CONTACT_TOLERANCE * part.size);
    part.arm + rotate(part.rotation, level.clone().sum::<Vector>() / level.count() as f32) + part.radius * direction
}

fn is_grain(scene: &Scene, slot: u32) -> bool {
    scene.properties[slot as usize].flags & DYNAMIC != 0 && !scene.material_of(slot).is_held()
}

/// The owner's side and its partner's, and the energy in the pair's springs.
fn sides_of(scene: &Scene, slots: [u32; 2], cached: &CachedContact) -> ([Side; 2], f32) {
    let [own, other] = slots.map(|slot| {
        let motion = &scene.motions[slot as usize];
        Placed::new(
            scene.shapes,
            &scene.properties[slot as usize],
            motion.position.midpoint(motion.previous),
            motion.rotation,
        )
    });
    // A body may have been given another shape since the step.
    let parts = parts_in(cached.parts, (slots[0], own.shape), (slots[1], other.shape));
    let [ours, theirs] =
        [(own, parts[0]), (other, parts[1])].map(|(body, part)| body.hull(part.min(body.part_count() - 1)));
    let (normal, arms) = (unpack_normal(cached.normal), theirs.arm - ours.arm);
    let apart = nearest_image(scene.params, (other.centre - own.centre) + arms) - arms;
    // The part with fewer corners, or else the smaller, has the point. A circle has it on its own rim.
    let has_point = other.is_chain() || (!own.is_chain() && (ours.count, ours.size) <= (theirs.count, theirs.size));
    let (near, far) = (support(&ours, -normal), support(&theirs, normal));
    let own_arm = if has_point || ours.count == 1 { near } else { apart + far };
    let other_arm = if !has_point || theirs.count == 1 { far } else { near - apart };
    let frame = tangents(normal, pole_in(cached.partner));
    let impulse = normal * cached.total_impulse + each!(k in TANGENTS => frame[k] * cached.friction_impulse[k]).sum();
    let mut energy = 0.0;
    if scene.params.has(HERTZ) && cached.depth > 0.0 && cached.total_impulse != 0.0 {
        let [a, b] = slots.map(|slot| scene.static_proxy(slot));
        let radius = effective_radius([&ours, &theirs].map(|part| if part.count == 1 { part.radius } else { 0.0 }));
        let size = if b.flags & DYNAMIC != 0 { a.size.min(b.size) } else { a.size };
        let (terms, slip) = (Terms::new(&scene.mixture(&a, &b), (radius, size), 1.0, 0.0), cached.tangent_load);
        energy = cached.depth.sqrt()
            * (0.4 * terms.stiffness * cached.depth.powi(2) + 0.5 * terms.shear_stiffness * slip.dot(slip));
    }
    let side =
        |k: usize, arm, sign: f32| Side { slot: slots[k], arm, impulse: impulse * sign, couple: cached.moment * sign };
    ([side(0, own_arm, 1.0), side(1, other_arm, -1.0)], energy)
}

/// The gauges of the world that a slot is in.
fn gauges_around<'a>(params: &Params, survey: &'a Survey, slot: u32) -> &'a [Gauge] {
    let each = survey.gauges.len() / params.world_count as usize;
    &survey.gauges[params.dealing().world_of(slot) as usize * each..][..each]
}

/// The places of the first sums of the cells that have a point.
fn cells_at<'a>(params: &'a Params, gauges: &'a [Gauge], point: Vector) -> impl Iterator<Item = u32> + 'a {
    let is_inside = |gauge: &Gauge, point: Vector| point.cmpge(gauge.low) & point.cmplt(gauge.high);
    // A grid may lie across a periodic edge.
    let image = move |gauge: &Gauge| {
        Vector::select(
            is_inside(gauge, point),
            point,
            point - params.period * ((point - gauge.low) * params.inv_period).floor(),
        )
    };
    let inside = gauges
        .iter()
        .map(move |gauge| (gauge, image(gauge)))
        .filter(move |(gauge, point)| is_inside(gauge, *point).all());
    inside.map(|(gauge, point)| {
        let cell = ((point - gauge.low) / (gauge.high - gauge.low) * gauge.cells).floor().min(gauge.cells - 1.0);
        let number = (0..DIMENSIONS).rev().fold(0.0, |number, axis| number * gauge.cells[axis] + cell[axis]);
        (gauge.first_cell + number as u32) * CELL_SUMS
    })
}

fn volume_of(scene: &Scene, keys: &[[u32; 2]], slot: u32) -> f32 {
    let body = &scene.properties[slot as usize];
    if body.shape & SHAPE_PARTS != 0 {
        return keys
            .binary_search_by_key(&body.shape, |key| key[0])
            .map_or(0.0, |place| f32::from_bits(keys[place][1]));
    }
    let Placed { core, radius, .. } =
        Placed::new(scene.shapes, body, Vector::ZERO, scene.motions[slot as usize].rotation);
    let disc = std::f32::consts::PI * radius * radius;
    let rounded = if cfg!(dim3) { disc * (4.0 / 3.0 * radius + 2.0 * core.x) } else { disc + 4.0 * radius * core.x };
    rounded + (2.0 * core).element_product()
}

fn kinetic_energy(scene: &Scene, slot: u32) -> f32 {
    let (body, motion) = (&scene.properties[slot as usize], &scene.motions[slot as usize]);
    #[cfg(dim2)]
    let spin = motion.omega * motion.omega;
    #[cfg(dim3)]
    let spin = {
        let omega = into_frame(motion.rotation, motion.omega);
        (own_anisotropy(scene.shapes, body).inverse() * omega).dot(omega)
    };
    let turning = if body.inv_unit_inertia > 0.0 { spin / body.inv_unit_inertia } else { 0.0 };
    0.5 * (motion.velocity.length_squared() + turning) / body.inv_mass
}

struct Sums(Vec<f64>);

impl Sums {
    fn add(&mut self, first: u32, values: impl IntoIterator<Item = f32>) {
        self.0[first as usize..].iter_mut().zip(values).for_each(|(sum, value)| *sum += f64::from(value));
    }

    fn add_body(&mut self, scene: &Scene, survey: &Survey, slot: u32) {
        let (body, motion) = (&scene.properties[slot as usize], &scene.motions[slot as usize]);
        for cell in cells_at(scene.params, gauges_around(scene.params, survey, slot), motion.position) {
            let (mass, gravity) = (1.0 / body.inv_mass, scene.params.around(scene.properties, slot).gravity);
            self.add(cell + SUM_COUNT, [1.0]);
            self.add(cell + SUM_MASS, [mass]);
            self.add(cell + SUM_VOLUME, [volume_of(scene, &survey.keys, slot)]);
            self.add(cell + SUM_KINETIC, [kinetic_energy(scene, slot)]);
            self.add(cell + SUM_POTENTIAL, [-mass * body.gravity_scale * gravity.dot(motion.position)]);
            self.add(cell + SUM_MOMENTUM, (motion.velocity * mass).to_array());
        }
    }

    fn add_stress(&mut self, cell: u32, Side { arm, impulse, .. }: &Side) {
        let across = |i: usize, j: usize| -0.5 * (arm[i] * impulse[j] + arm[j] * impulse[i]);
        let along = (-*arm * *impulse).to_array().into_iter();
        self.add(cell + SUM_STRESS, along.chain((0..SPIN_AXES).map(|i| across(i, (i + 1) % DIMENSIONS))));
    }

    fn add_load(&mut self, walls: &[[u32; 2]], side: &Side) {
        if let Ok(wall) = walls.binary_search_by_key(&side.slot, |key| key[0]) {
            let first = wall as u32 * WALL_SUMS;
            self.add(first + SUM_COUNT, [1.0]);
            self.add(first + SUM_IMPULSE, side.impulse.to_array());
            self.add(first + SUM_MOMENT, (moment(side.arm, side.impulse) + side.couple).parts().0);
        }
    }
}

pub(crate) fn survey(params: &Params, arrays: &Arrays, survey: &Survey) -> Vec<f64> {
    let (scene, mut sums) = (&arrays.scene(params, 0), Sums(vec![0.0; survey.sum_count()]));
    let is_alive = |slot: &u32| arrays.properties[*slot as usize].flags & ALIVE != 0;
    for slot in (0..params.slot_count).filter(is_alive) {
        if is_grain(scene, slot) {
            sums.add_body(scene, survey, slot);
        }
        for cached in arrays.history.of(slot as usize) {
            let slots = [slot, cached.partner & PARTNER_INDEX];
            let grains = slots.map(|slot| is_grain(scene, slot));
            if !is_alive(&slots[1]) || (survey.gauges.is_empty() && grains == [true; 2]) {
                continue;
            }
            let (sides, energy) = sides_of(scene, slots, cached);
            let touches = cached.depth > 0.0 || (cached.total_impulse > 0.0 && !params.has(HERTZ));
            for (side, is_grain) in sides.iter().zip(grains) {
                if survey.gauges.is_empty() {
                    sums.add_load(&survey.keys, side);
                }
                let gauges = gauges_around(params, survey, slot);
                for cell in cells_at(params, gauges, arrays.motions[side.slot as usize].position).filter(|_| is_grain) {
                    sums.add(cell + SUM_CONTACTS, [f32::from(touches)]);
                    sums.add(cell + SUM_ELASTIC, [if grains == [true; 2] { 0.5 * energy } else { energy }]);
                    sums.add_stress(cell, side);
                }
            }
        }
    }
    sums.0
}
