//! Finds the bodies in a region, or the nearest point of one.

use std::cell::Cell;

use super::probe::{Nearest, admits, found, movers_in, shape_in, shape_of};
use crate::cpu::arrays::Arrays;
use crate::cpu::broad_phase::region::Region;
use crate::cpu::broad_phase::tree;
use crate::cpu::math::dimension::{Spin, unrotate};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::narrow_phase::hull_distance::separation_of_hulls;
use crate::cpu::narrow_phase::placed::Placed;
use crate::cpu::narrow_phase::placed::ROOT;
use crate::cpu::narrow_phase::rounded_box::{RoundedBox, separation};
use crate::layout::{
    FIND_ALL, FIND_MOTIONS, FIND_NEAREST, Motion, NONE, Node, Params, Probe, REPORT_POSE, REPORT_TWIST, Report,
    SHAPE_HULLS, SHAPE_MOVING_BOX, SHAPE_PARTS, WORLD_SHIFT,
};
use crate::space::{SPIN_AXES, Vector, inverse, relative_rotation, upright_half};
use crate::tuning::TINY;

use rayon::prelude::*;

/// The distance from an upright box to a node's, negative inside.
fn distance_to(params: &Params, (centre, half): (Vector, Vector), node: &Node) -> f32 {
    let outside = nearest_image(params, centre - node.centre).abs() - half - node.half;
    outside.max(Vector::ZERO).length() + outside.max_element().min(0.0)
}

/// Whether two circles or boxes touch. In 3D the region is no box.
fn plain_shapes_touch(params: &Params, region: &Placed, body: &Placed) -> bool {
    let (delta, radius) = (nearest_image(params, region.centre - body.centre), region.radius + body.radius);
    let touches = |core, axes| separation(RoundedBox::<f32> { core, radius }, unrotate(axes, delta)).gap <= 0.0;
    if body.radius > 0.0 {
        return touches(region.core, region.rotation);
    }
    let between = relative_rotation(body.rotation, region.rotation);
    touches(body.core + upright_half(region.core, between), body.rotation)
        && touches(region.core + upright_half(body.core, inverse(between)), region.rotation)
}

/// The part that a walk comes to by always taking the nearer child. It bounds the search of a long chain.
fn part_near(params: &Params, body: &Placed, point: (Vector, Vector)) -> u32 {
    let mut number = ROOT;
    while body.node(number).slot == NONE {
        let (first, second) = (body.node(2 * number), body.node(2 * number + 1));
        let is_second = first.skip != 0 && distance_to(params, point, &second) < distance_to(params, point, &first);
        number = 2 * number + u32::from(is_second);
    }
    body.node(number).slot
}

/// The nearest point of a body to the region, if it is within this distance. For anything but the nearest, any will do.
fn nearest_on(params: &Params, probe: &Probe, (region, body): (&Placed, &Placed), slot: u32, within: f32) -> Nearest {
    let nearest = Cell::new(Nearest::within(within));
    for mut ours in (0..region.part_count()).map(|part| region.hull(part)) {
        // A radius has a point measured to a corner, and not along a face's normal.
        ours.radius = ours.radius.max(if probe.purpose == FIND_NEAREST { TINY } else { 0.0 });
        let place = (region.centre + ours.arm, upright_half(ours.core, ours.rotation) + ours.radius);
        let is_done = || probe.purpose != FIND_NEAREST && nearest.get().slot != NONE;
        let near = body.parts(|node| !is_done() && distance_to(params, place, node) <= nearest.get().distance.max(0.0));
        let guess = (body.part_count() > 1).then(|| part_near(params, body, place));
        for theirs in guess.into_iter().chain(near.map(|node| node.slot)).map(|part| body.hull(part)) {
            let between = nearest_image(params, (region.centre - body.centre) + (ours.arm - theirs.arm));
            let apart = separation_of_hulls(&ours, &theirs, between, 0.0);
            let (normal, distance) = (apart.normal, apart.gap);
            nearest.set(nearest.get().or(Nearest { normal, point: place.0 - distance * normal, distance, slot }));
        }
    }
    nearest.get()
}

fn motion_reports(motion: &Motion, about: Report) -> [Report; 2] {
    let ((mut rotation, mut omega), parts) = (([0.0; 4], Vector::ZERO), motion.rotation.to_array());
    rotation[..parts.len()].copy_from_slice(&parts);
    (0..SPIN_AXES).for_each(|k| omega[k] = motion.omega.parts()[k]);
    [
        Report {
            kind: REPORT_POSE,
            point: motion.position,
            normal: Vector::from_slice(&rotation),
            depth: rotation[3],
            ..about
        },
        Report { kind: REPORT_TWIST, point: motion.velocity, normal: omega, ..about },
    ]
}

fn look_up(params: &Params, arrays: &Arrays, probe: &Probe, query: usize) -> Vec<Report> {
    let (region, mut reports, mut nearest) = (shape_of(arrays, probe), Vec::new(), Nearest::within(probe.reach));
    let is_plain =
        probe.shape & (SHAPE_PARTS | SHAPE_MOVING_BOX) == 0 && (probe.core == Vector::ZERO || probe.radius == 0.0);
    let mut try_body = |slot: u32| {
        if !admits(arrays, probe, slot) {
            return;
        }
        let (body, about) = (shape_in(arrays, slot), found(params, arrays, slot, query));
        if probe.purpose == FIND_ALL && is_plain && body.shape & SHAPE_HULLS == 0 {
            return reports.extend(plain_shapes_touch(params, &region, &body).then_some(about));
        }
        let point = nearest_on(params, probe, (&region, &body), slot, nearest.distance);
        let motion = &arrays.motions[slot as usize];
        match probe.purpose {
            FIND_NEAREST => nearest = nearest.or(point),
            _ if point.slot == NONE => {}
            FIND_MOTIONS => reports.extend(motion_reports(motion, about)),
            _ => reports.push(about),
        }
    };
    let half = region.upright_half() + probe.reach;
    for (level, reach) in &arrays.levels {
        movers_in(params, arrays, (probe, level), (region.centre, half + *reach), &mut try_body);
    }
    let nodes = arrays.tree_of(params, probe.scope >> WORLD_SHIFT);
    tree::statics_near(params, nodes, &Region::still(region.centre, half, 0)).for_each(try_body);
    reports.extend(nearest.report(params, arrays, query));
    reports
}

pub(crate) fn look_up_regions(params: &Params, arrays: &Arrays, regions: &[Probe]) -> Vec<Report> {
    regions.par_iter().enumerate().flat_map_iter(|(query, probe)| look_up(params, arrays, probe, query)).collect()
}
