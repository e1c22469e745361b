//! Chooses the bodies that the pouring tool offers to the world: copies of some that the scene has.

use std::array::from_fn;

use oorandom::Rand32;
use shingle::Vector;
use shingle::{Body, DIMENSIONS, Region, World};

use super::{Gesture, described, is_loose, is_rigid};
use crate::space::{ball, block, bounds_of, launched};

const MODELS: usize = 64;
/// A body more than this many times the median size is an exception, and no model.
const LARGEST_MODEL: f32 = 2.0;
/// Cells are this much wider than the largest model, which leaves room to scatter.
const CELL_SLACK: f32 = 1.2;
/// The share of the brush's cells that are tried in a turn, and the most that are.
const TRIED_SHARE: f32 = 0.25;
const MOST_TRIED: f32 = 400.0;
/// Cells from the brush's centre to its edge, beyond which they grow instead.
const MOST_RINGS: f32 = if cfg!(dim3) { 8.0 } else { 64.0 };
/// The size of what is poured into a scene with no dynamic body, as a share of the brush.
const FALLBACK_RADIUS: f32 = 0.15;
/// How fast poured bodies leave along gravity, in points a second.
const FLOW_SPEED: f32 = 150.0;

pub struct Spout {
    models: Vec<Body>,
    random: Rand32,
}

impl Default for Spout {
    fn default() -> Self {
        Self { models: Vec::new(), random: Rand32::new(0) }
    }
}

/// Half the extents of the upright box around a body, about its origin.
fn half_extent(body: &Body) -> Vector {
    let [low, high] = bounds_of(body);
    high.max(-low)
}

fn size(body: &Body) -> f32 {
    half_extent(body).max_element()
}

impl Spout {
    /// Bodies in the brush that are clear of each other, and the region that each needs to be empty.
    pub fn candidates(&mut self, world: &World, gesture: &Gesture, velocity: Vector) -> (Vec<Body>, Vec<Region>) {
        // Hertz's law needs a material, which only a model can give.
        if self.models.is_empty() && !is_rigid(world.settings()) {
            return Default::default();
        }
        let fallback = [ball(FALLBACK_RADIUS * gesture.radius).density(1.0)];
        let models = if self.models.is_empty() { &fallback[..] } else { &self.models };
        let largest = models.iter().map(size).fold(0.0, f32::max);
        let cell = (2.0 * CELL_SLACK * largest).max(gesture.radius / MOST_RINGS);
        let reach = gesture.radius / cell;
        let share = TRIED_SHARE.min(MOST_TRIED / (std::f32::consts::PI * reach.powi(DIMENSIONS as i32)));
        let velocity = velocity + FLOW_SPEED * gesture.point * world.settings().get_gravity().normalize_or_zero();
        let period = world.settings().get_periodic();

        let (mut bodies, mut outlines) = (Vec::new(), Vec::new());
        let (rings, side) = (reach.floor(), 2 * reach as u32 + 1);
        for index in 0..side.pow(DIMENSIONS as u32) {
            let place = Vector::from(from_fn(|axis| (index / side.pow(axis as u32) % side) as f32 - rings));
            if place.length() > reach || (place != Vector::ZERO && self.random.rand_float() > share) {
                continue;
            }
            let model = models[self.random.rand_range(0..models.len() as u32) as usize];
            let extent = 2.0 * half_extent(&model);
            let scatter = (cell - extent) * (Vector::from(from_fn(|_| self.random.rand_float())) - 0.5);
            let centre = gesture.position + cell * place + scatter;
            // The world would wrap it to the far side, away from the brush.
            if (period.cmpgt(Vector::ZERO) & (centre.cmplt(Vector::ZERO) | centre.cmpge(period))).any() {
                continue;
            }
            // A model's spin would be refused once rotation is switched off.
            bodies.push(launched(model, centre, velocity).omega(Default::default()));
            outlines.push(block(centre, extent).mask(model.get_mask()));
        }
        (bodies, outlines)
    }

    /// Takes its models from the first world that has any, and keeps them when their originals are gone.
    pub fn study(&mut self, world: &World) {
        if !self.models.is_empty() {
            return;
        }
        let loose: Vec<&Body> = described(world).map(|(_, body)| body).filter(|body| is_loose(body)).collect();
        if loose.is_empty() {
            return;
        }
        self.models = (0..MODELS).map(|_| *loose[self.random.rand_range(0..loose.len() as u32) as usize]).collect();
        self.models.sort_by(|a, b| size(a).total_cmp(&size(b)));
        let median = size(&self.models[MODELS / 2]);
        self.models.retain(|model| size(model) <= LARGEST_MODEL * median);
    }
}
