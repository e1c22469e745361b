//! Casts rays and looks up regions, through a fresh grid and the tree of statics. Writes: reports.

use glam::Vec2;
use rayon::prelude::*;

use super::arrays::{Arrays, Level};
use super::broad_phase::region::Region;
use super::broad_phase::{grid, tree};
use super::math::dimension::{unrotate, upright_half};
use super::math::periodic::nearest_image;
use super::narrow_phase::rounded_box::{RoundedBox, ray_distance, rounded_box_of, separation, slabs};
use crate::layout::{CIRCLE, NONE, Params, Probe, REPORT_FOUND, Report};
use crate::tuning::{HUGE, ROUNDING};

/// Calls `visit` with the slot of every mover of a level whose centre may be in a box.
fn movers_in(params: &Params, arrays: &Arrays, level: &Level, centre: Vec2, half: Vec2, mut visit: impl FnMut(u32)) {
    let half = half + ROUNDING * (centre.abs() + half);
    let span = grid::span(params, level, centre - half, centre + half);
    for run in (0..span.runs).map(|number| grid::run(params, &arrays.starts, &span, number)) {
        let proxies = (run.begin..run.end).map(|place| &arrays.proxies[grid::mover_at(params, place)]);
        proxies.filter(|proxy| run.holds(proxy.flags)).for_each(|proxy| visit(proxy.slot));
    }
}

fn found(params: &Params, arrays: &Arrays, slot: u32, query: usize) -> Report {
    let a_generation = arrays.properties[slot as usize].generation;
    Report { job: params.job, kind: REPORT_FOUND, a: slot, a_generation, b: query as u32, ..Report::default() }
}

fn admits(arrays: &Arrays, probe: &Probe, slot: u32) -> bool {
    let body = &arrays.properties[slot as usize];
    body.layer & probe.mask != 0 && body.flags & probe.ignored == 0
}

struct Nearest {
    distance: f32,
    slot: u32,
    normal: Vec2,
}

/// Keeps the body if the ray enters it sooner. A ray does not hit a body that it starts inside.
fn try_ray(arrays: &Arrays, ray: &Probe, slot: u32, nearest: &mut Nearest) {
    if !admits(arrays, ray, slot) {
        return;
    }
    let body = &arrays.properties[slot as usize];
    let (centre, shape) = (arrays.motions[slot as usize].position, rounded_box_of(body.half, body.flags));
    let rotation = if body.flags & CIRCLE != 0 { Vec2::X } else { arrays.motions[slot as usize].rotation };
    // A hair larger, so that a ray cannot slip through the rounding between two tiles.
    let skin = ROUNDING * (upright_half(centre.abs(), rotation) + body.half);
    let (start, direction) = (unrotate(rotation, ray.origin - centre), unrotate(rotation, ray.vector));
    let (distance, normal) = if body.flags & CIRCLE != 0 {
        let distance = ray_distance(shape, start, direction);
        let inside = start.length() < shape.radius - skin.x;
        (if inside { HUGE } else { distance }, separation(shape, start + distance.min(ray.reach) * direction).normal)
    } else {
        let (entries, exit) = slabs(shape.core + skin, start, direction);
        let axis = if entries.x > entries.y { Vec2::X } else { Vec2::Y };
        let normal = -axis * direction.dot(axis).signum();
        let height = start.dot(normal) - shape.core.dot(axis);
        let missed = entries.max_element() > exit || height < -skin.dot(axis);
        (if missed { HUGE } else { height.max(0.0) / direction.dot(axis).abs() }, normal)
    };
    if distance < HUGE && direction.dot(normal) < 0.0 && (distance, slot) < (nearest.distance, nearest.slot) {
        *nearest = Nearest { distance, slot, normal: rotation.rotate(normal) };
    }
}

