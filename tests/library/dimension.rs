//! Words that mean the same in both dimensions, so that one test serves both. A scene that is given in the xy plane is
//! at z = 0 in 3D, and its boxes are as deep as their longer side.

pub use shingle::Vector;
use shingle::{Body, Joint, Link, Part, Shape};

pub use crate::only::words::*;

/// Calls a builder's method that takes a number for each axis.
macro_rules! with_axes {
    ($built:expr, $method:ident, $vector:expr) => {{
        let vector: Vector = $vector;
        #[cfg(dim2)]
        let built = $built.$method(vector.x, vector.y);
        #[cfg(dim3)]
        let built = $built.$method(vector.x, vector.y, vector.z);
        built
    }};
}

pub fn xy(x: f32, y: f32) -> Vector {
    Vector::ZERO.with_x(x).with_y(y)
}

/// The direction in the xy plane that is this far anticlockwise from x.
pub fn heading(angle: f32) -> Vector {
    xy(angle.cos(), angle.sin())
}

pub fn with_ends(link: Link, at_a: Vector, at_b: Vector) -> Link {
    with_axes!(with_axes!(link, at_a, at_a), at_b, at_b)
}

pub trait Solid: Sized {
    fn of(shape: Shape) -> Self;

    fn ball(radius: f32) -> Self {
        Self::of(ball_of(radius))
    }

    fn block(width: f32, height: f32) -> Self {
        Self::of(box_of(Vector::splat(width.max(height)).with_x(width).with_y(height)))
    }
}

impl Solid for Shape {
    fn of(shape: Shape) -> Self {
        shape
    }
}

impl Solid for Body {
    fn of(shape: Shape) -> Self {
        Self::new(shape)
    }
}

pub trait Place: Sized {
    fn placed(self, place: Vector) -> Self;

    fn at_xy(self, x: f32, y: f32) -> Self {
        self.placed(xy(x, y))
    }
}

macro_rules! place {
    ($($built:ty),*) => {$(
        impl Place for $built {
            fn placed(self, place: Vector) -> Self {
                with_axes!(self, at, place)
            }
        }
    )*};
}
place!(Body, Joint, Part);

pub trait Turn {
    fn turned(self, orientation: shingle::Orientation) -> Self;
}

macro_rules! turn {
    ($($built:ty),*) => {$(
        impl Turn for $built {
            fn turned(self, orientation: shingle::Orientation) -> Self {
                #[cfg(dim2)]
                return self.angle(orientation);
                #[cfg(dim3)]
                self.orientation(orientation)
            }
        }
    )*};
}
turn!(Body, shingle::Region, shingle::ShapeCast);

pub trait Direct {
    fn moving(self, velocity: Vector) -> Self;
    fn velocity_xy(self, x: f32, y: f32) -> Self;
    fn target_velocity_xy(self, x: f32, y: f32) -> Self;
    fn acceleration_xy(self, x: f32, y: f32) -> Self;
    fn one_way_xy(self, x: f32, y: f32) -> Self;
    fn hold_xy(self, x: f32, y: f32) -> Self;
}

impl Direct for Body {
    fn moving(self, velocity: Vector) -> Self {
        with_axes!(self, velocity, velocity)
    }

    fn velocity_xy(self, x: f32, y: f32) -> Self {
        self.moving(xy(x, y))
    }

    fn target_velocity_xy(self, x: f32, y: f32) -> Self {
        with_axes!(self, target_velocity, xy(x, y))
    }

    fn acceleration_xy(self, x: f32, y: f32) -> Self {
        with_axes!(self, acceleration, xy(x, y))
    }

    fn one_way_xy(self, x: f32, y: f32) -> Self {
        with_axes!(self, one_way, xy(x, y))
    }

    fn hold_xy(self, x: f32, y: f32) -> Self {
        with_axes!(self, hold, xy(x, y))
    }
}

pub trait Widen {
    fn wide(self) -> DVector;
}

impl Widen for Vector {
    fn wide(self) -> DVector {
        self.into()
    }
}

pub trait Narrow {
    fn narrow(self) -> Vector;
}

impl Narrow for DVector {
    fn narrow(self) -> Vector {
        Vector::from(self.to_array().map(|axis| axis as f32))
    }
}
