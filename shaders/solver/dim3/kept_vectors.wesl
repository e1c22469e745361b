// Where each number of a small island's rows lies, in space.

import package::math::vector::vector_words;
import package::narrow_phase::half_contact::{floats_at, set_floats};
import package::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint, first_point, one_point};
import package::solver::contact::RowMasses;
import package::solver::impact::Impact;
import package::solver::kept_rows::{KEPT_IMPACT, KEPT_MASSES, KeptTerms};

fn keep_point(place: u32, point: ManifoldPoint) {
    set_floats(place, vec4f(point.normal_levers.own, point.heights.x));
    set_floats(place + 1u, vec4f(point.normal_levers.other, point.heights.y));
}

fn kept_point(place: u32) -> ManifoldPoint {
    let own = floats_at(place);
    let other = floats_at(place + 1u);
    return ManifoldPoint(Levers(own.xyz, other.xyz), vec2f(own.w, other.w));
}

fn keep_manifold(place: u32, manifold: Manifold) {
    set_floats(place, vector_words(manifold.normal));
    set_floats(place + 1u, manifold.gaps);
    keep_point(place + 2u, first_point(manifold));
    if manifold.has_several {
        @unroll for (var k = 1u; k < POINTS; k++) {
            let levers = Levers(manifold.own_levers[k], manifold.other_levers[k]);
            keep_point(place + 2u + 2u * k, ManifoldPoint(levers, vec2f(manifold.own_heights[k], manifold.other_heights[k])));
        }
    }
}

fn kept_manifold(place: u32, has_several: bool, solid: bool) -> Manifold {
    let gaps = floats_at(place + 1u);
    var manifold = one_point(floats_at(place).xyz, gaps.x, kept_point(place + 2u), solid);
    if has_several {
        manifold.has_several = true;
        manifold.gaps = gaps;
        @unroll for (var k = 1u; k < POINTS; k++) {
            let point = kept_point(place + 2u + 2u * k);
            manifold.own_levers[k] = point.normal_levers.own;
            manifold.other_levers[k] = point.normal_levers.other;
            manifold.own_heights[k] = point.heights.x;
            manifold.other_heights[k] = point.heights.y;
        }
    }
    return manifold;
}

fn keep_terms(place: u32, terms: KeptTerms) {
    set_floats(place, vec4f(terms.arms, terms.surface_speed));
    set_floats(place + 1u, vec4f(terms.size, terms.coefficient, 0.0, 0.0));
}

fn kept_terms(place: u32) -> KeptTerms {
    let pairs = floats_at(place);
    let numbers = floats_at(place + 1u);
    return KeptTerms(numbers.x, numbers.y, pairs.xy, pairs.zw);
}

fn keep_masses(place: u32, mass: RowMasses) {
    set_floats(place + KEPT_MASSES, mass.normal);
    set_floats(place + KEPT_MASSES + 1u, vec4f(mass.friction, 0.0, mass.rolling));
}

fn kept_masses(place: u32) -> RowMasses {
    let resisting = floats_at(place + KEPT_MASSES + 1u);
    return RowMasses(floats_at(place + KEPT_MASSES), resisting.x, resisting.zw);
}

fn keep_impact(place: u32, impact: Impact) {
    set_floats(place + KEPT_IMPACT, vec4f(impact.normal, impact.time));
    set_floats(place + KEPT_IMPACT + 1u, vec4f(impact.speed));
    keep_point(place + KEPT_IMPACT + 2u, impact.point);
}

fn kept_impact(place: u32) -> Impact {
    let head = floats_at(place + KEPT_IMPACT);
    return Impact(head.w, floats_at(place + KEPT_IMPACT + 1u).x, head.xyz, kept_point(place + KEPT_IMPACT + 2u));
}
