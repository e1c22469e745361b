//! The part of `dimension` that is the plane's own.

pub use shingle::glam::DVec2 as DVector;
use shingle::glam::Vec2;
use shingle::{Body, Edit, Region, Result, Shape, State};

use crate::worlds::Draw;

/// Scales the region that random bodies are strewn over, so that they meet about as often in either dimension.
pub const ROOM: f32 = 1.0;

pub fn ball_of(radius: f32) -> Shape {
    Shape::circle(radius)
}

pub fn box_of(size: Vec2) -> Shape {
    Shape::rect(size.x, size.y)
}

/// A surface with this profile.
pub fn terrain(points: &[Vec2]) -> Result<Shape> {
    Shape::chain(points)
}

pub fn is_thin(shape: Shape) -> bool {
    shape.area() == 0.0
}

pub fn ball_region(centre: Vec2, radius: f32) -> Region {
    Region::circle(centre, radius)
}

pub fn box_region(centre: Vec2, size: Vec2) -> Region {
    Region::rect(centre, size)
}

pub fn about_z(angle: f32) -> f32 {
    angle
}

pub fn spin_z(omega: f32) -> f32 {
    omega
}

pub fn turn_to(angle: f32) -> Edit {
    Edit::Angle(angle)
}

pub fn orientation_of(body: &Body) -> f32 {
    body.get_angle()
}

/// A body, turned and spinning as in this state.
pub fn posed(body: Body, state: &State) -> Body {
    body.angle(state.angle).omega(state.omega)
}

pub fn into_frame(angle: f32, vector: DVector) -> DVector {
    DVector::from_angle(-f64::from(angle)).rotate(vector)
}

pub fn out_of_frame(angle: f32, vector: Vec2) -> Vec2 {
    Vec2::from_angle(angle).rotate(vector)
}

pub fn moment(arm: Vec2, vector: Vec2) -> f32 {
    arm.perp_dot(vector)
}

pub fn spin_momentum(body: &Body) -> f32 {
    body.get_inertia() * body.get_omega()
}

pub fn spin_dot(a: f32, b: f32) -> f32 {
    a * b
}

impl Draw {
    pub fn orientation(&mut self) -> f32 {
        self.between(-4.0, 4.0)
    }

    pub fn spin(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }
}
