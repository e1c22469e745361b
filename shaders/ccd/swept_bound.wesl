// Keeps a body near the path that was searched for it.

import package::layout::Proxy;
import package::math::vector::least;
import package::tuning::{SINK, TINY};

// How far `offset` is from that path.
fn stray(own: Proxy, offset: vec2f) -> f32 {
    let along = clamp(dot(offset, own.travel) / max(dot(own.travel, own.travel), TINY), 0.0, 1.0);
    return length(offset - along * own.travel);
}

fn leash(own: Proxy) -> f32 {
    return own.margin + SINK * least(own.half);
}

fn is_off_leash(own: Proxy, offset: vec2f) -> bool {
    return stray(own, offset) > 1.01 * leash(own);
}

// The share of a move that keeps the body on its leash.
fn share_within_leash(own: Proxy, offset: vec2f, stride: vec2f) -> f32 {
    let sink = SINK * least(own.half);
    let before = stray(own, offset);
    let after = stray(own, offset + stride);
    if dot(offset + stride, offset + stride) <= sink * sink || after <= max(leash(own), before) {
        return 1.0;
    }
    // The distance is convex along the move, so this share errs toward the inside.
    return max((leash(own) - before) / (after - before), 0.0);
}
