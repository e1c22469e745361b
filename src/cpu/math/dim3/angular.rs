//! Turning in space.

use glam::Quat;

use super::dimension::{NORMAL_UNIT, Spin, Vector, cosine_and_sine, half_of_least_turn};
use super::real::{Order, Real, VectorOps};
use crate::layout::{Tangential, Turn};
use crate::space::{Each, Rotation, SPIN_FRICTIONS, TANGENTS, each, rotate};
use crate::tuning::TINY;

pub(crate) use crate::space::into_frame as unrotate;

pub(crate) type AngVector<R = f32> = Vector<R>;
/// A body's mass times its inverse inertia. Products of that and the inverse mass would overflow for tiny bodies.
pub(crate) type InvInertia<R = f32> = <R as Real>::InvInertia;

pub(crate) const NO_TURN: Turn = Each([0.0, 0.0, 0.0, 1.0]);

impl<V: VectorOps> Spin for V {
    type Number = V::Real;

    #[inline(always)]
    fn parts(self) -> Each<V::Real, 3> {
        self.axes()
    }

    #[inline(always)]
    fn of(parts: Each<V::Real, 3>) -> V {
        V::Real::vector(parts)
    }
}

/// The moment of a vector at the end of an arm.
#[inline(always)]
pub(crate) fn moment<V: VectorOps>(arm: V, vector: V) -> V {
    let (a, b) = (arm.axes(), vector.axes());
    V::Real::vector(Each([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]))
}

/// The velocity of the end of an arm that spins.
#[inline(always)]
pub(crate) fn swing<V: VectorOps>(omega: V, arm: V) -> V {
    moment(omega, arm)
}

/// The vector part and the scalar part of the quaternion that turns about a vector, by its length.
#[inline(always)]
fn exponential<V: VectorOps>(turn: V) -> (V, V::Real) {
    let angle = turn.length();
    let [cosine, sine] = cosine_and_sine(half_of_least_turn(angle));
    (turn * (sine / angle.at_least(TINY)), cosine)
}

#[inline(always)]
pub(crate) fn further<R: Real>(Each([x, y, z, w]): Turn<R>, more: AngVector<R>) -> Turn<R> {
    let ((axis, cosine), before) = (exponential(more), R::vector(Each([x, y, z])));
    let Each([x, y, z]) = (before * cosine + axis * w + moment(axis, before)).axes();
    Each([x, y, z, cosine * w - axis.dot(before)])
}

/// A rotation after a further turn.
#[inline]
pub(crate) fn turned(rotation: Rotation, turn: AngVector) -> Rotation {
    Quat::from_array(further(Each(rotation.to_array()), turn).0)
}

/// A rotation after a step's turn.
#[inline]
pub(crate) fn after_turn(rotation: Rotation, turn: Turn) -> Rotation {
    Quat::from_array(turn.0) * rotation
}

/// An arm after a small turn.
#[inline]
pub(crate) fn swung(arm: Vector, turn: AngVector) -> Vector {
    carried(arm, further(NO_TURN, turn))
}

/// An arm after a step's turn.
#[inline]
pub(crate) fn carried(arm: Vector, turn: Turn) -> Vector {
    rotate(Quat::from_array(turn.0), arm)
}

/// Its length bounds how far the turn takes a point at a distance of 1.
#[inline(always)]
pub(crate) fn turn_vector<R: Real>(Each([x, y, z, w]): Turn<R>) -> AngVector<R> {
    R::vector(Each([x, y, z])) * w.constant(2.0).copysign(w)
}

/// What undoing a small rotation adds to a vector, without the rounding of the vector itself.
#[inline]
pub(crate) fn shift_of_unrotating(rotation: Rotation, vector: Vector) -> Vector {
    let twice = 2.0 * vector.cross(rotation.xyz());
    rotation.w * twice + twice.cross(rotation.xyz())
}

/// The axis that a normal leans on most: 0, 1 or 2, and 4 more for its negative side.
#[inline(always)]
pub(crate) fn pole_of<V: VectorOps>(normal: V) -> V::Real {
    let (Each([x, y, z]), most, pick) = (normal.axes(), normal.abs().max_element(), <V::Real as Real>::pick);
    let (is_x, is_y) = (x.abs().equals(most), y.abs().equals(most));
    let axis = pick(is_x, x.constant(0.0), pick(is_y, x.constant(1.0), x.constant(2.0)));
    pick(pick(is_x, x, pick(is_y, y, z)).below(0.0), axis + 4.0, axis)
}

