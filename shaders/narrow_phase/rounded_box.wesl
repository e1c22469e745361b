// Distance and time of impact against a box with rounded corners, which is the Minkowski sum of two circles, a circle
// and a box, or two parallel boxes.

import package::layout::CIRCLE;
import package::math::bits::has;
import package::math::vector::{greatest, least, perp_dot};
import package::tuning::{HUGE, TINY};

// A box of half extent `core`, grown by `radius`.
struct RoundedBox {
    core: vec2f,
    radius: f32,
}

struct Separation {
    normal: vec2f,
    gap: f32,
    solid: bool,
}

fn rounded_box_of(half: vec2f, flags: u32) -> RoundedBox {
    let circle = has(flags, CIRCLE);
    return RoundedBox(select(half, vec2f(), circle), select(0.0, half.x, circle));
}

fn minkowski_sum(a: RoundedBox, b: RoundedBox) -> RoundedBox {
    return RoundedBox(a.core + b.core, a.radius + b.radius);
}

fn shrunk(shape: RoundedBox, by: f32) -> RoundedBox {
    return RoundedBox(shape.core - max(by - shape.radius, 0.0), max(shape.radius - by, 0.0));
}

// A zero takes the other axis's sign, so that the two sides of a pair get opposite answers.
fn signs(delta: vec2f) -> vec2f {
    return select(vec2f(-1.0), vec2f(1.0), (delta > vec2f()) | ((delta == vec2f()) & (delta.yx >= vec2f())));
}

fn separation(shape: RoundedBox, delta: vec2f) -> Separation {
    let outside = abs(delta) - shape.core;
    let at_corner = (shape.radius > 0.0) & (least(outside) > 0.0);
    let apart = max(length(outside), TINY);
    let axis = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), outside.x > outside.y);
    let direction = select(axis, outside * (1.0 / apart), at_corner);
    return Separation(signs(delta) * direction, select(greatest(outside), apart, at_corner) - shape.radius, true);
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

// How far a ray of unit direction goes before it meets the shape: 0 from inside, and `HUGE` if it misses.
fn ray_distance(shape: RoundedBox, start: vec2f, direction: vec2f) -> f32 {
    let crossing = slabs(shape.core + shape.radius, start, direction);
    let entry = max(greatest(crossing.entries), 0.0);
    if entry > crossing.exit {
        return HUGE;
    }
    let point = start + direction * entry;
    if shape.radius == 0.0 || least(abs(point) - shape.core) < 0.0 {
        return entry;
    }
    let from_corner = start - signs(point) * shape.core;
    let along = -dot(from_corner, direction);
    let aside = perp_dot(from_corner, direction);
    let chord_squared = shape.radius * shape.radius - aside * aside;
    let chord = sqrt(max(chord_squared, 0.0));
    return select(max(along - chord, 0.0), HUGE, (chord_squared < 0.0) | (along + chord < 0.0));
}

// The multiple of `motion` after which `start` meets the shape: 0 from inside, and `HUGE` if it misses.
fn sweep(shape: RoundedBox, start: vec2f, motion: vec2f) -> f32 {
    let moved = length(motion);
    if moved < TINY {
        return select(HUGE, 0.0, separation(shape, start).gap <= 0.0);
    }
    let reached = ray_distance(shape, start, motion / moved);
    return select(HUGE, min(reached, 1.0 / TINY) / moved, reached < HUGE);
}
