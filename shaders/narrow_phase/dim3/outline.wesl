// The offsets between their centres at which a sphere overlaps a sphere or a static box.

import package::math::angular::{Rotation, rotate, unrotate};
import package::math::vector::Vector;
import package::narrow_phase::collider::Collider;
import package::narrow_phase::rounded_box::{
    RoundedBox, Separation, minkowski_sum, rounded_box_of, separation, shrunk, sweep,
};

struct Outline {
    rotation: Rotation,
    shape: RoundedBox,
}

fn outline_of(large: Collider, small: Collider) -> Outline {
    let shape = minkowski_sum(rounded_box_of(large.half, large.proxy.flags), rounded_box_of(small.half, small.proxy.flags));
    return Outline(large.rotation, shape);
}

fn inset(outline: Outline, by: f32) -> Outline {
    return Outline(outline.rotation, shrunk(outline.shape, by));
}

// Where an offset lies against it. It has no corners, so the size that tolerances are measured in plays no part.
fn separation_from(outline: Outline, delta: Vector, size: f32) -> Separation {
    let found = separation(outline.shape, unrotate(outline.rotation, delta));
    return Separation(rotate(outline.rotation, found.normal), found.gap, true);
}

// The multiple of `motion` after which `start` meets it: 0 from inside, and `HUGE` if it misses.
fn time_of_impact(outline: Outline, start: Vector, motion: Vector) -> f32 {
    return sweep(outline.shape, unrotate(outline.rotation, start), unrotate(outline.rotation, motion));
}
