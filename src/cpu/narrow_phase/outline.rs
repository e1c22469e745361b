//! The Minkowski sum of two shapes: the offsets between their centres at which they overlap.

use super::collider::Collider;
use super::rounded_box::{self, RoundedBox, Separation, minkowski_sum, rounded_box_of, shrunk, signs, slab};
use crate::cpu::math::dimension::{Rotation, Vector, extent_along, unrotate};
use crate::tuning::{CORNER_SLOP, HUGE, TINY};

#[derive(Clone, Copy)]
pub(crate) enum Outline {
    /// With a circle, or of two boxes that are turned alike.
    Rounded { rotation: Rotation, shape: RoundedBox },
    /// Each box's two axes, with the half width along each. The first box's win a near tie.
    Octagon([(Vector, f32); 4]),
}

impl Outline {
    #[inline(always)]
    pub fn of(a: &Collider, b: &Collider) -> Self {
        if a.is_circle() || b.is_circle() || a.rotation == b.rotation {
            let shape = minkowski_sum(rounded_box_of(a.half, a.proxy.flags), rounded_box_of(b.half, b.proxy.flags));
            return Self::Rounded { rotation: if a.is_circle() { b.rotation } else { a.rotation }, shape };
        }
        Self::of_boxes((a.half, a.rotation), (b.half, b.rotation))
    }

    /// Each box is given as its half extents and its rotation.
    #[inline]
    pub fn of_boxes(a: (Vector, Rotation), b: (Vector, Rotation)) -> Self {
        let across = |axis, own: f32, (half, rotation)| (axis, own + extent_along(half, rotation, axis));
        Self::Octagon([
            across(a.1, a.0.x, b),
            across(a.1.perp(), a.0.y, b),
            across(b.1, b.0.x, a),
            across(b.1.perp(), b.0.y, a),
        ])
    }

    /// Whether it has corners, which have to meet by more than a graze.
    #[inline(always)]
    pub fn is_sharp(&self) -> bool {
        !matches!(self, Self::Rounded { shape, .. } if shape.radius > 0.0)
    }

    #[inline]
    pub fn shrunk(self, by: f32) -> Self {
        match self {
            Self::Rounded { rotation, shape } => Self::Rounded { rotation, shape: shrunk(shape, by) },
            Self::Octagon(sides) => Self::Octagon(sides.map(|(axis, width)| (axis, width - by))),
        }
    }

    /// Where an offset lies against it. `size` is the length that tolerances are measured in.
    #[inline(always)]
    pub fn separation(&self, delta: Vector, size: f32) -> Separation {
        match *self {
            Self::Rounded { rotation, shape } => {
                let local = unrotate(rotation, delta);
                let Separation { normal, gap, .. } = rounded_box::separation(shape, local);
                let solid = shape.radius > 0.0 || (local.abs() - shape.core).min_element() <= -CORNER_SLOP * size;
                Separation { normal: rotation.rotate(normal), gap, solid }
            }
            Self::Octagon(sides) => {
                let (mut best, mut to_beat) = (Separation { normal: sides[0].0, gap: -HUGE, solid: true }, -HUGE);
                for (side, (axis, width)) in sides.into_iter().enumerate() {
                    let local = unrotate(axis, delta);
                    let gap = local.x.abs() - width;
                    let score = gap - if side < 2 { 0.0 } else { 0.1 * CORNER_SLOP * size };
                    if score > to_beat {
                        (best.normal, best.gap, to_beat) = (signs(local.x, local.y).x * axis, gap, score);
                    }
                }
                best
            }
        }
    }

    /// The multiple of `motion` after which `start` meets it: 0 from inside, and `HUGE` if it misses.
    pub fn sweep(&self, start: Vector, motion: Vector) -> f32 {
        match *self {
            Self::Rounded { rotation, shape } => {
                rounded_box::sweep(shape, unrotate(rotation, start), unrotate(rotation, motion))
            }
            Self::Octagon(sides) => {
                let (mut entry, mut exit) = (0.0f32, 1.0 / TINY);
                for (axis, width) in sides {
                    let (enters, leaves) = slab(start.dot(axis), motion.dot(axis), width);
                    (entry, exit) = (entry.max(enters), exit.min(leaves));
                }
                if entry <= exit { entry } else { HUGE }
            }
        }
    }
}
