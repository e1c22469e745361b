//! Casts rays and shapes.

use std::cell::Cell;

use super::probe::{Nearest, admits, movers_in, shape_in, shape_of, size_of_rounding};
use crate::cpu::arrays::Arrays;
use crate::cpu::broad_phase::grid;
use crate::cpu::math::dimension::unrotate;
use crate::cpu::narrow_phase::hull_contact::Touch;
use crate::cpu::narrow_phase::hull_distance::separation_of_hulls;
use crate::cpu::narrow_phase::hull_pair::sweep_hulls;
use crate::cpu::narrow_phase::placed::Placed;
use crate::cpu::narrow_phase::rounded_box::{greatest_axis, ray_distance, rounded_box_of, separation, slabs};
use crate::layout::{CIRCLE, NONE, Node, Params, Probe, Report, SHAPE_CAPSULE, SHAPE_PARTS, WORLD_SHIFT};
use crate::space::{UNTURNED, Vector, rotate, upright_half};
use crate::tuning::{GLANCE, HUGE, ROUNDING, TOUCH_SLOP};

use rayon::prelude::*;

fn is_ray(probe: &Probe) -> bool {
    probe.core == Vector::ZERO && probe.radius == 0.0
}

/// Where a ray enters a circle or a box. It does not hit one that it starts inside.
fn hit_on_plain(arrays: &Arrays, ray: &Probe, slot: u32) -> Nearest {
    let body = &arrays.properties[slot as usize];
    let (centre, shape) = (arrays.motions[slot as usize].position, rounded_box_of(body.half, body.flags));
    let rotation = if body.flags & CIRCLE != 0 { UNTURNED } else { arrays.motions[slot as usize].rotation };
    // A hair larger, so that a ray cannot slip through the rounding between two tiles.
    let skin = ROUNDING * (upright_half(centre.abs(), rotation) + body.half);
    let (start, direction) = (unrotate(rotation, ray.origin - centre), unrotate(rotation, ray.direction));
    let (distance, normal) = if body.flags & CIRCLE != 0 {
        let distance = ray_distance(shape, start, direction);
        let inside = start.length() < shape.radius - skin.x;
        (if inside { HUGE } else { distance }, separation(shape, start + distance.min(ray.reach) * direction).normal)
    } else {
        let (entries, exit) = slabs(shape.core + skin, start, direction);
        let axis = greatest_axis::<f32>(entries);
        let normal = -axis * direction.dot(axis).signum();
        let height = start.dot(normal) - shape.core.dot(axis);
        let missed = entries.max_element() > exit || height < -skin.dot(axis);
        (if missed { HUGE } else { height.max(0.0) / direction.dot(axis).abs() }, normal)
    };
    let distance = if direction.dot(normal) < 0.0 { distance } else { HUGE };
    Nearest { normal: rotate(rotation, normal), point: ray.origin + distance * ray.direction, distance, slot }
}

/// The part of a ray, up to `length`, along which a box of half extents `half` about it meets a node's. It is empty if the
/// first number is the greater.
fn clipped((origin, direction, half): (Vector, Vector, Vector), length: f32, node: &Node) -> (f32, f32) {
    let slack = 2.0 * ROUNDING * (node.centre.abs() + node.half + half + origin.abs());
    let (entries, exit) = slabs(node.half + half + slack, origin - node.centre, direction);
    (entries.max_element().max(0.0), exit.min(length))
}

