//! Beverloo's law in two dimensions: grains leave a flat-bottomed hopper at a rate that goes as (D − k d)^1.5.
//!
//! Grains that have fallen out are poured back in at a fixed height, across the whole width, so the flow is steady. A
//! periodic y axis would not do: the returning jet drives itself through the bed. The mean diameter d is 1.

use oorandom::Rand32;
use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, Edit, Result, Settings, World};

use crate::Finding;
use crate::beverloo::{Discharge, Law};
use crate::plot::{Plot, Point, Series};

const PUBLISHED_EXPONENT: f64 = 1.5;
const TOLERANCE: f64 = 0.1;
const OPENINGS: [f32; 7] = [8.0, 10.0, 13.0, 17.0, 23.0, 30.0, 40.0];
/// The count lasts longer at a narrow opening, where it is cheap and the flow is fitful.
const GRAINS_COUNTED: usize = 4_000;

const FRICTION: f32 = 0.3;
/// Radii are spread evenly between these, since equal discs would crystallise.
const SMALLEST_RADIUS: f32 = 0.4;
const LARGEST_RADIUS: f32 = 0.6;
const SPACING: f32 = 2.0 * LARGEST_RADIUS;
/// The hopper's width, and the height of the loose lattice that fills it, in openings. The bed settles to about 6,
/// twice its width, so that its surface does not bear on the flow.
const WIDTH: f32 = 3.0;
const FILL_HEIGHT: f32 = 9.0;
const FLOOR_THICKNESS: f32 = 0.5;

const STEPS_PER_BATCH: u32 = 30;
/// Batches in which the lattice collapses and the flow becomes steady.
const SETTLING_BATCHES: u32 = 16;
/// Batches with no flow that mean a jam.
const JAMMED_BATCHES: u32 = 6;

/// A hopper whose floor is at y = 0, with the opening around x = 0.
struct Hopper {
    world: World,
    width: f32,
    height: f32,
    /// Grains laid so far. Each layer goes on where the last one stopped, so that neither side gets more.
    laid: u32,
}

impl Hopper {
    fn new(backend: Backend, opening: f32) -> Result<Self> {
        let (width, height) = (WIDTH * opening, FILL_HEIGHT * opening);
        let world = World::builder().backend(backend).settings(Settings::default().rotation(true)).build()?;
        let mut hopper = Self { world, width, height, laid: 0 };
        let ledge = 0.5 * (width - opening);
        for side in [-1.0, 1.0] {
            let wall = Body::rect(2.0, 4.0 * height).at(side * (0.5 * width + 1.0), 2.0 * height);
            let floor = Body::rect(ledge, FLOOR_THICKNESS).at(side * 0.5 * (opening + ledge), -0.5 * FLOOR_THICKNESS);
            hopper.world.add_all([wall, floor].map(|body| body.fixed().friction(FRICTION)))?;
        }
        let mut random = Rand32::new(0);
        let places = hopper.lay(hopper.columns() * (height / SPACING) as u32, 0.5 * SPACING);
        hopper.world.add_all(places.into_iter().map(|place| {
            let radius = SMALLEST_RADIUS + (LARGEST_RADIUS - SMALLEST_RADIUS) * random.rand_float();
            Body::circle(radius).at(place.x, place.y).density(1.0).friction(FRICTION)
        }))?;
        Ok(hopper)
    }

    fn columns(&self) -> u32 {
        (self.width / SPACING - 0.5) as u32
    }

    /// Places for `count` grains in staggered rows, from `level` up.
    fn lay(&mut self, count: u32, level: f32) -> Vec<Vec2> {
        let (columns, first) = (self.columns(), self.laid);
        self.laid += count;
        let place = |index: u32| {
            let (column, row) = (((first + index) % columns) as f32, (index / columns) as f32);
            vec2(SPACING * (column + 0.5 + 0.5 * (row % 2.0)) - 0.5 * self.width, level + SPACING * row)
        };
        (0..count).map(place).collect()
    }

    /// Takes a batch of steps, puts the grains that fell out back on top, and returns their number.
    fn cycle(&mut self) -> Result<usize> {
        self.world.step_by(STEPS_PER_BATCH)?;
        let states = self.world.states()?;
        // Well below the floor, where a grain no longer bears on the flow.
        let fallen: Vec<_> = states.iter().filter(|(_, state)| state.position.y < -3.0).map(|(id, _)| id).collect();
        // Just fast enough that this layer is out of the way of the next.
        let thickness = SPACING * (fallen.len() as u32).div_ceil(self.columns()) as f32;
        let velocity = vec2(0.0, -thickness / (STEPS_PER_BATCH as f32 * self.world.settings().get_dt()));
        for (&grain, place) in fallen.iter().zip(self.lay(fallen.len() as u32, self.height + SPACING)) {
            self.world.edit_all(&[(grain, Edit::Teleport(place)), (grain, Edit::Velocity(velocity))])?;
        }
        Ok(fallen.len())
    }
}

