// Distance and time of impact between two shapes, through their Minkowski sum: a box with rounded corners.

import package::job::params;
import package::layout::{CIRCLE, EDGE_CORNER_X, EDGE_CORNER_Y, EDGE_FACE_X, EDGE_FACE_Y};
import package::math::bits::has;
import package::math::vector::{greatest, least, perp_dot};
import package::tuning::{HUGE, TINY};

struct Hull {
    core: vec2f,
    radius: f32,
}

struct Separation {
    normal: vec2f,
    gap: f32,
    solid: bool,
}

fn hull_of(half: vec2f, flags: u32) -> Hull {
    let circle = has(flags, CIRCLE);
    return Hull(select(half, vec2f(), circle), select(0.0, half.x, circle));
}

fn hull_sum(a: Hull, b: Hull) -> Hull {
    return Hull(a.core + b.core, a.radius + b.radius);
}

fn shrunk(hull: Hull, by: f32) -> Hull {
    return Hull(hull.core - max(by - hull.radius, 0.0), max(hull.radius - by, 0.0));
}

fn nearest_image(delta: vec2f) -> vec2f {
    return delta - params.period * round(delta * params.inv_period);
}

// A zero takes the other axis's sign, so that the two sides of a pair get opposite answers.
fn signs(delta: vec2f) -> vec2f {
    return select(vec2f(-1.0), vec2f(1.0), (delta > vec2f()) | ((delta == vec2f()) & (delta.yx >= vec2f())));
}

fn separation(hull: Hull, delta: vec2f) -> Separation {
    let outside = abs(delta) - hull.core;
    let at_corner = (hull.radius > 0.0) & (least(outside) > 0.0);
    let apart = max(length(outside), TINY);
    let axis = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), outside.x > outside.y);
    let direction = select(axis, outside * (1.0 / apart), at_corner);
    return Separation(signs(delta) * direction, select(greatest(outside), apart, at_corner) - hull.radius, true);
}

// Corrects a separation from a static box for the faces that its neighbours cover.
fn across_seams(plain: Separation, hull: Hull, delta: vec2f, half: vec2f, seams: u32) -> Separation {
    let side = vec2u(delta > vec2f());
    let corner = side.x + 2u * side.y;
    let beside = abs(delta.x) > half.x;
    let above = abs(delta.y) > half.y;
    let covered_x = has(seams, EDGE_FACE_X << side.x) | (above & has(seams, EDGE_CORNER_X << corner));
    let covered_y = has(seams, EDGE_FACE_Y << side.y) | (beside & has(seams, EDGE_CORNER_Y << corner));
    // Buried past the middle of a tile, so the way out is a far face, if one is open.
    let open_x = !has(seams, EDGE_FACE_X << (1u - side.x));
    let open_y = !has(seams, EDGE_FACE_Y << (1u - side.y));
    if covered_x & covered_y & !beside & !above & (open_x | open_y) {
        let far_gaps = -abs(delta) - hull.core - hull.radius;
        let axis = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), open_x & (!open_y | (far_gaps.x > far_gaps.y)));
        return Separation((1.0 - 2.0 * vec2f(side)) * axis, dot(far_gaps, axis), true);
    }
    if covered_x == covered_y {
        // Not `&`, which in Metal gives an int that no bool member may be built from.
        return Separation(plain.normal, plain.gap, plain.solid && !(covered_x & (beside | above)));
    }
    let gaps = abs(delta) - hull.core - hull.radius;
    let open = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), covered_x);
    if select((gaps.y > 0.0) | (above & !beside), (gaps.x > 0.0) | (beside & !above), covered_x) {
        return Separation(plain.normal, plain.gap, false);
    }
    return Separation(signs(delta) * open, dot(gaps, open), true);
}

// The distances at which a ray enters each axis's slab of a box, and at which it leaves the box.
struct Slabs {
    entries: vec2f,
    exit: f32,
}

fn slabs(half: vec2f, start: vec2f, direction: vec2f) -> Slabs {
    let parallel = abs(direction) < vec2f(TINY);
    let divisor = select(direction, vec2f(1.0), parallel);
    let a = (-half - start) / divisor;
    let b = (half - start) / divisor;
    let for_ever = select(vec2f(-HUGE), vec2f(HUGE), abs(start) <= half);
    return Slabs(select(min(a, b), -for_ever, parallel), least(select(max(a, b), for_ever, parallel)));
}

// How far a ray of unit direction goes before it meets the hull: 0 from inside, and `HUGE` if it misses.
fn ray_distance(hull: Hull, start: vec2f, direction: vec2f) -> f32 {
    let crossing = slabs(hull.core + hull.radius, start, direction);
    let entry = max(greatest(crossing.entries), 0.0);
    if entry > crossing.exit {
        return HUGE;
    }
    let point = start + direction * entry;
    if hull.radius == 0.0 || least(abs(point) - hull.core) < 0.0 {
        return entry;
    }
    let from_corner = start - signs(point) * hull.core;
    let along = -dot(from_corner, direction);
    let aside = perp_dot(from_corner, direction);
    let chord_squared = hull.radius * hull.radius - aside * aside;
    let chord = sqrt(max(chord_squared, 0.0));
    return select(max(along - chord, 0.0), HUGE, (chord_squared < 0.0) | (along + chord < 0.0));
}

// The multiple of `motion` after which `start` meets the hull: 0 from inside, and `HUGE` if it misses.
fn sweep(hull: Hull, start: vec2f, motion: vec2f) -> f32 {
    let moved = length(motion);
    if moved < TINY {
        return select(HUGE, 0.0, separation(hull, start).gap <= 0.0);
    }
    let reached = ray_distance(hull, start, motion / moved);
    return select(HUGE, min(reached, 1.0 / TINY) / moved, reached < HUGE);
}