/// The part of a ray, up to `length`, that lies in a box. It is empty if the first number is the greater.
fn clipped(ray: &Probe, length: f32, centre: Vec2, half: Vec2) -> (f32, f32) {
    let slack = 2.0 * ROUNDING * (centre.abs() + half + ray.origin.abs());
    let (entries, exit) = slabs(half + slack, ray.origin - centre, ray.vector);
    (entries.max_element().max(0.0), exit.min(length))
}

fn cast_ray(params: &Params, arrays: &Arrays, ray: &Probe) -> Nearest {
    let (low, high) = arrays.bounds;
    let mut nearest = Nearest { distance: ray.reach, slot: NONE, normal: Vec2::ZERO };
    for (level, reach) in &arrays.levels {
        let (start, end) = clipped(ray, ray.reach, 0.5 * (low + high), 0.5 * (high - low) + *reach);
        // Marches a couple of cells at a time, but never in so many strides that reading every mover is quicker.
        let mut stride = 2.0 / level.inv_width.max_element();
        if (end - start) > stride * params.mover_count as f32 {
            stride = end - start;
        }
        let mut taken = 0.0;
        while start + taken * stride <= end.min(nearest.distance) && taken <= params.mover_count as f32 {
            let middle = start + (taken + 0.5) * stride;
            let half = 0.5 * stride * ray.vector.abs() + *reach + ROUNDING * middle;
            movers_in(params, arrays, level, ray.origin + middle * ray.vector, half, |slot| {
                try_ray(arrays, ray, slot, &mut nearest)
            });
            taken += 1.0;
        }
    }
    let mut next = 0;
    while let Some(node) = arrays.nodes.get(next) {
        let (start, end) = clipped(ray, nearest.distance, node.centre, node.half);
        next = if start <= end { next + 1 } else { node.skip as usize };
        if start <= end && node.slot != NONE {
            try_ray(arrays, ray, node.slot, &mut nearest);
        }
    }
    nearest
}

pub(crate) fn cast_rays(params: &Params, arrays: &Arrays, rays: &[Probe]) -> Vec<Report> {
    (rays.par_iter().enumerate())
        .filter_map(|(query, ray)| {
            let Nearest { distance, slot, normal } = cast_ray(params, arrays, ray);
            (slot != NONE).then(|| Report {
                normal,
                point: ray.origin + distance * ray.vector,
                depth: distance,
                ..found(params, arrays, slot, query)
            })
        })
        .collect()
}

/// Whether a region touches a body whose centre is `delta` from its own.
fn overlaps(arrays: &Arrays, region: &Probe, slot: u32, delta: Vec2) -> bool {
    let (body, rotation) = (&arrays.properties[slot as usize], arrays.motions[slot as usize].rotation);
    let touches = |core, radius, axes| separation(RoundedBox::<f32> { core, radius }, unrotate(axes, delta)).gap <= 0.0;
    if body.flags & CIRCLE != 0 {
        return touches(region.vector, region.reach + body.half.x, region.rotation);
    }
    let between = unrotate(rotation, region.rotation);
    touches(body.half + upright_half(region.vector, between), region.reach, rotation)
        && touches(region.vector + upright_half(body.half, between), region.reach, region.rotation)
}

pub(crate) fn look_up_regions(params: &Params, arrays: &Arrays, regions: &[Probe]) -> Vec<Report> {
    (regions.par_iter().enumerate())
        .flat_map_iter(|(query, region)| {
            let mut reports = Vec::new();
            let mut try_body = |slot: u32| {
                let delta = nearest_image(params, region.origin - arrays.motions[slot as usize].position);
                if admits(arrays, region, slot) && overlaps(arrays, region, slot, delta) {
                    reports.push(found(params, arrays, slot, query));
                }
            };
            let half = upright_half(region.vector, region.rotation) + region.reach;
            for (level, reach) in &arrays.levels {
                movers_in(params, arrays, level, region.origin, half + *reach, &mut try_body);
            }
            tree::statics_near(params, &arrays.nodes, &Region::still(region.origin, half, 0)).for_each(try_body);
            reports
        })
        .collect()
}