/// The steady flow, timed over at least `grains` grains. `None` if the opening jams.
fn measure(backend: Backend, opening: f32, grains: usize) -> Result<Option<Discharge>> {
    let mut hopper = Hopper::new(backend, opening)?;
    for _ in 0..SETTLING_BATCHES {
        hopper.cycle()?;
    }
    let (first_step, mut counted, mut idle_batches) = (hopper.world.steps(), 0, 0);
    while counted < grains {
        let fallen = hopper.cycle()?;
        counted += fallen;
        idle_batches = if fallen == 0 { idle_batches + 1 } else { 0 };
        if idle_batches == JAMMED_BATCHES {
            return Ok(None);
        }
    }
    let time = (hopper.world.steps() - first_step) as f64 * f64::from(hopper.world.settings().get_dt());
    Ok(Some(Discharge { opening: opening.into(), flow: counted as f64 / time }))
}

pub fn study(backend: Backend) -> Result<Finding> {
    println!("Steady flow, timed over {GRAINS_COUNTED} grains");
    println!("opening / d  grains a second");
    let mut discharges = Vec::new();
    for opening in OPENINGS {
        let discharge = measure(backend, opening, GRAINS_COUNTED)?;
        println!("{opening:11}  {:>15}", discharge.map_or("jammed".to_owned(), |found| format!("{:.1}", found.flow)));
        discharges.extend(discharge);
    }
    let law = Law::fit(&discharges);
    let fitted = format!("{:.2} (D / d − {:.2})^{:.3}", law.coefficient, law.dead_width, law.exponent);
    println!("fitted flow: {fitted}");
    println!("exponent: measured {:.3}, published {PUBLISHED_EXPONENT} ± {TOLERANCE}", law.exponent);
    println!("standard error of the measured exponent: {:.2}", law.exponent_error(&discharges));

    let point = |found: &Discharge| Point { x: found.opening, measured: found.flow, expected: law.flow(found.opening) };
    let widest = f64::from(OPENINGS[OPENINGS.len() - 1]);
    let openings = (0..=100).map(|percent| law.dead_width + f64::from(percent) / 100.0 * (widest - law.dead_width));
    Ok(Finding {
        within_tolerance: Some(
            discharges.len() == OPENINGS.len() && (law.exponent - PUBLISHED_EXPONENT).abs() <= TOLERANCE,
        ),
        plot: Some(Plot {
            title: "Flow from a hopper",
            x_label: "opening in grain diameters, D / d",
            y_label: "grains a second",
            law: format!("fit: {fitted}; Beverloo: ^{PUBLISHED_EXPONENT}"),
            curve: openings.map(|opening| (opening, law.flow(opening))).collect(),
            series: vec![Series { label: "measured".to_owned(), points: discharges.iter().map(point).collect() }],
            tolerance: None,
        }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn discharge(backend: Backend, opening: f32, grains: usize) -> Discharge {
        measure(backend, opening, grains).unwrap().expect("the opening is too wide to jam")
    }

    /// Two openings say nothing of the exponent, which trades off against k. This holds the flow to what it is, and
    /// far from the 2.5 of a flow in proportion to the opening.
    #[test]
    fn an_opening_of_20_diameters_passes_about_five_times_the_flow_of_8() {
        let [narrow, wide] = [8.0, 20.0].map(|opening| discharge(Backend::Cpu, opening, 2000));
        assert!((4.2..6.4).contains(&(wide.flow / narrow.flow)), "{narrow:?}, {wide:?}");
    }

    /// A count long enough for an exponent takes minutes on a software adapter, so the GPU is held to its twin.
    #[test]
    #[ignore = "slow on a software adapter; scripts/full-core runs it"]
    fn gpu_discharges_at_the_rate_of_the_cpu() {
        let (gpu, cpu) = (discharge(Backend::Gpu, 11.0, 600), discharge(Backend::Cpu, 11.0, 2000));
        assert!((gpu.flow / cpu.flow - 1.0).abs() < 0.2, "{gpu:?} on the GPU, {cpu:?} on the CPU");
    }
}
