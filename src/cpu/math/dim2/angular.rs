//! Turning in the plane.

use super::dimension::{Spin, Vector, cosine_and_sine, half_of_least_turn};
use super::real::{Real, VectorOps};
use crate::layout::{Tangential, Turn};
use crate::space::{Each, SPIN_FRICTIONS, TANGENTS, UNTURNED};

pub(crate) type AngVector<R = f32> = R;
/// A body's mass over its inertia. Products of that and the inverse mass would overflow for tiny bodies.
pub(crate) type InvInertia<R = f32> = R;
/// A cosine and a sine.
pub(crate) type Rotation<R = f32> = <R as Real>::Vector;

pub(crate) const NO_TURN: Turn = 0.0;

impl<R: Real> Spin for R {
    type Number = R;

    #[inline(always)]
    fn parts(self) -> Each<R, 1> {
        Each([self])
    }

    #[inline(always)]
    fn of(parts: Each<R, 1>) -> R {
        parts[0]
    }
}

/// The moment of a vector at the end of an arm.
#[inline(always)]
pub(crate) fn moment<V: VectorOps>(arm: V, vector: V) -> AngVector<V::Real> {
    arm.perp_dot(vector)
}

/// The velocity of the end of an arm that spins.
#[inline(always)]
pub(crate) fn swing<V: VectorOps>(omega: AngVector<V::Real>, arm: V) -> V {
    arm.perp() * omega
}

#[inline(always)]
pub(crate) fn unrotate<V: VectorOps>(rotation: V, vector: V) -> V {
    V::Real::vec2(rotation.dot(vector), rotation.perp_dot(vector))
}

/// A rotation after a further turn.
#[inline(always)]
pub(crate) fn turned<R: Real>(rotation: Rotation<R>, turn: AngVector<R>) -> Rotation<R> {
    let turns = !turn.equals(0.0);
    if !R::any(turns) {
        return rotation;
    }
    let half = R::vector(Each(cosine_and_sine(half_of_least_turn(turn))));
    R::pick_vector(turns, rotation.rotate(half.rotate(half)), rotation)
}

// A rotation is a vector here, and a step's turn is an angle like any other.
pub(crate) use {turned as after_turn, turned as swung, turned as carried};

#[inline(always)]
pub(crate) fn further<R: Real>(turn: Turn<R>, more: AngVector<R>) -> Turn<R> {
    turn + more
}

/// Its length bounds how far the turn takes a point at a distance of 1.
#[inline(always)]
pub(crate) fn turn_vector<R: Real>(turn: Turn<R>) -> AngVector<R> {
    turn
}

/// What undoing a small rotation adds to a vector, without the rounding of the vector itself.
#[inline(always)]
pub(crate) fn shift_of_unrotating(rotation: Rotation, vector: Vector) -> Vector {
    unrotate(rotation - UNTURNED, vector)
}

/// Half the extent, along a unit axis, of a turned box.
#[inline(always)]
pub(crate) fn extent_along<V: VectorOps>(half: V, rotation: V, axis: V) -> V::Real {
    unrotate(rotation, axis).abs().dot(half)
}

/// A normal has one tangent, so there is no pole to choose.
#[inline(always)]
pub(crate) fn pole_of<V: VectorOps>(normal: V) -> V::Real {
    normal.x().constant(0.0)
}

#[inline(always)]
pub(crate) fn tangents<V: VectorOps>(normal: V, _pole: V::Real) -> Each<V, TANGENTS> {
    Each([normal.perp()])
}

/// Friction that lay along a pair's old tangents, along its new ones.
#[inline(always)]
pub(crate) fn transported<V: VectorOps>(
    friction: Tangential<V::Real>,
    _: [Each<V, TANGENTS>; 2],
) -> Tangential<V::Real> {
    friction
}

/// The moment of a unit impulse along a tangent, at a point of this height along the normal.
#[inline(always)]
pub(crate) fn friction_lever<V: VectorOps>(_: [V; 2], height: V::Real, _normal_lever: Option<V::Real>) -> V::Real {
    height
}

/// For each way of resisting spin, the unit axes that it acts about.
#[inline(always)]
pub(crate) fn spin_axes<V: VectorOps>(normal: V, _: Each<V, TANGENTS>) -> [(usize, V::Real); 1] {
    [(0, normal.x().constant(1.0))]
}

/// The parts of a spin that each way of resisting acts on.
#[inline(always)]
pub(crate) fn spin_parts<V: VectorOps>(_normal: V, spin: V::Real) -> Each<V::Real, SPIN_FRICTIONS> {
    Each([spin])
}

/// A direction across a path, of any length, along which something at this offset may be clear of it.
#[inline(always)]
pub(crate) fn across_path<V: VectorOps>(travel: V, _offset: V) -> V {
    travel.perp()
}

#[inline(always)]
pub(crate) fn fold_normal<R: Real>(normal: Vector<R>) -> [R; 2] {
    normal.axes().0
}

/// The reverse, from fractions in `NORMAL_UNIT`s, but for its length.
#[inline(always)]
pub(crate) fn unfold_normal<R: Real>(fractions: [R; 2]) -> Vector<R> {
    R::vector(Each(fractions))
}

#[test]
fn turning_agrees_with_the_library_sine() {
    for turn in (-700..700).map(|k| 0.01 * k as f32) {
        assert!(turned(UNTURNED, turn).distance(glam::Vec2::from_angle(turn)) < 2e-6, "{turn}");
    }
}
