// Casts rays and looks up regions, through a fresh grid and the tree of statics. Writes: reports.
// `QUERY_LANES` threads share each query, so that a long ray or a large region does not fall to one.

import package::broad_phase::grid::{
    Span, buckets_of, grid_level, mover_at, occupied_levels, reach_in, run_end, span_of,
};
import package::broad_phase::region::still_region;
import package::broad_phase::tree::reaches_node;
import package::buffers::{motions, nodes, properties, proxies, starts, upload};
import package::frame::{QUERY_LANES, WORKGROUP};
import package::job::{Thread, frame, params, thread_index};
import package::layout::{CIRCLE, NONE, Probe, REPORT_FOUND, Report};
import package::math::bits::{has, unordered};
import package::math::dimension::{Rotation, UNTURNED, Vector, rotate, unrotate, upright_half};
import package::math::periodic::nearest_image;
import package::math::vector::greatest;
import package::narrow_phase::rounded_box::{RoundedBox, ray_distance, rounded_box_of, separation, slabs};
import package::status::{check_loops, halted_earlier, send, status};
import package::tuning::{HUGE, ROUNDING, TINY};

struct Nearest {
    normal: vec2f,
    reach: f32,
    slot: u32,
}

var<workgroup> nearest_of_lane: array<Nearest, WORKGROUP>;

fn probe_at(query: u32) -> Probe {
    let at = frame.first_probe + 10u * query;
    let origin = bitcast<vec2f>(vec2u(upload[at], upload[at + 1u]));
    let vector = bitcast<vec2f>(vec2u(upload[at + 2u], upload[at + 3u]));
    let rotation = bitcast<vec2f>(vec2u(upload[at + 4u], upload[at + 5u]));
    return Probe(origin, vector, rotation, bitcast<f32>(upload[at + 6u]), upload[at + 7u], upload[at + 8u], 0u);
}

fn span_around(level: u32, centre: vec2f, half: vec2f) -> Span {
    let widened = half + ROUNDING * (abs(centre) + half);
    return span_of(grid_level(level), centre - widened, centre + widened);
}

fn found(slot: u32, query: u32) -> Report {
    return Report(vec2f(), vec2f(), params.job, REPORT_FOUND, slot, properties[slot].generation, query, 0u, 0.0, 0.0, 0u, 0u);
}

fn admits(probe: Probe, slot: u32) -> bool {
    return has(properties[slot].layer, probe.mask) & !has(properties[slot].flags, probe.ignored);
}

fn nearer(a: Nearest, b: Nearest) -> Nearest {
    if b.reach < a.reach || (b.reach == a.reach && b.slot < a.slot) {
        return b;
    }
    return a;
}

// Where the ray enters a body. It does not hit one that it starts inside.
fn hit_on(ray: Probe, slot: u32) -> Nearest {
    let centre = motions[slot].position;
    let shape = rounded_box_of(properties[slot].half, properties[slot].flags);
    let rotation = select(motions[slot].rotation, UNTURNED, shape.radius > 0.0);
    // A hair larger, so that a ray cannot slip through the rounding between two tiles.
    let skin = ROUNDING * (upright_half(abs(centre), rotation) + properties[slot].half);
    let start = unrotate(rotation, ray.origin - centre);
    let direction = unrotate(rotation, ray.vector);
    var hit = Nearest(vec2f(), HUGE, slot);
    if shape.radius > 0.0 {
        hit.reach = select(ray_distance(shape, start, direction), HUGE, length(start) < shape.radius - skin.x);
        hit.normal = separation(shape, start + select(0.0, hit.reach, hit.reach < HUGE) * direction).normal;
    } else {
        let crossing = slabs(shape.core + skin, start, direction);
        let axis = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), crossing.entries.x > crossing.entries.y);
        hit.normal = -axis * sign(dot(direction, axis));
        let height = dot(start, hit.normal) - dot(shape.core, axis);
        let missed = (greatest(crossing.entries) > crossing.exit) | (height < -dot(skin, axis));
        hit.reach = select(max(height, 0.0) / max(abs(dot(direction, axis)), TINY), HUGE, missed);
    }
    hit.reach = select(HUGE, hit.reach, admits(ray, slot) & (dot(direction, hit.normal) < 0.0));
    hit.normal = rotate(rotation, hit.normal);
    return hit;
}

// The part of a ray, up to `limit`, that lies in a box. It is empty if x is greater than y.
fn clipped(ray: Probe, limit: f32, centre: vec2f, half: vec2f) -> vec2f {
    let slack = 2.0 * ROUNDING * (abs(centre) + half + abs(ray.origin));
    let crossing = slabs(half + slack, ray.origin - centre, ray.vector);
    return vec2f(max(greatest(crossing.entries), 0.0), min(crossing.exit, limit));
}

fn bound(side: u32) -> f32 {
    return unordered(atomicLoad(&status.bounds[side]));
}

