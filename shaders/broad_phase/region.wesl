// The region that is searched for a body's partners: its shape, swept along its free path, with a margin.

import package::job::params;
import package::layout::Proxy;
import package::math::periodic::nearest_image;
import package::math::tangents::across_path;
import package::math::vector::{Vector, greatest};
import package::narrow_phase::rounded_box::{RoundedBox, minkowski_sum, rounded_box_of, separation};
import package::tuning::{MARGIN, MARGIN_OF_TRAVEL_LIMIT, MARGIN_PER_TRAVEL, ROUNDING};

struct Region {
    origin: Vector,
    travel: Vector,
    half: Vector,
    margin: f32,
    flags: u32,
}

fn margin_for(proxy: Proxy) -> f32 {
    let size = proxy.size;
    let deflection = min(MARGIN_PER_TRAVEL * greatest(abs(proxy.travel)), MARGIN_OF_TRAVEL_LIMIT * size);
    let curve = greatest(abs(proxy.acceleration)) * params.dt * params.dt;
    return MARGIN * size + deflection + curve + ROUNDING * greatest(abs(proxy.origin) + abs(proxy.travel)) + params.skin;
}

fn region_of(proxy: Proxy) -> Region {
    return Region(proxy.origin, proxy.travel, proxy.half, proxy.margin, proxy.flags);
}

fn still_region(origin: Vector, half: Vector, flags: u32) -> Region {
    return Region(origin, Vector(), half, 0.0, flags);
}

fn centre_of(region: Region) -> Vector {
    return region.origin + 0.5 * region.travel;
}

fn reach_of(region: Region) -> Vector {
    return region.half + 0.5 * abs(region.travel) + region.margin;
}

fn is_apart_across(travel: Vector, other_travel: Vector, between: Vector, shape: RoundedBox) -> bool {
    let axis = across_path(travel, between);
    let twist = 0.5 * (abs(dot(axis, travel)) + abs(dot(axis, other_travel)));
    return abs(dot(between, axis)) > dot(shape.core, abs(axis)) + shape.radius * length(axis) + twist;
}

// Whether two regions may meet. Every test is a separating axis, so the answer errs only toward yes.
fn regions_meet(a: Region, b: Region) -> bool {
    let between = nearest_image((a.origin - b.origin) + 0.5 * (a.travel - b.travel));
    let reach = reach_of(a) + reach_of(b);
    let shape = minkowski_sum(rounded_box_of(a.half, a.flags), rounded_box_of(b.half, b.flags));
    let margins = a.margin + b.margin;
    let start = separation(shape, between - 0.5 * (a.travel - b.travel));
    let closing = max(-dot(a.travel, start.normal), 0.0) + max(dot(b.travel, start.normal), 0.0);

    // Across each path, which matters only when the path is long.
    let grown = RoundedBox(shape.core, shape.radius + margins);
    let apart_across = is_apart_across(a.travel, b.travel, between, grown) | is_apart_across(b.travel, a.travel, between, grown);
    let apart = (start.gap - closing > margins) | ((start.gap > margins) & apart_across);

    // Regions this long may meet through more than one periodic image.
    let wraps = greatest(reach * params.inv_period) >= 0.5;
    return all(abs(between) <= reach) & (wraps | !apart);
}
