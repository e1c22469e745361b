//! The two points at which two boxes touch: the ends of the stretch over which their facing edges overlap.

use glam::vec2;

use crate::cpu::math::dimension::{Rotation, Vector, unrotate};

/// An edge, in the frame whose x axis is the normal.
struct Edge {
    middle: Vector,
    /// Half its length along y, and the change of x with y.
    reach: f32,
    slope: f32,
}

impl Edge {
    /// The edge of a box that faces most toward +x, or −x for a `side` of −1.
    #[inline(always)]
    fn facing(side: f32, centre: Vector, half: Vector, rotation: Rotation) -> Self {
        let (x, y) = (half.x * rotation, half.y * rotation.perp());
        let (out, along) = if rotation.x.abs() > rotation.y.abs() { (x, y) } else { (y, x) };
        Self { middle: centre + side * out.x.signum() * out, reach: along.y.abs(), slope: along.x / along.y }
    }

    #[inline(always)]
    fn height_at(&self, y: f32) -> f32 {
        self.middle.x + self.slope * (y - self.middle.y)
    }
}

pub(crate) struct Clipped {
    /// From the first box's centre, in order along the normal turned anticlockwise.
    pub arms: [Vector; 2],
    pub gaps: [f32; 2],
    /// The distance between the points, negative if the edges miss each other.
    pub width: f32,
}

/// Each box is given as its half extents and its rotation. `delta` and `normal` point from the second to the first.
#[inline]
pub(crate) fn clip(a: (Vector, Rotation), b: (Vector, Rotation), delta: Vector, normal: Vector) -> Clipped {
    let near = Edge::facing(-1.0, Vector::<f32>::ZERO, a.0, unrotate(normal, a.1));
    let far = Edge::facing(1.0, -unrotate(normal, delta), b.0, unrotate(normal, b.1));
    let low = (near.middle.y - near.reach).max(far.middle.y - far.reach);
    let high = (near.middle.y + near.reach).min(far.middle.y + far.reach);
    let gaps = [low, high].map(|y| near.height_at(y) - far.height_at(y));
    // On the first box's edge, and half way into any overlap.
    let arm = |y: f32, gap: f32| normal.rotate(vec2(near.height_at(y) - 0.5 * gap.min(0.0), y));
    Clipped { arms: [arm(low, gaps[0]), arm(high, gaps[1])], gaps, width: high - low }
}