/// The two axes after a pole, turned as little as takes that pole to the normal. They follow the normal smoothly, and
/// are opposite for a pair's two halves.
#[inline(always)]
pub(crate) fn tangents<V: VectorOps>(normal: V, pole: V::Real) -> Each<V, TANGENTS> {
    let (is_negative, zero) = (pole.above(3.0), pole.constant(0.0));
    let sign = V::Real::pick(is_negative, pole.constant(-1.0), pole.constant(1.0));
    let axis = V::Real::pick(is_negative, pole - 4.0, pole);
    let Each([x, y, z]) = each!(k in 3 => V::Real::pick(axis.equals(k as f32), sign, zero));
    let (pole, first, second) =
        (V::Real::vector(Each([x, y, z])), V::Real::vector(Each([z, x, y])), V::Real::vector(Each([y, z, x])));
    let halfway = (normal + pole) * (zero.constant(1.0) / (normal.dot(pole) + 1.0).at_least(1e-3));
    Each([first - halfway * normal.dot(first), second - halfway * normal.dot(second)])
}

/// Friction that lay along a pair's old tangents, along its new ones.
#[inline(always)]
pub(crate) fn transported<V: VectorOps>(
    friction: Tangential<V::Real>,
    [old, new]: [Each<V, TANGENTS>; 2],
) -> Tangential<V::Real> {
    let vector = old[0] * friction[0] + old[1] * friction[1];
    Each([vector.dot(new[0]), vector.dot(new[1])])
}

/// The moment of a unit impulse along a tangent, at a point of this height along the normal.
#[inline(always)]
pub(crate) fn friction_lever<V: VectorOps>([normal, tangent]: [V; 2], height: V::Real, normal_lever: Option<V>) -> V {
    let of_height = moment(normal, tangent) * height;
    match normal_lever {
        Some(lever) => of_height - normal * lever.dot(tangent),
        None => of_height,
    }
}

/// For each way of resisting spin, the unit axes that it acts about.
#[inline(always)]
pub(crate) fn spin_axes<V: VectorOps>(normal: V, tangents: Each<V, TANGENTS>) -> [(usize, V); 3] {
    [(0, tangents[0]), (0, tangents[1]), (1, normal)]
}

/// The parts of a spin that each way of resisting acts on.
#[inline(always)]
pub(crate) fn spin_parts<V: VectorOps>(normal: V, spin: V) -> Each<V, SPIN_FRICTIONS> {
    let twist = normal * spin.dot(normal);
    Each([spin - twist, twist])
}

/// A direction across a path, of any length, along which something at this offset may be clear of it.
#[inline(always)]
pub(crate) fn across_path<V: VectorOps>(travel: V, offset: V) -> V {
    offset - travel * (offset.dot(travel) / travel.dot(travel).at_least(TINY))
}

/// Two fractions: its place on an octahedron whose far half is folded out over the corners of a square.
#[inline(always)]
pub(crate) fn fold_normal<R: Real>(normal: Vector<R>) -> [R; 2] {
    let (Each([x, y, z]), sum) = (normal.axes(), normal.abs().element_sum().at_least(TINY));
    let (x, y, one) = (x / sum, y / sum, sum.constant(1.0));
    Each::pick(z.below(0.0), Each([(one - y.abs()).copysign(x), (one - x.abs()).copysign(y)]), Each([x, y])).0
}

/// The reverse, from fractions in `NORMAL_UNIT`s, but for its length.
#[inline(always)]
pub(crate) fn unfold_normal<R: Real>([x, y]: [R; 2]) -> Vector<R> {
    let z = x.constant(NORMAL_UNIT) - x.abs() - y.abs();
    let beyond = (-z).at_least(0.0);
    R::vector(Each([x - beyond.copysign(x), y - beyond.copysign(y), z]))
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec3};

    use super::*;

    fn directions() -> impl Iterator<Item = Vec3> {
        let mut random = oorandom::Rand32::new(3);
        let scattered = (0..500).map(move |_| Vec3::from([(); 3].map(|()| random.rand_float() - 0.5)).normalize());
        scattered.chain(Vec3::AXES).chain([vec3(1.0, -1.0, 0.0).normalize(), Vec3::NEG_Z])
    }

    #[test]
    fn turning_agrees_with_the_library() {
        for (k, axis) in directions().enumerate() {
            let (start, angle) = (Quat::from_rotation_y(1.0), 0.02 * k as f32);
            let expected = Quat::from_axis_angle(axis, angle) * start;
            assert!(rotate(turned(start, angle * axis), Vec3::ONE).distance(expected * Vec3::ONE) < 1e-5, "{angle}");
        }
    }

    #[test]
    fn tangents_are_square_to_the_normal_and_opposite_for_the_other_half() {
        for normal in directions() {
            let Each([first, second]) = tangents(normal, pole_of(normal));
            assert!(first.cross(second).dot(normal).abs() > 0.99999 && first.dot(second).abs() < 1e-6, "{normal}");
            assert_eq!(tangents(-normal, pole_of(-normal)), Each([-first, -second]));
        }
    }

    #[test]
    fn a_folded_normal_unfolds() {
        for normal in directions() {
            assert!(
                unfold_normal(fold_normal::<f32>(normal).map(|part| part * NORMAL_UNIT)).normalize().distance(normal)
                    < 1e-6,
                "{normal}"
            );
        }
    }
}
