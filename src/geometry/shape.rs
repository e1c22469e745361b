//! The outlines that a body can have.

use std::sync::Arc;

use super::{Baked, Bounds, Convex, Geometry, GeometryId, Part};
use crate::space::{Narrow, Orientation, Rotation, Vector, Widen, rotation_of, upright_half};
use crate::{Error, Result, range};

/// A body's outline, in its own frame. A circle or a sphere, a box and a capsule are centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A disc.
    #[cfg(dim2)]
    Circle {
        /// Distance from the centre to the edge.
        radius: f32,
    },
    /// A box. At an angle of 0 its sides lie along the axes.
    #[cfg(dim2)]
    Rect {
        /// Full extent along x.
        width: f32,
        /// Full extent along y.
        height: f32,
    },
    /// A ball.
    #[cfg(dim3)]
    Sphere {
        /// Distance from the centre to the surface.
        radius: f32,
    },
    /// A box, whose sides lie along its own axes.
    #[cfg(dim3)]
    Cuboid {
        /// Full extent along x.
        width: f32,
        /// Full extent along y.
        height: f32,
        /// Full extent along z.
        depth: f32,
    },
    /// Two discs, or two spheres, and all that lies between them. It lies along its own x axis.
    Capsule {
        /// That of its ends.
        radius: f32,
        /// The distance between their centres.
        length: f32,
    },
    /// A polygon, a chain, a mesh or a compound. Its [`geometry`](Self::geometry) is kept once, however many bodies have it,
    /// until it is [released](Self::release).
    Shared(GeometryId),
}

/// A shape without the names of its dimension.
pub(crate) enum Form {
    Ball(f32),
    /// With its full extents.
    Box(Vector),
    /// Radius and length.
    Capsule(f32, f32),
    Shared(GeometryId),
}

impl Shape {
    #[inline]
    pub(crate) fn form(self) -> Form {
        match self {
            #[cfg(dim2)]
            Self::Circle { radius } => Form::Ball(radius),
            #[cfg(dim2)]
            Self::Rect { width, height } => Form::Box(Vector::new(width, height)),
            #[cfg(dim3)]
            Self::Sphere { radius } => Form::Ball(radius),
            #[cfg(dim3)]
            Self::Cuboid { width, height, depth } => Form::Box(Vector::new(width, height, depth)),
            Self::Capsule { radius, length } => Form::Capsule(radius, length),
            Self::Shared(id) => Form::Shared(id),
        }
    }

    /// A circle or a sphere.
    pub(crate) fn ball(radius: f32) -> Self {
        #[cfg(dim2)]
        return Self::Circle { radius };
        #[cfg(dim3)]
        Self::Sphere { radius }
    }

    /// A box of these full extents.
    pub(crate) fn block(size: Vector) -> Self {
        #[cfg(dim2)]
        return Self::rect(size.x, size.y);
        #[cfg(dim3)]
        Self::cuboid(size.x, size.y, size.z)
    }

    #[inline]
    pub(crate) fn is_ball(self) -> bool {
        matches!(self.form(), Form::Ball(_))
    }

