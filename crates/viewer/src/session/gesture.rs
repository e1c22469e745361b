//! A tool in use, in the world's units.

use shingle::Region;
use shingle::Vector;

use crate::space::Sight;

/// From one imprint of a moving brush to the next, in radii. The stripe's edge then wavers by 3% of a radius.
const SPACING: f32 = 0.5;
/// In one move. No screen is wide enough for more, but rounding far from the origin can stretch a move.
const MOST_IMPRINTS: f32 = 4096.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Drag,
    Stir,
    Pour,
    Erase,
    /// Turns the camera, and makes no gesture.
    #[cfg(dim3)]
    Orbit,
}

impl Tool {
    pub fn has_brush(self) -> bool {
        matches!(self, Self::Stir | Self::Pour | Self::Erase)
    }
}

#[derive(Clone)]
pub struct Gesture {
    pub tool: Tool,
    /// Where the button went down.
    pub start: Vector,
    pub position: Vector,
    pub radius: f32,
    /// The length of one of the window's points.
    pub point: f32,
    /// The brush's centres on its way to `position`.
    pub trail: Vec<Vector>,
    pub sight: Sight,
}

impl Gesture {
    /// Moves on in a straight line, and leaves no gap in the trail.
    pub fn move_to(&mut self, end: Vector) {
        if self.trail.is_empty() {
            self.trail.push(self.position);
        }
        let last = self.trail[self.trail.len() - 1];
        let imprints = (last.distance(end) / (SPACING * self.radius)).min(MOST_IMPRINTS);
        self.trail.extend((1..=imprints as u32).map(|imprint| last.lerp(end, imprint as f32 / imprints)));
        self.position = end;
    }

    /// Takes over the trail of an earlier gesture that has not been acted on.
    pub fn after(mut self, earlier: Option<Self>) -> Self {
        if let Some(earlier) = earlier.filter(|earlier| earlier.tool == self.tool) {
            self.trail = earlier.trail.into_iter().chain([earlier.position]).chain(self.trail).collect();
            self.trail.dedup();
        }
        self
    }

    /// All that the brush has passed over.
    pub fn swept(&self) -> Vec<Region> {
        let earlier = self.trail.iter().filter(|&&centre| centre != self.position);
        earlier.chain([&self.position]).map(|&centre| self.sight.region(centre, self.radius)).collect()
    }
}
