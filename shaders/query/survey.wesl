// Sums the bodies and the last step's contacts in each cell of some grids, or the loads on each wall. `gpu/survey.rs` has the
// buffer's layout. Reads: properties, motions, history, materials. One thread per slot, in two dispatches.

import package::bindings::BIND_SUMS;
import package::buffers::{extents, motions, properties};
import package::frame::{GAUGE_WORDS, SURVEY_SCALE, WORKGROUP};
import package::hertz::law::{effective_radius, spring_terms};
import package::hertz::prepare::radius_if_round;
import package::job::{Thread, dispatch_pass, frame, params, thread_index, uses};
import package::layout::{
    ALIVE, CELL_SUMS, CachedContact, DIMENSIONS, DYNAMIC, HERTZ, NONE, PARTNER_INDEX, SHAPE_CHAIN, SHAPE_PARTS,
    SUM_CONTACTS, SUM_COUNT, SUM_ELASTIC, SUM_IMPULSE, SUM_KINETIC, SUM_MASS, SUM_MOMENT, SUM_MOMENTUM, SUM_POTENTIAL,
    SUM_STRESS, SUM_VOLUME, WALL_SUMS,
};
import package::math::angular::{AngVector, moment, rotate, unrotate};
import package::math::bits::has;
import package::math::dimension::TAU;
import package::math::long::{high_word_with_carry, long_of};
import package::math::periodic::nearest_image;
import package::math::tangents::{tangential_dot, tangents_of};
import package::math::vector::{Vector, vector_words};
import package::narrow_phase::half_contact::pole_in;
import package::narrow_phase::history::cached_normal;
import package::narrow_phase::hull::{Hull, corner_of};
import package::narrow_phase::hull_pair::{is_major, parts_in};
import package::narrow_phase::materials::{is_held, mixture};
import package::narrow_phase::placed::{Placed, hull_of, part_count, placed};
import package::solver::stored_contacts::cached_at;
import package::status::{check_loops, halted};
import package::tuning::{CONTACT_TOLERANCE, HUGE, TINY};
import package::worlds::{params_around, world_of};
@if(dim3) import package::narrow_phase::gyroscopic::inverse_of_symmetric;
@if(dim3) import package::narrow_phase::inertia::own_anisotropy;

@group(1) @binding(BIND_SUMS) var<storage, read_write> survey_words: array<atomic<u32>>;

fn survey_word(place: u32) -> u32 {
    return atomicLoad(&survey_words[place]);
}

fn survey_vector(first: u32) -> Vector {
    var vector = Vector();
    @unroll for (var axis = 0u; axis < DIMENSIONS; axis++) {
        vector[axis] = bitcast<f32>(survey_word(first + axis));
    }
    return vector;
}

fn add_term(sum: u32, term: f32) {
    if term == 0.0 {
        return;
    }
    let place = frame.first_sum + 3u * sum;
    let scale = bitcast<f32>(survey_word(place));
    if dispatch_pass == 0u {
        // Positive floats order as their bits do.
        if abs(term) > scale {
            atomicMax(&survey_words[place], bitcast<u32>(abs(term)));
        }
        return;
    }
    let share = long_of(select(term / max(scale, TINY * TINY), sign(term), abs(term) == scale) * SURVEY_SCALE);
    let before = atomicAdd(&survey_words[place + 1u], share.x);
    atomicAdd(&survey_words[place + 2u], high_word_with_carry(share, before));
}

fn add_terms(first: u32, terms: Vector) {
    @unroll for (var axis = 0u; axis < DIMENSIONS; axis++) {
        add_term(first + axis, terms[axis]);
    }
}

fn add_spin_terms(first: u32, terms: AngVector) {
    @if(dim2) add_term(first, terms);
    @if(dim3) add_terms(first, terms);
}

