// Where each number of a small island's rows lies, in the plane.

import package::narrow_phase::half_contact::{floats_at, set_floats};
import package::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint};
import package::solver::contact::RowMasses;
import package::solver::impact::Impact;
import package::solver::kept_rows::{KEPT_IMPACT, KEPT_MASSES, KeptTerms};

fn keep_manifold(place: u32, manifold: Manifold) {
    set_floats(place, vec4f(manifold.normal, manifold.gaps));
    set_floats(place + 1u, vec4f(manifold.own_levers, manifold.other_levers));
    set_floats(place + 2u, vec4f(manifold.own_heights, manifold.other_heights));
}

fn kept_manifold(place: u32, has_several: bool, solid: bool) -> Manifold {
    let head = floats_at(place);
    let levers = floats_at(place + 1u);
    let heights = floats_at(place + 2u);
    return Manifold(head.xy, head.zw, levers.xy, levers.zw, heights.xy, heights.zw, has_several, solid);
}

fn keep_terms(place: u32, terms: KeptTerms) {
    set_floats(place, vec4f(terms.size, terms.coefficient, terms.arms, terms.surface_speed));
}

fn kept_terms(place: u32) -> KeptTerms {
    let terms = floats_at(place);
    return KeptTerms(terms.x, terms.y, terms.z, terms.w);
}

fn keep_masses(place: u32, mass: RowMasses) {
    set_floats(place + KEPT_MASSES, vec4f(mass.normal, mass.friction, mass.rolling));
}

fn kept_masses(place: u32) -> RowMasses {
    let mass = floats_at(place + KEPT_MASSES);
    return RowMasses(mass.xy, mass.z, mass.w);
}

fn keep_impact(place: u32, impact: Impact) {
    let levers = impact.point.normal_levers;
    set_floats(place + KEPT_IMPACT, vec4f(impact.normal, impact.time, impact.speed));
    set_floats(place + KEPT_IMPACT + 1u, vec4f(levers.own, levers.other, impact.point.heights));
}

fn kept_impact(place: u32) -> Impact {
    let head = floats_at(place + KEPT_IMPACT);
    let point = floats_at(place + KEPT_IMPACT + 1u);
    return Impact(head.z, head.w, head.xy, ManifoldPoint(Levers(point.x, point.y), point.zw));
}
