//! Beverloo's law in two dimensions: grains leave a flat-bottomed hopper at a rate that goes as (D − k d)^1.5.
//!
//! The world is periodic in y, so what falls out lands on top again and the flow is steady. A sensor under the opening
//! counts the grains, whose mean diameter d is 1.

use oorandom::Rand32;
use shingle::glam::vec2;
use shingle::{Backend, Body, EventKind, Result, Settings, World};

use crate::Finding;
use crate::beverloo::{Discharge, Law};
use crate::plot::{Plot, Point, Series};

const PUBLISHED_EXPONENT: f64 = 1.5;
const TOLERANCE: f64 = 0.1;
const OPENINGS: [f32; 5] = [8.0, 11.0, 15.0, 20.0, 26.0];
const GRAINS_COUNTED: usize = 4000;

const FRICTION: f32 = 0.3;
/// Radii are spread evenly between these, since equal discs would crystallise.
const SMALLEST_RADIUS: f32 = 0.4;
const LARGEST_RADIUS: f32 = 0.6;
/// The hopper's width, and the height of the loose lattice that fills it, in openings. The bed settles to about 2.
const WIDTH: f32 = 2.5;
const FILL_HEIGHT: f32 = 3.0;
const FLOOR_LEVEL: f32 = 3.0;
const FLOOR_THICKNESS: f32 = 0.5;

/// Steps for the lattice to collapse and the flow to become steady.
const SETTLING_STEPS: u32 = 480;
const STEPS_PER_BATCH: u32 = 120;

fn hopper(backend: Backend, opening: f32) -> Result<World> {
    let (width, height) = (WIDTH * opening, FLOOR_LEVEL + FILL_HEIGHT * opening);
    let mut world =
        World::builder().backend(backend).settings(Settings::default().periodic(vec2(0.0, height))).build()?;

    let ledge = 0.5 * (width - opening);
    for side in [-1.0, 1.0] {
        let wall = Body::rect(2.0, 2.0 * height).at(side * (0.5 * width + 1.0), 0.5 * height);
        let floor =
            Body::rect(ledge, FLOOR_THICKNESS).at(side * 0.5 * (opening + ledge), FLOOR_LEVEL - 0.5 * FLOOR_THICKNESS);
        world.add_all([wall, floor].map(|body| body.fixed().friction(FRICTION)))?;
    }
    world.add(Body::rect(width, 0.5).at(0.0, 0.5 * FLOOR_LEVEL).sensor())?;

    let spacing = 2.0 * LARGEST_RADIUS;
    let (columns, rows) = ((width / spacing - 0.5) as u32, (FILL_HEIGHT * opening / spacing) as u32);
    let mut random = Rand32::new(0);
    world.add_all((0..columns * rows).map(|index| {
        let (column, row) = ((index % columns) as f32, (index / columns) as f32);
        let radius = SMALLEST_RADIUS + (LARGEST_RADIUS - SMALLEST_RADIUS) * random.rand_float();
        let (x, y) = (spacing * (column + 0.5 + 0.5 * (row % 2.0)), spacing * (row + 0.5));
        Body::circle(radius).at(x - 0.5 * width, FLOOR_LEVEL + y).density(1.0).friction(FRICTION)
    }))?;
    Ok(world)
}

/// The steady flow, timed over at least `grains` grains. `None` if the opening jams.
fn measure(backend: Backend, opening: f32, grains: usize) -> Result<Option<Discharge>> {
    let mut world = hopper(backend, opening)?;
    world.step_by(SETTLING_STEPS)?;
    world.events()?;
    let mut counted = 0;
    while counted < grains {
        world.step_by(STEPS_PER_BATCH)?;
        match world.events()?.iter().filter(|event| event.kind == EventKind::Entered).count() {
            0 => return Ok(None),
            passed => counted += passed,
        }
    }
    let time = (world.steps() - u64::from(SETTLING_STEPS)) as f64 * f64::from(world.settings().get_dt());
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

    let point = |found: &Discharge| Point { x: found.opening, measured: found.flow, expected: law.flow(found.opening) };
    let widest = f64::from(OPENINGS[OPENINGS.len() - 1]);
    let openings = (0..=100).map(|percent| law.dead_width + f64::from(percent) / 100.0 * (widest - law.dead_width));
    Ok(Finding {
        within_tolerance: discharges.len() == OPENINGS.len() && (law.exponent - PUBLISHED_EXPONENT).abs() <= TOLERANCE,
        plot: Plot {
            title: "Flow from a hopper",
            x_label: "opening in grain diameters, D / d",
            y_label: "grains a second",
            law: format!("fit: {fitted}; Beverloo: ^{PUBLISHED_EXPONENT}"),
            curve: openings.map(|opening| (opening, law.flow(opening))).collect(),
            series: vec![Series { label: "measured".to_owned(), points: discharges.iter().map(point).collect() }],
            tolerance: None,
        },
    })
}

/// Two openings cannot fix k, so it is held, and the tolerance allows for short counts. A flow in proportion to the
/// opening would give 0.8.
#[test]
fn flow_grows_with_the_opening_by_beverloos_law() -> Result<()> {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut discharges = Vec::new();
        for opening in [8.0, 14.0] {
            discharges.push(measure(backend, opening, 500)?.expect("the opening is too wide to jam"));
        }
        let exponent = Law::fit_with_dead_width(&discharges, 2.0).exponent;
        assert!((exponent - PUBLISHED_EXPONENT).abs() <= 2.0 * TOLERANCE, "{backend:?}: {exponent}, {discharges:?}");
    }
    Ok(())
}
