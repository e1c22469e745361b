// A static that a body passes through hides no face of its neighbours from that body.

import package::buffers::properties;
import package::hubs::{Stint, is_on_hub, least_of_lanes};
import package::layout::{EDGES_BOTTOM, EDGES_LEFT, EDGES_RIGHT, EDGES_TOP, SHAPE_HULLS};
import package::math::angular::UNTURNED;
import package::math::bits::has;
import package::math::vector::{Vector, least};
import package::narrow_phase::pair::{ContactPair, own_part};
import package::tuning::{FLUSH, ROUNDING};

// The box around the statics that a body passes through, measured from the body.
struct Opening {
    low: Vector,
    high: Vector,
}

// The internal edges of a tile that lie toward an opening, whose statics hide nothing from this body.
fn exposed_by(opening: Opening, pair: ContactPair) -> u32 {
    let half = pair.other.half;
    let slack = FLUSH * least(half) + 2.0 * ROUNDING * (abs(pair.other.proxy.origin) + half);
    let delta = pair.delta - own_part(pair).arm;
    let low = opening.low + delta;
    let high = opening.high + delta;
    let abreast = ((low < half - slack) & (high > slack - half)).yx;
    let before = abreast & (low < -half - slack) & (high >= -half - slack);
    let after = abreast & (high > half + slack) & (low <= half + slack);
    let sides = select(vec2u(), vec2u(EDGES_LEFT, EDGES_BOTTOM), before) | select(vec2u(), vec2u(EDGES_RIGHT, EDGES_TOP), after);
    return pair.surface.internal_edges & (sides.x | sides.y);
}

// With the static of a pair that has been let pass. A turned box or a hull covers no face, so it uncovers none.
fn widened(opening: Opening, pair: ContactPair) -> Opening {
    if any(pair.other.rotation != UNTURNED) || has(properties[pair.other.proxy.slot].shape, SHAPE_HULLS) {
        return opening;
    }
    let delta = pair.delta - own_part(pair).arm;
    return Opening(min(opening.low, -delta - pair.other.half), max(opening.high, pair.other.half - delta));
}

// With what a hub's other lanes have found. All of a workgroup's lanes have to call it.
fn whole_opening(stint: Stint, own: Opening) -> Opening {
    if !is_on_hub(stint) {
        return own;
    }
    let corners = least_of_lanes(stint.lane, vec4f(own.low, -own.high));
    return Opening(corners.xy, -corners.zw);
}
