// Casts rays and shapes, through a fresh grid and the tree of statics. Writes: reports.

import package::broad_phase::grid::{grid_level, mover_at, movers_of, occupied_levels, reach_in, run_of};
import package::broad_phase::tree::{node_with, walk_of};
import package::buffers::{motions, nodes, properties, proxies};
import package::frame::{QUERY_LANES, WORKGROUP};
import package::job::{Thread, frame, thread_index, uses};
import package::layout::{DIMENSIONS, HAS_HULLS, NONE, Node, Probe, SHAPE_CAPSULE, SHAPE_PARTS};
import package::math::angular::{UNTURNED, rotate, unrotate, upright_half};
import package::math::bits::{has, unordered};
import package::math::vector::{Vector, greatest, greatest_axis};
import package::narrow_phase::hull::{face_against, hull_half, is_thin};
import package::narrow_phase::hull_contact::{one_arm, touch_of};
import package::narrow_phase::hull_distance::separation_of_hulls;
import package::narrow_phase::hull_pair::sweep_hulls;
import package::narrow_phase::placed::{ROOT, hull_of, internal_edges_in, part_count, part_node, walk_past};
import package::narrow_phase::points::least_of_points;
import package::narrow_phase::rounded_box::{ray_distance, rounded_box_of, separation, slabs};
import package::query::probe::{
    Nearest, admits, nearer, nothing_within, probe_at, send_nearest, shape_in, shape_of, span_around, world_in,
};
import package::status::{check_loops, halted_earlier, status};
import package::tuning::{GLANCE, HUGE, ROUNDING, TINY, TOUCH_SLOP};

fn is_ray(probe: Probe) -> bool {
    return all(probe.core == Vector(0.0)) & (probe.radius == 0.0);
}

// Where a ray enters a circle or a box. It does not hit one that it starts inside.
fn hit_on_plain(ray: Probe, slot: u32) -> Nearest {
    let centre = motions[slot].position;
    let shape = rounded_box_of(properties[slot].half, properties[slot].flags);
    let rotation = select(motions[slot].rotation, UNTURNED, shape.radius > 0.0);
    // A hair larger, so that a ray cannot slip through the rounding between two tiles.
    let skin = ROUNDING * (upright_half(abs(centre), rotation) + properties[slot].half);
    let start = unrotate(rotation, ray.origin - centre);
    let direction = unrotate(rotation, ray.direction);
    var hit = Nearest(Vector(0.0), Vector(0.0), HUGE, slot);
    if shape.radius > 0.0 {
        hit.reach = select(ray_distance(shape, start, direction), HUGE, length(start) < shape.radius - skin.x);
        hit.normal = separation(shape, start + select(0.0, hit.reach, hit.reach < HUGE) * direction).normal;
    } else {
        let crossing = slabs(shape.core + skin, start, direction);
        let axis = greatest_axis(crossing.entries);
        hit.normal = -axis * sign(dot(direction, axis));
        let height = dot(start, hit.normal) - dot(shape.core, axis);
        let missed = (greatest(crossing.entries) > crossing.exit) | (height < -dot(skin, axis));
        hit.reach = select(max(height, 0.0) / max(abs(dot(direction, axis)), TINY), HUGE, missed);
    }
    hit.reach = select(HUGE, hit.reach, dot(direction, hit.normal) < 0.0);
    return Nearest(rotate(rotation, hit.normal), ray.origin + hit.reach * ray.direction, hit.reach, slot);
}

// A box that moves along a ray.
struct Path {
    origin: Vector,
    direction: Vector,
    half: Vector,
}

// The part of a path, up to `limit`, along which it meets a node's box. It is empty if x is greater than y.
fn clipped(path: Path, limit: f32, node: Node) -> vec2f {
    let slack = 2.0 * ROUNDING * (abs(node.centre) + node.half + path.half + abs(path.origin));
    let crossing = slabs(node.half + path.half + slack, path.origin - node.centre, path.direction);
    return vec2f(max(greatest(crossing.entries), 0.0), min(crossing.exit, limit));
}

