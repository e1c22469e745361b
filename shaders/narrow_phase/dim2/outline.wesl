// The Minkowski sum of two shapes: the offsets between their centres at which they overlap.

import package::job::uses;
import package::layout::{HAS_BOXES, HAS_ROTATION};
import package::math::angular::{Rotation, UNTURNED, extent_along, rotate, unrotate};
import package::math::vector::{Vector, greatest, least, perp};
import package::narrow_phase::collider::{Collider, is_circle};
import package::narrow_phase::rounded_box::{
    RoundedBox, Separation, minkowski_sum, rounded_box_of, separation, shrunk, slabs, sweep,
};
import package::tuning::{CORNER_SLOP, HUGE, TINY};

// A rounded box, if one is a circle or the two are turned alike. Otherwise it is an octagon: the `shape` has the half
// widths along the first box's axes, and `second_core` those along the second's.
struct Outline {
    rotation: Rotation,
    shape: RoundedBox,
    is_octagon: bool,
    second_rotation: Rotation,
    second_core: Vector,
}

fn core_of_boxes(a: Collider, b: Collider) -> Vector {
    return a.half + Vector(extent_along(b.half, b.rotation, a.rotation), extent_along(b.half, b.rotation, perp(a.rotation)));
}

// The axes of `large` win a near tie.
fn outline_of(large: Collider, small: Collider) -> Outline {
    if uses(HAS_BOXES) && uses(HAS_ROTATION) && !is_circle(small) && any(large.rotation != small.rotation) {
        let shape = RoundedBox(core_of_boxes(large, small), 0.0);
        return Outline(large.rotation, shape, true, small.rotation, core_of_boxes(small, large));
    }
    let shape = minkowski_sum(rounded_box_of(large.half, large.proxy.flags), rounded_box_of(small.half, small.proxy.flags));
    return Outline(large.rotation, shape, false, UNTURNED, Vector(0.0));
}

fn inset(outline: Outline, by: f32) -> Outline {
    return Outline(outline.rotation, shrunk(outline.shape, by), outline.is_octagon, outline.second_rotation, outline.second_core - by);
}

// Where an offset lies against it. `size` is the length that tolerances are measured in.
fn separation_from(outline: Outline, delta: Vector, size: f32) -> Separation {
    let local = unrotate(outline.rotation, delta);
    var found = separation(outline.shape, local);
    found.normal = rotate(outline.rotation, found.normal);
    found.solid = outline.is_octagon || outline.shape.radius > 0.0 || least(abs(local) - outline.shape.core) <= -CORNER_SLOP * size;
    if outline.is_octagon {
        let second = separation(RoundedBox(outline.second_core, 0.0), unrotate(outline.second_rotation, delta));
        if second.gap - 0.1 * CORNER_SLOP * size > found.gap {
            found = Separation(rotate(outline.second_rotation, second.normal), second.gap, true);
        }
    }
    return found;
}

// The multiple of `motion` after which `start` meets it: 0 from inside, and `HUGE` if it misses.
fn time_of_impact(outline: Outline, start: Vector, motion: Vector) -> f32 {
    if !outline.is_octagon {
        return sweep(outline.shape, unrotate(outline.rotation, start), unrotate(outline.rotation, motion));
    }
    let a = slabs(outline.shape.core, unrotate(outline.rotation, start), unrotate(outline.rotation, motion));
    let b = slabs(outline.second_core, unrotate(outline.second_rotation, start), unrotate(outline.second_rotation, motion));
    let entry = max(greatest(max(a.entries, b.entries)), 0.0);
    return select(HUGE, entry, entry <= min(min(a.exit, b.exit), 1.0 / TINY));
}
