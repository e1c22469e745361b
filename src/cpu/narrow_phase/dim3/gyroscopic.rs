//! A body whose moments of inertia differ keeps its angular momentum, and so not its angular velocity.

use glam::{Mat3, Quat, Vec3};

use crate::cpu::math::dimension::after_turn;
use crate::cpu::narrow_phase::hull::own_anisotropy;
use crate::layout::{Properties, ShapeVector, Turn};
use crate::space::{into_frame, rotate};
use crate::tuning::{ROUNDING, TINY};

/// Such a body at the start of a step.
#[derive(Clone, Copy)]
pub(crate) struct Gyroscope {
    /// Its inverse inertia in its own frame, but for a factor.
    loose: Mat3,
    rotation: Quat,
}

impl Gyroscope {
    pub fn new(shapes: &[ShapeVector], body: &Properties, rotation: Quat) -> Self {
        Self { loose: own_anisotropy(shapes, body), rotation }
    }

    /// The angular velocity after half of a time and after all of it, along the world's axes as if the body turned no further.
    ///
    /// This is the midpoint rule on Euler's equations, which keeps both the energy and the momentum. It is solved in the
    /// body's frame, where they are not stiff however thin it is. The time is cut to that of a radian, so no spin is too fast.
    pub fn precessed(&self, turn: Turn, omega: Vec3, time: f32) -> [Vec3; 2] {
        let (loose, inertia, rotation) = (self.loose, self.loose.inverse(), after_turn(self.rotation, turn));
        let (start, rate) = (into_frame(rotation, omega), omega.length().max(TINY));
        let (half_time, mut middle) = (0.5 * time.clamp(-1.0 / rate, 1.0 / rate), start);
        // Newton's method. Its first round is exact where two moments are equal.
        for _ in 0..3 {
            // The rule turns the momentum back by twice an arctangent. Stretched by tan x / x, that is the body's turn.
            let square = (half_time * middle).length_squared().min(0.25);
            let half = half_time * ((15.0 - square) / (15.0 - 6.0 * square));
            let (swept, momentum) = (half * middle, inertia * middle);
            let error = (start - middle) + loose * momentum.cross(swept);
            let [x, y, z] = [0, 1, 2].map(|k| {
                Vec3::AXES[k] - loose * (inertia.col(k).cross(swept) + (half * momentum).cross(Vec3::AXES[k]))
            });
            // The determinant is over a half, whatever rounding makes of it for a needle.
            let change =
                Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)).transpose() * error / x.dot(y.cross(z)).max(0.5);
            middle += change;
            if change.length_squared() <= ROUNDING * rate * rate {
                break;
            }
        }
        let (end, energy) = (2.0 * middle - start, |omega: Vec3| (inertia * omega).dot(omega));
        // What is left of an error is scaled out of the energy.
        let kept = if energy(end) > 0.0 { end * (energy(start) / energy(end)).sqrt() } else { start };
        // As changes, so that a spin about a principal axis keeps its bits.
        [middle, kept].map(|later| omega + rotate(rotation, later - start))
    }

    /// How its angular velocity has changed since the middle of the last substep, which a joint takes the next to repeat.
    /// Near a radian a substep that guess would add energy, so it fades out.
    pub fn expected_change(&self, turn: Turn, omega: Vec3, h: f32) -> Vec3 {
        (omega - self.precessed(turn, omega, -h)[0]) * (2.0 - 2.0 * h * omega.length()).clamp(0.0, 1.0)
    }
}
