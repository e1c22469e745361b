//! A body whose moments of inertia differ keeps its angular momentum, and so not its angular velocity.

use glam::Vec3;

use crate::cpu::math::dimension::after_turn;
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::hull::own_anisotropy;
use crate::layout::{Proxy, State};
use crate::space::{into_frame, rotate};
use crate::tuning::TINY;

/// The angular velocity in the middle of a substep and at its end, along the world's axes as if the body had not turned.
///
/// This is the midpoint rule on Euler's equations, in the body's frame, where they are not stiff however thin it is. What
/// the iteration leaves of an error is scaled out of the energy, so no spin is too fast.
pub(super) fn precessed(scene: &Scene, own: &Proxy, state: &State, omega: Vec3) -> [Vec3; 2] {
    let rotation = after_turn(scene.motions[own.slot as usize].rotation, state.turn);
    let inverse = own_anisotropy(scene.shapes, &scene.properties[own.slot as usize]);
    let (inertia, start) = (inverse.inverse(), into_frame(rotation, omega));
    let half_time = 0.5 * scene.params.h.min(1.0 / omega.length().max(TINY));
    let mut middle = start;
    for _ in 0..3 {
        middle = start + inverse * (inertia * middle).cross(half_time * middle);
    }
    let (end, energy) = (2.0 * middle - start, |omega: Vec3| (inertia * omega).dot(omega));
    // As changes, so that a spin about a principal axis keeps its bits.
    let kept = if energy(end) > 0.0 { end * (energy(start) / energy(end)).sqrt() } else { start };
    [middle, kept].map(|later| omega + rotate(rotation, later - start))
}
