//! The part of `dimension` that is space's own.

pub use shingle::glam::DVec3 as DVector;
use shingle::glam::{Quat, Vec3};
use shingle::{Body, Edit, Region, Result, Shape, State};

use crate::worlds::Draw;

/// Scales the region that random bodies are strewn over, so that they meet about as often in either dimension.
pub const ROOM: f32 = 0.3;

pub fn ball_of(radius: f32) -> Shape {
    Shape::sphere(radius)
}

pub fn box_of(size: Vec3) -> Shape {
    Shape::cuboid(size.x, size.y, size.z)
}

/// A surface with this profile, from z = −3 to 4.
pub fn terrain(points: &[Vec3]) -> Result<Shape> {
    let vertices: Vec<_> = points.iter().flat_map(|point| [-3.0, 4.0].map(|z| point.with_z(z))).collect();
    Shape::mesh(&vertices, &(2..vertices.len() as u32).map(|k| [k - 2, k - 1, k]).collect::<Vec<_>>())
}

pub fn is_thin(shape: Shape) -> bool {
    shape.volume() == 0.0
}

pub fn ball_region(centre: Vec3, radius: f32) -> Region {
    Region::sphere(centre, radius)
}

pub fn box_region(centre: Vec3, size: Vec3) -> Region {
    Region::cuboid(centre, size)
}

pub fn about_z(angle: f32) -> Quat {
    Quat::from_rotation_z(angle)
}

pub fn spin_z(omega: f32) -> Vec3 {
    omega * Vec3::Z
}

pub fn turn_to(orientation: Quat) -> Edit {
    Edit::Orientation(orientation)
}

pub fn orientation_of(body: &Body) -> Quat {
    body.get_orientation()
}

/// A body, turned and spinning as in this state.
pub fn posed(body: Body, state: &State) -> Body {
    body.orientation(state.orientation).omega(state.omega)
}

pub fn into_frame(orientation: Quat, vector: DVector) -> DVector {
    orientation.as_dquat().normalize().conjugate() * vector
}

pub fn out_of_frame(orientation: Quat, vector: Vec3) -> Vec3 {
    orientation * vector
}

pub fn moment(arm: Vec3, vector: Vec3) -> Vec3 {
    arm.cross(vector)
}

pub fn spin_momentum(body: &Body) -> Vec3 {
    body.get_angular_momentum()
}

pub fn spin_dot(a: Vec3, b: Vec3) -> f32 {
    a.dot(b)
}

impl Draw {
    pub fn orientation(&mut self) -> Quat {
        Quat::from_axis_angle(self.vector(1.0).normalize(), self.between(-4.0, 4.0))
    }

    pub fn spin(&mut self, reach: f32) -> Vec3 {
        self.vector(reach)
    }
}