/// Where any part of the probe first meets any part of a body. A ray does not hit a body that it starts inside, and a shape
/// only if it is moving further in.
fn hit_on_hulls(probe: &Probe, shape: &Placed, body: &Placed, slot: u32, within: f32) -> Nearest {
    let (direction, nearest) = (probe.direction, Cell::new(Nearest::within(within)));
    for ours in (0..shape.part_count()).map(|part| shape.hull(part)) {
        let path = (shape.centre + ours.arm, direction, upright_half(ours.core, ours.rotation) + ours.radius);
        let is_on_path =
            |node: &Node| matches!(clipped(path, nearest.get().distance, node), (start, end) if start <= end);
        for theirs in body.parts(is_on_path).map(|node| body.hull(node.slot)) {
            let between = (shape.centre - body.centre) + (ours.arm - theirs.arm);
            let size = size_of_rounding(between.abs() + theirs.arm.abs() + ours.half() + theirs.half());
            let distance = sweep_hulls(&ours, &theirs, (between, direction), 0.0, size);
            if distance >= HUGE {
                continue;
            }
            let mut touch = Touch::new(&ours, &theirs, between + distance * direction, size, body.internal_edges());
            // A point on a chain or a mesh is on neither side of it, so a ray's own direction says which it has hit.
            if let Some(face) = theirs.face_against(direction).filter(|_| is_ray(probe)) {
                (touch.normal, touch.solid) = (face, true);
            } else if is_ray(probe) && distance == 0.0 && touch.gap() < -TOUCH_SLOP * size {
                return Nearest::within(HUGE);
            } else if is_ray(probe) && distance > 0.0 && direction.dot(touch.normal) >= 0.0 {
                // A ray along a side is as near to that as to the face that it came to.
                let earlier = between + (distance - size).max(0.0) * direction;
                touch.normal = separation_of_hulls(&ours, &theirs, earlier, size).normal;
            }
            let least_closing = if is_ray(probe) || distance > 0.0 { 0.0 } else { GLANCE };
            if touch.solid && direction.dot(touch.normal) < -least_closing {
                let point = path.0 + distance * direction + touch.one_arm(size);
                nearest.set(nearest.get().or(Nearest { normal: touch.normal, point, distance, slot }));
            }
        }
    }
    nearest.get()
}

fn cast(params: &Params, arrays: &Arrays, probe: &Probe) -> Nearest {
    let ((low, high), shape, mut nearest) = (arrays.bounds, shape_of(arrays, probe), Nearest::within(probe.reach));
    let path = (probe.origin, probe.direction, shape.upright_half());
    let try_body = |slot: u32, nearest: &mut Nearest| {
        if !admits(arrays, probe, slot) {
        } else if is_ray(probe) && arrays.properties[slot as usize].shape & (SHAPE_PARTS | SHAPE_CAPSULE) == 0 {
            *nearest = nearest.or(hit_on_plain(arrays, probe, slot));
        } else {
            *nearest = nearest.or(hit_on_hulls(probe, &shape, &shape_in(arrays, slot), slot, nearest.distance));
        }
    };
    let world = probe.scope >> WORLD_SHIFT;
    let movers = grid::movers_of(params, &arrays.starts, world).len() as f32;
    for (level, reach) in &arrays.levels {
        let all = Node { centre: 0.5 * (low + high), half: 0.5 * (high - low) + *reach, ..Node::default() };
        let (start, end) = clipped(path, probe.reach, &all);
        // Marches a couple of cells at a time, but never in so many strides that reading every mover is quicker.
        let mut stride = 2.0 / level.inv_width.max_element() + 2.0 * path.2.max_element();
        if (end - start) > stride * movers {
            stride = end - start;
        }
        let mut taken = 0.0;
        while start + taken * stride <= end.min(nearest.distance) && taken <= movers {
            let middle = start + (taken + 0.5) * stride;
            let half = 0.5 * stride * probe.direction.abs() + path.2 + *reach + ROUNDING * middle;
            let centre = probe.origin + middle * probe.direction;
            movers_in(params, arrays, (probe, level), (centre, half), |slot| try_body(slot, &mut nearest));
            taken += 1.0;
        }
    }
    let (nodes, mut next) = (arrays.tree_of(params, world), 0);
    while let Some(node) = nodes.get(next) {
        let (start, end) = clipped(path, nearest.distance, node);
        next = if start <= end { next + 1 } else { node.skip as usize };
        if start <= end && node.slot != NONE {
            try_body(node.slot, &mut nearest);
        }
    }
    nearest
}

pub(crate) fn cast_probes(params: &Params, arrays: &Arrays, probes: &[Probe]) -> Vec<Report> {
    let hits = probes.par_iter().enumerate();
    hits.filter_map(|(query, probe)| cast(params, arrays, probe).report(params, arrays, query)).collect()
}
