// Distance and time of impact against a box with rounded corners, which is the Minkowski sum of two circles, a circle
// and a box, or two parallel boxes.

import package::layout::CIRCLE;
import package::math::angular::{inner, moment};
import package::math::bits::has;
import package::math::vector::{Vector, greatest, greatest_axis, least, manhattan, signs};
import package::tuning::{HUGE, TINY};
@if(dim3) import package::math::vector::unit_axis;

// A box of half extent `core`, grown by `radius`.
struct RoundedBox {
    core: Vector,
    radius: f32,
}

struct Separation {
    normal: Vector,
    gap: f32,
    solid: bool,
}

fn rounded_box_of(half: Vector, flags: u32) -> RoundedBox {
    let circle = has(flags, CIRCLE);
    return RoundedBox(select(half, Vector(), circle), select(0.0, half.x, circle));
}

fn minkowski_sum(a: RoundedBox, b: RoundedBox) -> RoundedBox {
    return RoundedBox(a.core + b.core, a.radius + b.radius);
}

fn shrunk(shape: RoundedBox, by: f32) -> RoundedBox {
    return RoundedBox(shape.core - max(by - shape.radius, 0.0), max(shape.radius - by, 0.0));
}

// Two boxes are measured along one axis, even corner to corner.
fn separation(shape: RoundedBox, delta: Vector) -> Separation {
    let outside = abs(delta) - shape.core;
    let beyond = max(outside, Vector());
    let is_rounded = (shape.radius > 0.0) & (manhattan(beyond) > greatest(beyond));
    let apart = max(length(beyond), TINY);
    let direction = select(greatest_axis(outside), beyond * (1.0 / apart), is_rounded);
    return Separation(signs(delta) * direction, select(greatest(outside), apart, is_rounded) - shape.radius, true);
}

// The distances at which a ray enters each axis's slab of a box, and at which it leaves the box.
struct Slabs {
    entries: Vector,
    exit: f32,
}

fn slabs(half: Vector, start: Vector, direction: Vector) -> Slabs {
    let parallel = abs(direction) < Vector(TINY);
    let divisor = select(direction, Vector(1.0), parallel);
    let a = (-half - start) / divisor;
    let b = (half - start) / divisor;
    let for_ever = select(Vector(-HUGE), Vector(HUGE), abs(start) <= half);
    return Slabs(select(min(a, b), -for_ever, parallel), least(select(max(a, b), for_ever, parallel)));
}

fn distance_to_circle(radius: f32, from_centre: Vector, direction: Vector) -> f32 {
    let along = -dot(from_centre, direction);
    let aside = moment(from_centre, direction);
    let chord_squared = radius * radius - inner(aside, aside);
    let chord = sqrt(max(chord_squared, 0.0));
    return select(max(along - chord, 0.0), HUGE, (chord_squared < 0.0) | (along + chord < 0.0));
}

// The same for the three rounded edges that meet at the corner where all is positive.
@if(dim3)
fn distance_to_edges(shape: RoundedBox, start: Vector, direction: Vector) -> f32 {
    var nearest = distance_to_circle(shape.radius, start - shape.core, direction);
    for (var axis = 0u; axis < 3u && any(shape.core != Vector()); axis++) {
        let along = unit_axis(axis);
        let across = 1.0 - along;
        let pace = max(length(direction * across), TINY);
        let aside = distance_to_circle(shape.radius, (start - shape.core) * across, direction * across / pace);
        if aside < HUGE && pace > TINY && abs(dot(start + aside / pace * direction, along)) <= dot(shape.core, along) {
            nearest = min(nearest, aside / pace);
        }
        nearest = min(nearest, distance_to_circle(shape.radius, start - (across - along) * shape.core, direction));
    }
    return nearest;
}

// How far a ray of unit direction goes before it meets the shape: 0 from inside, and `HUGE` if it misses.
fn ray_distance(shape: RoundedBox, start: Vector, direction: Vector) -> f32 {
    let crossing = slabs(shape.core + shape.radius, start, direction);
    let entry = max(greatest(crossing.entries), 0.0);
    if entry > crossing.exit {
        return HUGE;
    }
    let point = start + direction * entry;
    if shape.radius == 0.0 || manhattan(Vector(abs(point) >= shape.core)) < 2.0 {
        return entry;
    }
    @if(dim2) return distance_to_circle(shape.radius, start - signs(point) * shape.core, direction);
    @if(dim3) return distance_to_edges(shape, start * signs(point), direction * signs(point));
}

// The multiple of `motion` after which `start` meets the shape: 0 from inside, and `HUGE` if it misses.
fn sweep(shape: RoundedBox, start: Vector, motion: Vector) -> f32 {
    let moved = length(motion);
    if moved < TINY {
        return select(HUGE, 0.0, separation(shape, start).gap <= 0.0);
    }
    let reached = ray_distance(shape, start, motion / moved);
    return select(HUGE, min(reached, 1.0 / TINY) / moved, reached < HUGE);
}
