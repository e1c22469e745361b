// The direction across a normal in the plane.

import package::math::angular::AngVector;
import package::math::dimension::{InvMass, clamped, compliance};
import package::math::vector::{Vector, perp};

// A number along it, the direction itself, and the moment of a unit impulse along it.
alias Tangential = f32;
alias Tangents = Vector;
alias TangentLevers = AngVector;

// A normal has one tangent, so there is no pole to choose.
fn pole_of(normal: Vector) -> u32 {
    return 0u;
}

fn tangents_of(normal: Vector, pole: u32) -> Tangents {
    return perp(normal);
}

fn along_tangents(tangents: Tangents, vector: Vector) -> Tangential {
    return dot(vector, tangents);
}

fn tangential_dot(a: Tangential, b: Tangential) -> f32 {
    return a * b;
}

// Shortened to a size, if it is longer.
fn tangential_within(value: Tangential, limit: f32) -> Tangential {
    return clamped(value, limit);
}

// Friction that lay along a pair's old tangents, along its new ones.
fn transported(friction: Tangential, old: Tangents, tangents: Tangents) -> Tangential {
    return friction;
}

// At a point of this height along the normal.
fn tangent_levers(normal: Vector, tangents: Tangents, height: f32, normal_lever: AngVector) -> TangentLevers {
    return height;
}

// J M⁻¹ Jᵀ for each tangent.
fn tangent_compliance(mass: InvMass, levers: TangentLevers) -> Tangential {
    return compliance(mass, levers);
}

fn greatest_tangential(value: Tangential) -> f32 {
    return value;
}

// A direction across a path, of any length, along which something at this offset may be clear of it.
fn across_path(travel: Vector, offset: Vector) -> Vector {
    return perp(travel);
}

// A normal as two fractions, and the reverse but for its length.
fn fold_normal(normal: Vector) -> vec2f {
    return normal;
}

fn unfold_normal(fractions: vec2f) -> Vector {
    return fractions;
}
