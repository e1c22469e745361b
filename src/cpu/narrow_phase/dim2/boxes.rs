//! The two points at which two boxes touch: the ends of the stretch over which their facing edges overlap.

use crate::cpu::math::dimension::{Rotation, Vector, unrotate};
use crate::cpu::math::real::{Real, VectorOps};

/// An edge, in the frame whose x axis is the normal.
struct Edge<R: Real> {
    middle: Vector<R>,
    /// Half its length along y, and the change of x with y.
    reach: R,
    slope: R,
}

impl<R: Real> Edge<R> {
    /// The edge of a box that faces most toward +x, or −x for a `side` of −1.
    #[inline(always)]
    fn facing(side: f32, centre: Vector<R>, half: Vector<R>, rotation: Rotation<R>) -> Self {
        let (x, y) = (rotation * half.x(), rotation.perp() * half.y());
        let x_is_out = rotation.x().abs().above(rotation.y().abs());
        let (out, along) = (R::pick_vector(x_is_out, x, y), R::pick_vector(x_is_out, y, x));
        let middle = centre + out * (out.x().constant(1.0).copysign(out.x()) * side);
        Self { middle, reach: along.y().abs(), slope: along.x() / along.y() }
    }

    #[inline(always)]
    fn height_at(&self, y: R) -> R {
        self.middle.x() + self.slope * (y - self.middle.y())
    }

    /// On this edge, and half way into any overlap.
    #[inline(always)]
    fn point_at(&self, y: R, gap: R) -> Vector<R> {
        R::vec2(self.height_at(y) - gap.at_most(0.0) * 0.5, y)
    }
}

pub(crate) struct Clipped<R: Real> {
    /// From the first box's centre, in order along the normal turned anticlockwise.
    pub arms: [Vector<R>; 2],
    pub gaps: [R; 2],
    /// The distance between the points, negative if the edges miss each other.
    pub width: R,
}

/// Each box is given as its half extents and its rotation. `delta` and `normal` point from the second to the first.
#[inline(always)]
pub(crate) fn clip<R: Real<Vector = V>, V: VectorOps<Real = R>>(
    a: (V, V),
    b: (V, V),
    delta: V,
    normal: V,
) -> Clipped<R> {
    let zero = normal.x().constant(0.0);
    let near = Edge::<R>::facing(-1.0, R::vec2(zero, zero), a.0, unrotate(normal, a.1));
    let far = Edge::<R>::facing(1.0, unrotate(normal, delta).times(-1.0), b.0, unrotate(normal, b.1));
    let low = (near.middle.y() - near.reach).at_least(far.middle.y() - far.reach);
    let high = (near.middle.y() + near.reach).at_most(far.middle.y() + far.reach);
    let gaps = [near.height_at(low) - far.height_at(low), near.height_at(high) - far.height_at(high)];
    let arms = [normal.rotate(near.point_at(low, gaps[0])), normal.rotate(near.point_at(high, gaps[1]))];
    Clipped { arms, gaps, width: high - low }
}