// Its place among the keys, or `NONE`.
fn place_of_key(key: u32) -> u32 {
    var low = 0u;
    var high = frame.key_count;
    while low < high {
        let middle = (low + high) / 2u;
        if survey_word(frame.first_key + 2u * middle) < key {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return select(NONE, low, low < frame.key_count && survey_word(frame.first_key + 2u * low) == key);
}

// The place of the first sum of the cell that has a body, in one of its world's grids, or `NONE`.
fn sums_at(gauge: u32, slot: u32) -> u32 {
    let position = motions[slot].position;
    let first = (world_of(slot) * frame.gauge_count + gauge) * GAUGE_WORDS;
    let low = survey_vector(first);
    let high = survey_vector(first + DIMENSIONS);
    // A grid may lie across a periodic edge.
    let image = position - params.period * floor((position - low) * params.inv_period);
    let point = select(image, position, (position >= low) & (position < high));
    if any(point < low) || any(point >= high) {
        return NONE;
    }
    let cells = survey_vector(first + 2u * DIMENSIONS);
    let cell = vector_words(min(floor((point - low) / (high - low) * cells), cells - 1.0));
    return (survey_word(first + 3u * DIMENSIONS) + u32((cell.z * cells.y + cell.y) * cells.x + cell.x)) * CELL_SUMS;
}

// What a contact did to one of its bodies in the step.
struct ContactSide {
    slot: u32,
    // From its centre to the contact.
    arm: Vector,
    impulse: Vector,
    // That of rolling friction.
    couple: AngVector,
}

// From a body's centre to where its part reaches furthest along a direction: a corner, or the middle of an edge or a face.
fn furthest_point(part: Hull, direction: Vector) -> Vector {
    let along = unrotate(part.rotation, direction);
    var furthest = -HUGE;
    var sum = Vector();
    var level = 0.0;
    if part.count > 1u {
        for (var k = 0u; k < part.count; k++) {
            furthest = max(furthest, dot(corner_of(part, k), along));
        }
        for (var k = 0u; k < part.count; k++) {
            let weight = f32(dot(corner_of(part, k), along) >= furthest - CONTACT_TOLERANCE * part.size);
            sum += weight * corner_of(part, k);
            level += weight;
        }
    }
    return part.arm + rotate(part.rotation, sum / max(level, 1.0)) + part.radius * direction;
}

fn is_grain(slot: u32) -> bool {
    return has(properties[slot].flags, DYNAMIC) && !is_held(slot, properties[slot].flags);
}

fn placed_midway(slot: u32) -> Placed {
    return placed(slot, 0.5 * (motions[slot].position + motions[slot].previous), motions[slot].rotation);
}

fn add_side(side: ContactSide, touches: bool, energy: f32) {
    if frame.gauge_count == 0u {
        let wall = place_of_key(side.slot);
        if wall != NONE {
            add_term(wall * WALL_SUMS + SUM_COUNT, 1.0);
            add_terms(wall * WALL_SUMS + SUM_IMPULSE, side.impulse);
            add_spin_terms(wall * WALL_SUMS + SUM_MOMENT, moment(side.arm, side.impulse) + side.couple);
        }
    }
    let gauges = select(0u, frame.gauge_count, is_grain(side.slot));
    for (var gauge = 0u; gauge < gauges; gauge++) {
        let cell = sums_at(gauge, side.slot);
        if cell != NONE {
            add_term(cell + SUM_CONTACTS, f32(touches));
            add_term(cell + SUM_ELASTIC, energy);
            add_terms(cell + SUM_STRESS, -side.arm * side.impulse);
            @if(dim2) let across = side.arm.x * side.impulse.y + side.arm.y * side.impulse.x;
            @if(dim3) let across = side.arm * side.impulse.yzx + side.arm.yzx * side.impulse;
            add_spin_terms(cell + SUM_STRESS + DIMENSIONS, -0.5 * across);
        }
    }
}

fn add_contact(slot: u32, partner: u32, cached: CachedContact) {
    let own = placed_midway(slot);
    let other = placed_midway(partner);
    // A body may have been given another shape since the step.
    let named = select(parts_in(cached.parts).yx, parts_in(cached.parts), is_major(slot, own.shape, partner, other.shape));
    let ours = hull_of(own, min(named.x, part_count(own) - 1u));
    let theirs = hull_of(other, min(named.y, part_count(other) - 1u));
    let normal = cached_normal(cached.normal);
    let arms = theirs.arm - ours.arm;
    let apart = nearest_image((other.centre - own.centre) + arms) - arms;
    // The part with fewer corners, or else the smaller, has the point. A circle has it on its own rim.
    let is_less = ours.count < theirs.count || (ours.count == theirs.count && ours.size <= theirs.size);
    let has_point = has(other.shape, SHAPE_CHAIN) || (!has(own.shape, SHAPE_CHAIN) && is_less);
    let near = furthest_point(ours, -normal);
    let far = furthest_point(theirs, normal);
    let impulse = normal * cached.total_impulse + tangents_of(normal, pole_in(cached.partner)) * cached.friction_impulse;
    var energy = 0.0;
    if uses(HERTZ) && cached.depth > 0.0 && cached.total_impulse != 0.0 {
        let radius = effective_radius(vec2f(radius_if_round(ours), radius_if_round(theirs)));
        let size = min(properties[slot].size, select(HUGE, properties[partner].size, has(properties[partner].flags, DYNAMIC)));
        let terms = spring_terms(mixture(slot, partner), radius, size, 1.0, 0.0);
        let slipped = 0.5 * terms.shear_stiffness * tangential_dot(cached.tangent_load, cached.tangent_load);
        energy = sqrt(cached.depth) * (0.4 * terms.stiffness * cached.depth * cached.depth + slipped);
    }
    energy *= select(1.0, 0.5, is_grain(slot) && is_grain(partner));
    let touches = cached.depth > 0.0 || (cached.total_impulse > 0.0 && !uses(HERTZ));
    add_side(ContactSide(slot, select(apart + far, near, has_point || ours.count == 1u), impulse, cached.moment), touches, energy);
    add_side(ContactSide(partner, select(near - apart, far, !has_point || theirs.count == 1u), -impulse, -cached.moment), touches, energy);
}

fn volume_of(slot: u32) -> f32 {
    let body = placed_midway(slot);
    if has(body.shape, SHAPE_PARTS) {
        return bitcast<f32>(survey_word(frame.first_key + 2u * place_of_key(body.shape) + 1u));
    }
    let disc = 0.5 * TAU * body.radius * body.radius;
    @if(dim2) return disc + 4.0 * body.core.x * (body.radius + body.core.y);
    @if(dim3) return disc * (4.0 / 3.0 * body.radius + 2.0 * body.core.x) + 8.0 * body.core.x * body.core.y * body.core.z;
}

fn kinetic_energy(slot: u32) -> f32 {
    var turning = 0.0;
    if properties[slot].inv_unit_inertia > 0.0 {
        @if(dim2) let spin = motions[slot].omega * motions[slot].omega;
        @if(dim3) let omega = unrotate(motions[slot].rotation, motions[slot].omega);
        @if(dim3) let spin = dot(inverse_of_symmetric(own_anisotropy(slot)) * omega, omega);
        turning = spin / properties[slot].inv_unit_inertia;
    }
    return 0.5 * (dot(motions[slot].velocity, motions[slot].velocity) + turning) / properties[slot].inv_mass;
}

fn add_grain(slot: u32) {
    let position = motions[slot].position;
    let mass = 1.0 / properties[slot].inv_mass;
    for (var gauge = 0u; gauge < frame.gauge_count; gauge++) {
        let cell = sums_at(gauge, slot);
        if cell != NONE {
            add_term(cell + SUM_COUNT, 1.0);
            add_term(cell + SUM_MASS, mass);
            add_term(cell + SUM_VOLUME, volume_of(slot));
            add_term(cell + SUM_KINETIC, kinetic_energy(slot));
            add_term(cell + SUM_POTENTIAL, -mass * properties[slot].gravity_scale * dot(params_around(slot).gravity, position));
            add_terms(cell + SUM_MOMENTUM, motions[slot].velocity * mass);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn survey(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= params.slot_count || halted() || !has(properties[slot].flags, ALIVE) {
        return;
    }
    if is_grain(slot) {
        add_grain(slot);
    }
    let extent = extents[slot];
    for (var place = extent.first; place < extent.first + extent.count; place++) {
        let cached = cached_at(extent.first, place);
        let partner = cached.partner & PARTNER_INDEX;
        if has(properties[partner].flags, ALIVE) && (frame.gauge_count > 0u || !is_grain(slot) || !is_grain(partner)) {
            add_contact(slot, partner, cached);
        }
    }
    check_loops();
}
