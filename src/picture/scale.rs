//! The speed and the pressure at the top of the ramp. Both are foreseen from the start, so that a colour means the
//! same all through a run.

use glam::Vec2;

use super::frame;
use crate::{Body, Kind, Settings, Shape};

/// Nearly all of a gas is slower than this many times its root mean square speed.
const FASTEST_OVER_RMS: f32 = 2.0;
/// The share of a scene's height that its faster bodies fall freely.
const FREE_FALL: f32 = 0.25;
/// The load on a chain of force, over the mean load at its depth.
const CHAIN_LOAD: f32 = 1.5;

/// The speed at the top of the [`ramp`](super::ramp): what these bodies have, or will gain by falling. It is never 0.
pub fn top_speed(bodies: &[Body], settings: &Settings) -> f32 {
    let (low, high) = frame(bodies, settings);
    let falling = (2.0 * FREE_FALL * settings.get_gravity().abs().dot(high - low)).sqrt();
    let driven = bodies.iter().filter(|body| body.get_kind() == Kind::Kinematic).map(|body| {
        let swing = body.oscillation.map_or(0.0, |swing| swing.amplitude.length() * swing.frequency);
        let rim = body.omega.abs() * body.shape.bounding_radius();
        body.velocity.length() + rim + std::f32::consts::TAU * swing
    });
    let squares = dynamic(bodies).map(|body| body.velocity.as_dvec2().length_squared());
    let rms = (squares.sum::<f64>() / dynamic(bodies).count().max(1) as f64).sqrt() as f32;
    positive_or_one(driven.fold(falling.max(FASTEST_OVER_RMS * rms), f32::max))
}

/// The pressure at the top of the [`ramp`](super::ramp): that under these bodies' weight, or that of their
/// collisions. It is never 0.
pub fn top_pressure(bodies: &[Body], settings: &Settings) -> f32 {
    let (low, high) = frame(bodies, settings);
    let mass: f64 = dynamic(bodies).map(|body| f64::from(body.get_mass())).sum();
    let gravity = settings.get_gravity();
    let floor = gravity.normalize_or(Vec2::Y).perp().abs().dot(high - low);
    let weight = CHAIN_LOAD * mass as f32 * gravity.length() / floor;

    // A collision exchanges about a body's momentum within one step.
    let impacts = dynamic(bodies).map(|body| f64::from(body.get_mass() * body.velocity.length() / perimeter(body)));
    let impact = (impacts.sum::<f64>() / dynamic(bodies).count().max(1) as f64) as f32 / settings.get_dt();
    positive_or_one(weight.max(impact))
}

pub(super) fn perimeter(body: &Body) -> f32 {
    match body.shape {
        Shape::Circle { radius } => std::f32::consts::TAU * radius,
        Shape::Rect { width, height } => 2.0 * (width + height),
        shape => shape.pieces().iter().map(|piece| piece.perimeter() as f32).sum(),
    }
}

fn dynamic(bodies: &[Body]) -> impl Iterator<Item = &Body> {
    bodies.iter().filter(|body| body.get_kind() == Kind::Dynamic)
}

fn positive_or_one(scale: f32) -> f32 {
    if scale.is_normal() { scale } else { 1.0 }
}
