// Finds the bodies in a region, or the nearest point of one, through a fresh grid and the tree of statics. Writes: reports.

import package::broad_phase::grid::{mover_at, occupied_levels, reach_in, run_of};
import package::broad_phase::region::still_region;
import package::broad_phase::tree::{reaches_node, walk_of};
import package::buffers::{motions, nodes, proxies};
import package::frame::{QUERY_LANES, WORKGROUP};
import package::job::{Thread, frame, thread_index, uses};
import package::layout::{
    FIND_ALL, FIND_MOTIONS, FIND_NEAREST, HAS_HULLS, NONE, Node, Probe, REPORT_POSE, REPORT_TWIST, SHAPE_HULLS,
    SHAPE_MOVING_BOX, SHAPE_PARTS,
};
import package::math::angular::{Rotation, relative_rotation, rotation_words, spin_words, unrotate, upright_half};
import package::math::bits::has;
import package::math::periodic::nearest_image;
import package::math::vector::{Vector, greatest, vector_in};
import package::narrow_phase::hull_distance::separation_of_hulls;
import package::narrow_phase::placed::{Placed, ROOT, hull_of, part_count, part_node, walk_past};
import package::narrow_phase::rounded_box::{RoundedBox, separation};
import package::query::probe::{
    Nearest, admits, found_report, nearer, nothing_within, probe_at, send_nearest, shape_in, shape_of, span_around,
    world_in,
};
import package::status::{check_loops, halted_earlier, send};
import package::tuning::{HUGE, TINY};

// The distance from an upright box to a node's, negative inside.
fn distance_to(centre: Vector, half: Vector, node: Node) -> f32 {
    let outside = abs(nearest_image(centre - node.centre)) - half - node.half;
    return length(max(outside, Vector(0.0))) + min(greatest(outside), 0.0);
}

fn touches(shape: RoundedBox, rotation: Rotation, delta: Vector) -> bool {
    return separation(shape, unrotate(rotation, delta)).gap <= 0.0;
}

// Whether two circles or boxes touch. In 3D the region is no box.
fn plain_shapes_touch(region: Placed, body: Placed) -> bool {
    let delta = nearest_image(region.centre - body.centre);
    let radius = region.radius + body.radius;
    if body.radius > 0.0 {
        return touches(RoundedBox(region.core, radius), region.rotation, delta);
    }
    let around_body = body.core + upright_half(region.core, relative_rotation(body.rotation, region.rotation));
    let around_region = region.core + upright_half(body.core, relative_rotation(region.rotation, body.rotation));
    return touches(RoundedBox(around_body, radius), body.rotation, delta)
        && touches(RoundedBox(around_region, radius), region.rotation, delta);
}

// The leaf that a walk comes to by always taking the nearer child. It bounds the search of a long chain.
fn leaf_near(body: Placed, centre: Vector, half: Vector) -> u32 {
    var number = ROOT;
    while part_node(body, number).slot == NONE {
        let first = part_node(body, 2u * number);
        let is_second = distance_to(centre, half, part_node(body, 2u * number + 1u)) < distance_to(centre, half, first);
        number = 2u * number + u32((first.skip != 0u) & is_second);
    }
    return number;
}

// The nearest point of a body to the region, if it is within this distance. For anything but the nearest, any will do.
fn nearest_on(probe: Probe, region: Placed, body: Placed, slot: u32, limit: f32) -> Nearest {
    var nearest = nothing_within(limit);
    for (var part = 0u; part < part_count(region); part++) {
        var ours = hull_of(region, part);
        // A radius has a point measured to a corner, and not along a face's normal.
        ours.radius = max(ours.radius, select(0.0, TINY, probe.purpose == FIND_NEAREST));
        let centre = region.centre + ours.arm;
        let half = upright_half(ours.core, ours.rotation) + ours.radius;
        var next = leaf_near(body, centre, half);
        var is_guess = next != ROOT;
        while next != 0u && (probe.purpose == FIND_NEAREST || nearest.slot == NONE) {
            let node = part_node(body, next);
            if walk_past(node, distance_to(centre, half, node) <= max(nearest.reach, 0.0), &next) {
                let theirs = hull_of(body, node.slot);
                let apart = separation_of_hulls(ours, theirs, nearest_image((region.centre - body.centre) + (ours.arm - theirs.arm)), 0.0);
                nearest = nearer(nearest, Nearest(apart.normal, centre - apart.gap * apart.normal, apart.gap, slot));
            }
            next = select(next, ROOT, is_guess);
            is_guess = false;
        }
    }
    return nearest;
}