fn cast_through_level(ray: Probe, level: u32, lane: u32, so_far: Nearest) -> Nearest {
    var nearest = so_far;
    let low = -vec2f(bound(0u), bound(1u));
    let high = vec2f(bound(2u), bound(3u));
    // By the whole ray and not the nearest hit, which differs between lanes, so that they agree on the strides.
    let inside = clipped(ray, ray.reach, 0.5 * (low + high), 0.5 * (high - low) + reach_in(level));
    // Marches a couple of cells at a time, but never in so many strides that reading every mover is quicker.
    // Lanes share out the strides, or the movers of the one long stride.
    let cells = 2.0 / greatest(grid_level(level).inv_width);
    let at_once = inside.y - inside.x > cells * f32(params.mover_count) / 8.0;
    let stride = select(cells, inside.y - inside.x, at_once);
    let last = select(params.mover_count, 0u, at_once);
    for (var taken = select(lane, 0u, at_once); taken <= last; taken += QUERY_LANES) {
        if inside.x + f32(taken) * stride > min(inside.y, nearest.reach) {
            break;
        }
        let middle = inside.x + (f32(taken) + 0.5) * stride;
        let half = 0.5 * stride * abs(ray.vector) + reach_in(level) + ROUNDING * middle;
        let span = span_around(level, ray.origin + middle * ray.vector, half);
        for (var number = 0u; number < span.runs; number++) {
            let buckets = buckets_of(span, number);
            let end = run_end(buckets, starts[buckets.last + 1u]);
            for (var place = starts[buckets.first] + select(0u, lane, at_once); place < end; place += select(1u, QUERY_LANES, at_once)) {
                nearest = nearer(nearest, hit_on(ray, proxies[mover_at(place)].slot));
            }
        }
    }
    return nearest;
}

fn cast_ray(ray: Probe, lane: u32) -> Nearest {
    var nearest = Nearest(vec2f(), ray.reach, NONE);
    for (var levels = occupied_levels(0u); levels != 0u; levels &= levels - 1u) {
        nearest = cast_through_level(ray, firstTrailingBit(levels), lane, nearest);
    }
    var next = select(params.node_count, 0u, lane == 0u);
    while next < params.node_count {
        let node = nodes[next];
        let inside = clipped(ray, nearest.reach, node.centre, node.half);
        next = select(node.skip, next + 1u, inside.x <= inside.y);
        if inside.x <= inside.y && node.slot != NONE {
            nearest = nearer(nearest, hit_on(ray, node.slot));
        }
    }
    check_loops();
    return nearest;
}

@compute @workgroup_size(WORKGROUP)
fn cast_rays(thread: Thread) {
    let query = thread_index(thread) / QUERY_LANES;
    let lane = thread.lane % QUERY_LANES;
    let wanted = query < frame.probe_count && !halted_earlier();
    if wanted {
        nearest_of_lane[thread.lane] = cast_ray(probe_at(query), lane);
    }
    workgroupBarrier();
    if !wanted || lane != 0u {
        return;
    }
    var nearest = nearest_of_lane[thread.lane];
    for (var other = 1u; other < QUERY_LANES; other++) {
        nearest = nearer(nearest, nearest_of_lane[thread.lane + other]);
    }
    if nearest.slot != NONE {
        let ray = probe_at(query);
        var report = found(nearest.slot, query);
        report.normal = nearest.normal;
        report.point = ray.origin + nearest.reach * ray.vector;
        report.depth = nearest.reach;
        send(report);
    }
}

fn touches(shape: RoundedBox, rotation: Rotation, delta: Vector) -> bool {
    return separation(shape, unrotate(rotation, delta)).gap <= 0.0;
}

// Whether a region touches a body whose centre is `delta` from its own.
fn overlaps(region: Probe, slot: u32, delta: Vector) -> bool {
    let half = properties[slot].half;
    if has(properties[slot].flags, CIRCLE) {
        return touches(RoundedBox(region.vector, region.reach + half.x), region.rotation, delta);
    }
    let rotation = motions[slot].rotation;
    let between = unrotate(rotation, region.rotation);
    return touches(RoundedBox(half + upright_half(region.vector, between), region.reach), rotation, delta)
        && touches(RoundedBox(region.vector + upright_half(half, between), region.reach), region.rotation, delta);
}

fn try_body(region: Probe, slot: u32, query: u32) {
    if admits(region, slot) && overlaps(region, slot, nearest_image(region.origin - motions[slot].position)) {
        send(found(slot, query));
    }
}

@compute @workgroup_size(WORKGROUP)
fn look_up_regions(thread: Thread) {
    let query = thread_index(thread) / QUERY_LANES;
    let lane = thread.lane % QUERY_LANES;
    if query >= frame.probe_count || halted_earlier() {
        return;
    }
    let region = probe_at(query);
    let half = upright_half(region.vector, region.rotation) + region.reach;
    for (var levels = occupied_levels(0u); levels != 0u; levels &= levels - 1u) {
        let level = firstTrailingBit(levels);
        let span = span_around(level, region.origin, half + reach_in(level));
        for (var number = 0u; number < span.runs; number++) {
            let buckets = buckets_of(span, number);
            let end = run_end(buckets, starts[buckets.last + 1u]);
            for (var place = starts[buckets.first] + lane; place < end; place += QUERY_LANES) {
                if (proxies[mover_at(place)].flags & buckets.key_mask) == buckets.key {
                    try_body(region, proxies[mover_at(place)].slot, query);
                }
            }
        }
    }
    // Each lane walks its own stretch of the nodes. A walk may start anywhere, since a leaf is tested on its own.
    let bounds = still_region(region.origin, half, 0u);
    let stretch = params.node_count / QUERY_LANES + 1u;
    var next = lane * stretch;
    while next < min((lane + 1u) * stretch, params.node_count) {
        let node = nodes[next];
        let reached = reaches_node(bounds, node);
        next = select(node.skip, next + 1u, reached);
        if reached && node.slot != NONE {
            try_body(region, node.slot, query);
        }
    }
    check_loops();
}
