// Keeps a body near the path that was searched for it, so that it meets no body that its list lacks.

import package::layout::Proxy;
import package::math::angular::{AngVector, Turn, spin_size, turn_vector};
import package::math::motion::reach_of_turns;
import package::math::vector::Vector;
import package::tuning::{SINK, TINY};

// How far `offset` is from that path.
fn stray(own: Proxy, offset: Vector) -> f32 {
    let along = saturate(dot(offset, own.travel) / max(dot(own.travel, own.travel), TINY));
    return length(offset - along * own.travel);
}

// How far the body may stray.
fn swept_bound(own: Proxy) -> f32 {
    return own.margin + SINK * own.size;
}

fn is_out_of_bound(own: Proxy, offset: Vector) -> bool {
    return stray(own, offset) > 1.01 * swept_bound(own);
}

// The share of a move that keeps the body near its searched path.
fn share_within_bound(own: Proxy, offset: Vector, displacement: Vector) -> f32 {
    let sink = SINK * own.size;
    let before = stray(own, offset);
    let after = stray(own, offset + displacement);
    if dot(offset + displacement, offset + displacement) <= sink * sink || after <= max(swept_bound(own), before) {
        return 1.0;
    }
    // The distance is convex along the move, so this share errs toward the inside.
    return max((swept_bound(own) - before) / (after - before), 0.0);
}

// The share of a box's turn that keeps its corners within its bound. `so_far` is its turn so far in the step.
fn share_of_turn(own: Proxy, half: Vector, so_far: Turn, turn: AngVector) -> f32 {
    let most = swept_bound(own) / length(half);
    let before = spin_size(turn_vector(so_far));
    let after = spin_size(turn_vector(so_far) + turn);
    if reach_of_turns(own, half) <= swept_bound(own) || after <= max(most, before) {
        return 1.0;
    }
    return max((most - before) / (after - before), 0.0);
}