fn send_motion(slot: u32, query: u32) {
    var report = found_report(slot, query);
    report.kind = REPORT_POSE;
    report.point = motions[slot].position;
    report.normal = vector_in(rotation_words(motions[slot].rotation));
    report.depth = rotation_words(motions[slot].rotation).w;
    send(report);
    report.kind = REPORT_TWIST;
    report.point = motions[slot].velocity;
    report.normal = vector_in(spin_words(motions[slot].omega));
    report.depth = 0.0;
    send(report);
}

fn try_body(probe: Probe, slot: u32, query: u32, so_far: Nearest) -> Nearest {
    if !admits(probe, slot) {
        return so_far;
    }
    let region = shape_of(probe);
    let body = shape_in(slot);
    let is_plain = !has(probe.shape, SHAPE_PARTS | SHAPE_MOVING_BOX) & (all(probe.core == Vector(0.0)) | (probe.radius == 0.0));
    if !uses(HAS_HULLS) || (probe.purpose == FIND_ALL && is_plain && !has(body.shape, SHAPE_HULLS)) {
        if plain_shapes_touch(region, body) {
            send(found_report(slot, query));
        }
        return so_far;
    }
    let nearest = nearest_on(probe, region, body, slot, so_far.reach);
    if probe.purpose == FIND_NEAREST {
        return nearer(so_far, nearest);
    }
    if nearest.slot != NONE && probe.purpose == FIND_MOTIONS {
        send_motion(slot, query);
    } else if nearest.slot != NONE {
        send(found_report(slot, query));
    }
    return so_far;
}

fn look_up(probe: Probe, query: u32, lane: u32) -> Nearest {
    var nearest = nothing_within(probe.reach);
    let centre = shape_of(probe).centre;
    let half = upright_half(probe.core, probe.rotation) + probe.radius + probe.reach;
    for (var levels = occupied_levels(0u); levels != 0u; levels &= levels - 1u) {
        let level = firstTrailingBit(levels);
        let span = span_around(probe, level, centre, half + reach_in(level));
        for (var number = 0u; number < span.runs; number++) {
            let run = run_of(span, number);
            for (var place = run.begin + lane; place < run.end; place += QUERY_LANES) {
                if (proxies[mover_at(run, place)].flags & run.key_mask) == run.key {
                    nearest = try_body(probe, proxies[mover_at(run, place)].slot, query, nearest);
                }
            }
        }
    }
    // Each lane walks its own stretch of the nodes. A walk may start anywhere, since a leaf is tested on its own.
    let tree = walk_of(world_in(probe));
    let stretch = tree.count / QUERY_LANES + 1u;
    var next = lane * stretch;
    while next < min((lane + 1u) * stretch, tree.count) {
        let node = nodes[tree.first + next];
        let reached = reaches_node(still_region(centre, half, 0u), node);
        next = select(node.skip, next + 1u, reached);
        if reached && node.slot != NONE {
            nearest = try_body(probe, node.slot, query, nearest);
        }
    }
    check_loops();
    return nearest;
}

@compute @workgroup_size(WORKGROUP)
fn look_up_regions(thread: Thread) {
    let query = thread_index(thread) / QUERY_LANES;
    var nearest = nothing_within(HUGE);
    if query < frame.probe_count && !halted_earlier() {
        nearest = look_up(probe_at(query), query, thread.lane % QUERY_LANES);
    }
    send_nearest(nearest, thread.lane, query);
}
