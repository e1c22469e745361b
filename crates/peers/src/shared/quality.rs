//! The quality of a result, measured from positions and velocities alone, the same way for every engine.

use std::collections::HashMap;
use std::fmt;

use shingle::Kind;
use shingle::glam::{IVec2, Vec2};

use crate::scenes::Setup;

pub const HEADINGS: &str = "Overlap, mean / max | rms speed | Energy kept | Escaped";

pub struct Quality {
    overlaps: Vec<f32>,
    rms_speed: f64,
    /// Of the kinetic energy at the start, if there was any.
    energy_kept: Option<f64>,
    /// Discs past the middle of a wall.
    escaped: usize,
}

impl Quality {
    pub fn of(scene: &Setup, motion: &[(Vec2, Vec2)]) -> Self {
        let (discs, walls): (Vec<_>, Vec<_>) =
            scene.bodies.iter().zip(motion).partition(|(body, _)| body.get_kind() == Kind::Dynamic);
        let radius = |body: &shingle::Body| body.get_shape().half_extent().x;
        let cell = 2.0 * discs.iter().map(|(body, _)| radius(body)).fold(0.0, f32::max);
        let (mut cells, mut overlaps) = (HashMap::<IVec2, Vec<(Vec2, f32)>>::new(), Vec::new());
        for &(body, &(position, _)) in &discs {
            let home = (position / cell).floor().as_ivec2();
            let near = (0..9).filter_map(|k| cells.get(&(home + IVec2::new(k % 3 - 1, k / 3 - 1)))).flatten();
            overlaps.extend(
                near.map(|&(at, other)| radius(body) + other - position.distance(at)).filter(|&depth| depth > 0.0),
            );
            cells.entry(home).or_default().push((position, radius(body)));
        }

        let squared = |velocity: Vec2| f64::from(velocity.length_squared());
        let before: f64 = discs.iter().map(|(body, _)| f64::from(body.get_mass()) * squared(body.get_velocity())).sum();
        let after: f64 = discs.iter().map(|(body, now)| f64::from(body.get_mass()) * squared(now.1)).sum();
        let (low, high) = walls.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), (wall, _)| {
            (low.min(wall.get_position()), high.max(wall.get_position()))
        });
        let is_out = |at: Vec2| at.y < low.y || (low.x < high.x && !(low.x..high.x).contains(&at.x));
        Self {
            overlaps,
            rms_speed: (discs.iter().map(|(_, now)| squared(now.1)).sum::<f64>() / discs.len() as f64).sqrt(),
            energy_kept: (before > 0.0).then(|| after / before),
            escaped: discs.iter().filter(|(_, now)| is_out(now.0)).count(),
        }
    }
}

impl fmt::Display for Quality {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mean = self.overlaps.iter().map(|&depth| f64::from(depth)).sum::<f64>() / self.overlaps.len().max(1) as f64;
        let greatest = self.overlaps.iter().copied().fold(0.0, f32::max);
        let energy = self.energy_kept.map_or(String::new(), |kept| format!("{:.1}%", 100.0 * kept));
        write!(formatter, "{mean:.4} / {greatest:.3} | {:.4} | {energy} | {}", self.rms_speed, self.escaped)
    }
}
