// The two directions across a normal in space.

import package::math::angular::{AngVector, spin_within};
import package::math::bits::has;
import package::math::dimension::{InvMass, compliance};
import package::math::vector::{Vector, manhattan, place_of_greatest, unit_axis};
import package::tuning::TINY;

// A number along each, the directions themselves, and the moment of a unit impulse along each.
alias Tangential = vec2f;
alias Tangents = mat2x3f;
alias TangentLevers = mat2x3f;

// The axis that a normal leans on most: 0, 1 or 2, and 4 more for its negative side.
fn pole_of(normal: Vector) -> u32 {
    let axis = place_of_greatest(abs(normal));
    return axis + select(0u, 4u, dot(normal, unit_axis(axis)) < 0.0);
}

// The two axes after a pole, turned as little as takes that pole to the normal. They follow the normal smoothly, and are
// opposite for a pair's two halves.
fn tangents_of(normal: Vector, pole: u32) -> Tangents {
    let axis = unit_axis(pole & 3u) * select(1.0, -1.0, has(pole, 4u));
    let halfway = (normal + axis) * (1.0 / max(dot(normal, axis) + 1.0, 1e-3));
    return Tangents(axis.zxy - halfway * dot(normal, axis.zxy), axis.yzx - halfway * dot(normal, axis.yzx));
}

fn along_tangents(tangents: Tangents, vector: Vector) -> Tangential {
    return vector * tangents;
}

fn tangential_dot(a: Tangential, b: Tangential) -> f32 {
    return dot(a, b);
}

// Shortened to a size, if it is longer.
fn tangential_within(value: Tangential, limit: f32) -> Tangential {
    return spin_within(Vector(value, 0.0), limit).xy;
}

// Friction that lay along a pair's old tangents, along its new ones.
fn transported(friction: Tangential, old: Tangents, tangents: Tangents) -> Tangential {
    return (old * friction) * tangents;
}

// At a point of this height along the normal.
fn tangent_levers(normal: Vector, tangents: Tangents, height: f32, normal_lever: AngVector) -> TangentLevers {
    let aside = normal_lever * tangents;
    return TangentLevers(
        cross(normal, tangents[0]) * height - normal * aside.x, cross(normal, tangents[1]) * height - normal * aside.y,
    );
}

// J M⁻¹ Jᵀ for each tangent.
fn tangent_compliance(mass: InvMass, levers: TangentLevers) -> Tangential {
    return Tangential(compliance(mass, levers[0]), compliance(mass, levers[1]));
}

fn greatest_tangential(value: Tangential) -> f32 {
    return max(value.x, value.y);
}

// A direction across a path, of any length, along which something at this offset may be clear of it.
fn across_path(travel: Vector, offset: Vector) -> Vector {
    return offset - travel * (dot(offset, travel) / max(dot(travel, travel), TINY));
}

// A normal as two fractions: its place on an octahedron whose far half is folded out over the corners of a square.
fn fold_normal(normal: Vector) -> vec2f {
    let on_face = normal.xy / max(manhattan(normal), TINY);
    let folded = 1.0 - abs(on_face.yx);
    return select(on_face, select(folded, -folded, on_face < vec2f()), normal.z < 0.0);
}

// The reverse, but for its length.
fn unfold_normal(fractions: vec2f) -> Vector {
    let z = 1.0 - abs(fractions.x) - abs(fractions.y);
    let beyond = vec2f(max(-z, 0.0));
    return Vector(fractions - select(beyond, -beyond, fractions < vec2f()), z);
}
