// The faces of a tile that its neighbours cover, with which nothing collides.

import package::layout::{EDGE_CORNER_X, EDGE_CORNER_Y, EDGE_FACE_X, EDGE_FACE_Y};
import package::math::bits::has;
import package::math::vector::signs;
import package::narrow_phase::rounded_box::{RoundedBox, Separation};

// Whether a normal leans on no covered face at the corner that it points to.
fn is_exposed(normal: vec2f, edges: u32) -> bool {
    let corner = u32(normal.x > 0.0) + 2u * u32(normal.y > 0.0);
    return ((normal.x == 0.0) | !has(edges, EDGE_CORNER_X << corner)) & ((normal.y == 0.0) | !has(edges, EDGE_CORNER_Y << corner));
}

// Corrects a separation from a static box for the faces that its neighbours cover.
fn across_internal_edges(plain: Separation, shape: RoundedBox, delta: vec2f, half: vec2f, edges: u32) -> Separation {
    let side = vec2u(delta > vec2f());
    let corner = side.x + 2u * side.y;
    let beside = abs(delta.x) > half.x;
    let above = abs(delta.y) > half.y;
    let covered_x = has(edges, EDGE_FACE_X << side.x) | (above & has(edges, EDGE_CORNER_X << corner));
    let covered_y = has(edges, EDGE_FACE_Y << side.y) | (beside & has(edges, EDGE_CORNER_Y << corner));
    // Buried past the middle of a tile, so the way out is a far face, if one is open.
    let open_x = !has(edges, EDGE_FACE_X << (1u - side.x));
    let open_y = !has(edges, EDGE_FACE_Y << (1u - side.y));
    if covered_x & covered_y & !beside & !above & (open_x | open_y) {
        let far_gaps = -abs(delta) - shape.core - shape.radius;
        let axis = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), open_x & (!open_y | (far_gaps.x > far_gaps.y)));
        return Separation((1.0 - 2.0 * vec2f(side)) * axis, dot(far_gaps, axis), true);
    }
    if covered_x == covered_y {
        // Not `&`, which in Metal gives an int that no bool member may be built from.
        return Separation(plain.normal, plain.gap, plain.solid && !(covered_x & (beside | above)));
    }
    let gaps = abs(delta) - shape.core - shape.radius;
    let open = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), covered_x);
    if select((gaps.y > 0.0) | (above & !beside), (gaps.x > 0.0) | (beside & !above), covered_x) {
        return Separation(plain.normal, plain.gap, false);
    }
    return Separation(signs(delta) * open, dot(gaps, open), true);
}