// Where any part of the probe first meets any part of a body. A ray does not hit a body that it starts inside, and a shape
// only if it is moving further in.
fn hit_on_hulls(probe: Probe, slot: u32, limit: f32) -> Nearest {
    let shape = shape_of(probe);
    let body = shape_in(slot);
    var nearest = nothing_within(limit);
    var is_inside = false;
    for (var part = 0u; part < part_count(shape); part++) {
        let ours = hull_of(shape, part);
        let path = Path(shape.centre + ours.arm, probe.direction, upright_half(ours.core, ours.rotation) + ours.radius);
        for (var next = ROOT; next != 0u;) {
            let node = part_node(body, next);
            let inside = clipped(path, nearest.reach, node);
            if !walk_past(node, inside.x <= inside.y, &next) {
                continue;
            }
            let theirs = hull_of(body, node.slot);
            let between = (shape.centre - body.centre) + (ours.arm - theirs.arm);
            // The size whose tolerances just cover the rounding.
            let size = (2.0 * ROUNDING / TOUCH_SLOP) * greatest(abs(between) + abs(theirs.arm) + hull_half(ours) + hull_half(theirs));
            let reach = sweep_hulls(ours, theirs, between, path.direction, 0.0, size);
            if reach >= HUGE {
                continue;
            }
            var touch = touch_of(ours, theirs, between + reach * path.direction, size, internal_edges_in(body.shape));
            if is_ray(probe) && is_thin(theirs) {
                touch.normal = face_against(theirs, path.direction);
                touch.solid = true;
            } else if is_ray(probe) && reach > 0.0 && dot(path.direction, touch.normal) >= 0.0 {
                // A ray along a side is as near to that as to the face that it came to.
                touch.normal = separation_of_hulls(ours, theirs, between + max(reach - size, 0.0) * path.direction, size).normal;
            } else {
                is_inside |= is_ray(probe) & (reach == 0.0) & (least_of_points(touch.gaps) < -TOUCH_SLOP * size);
            }
            if touch.solid && dot(path.direction, touch.normal) < -select(GLANCE, 0.0, is_ray(probe) | (reach > 0.0)) {
                nearest = nearer(nearest, Nearest(touch.normal, path.origin + reach * path.direction + one_arm(touch, size), reach, slot));
            }
        }
    }
    nearest.reach = select(nearest.reach, HUGE, is_inside);
    return nearest;
}

fn cast_at(probe: Probe, slot: u32, so_far: Nearest) -> Nearest {
    if !admits(probe, slot) {
        return so_far;
    }
    if uses(HAS_HULLS) && (!is_ray(probe) || has(properties[slot].shape, SHAPE_PARTS | SHAPE_CAPSULE)) {
        return nearer(so_far, hit_on_hulls(probe, slot, so_far.reach));
    }
    return nearer(so_far, hit_on_plain(probe, slot));
}

fn bounds_from(first: u32) -> Vector {
    var corner = Vector();
    @unroll for (var axis = 0u; axis < DIMENSIONS; axis++) {
        corner[axis] = unordered(atomicLoad(&status.bounds[first + axis]));
    }
    return corner;
}

fn cast_through_level(probe: Probe, path: Path, level: u32, lane: u32, so_far: Nearest) -> Nearest {
    var nearest = so_far;
    let low = -bounds_from(0u);
    let high = bounds_from(DIMENSIONS);
    // By the whole ray and not the nearest hit, which differs between lanes, so that they agree on the strides.
    let inside = clipped(path, probe.reach, node_with(0.5 * (low + high), 0.5 * (high - low) + reach_in(level), 0u, NONE));
    // Marches a couple of cells at a time, but never in so many strides that reading every mover is quicker.
    // Lanes share out the strides, or the movers of the one long stride.
    let cells = 2.0 / greatest(grid_level(level).inv_width) + 2.0 * greatest(path.half);
    let mover_count = movers_of(world_in(probe)).count;
    let at_once = inside.y - inside.x > cells * f32(mover_count) / 8.0;
    let stride = select(cells, inside.y - inside.x, at_once);
    let last = select(mover_count, 0u, at_once);
    for (var taken = select(lane, 0u, at_once); taken <= last; taken += QUERY_LANES) {
        if inside.x + f32(taken) * stride > min(inside.y, nearest.reach) {
            break;
        }
        let middle = inside.x + (f32(taken) + 0.5) * stride;
        let half = 0.5 * stride * abs(path.direction) + path.half + reach_in(level) + ROUNDING * middle;
        let span = span_around(probe, level, path.origin + middle * path.direction, half);
        for (var number = 0u; number < span.runs; number++) {
            let run = run_of(span, number);
            for (var place = run.begin + select(0u, lane, at_once); place < run.end; place += select(1u, QUERY_LANES, at_once)) {
                nearest = cast_at(probe, proxies[mover_at(run, place)].slot, nearest);
            }
        }
    }
    return nearest;
}

fn cast_probe(probe: Probe, lane: u32) -> Nearest {
    let path = Path(probe.origin, probe.direction, upright_half(probe.core, probe.rotation) + probe.radius);
    var nearest = nothing_within(probe.reach);
    for (var levels = occupied_levels(0u); levels != 0u; levels &= levels - 1u) {
        nearest = cast_through_level(probe, path, firstTrailingBit(levels), lane, nearest);
    }
    let tree = walk_of(world_in(probe));
    var next = select(tree.count, 0u, lane == 0u);
    while next < tree.count {
        let node = nodes[tree.first + next];
        let inside = clipped(path, nearest.reach, node);
        next = select(node.skip, next + 1u, inside.x <= inside.y);
        if inside.x <= inside.y && node.slot != NONE {
            nearest = cast_at(probe, node.slot, nearest);
        }
    }
    check_loops();
    return nearest;
}

@compute @workgroup_size(WORKGROUP)
fn cast_probes(thread: Thread) {
    let query = thread_index(thread) / QUERY_LANES;
    var nearest = nothing_within(HUGE);
    if query < frame.probe_count && !halted_earlier() {
        nearest = cast_probe(probe_at(query), thread.lane % QUERY_LANES);
    }
    send_nearest(nearest, thread.lane, query);
}
