//! The speed, the pressure and the force at the top of the ramp. They are foreseen from the start, so that a colour means the
//! same all through a run.

use super::frame;
use crate::space::{DIMENSIONS, SPIN_AXES, Vector, Widen};
use crate::{Body, Kind, Settings};

/// Nearly all of a gas is slower than this many times its root mean square speed.
const FASTEST_OVER_RMS: f32 = 2.0;
/// The share of a scene's height that its faster bodies fall freely.
const FREE_FALL: f32 = 0.25;
/// The load on a chain of force, over the mean load at its depth.
const CHAIN_LOAD: f32 = 1.5;
/// The strongest contacts of a packing, over the force that the top pressure puts on a grain's width.
const STRONGEST_CONTACT: f32 = 1.5;

/// The values at the ends of the ramp.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub low: f32,
    pub high: f32,
}

impl Scale {
    /// How far up the ramp a value is.
    pub fn share(self, value: f32) -> f32 {
        (value - self.low) / (self.high - self.low)
    }
}

/// The speed at the top of the [`ramp`](super::ramp): what these bodies have, or will gain by falling. It is never 0.
pub fn top_speed(bodies: &[Body], settings: &Settings) -> f32 {
    let (low, high) = frame(bodies, settings);
    let falling = (2.0 * FREE_FALL * settings.get_gravity().abs().dot(high - low)).sqrt();
    let driven = bodies.iter().filter(|body| body.get_kind() == Kind::Kinematic).map(|body| {
        let swing = body.oscillation.map_or(0.0, |swing| swing.amplitude.length() * swing.frequency);
        let rim = spin_of(body) * body.shape.bounding_radius();
        body.velocity.length() + rim + std::f32::consts::TAU * swing
    });
    let squares = dynamic(bodies).map(|body| body.velocity.widened().length_squared());
    let rms = (squares.sum::<f64>() / dynamic(bodies).count().max(1) as f64).sqrt() as f32;
    positive_or_one(driven.fold(falling.max(FASTEST_OVER_RMS * rms), f32::max))
}

/// The pressure at the top of the [`ramp`](super::ramp): that under these bodies' weight or a held wall, or that of
/// their collisions. It is never 0.
pub fn top_pressure(bodies: &[Body], settings: &Settings) -> f32 {
    let (low, high) = frame(bodies, settings);
    let mass: f64 = dynamic(bodies).map(|body| f64::from(body.get_mass())).sum();
    let gravity = settings.get_gravity();
    let sections = (high - low).element_product() / (high - low);
    let floor = gravity.normalize_or(Vector::Y).abs().dot(sections);
    let weight = CHAIN_LOAD * mass as f32 * gravity.length() / floor;
    let held = CHAIN_LOAD * bodies.iter().map(|body| (body.hold.abs() / sections).max_element()).fold(0.0, f32::max);

    // A collision exchanges about a body's momentum within one step.
    let impacts = dynamic(bodies).map(|body| f64::from(body.get_mass() * body.velocity.length() / surface(body)));
    let impact = (impacts.sum::<f64>() / dynamic(bodies).count().max(1) as f64) as f32 / settings.get_dt();
    positive_or_one((weight + held).max(impact))
}

/// The normal force at the top of the ramp, among grains of this diameter.
pub(super) fn force_under(top_pressure: f32, diameter: f32) -> f32 {
    positive_or_one(STRONGEST_CONTACT * top_pressure * diameter.powi(DIMENSIONS as i32 - 1))
}

/// The median thickness of the bodies that are not walls.
pub(super) fn grain_diameter(bodies: &[(u64, Body)]) -> f32 {
    let mut sizes: Vec<f32> =
        bodies.iter().filter(|(_, body)| !body.is_wall()).map(|(_, body)| body.shape.size()).collect();
    let middle = sizes.len() / 2;
    if sizes.is_empty() { 0.0 } else { 2.0 * *sizes.select_nth_unstable_by(middle, f32::total_cmp).1 }
}

fn spin_of(body: &Body) -> f32 {
    bytemuck::cast::<_, [f32; SPIN_AXES]>(body.omega).into_iter().fold(0.0, f32::hypot)
}

/// A body's perimeter.
#[cfg(dim2)]
pub(super) fn surface(body: &Body) -> f32 {
    match body.shape {
        crate::Shape::Circle { radius } => std::f32::consts::TAU * radius,
        crate::Shape::Rect { width, height } => 2.0 * (width + height),
        shape => shape.pieces().iter().map(|piece| piece.perimeter() as f32).sum(),
    }
}

/// A body's area: that of its faces, its rounded edges and its rounded corners.
#[cfg(dim3)]
pub(super) fn surface(body: &Body) -> f32 {
    let area = |&crate::geometry::Convex { core, radius, .. }: &_| {
        8.0 * core.dot(glam::Vec3Swizzles::yzx(core))
            + 4.0 * std::f64::consts::PI * radius * (core.element_sum() + radius)
    };
    body.shape.pieces().iter().map(area).sum::<f64>() as f32
}

fn dynamic(bodies: &[Body]) -> impl Iterator<Item = &Body> {
    bodies.iter().filter(|body| !body.is_wall())
}

fn positive_or_one(scale: f32) -> f32 {
    if scale.is_normal() { scale } else { 1.0 }
}
