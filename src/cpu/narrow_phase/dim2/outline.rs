//! The Minkowski sum of two shapes: the offsets between their centres at which they overlap.

use super::collider::Collider;
use super::internal_edges::{across_internal_edges, is_exposed};
use super::manifold::Manifold;
use super::pair::ContactPair;
use super::rounded_box::{self, RoundedBox, Separation, minkowski_sum, rounded_box_with, shrunk, signs, slab};
use super::shape_pair::ShapePair;
use crate::cpu::math::dimension::{Rotation, Vector, extent_along, unrotate};
use crate::cpu::math::real::{Real, VectorOps};
use crate::space::upright_half;
use crate::tuning::{CORNER_SLOP, HUGE, TINY};

/// A shape as it is turned.
#[derive(Clone, Copy)]
pub(crate) struct TurnedShape<R: Real = f32> {
    pub half: Vector<R>,
    pub rotation: Rotation<R>,
    pub is_circle: R::Mask,
}

impl Collider {
    #[inline(always)]
    pub fn shape(&self) -> TurnedShape {
        TurnedShape { half: self.half, rotation: self.rotation, is_circle: self.is_circle() }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Outline<R: Real = f32> {
    /// With a circle, or of two boxes that are turned alike.
    Rounded { rotation: Rotation<R>, shape: RoundedBox<R> },
    /// Each box's two axes, with the half width along each. The first box's win a near tie.
    Octagon([(Vector<R>, R); 4]),
}

impl<R: Real> Outline<R> {
    #[inline(always)]
    pub fn is_rounded(a: &TurnedShape<R>, b: &TurnedShape<R>) -> R::Mask {
        a.is_circle | b.is_circle | (a.rotation.x().equals(b.rotation.x()) & a.rotation.y().equals(b.rotation.y()))
    }

    #[inline(always)]
    pub fn rounded(a: &TurnedShape<R>, b: &TurnedShape<R>) -> Self {
        let shape = minkowski_sum(rounded_box_with(a.half, a.is_circle), rounded_box_with(b.half, b.is_circle));
        Self::Rounded { rotation: R::pick_vector(a.is_circle, b.rotation, a.rotation), shape }
    }

    #[inline(always)]
    pub fn octagon(a: &TurnedShape<R>, b: &TurnedShape<R>) -> Self {
        Self::Octagon([
            (a.rotation, a.half.x() + extent_along(b.half, b.rotation, a.rotation)),
            (a.rotation.perp(), a.half.y() + extent_along(b.half, b.rotation, a.rotation.perp())),
            (b.rotation, b.half.x() + extent_along(a.half, a.rotation, b.rotation)),
            (b.rotation.perp(), b.half.y() + extent_along(a.half, a.rotation, b.rotation.perp())),
        ])
    }

    /// Where an offset lies against it. `size` is the length that tolerances are measured in.
    #[inline(always)]
    pub fn separation(&self, delta: Vector<R>, size: R) -> Separation<R> {
        match *self {
            Self::Rounded { rotation, shape } => {
                let local = unrotate(rotation, delta);
                let Separation { normal, gap, .. } = rounded_box::separation(shape, local);
                let grazes = (local.abs() - shape.core).min_element().above(size * -CORNER_SLOP);
                Separation { normal: rotation.rotate(normal), gap, solid: shape.radius.above(0.0) | !grazes }
            }
            Self::Octagon(sides) => {
                let (mut normal, mut best, mut to_beat) = (sides[0].0, size.constant(-HUGE), size.constant(-HUGE));
                for (side, &(axis, width)) in sides.iter().enumerate() {
                    let local = unrotate(axis, delta);
                    let gap = local.x().abs() - width;
                    let score = if side < 2 { gap } else { gap - size * (0.1 * CORNER_SLOP) };
                    let wins = score.above(to_beat);
                    normal = R::pick_vector(wins, axis * signs::<R>(local).x(), normal);
                    (best, to_beat) = (R::pick(wins, gap, best), score.at_least(to_beat));
                }
                Separation { normal, gap: best, solid: size.constant(1.0).above(0.0) }
            }
        }
    }
}

impl Outline {
    #[inline(always)]
    pub fn of(a: &Collider, b: &Collider) -> Self {
        let (a, b) = (&a.shape(), &b.shape());
        if Self::is_rounded(a, b) { Self::rounded(a, b) } else { Self::octagon(a, b) }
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

impl ContactPair<'_> {
    /// The separation of two circles or boxes whose centres are `delta` apart.
    #[inline(always)]
    pub(super) fn plain_separation(&self, delta: Vector) -> Separation {
        let outline = self.outline();
        let (plain, edges) = (outline.separation(delta, self.size), self.surface.internal_edges);
        let shape = match outline {
            _ if edges == 0 => return plain,
            Outline::Rounded { shape, .. } => shape,
            Outline::Octagon(_) if is_exposed(plain.normal, edges) => return plain,
            Outline::Octagon(_) => {
                RoundedBox { core: upright_half(self.own.half, self.own.rotation) + self.other.half, radius: 0.0 }
            }
        };
        across_internal_edges(plain, shape, delta, self.other.half, edges)
    }

    #[inline(always)]
    pub(super) fn plain_manifold(&self, delta: Vector) -> Manifold {
        let shapes = ShapePair::new(&self.own.shape(), &self.other.shape(), self.is_earlier(), delta);
        let least_width = if self.surface.internal_edges == 0 { CORNER_SLOP * self.size } else { 0.0 };
        shapes.manifold(self.plain_separation(delta), self.can_turn(), self.size, least_width)
    }
}