    /// A capsule whose two centres are `length` apart, along x.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::Capsule { radius, length }
    }

    /// One rigid shape of up to 1,024 parts.
    pub fn compound(parts: &[Part]) -> Result<Self> {
        Self::claim(Geometry::Compound { parts: parts.to_vec() })
    }

    pub(crate) fn claim(geometry: Geometry) -> Result<Self> {
        GeometryId::hold(geometry).map(|(id, baked)| Self::Shared(id.claim(baked)))
    }

    /// Gives up the claim that making a [`Shared`](Self::Shared) shape gave you. Once every claim is given up and no
    /// world has a body of this shape, its memory is freed and it can no longer be used.
    ///
    /// Equal shapes share their memory, so only a program that makes new ones without end needs this.
    pub fn release(self) {
        if let Self::Shared(id) = self {
            id.release();
        }
    }

    /// What a [`Shared`](Self::Shared) shape was made from, unless it has been freed.
    pub fn geometry(self) -> Option<Arc<Geometry>> {
        self.baked().map(|baked| Arc::clone(&baked.geometry))
    }

    pub(crate) fn baked(self) -> Option<Arc<Baked>> {
        if let Self::Shared(id) = self { id.baked() } else { None }
    }

    /// Or a mesh.
    pub(crate) fn is_chain(self) -> bool {
        self.baked().is_some_and(|baked| baked.is_chain())
    }

    /// Whether it is neither a circle nor a box, and so collides as convex hulls.
    pub(crate) fn has_hulls(self) -> bool {
        matches!(self, Self::Capsule { .. } | Self::Shared(_))
    }

    /// Whether it is one convex piece.
    pub(crate) fn is_convex(self) -> bool {
        self.geometry().is_none_or(|geometry| geometry.is_convex())
    }

    pub(crate) fn piece_count(self) -> usize {
        if let Form::Shared(id) = self.form() { id.read(|baked| baked.pieces.len()) } else { 1 }
    }

    /// A mesh has none.
    pub(crate) fn pieces(self) -> Vec<Convex> {
        match self.form() {
            Form::Ball(radius) => vec![Convex::capsule(radius, 0.0)],
            Form::Box(size) => vec![Convex::rect(0.5 * size.widened())],
            Form::Capsule(radius, length) => vec![Convex::capsule(radius, length)],
            Form::Shared(id) => id.read(|baked| baked.pieces.clone()),
        }
    }

    /// Half the extents of the box around the shape, along its own axes.
    pub fn half_extent(self) -> Vector {
        match self.form() {
            Form::Ball(radius) => Vector::splat(radius),
            Form::Box(size) => 0.5 * size,
            Form::Capsule(radius, length) => Vector::splat(radius).with_x(0.5 * length + radius),
            Form::Shared(id) => id.read(|baked| baked.bounds.half().narrowed()),
        }
    }

    /// Half the extents of the box that holds it and is centred on a point of its own frame.
    pub(crate) fn half_about(self, centre: Vector) -> Vector {
        let Self::Shared(id) = self else { return self.half_extent() };
        id.read(|baked| baked.bounds.half_about(centre.widened()).narrowed())
    }

    pub(super) fn corners_at(self, orientation: Orientation) -> [Vector; 2] {
        let Bounds { low, high } = self.turned_bounds(rotation_of(orientation));
        [low.narrowed(), high.narrowed()]
    }

    pub(crate) fn turned_bounds(self, rotation: Rotation) -> Bounds {
        match self.form() {
            Form::Ball(radius) => Bounds::centred(Vector::splat(radius)),
            Form::Box(size) => Bounds::centred(upright_half(0.5 * size, rotation)),
            Form::Capsule(radius, length) => Bounds::centred(upright_half(0.5 * length * Vector::X, rotation) + radius),
            Form::Shared(id) => id.baked().map_or(Bounds::centred(Vector::ZERO), |baked| baked.turned_bounds(rotation)),
        }
    }

    /// The centre of mass, in the shape's own frame. Only a polygon's or a compound's can be off the origin.
    pub fn centroid(self) -> Vector {
        if let Self::Shared(id) = self { id.read(|baked| baked.centroid) } else { Vector::ZERO }
    }

    /// The length that its tolerances are measured in: the radius of the circle or sphere that fits in its thinnest piece.
    pub fn size(self) -> f32 {
        if let Self::Shared(id) = self { id.read(|baked| baked.size) } else { self.half_extent().min_element() }
    }

    /// Distance from the origin to the farthest point.
    pub(crate) fn bounding_radius(self) -> f32 {
        match self.form() {
            Form::Ball(_) | Form::Capsule(..) => self.half_extent().x,
            Form::Box(_) => self.half_extent().length(),
            Form::Shared(id) => id.read(|baked| baked.reach),
        }
    }

    pub(crate) fn validate(self) -> Result<()> {
        match self.form() {
            Form::Ball(radius) => range::positive("radius", radius),
            Form::Box(size) => {
                let mut sides = ["width", "height", "depth"].into_iter().zip(size.to_array());
                sides.try_for_each(|(field, side)| range::positive(field, side))
            }
            Form::Capsule(radius, length) => {
                range::positive("radius", radius).and(range::not_negative("length", length))
            }
            Form::Shared(id) => {
                let stale = || Error::invalid("the shape", "one that has been released and freed", "made again");
                id.baked().map(drop).ok_or_else(stale)
            }
        }
    }
}
