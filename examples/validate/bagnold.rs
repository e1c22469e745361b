//! Bagnold's profile: in steady flow down a rough incline, the speed at height y goes as h^1.5 − (h − y)^1.5.
//!
//! The depth h is measured. Only the profile's scale is fitted, and that gives the inertial number I = γ d √(ρ / P).

use oorandom::Rand32;
use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, Grid, Result, Settings};

use crate::Finding;
use crate::grains::{self, PITCH};
use crate::plot::{Plot, Point, Series};

const COLUMNS: u32 = 20;
const ROWS: u32 = 40;
const LENGTH: f32 = COLUMNS as f32 * PITCH;
const GRAVITY: f32 = 10.0;
const DEGREES: f32 = 20.0;
const LAYER: f32 = 2.0;
const LAYERS: u32 = 15;
/// The lowest layers feel the floor's own grains, and are shown but not judged.
const LAYERS_AT_FLOOR: usize = 2;
const TOLERANCE: f64 = 0.05;

pub fn study(backend: Backend) -> Result<Finding> {
    let gravity = |degrees: f32| GRAVITY * Vec2::from_angle((degrees - 90.0).to_radians());
    let mut world = grains::world(backend, Settings::default().gravity(gravity(DEGREES)).periodic(vec2(LENGTH, 0.0)))?;
    let mut random = Rand32::new(2);
    let bump = |k: u32| grains::material(Body::circle(0.5)).at(k as f32 * 0.5 * PITCH, -random.rand_float()).fixed();
    world.add_all((0..2 * COLUMNS).map(bump))?;
    world.add_all(grains::cloud(1, vec2(0.0, 0.5), [COLUMNS, ROWS]))?;
    world.step_by(12_000)?;

    let floor = 0.25;
    let grid = Grid::new(vec2(0.0, floor), vec2(LENGTH, floor + LAYER * LAYERS as f32)).cells([1, LAYERS]);
    let means = grains::time_average(&mut world, [600, 10], |world| {
        let layers = world.measure(&[grid])?.remove(0).cells;
        let packing =
            layers[2..LAYERS as usize - 3].iter().map(|layer| layer.packing).sum::<f64>() / f64::from(LAYERS - 5);
        Ok([packing].into_iter().chain(layers.iter().map(|layer| layer.velocity.x.into())).collect())
    })?;

    let (packing, speeds) = (means[0], &means[1..]);
    let depth = world.totals()?.mass / (packing * f64::from(LENGTH));
    let shape = |y: f64| depth.powf(1.5) - (depth - y).max(0.0).powf(1.5);
    let heights = || (0..LAYERS).map(|k| f64::from(LAYER) * (f64::from(k) + 0.5));
    let scale = heights().zip(speeds).map(|(y, speed)| shape(y) * speed).sum::<f64>()
        / heights().map(|y| shape(y).powi(2)).sum::<f64>();
    let inertial_number = 1.5 * scale / (packing * f64::from(-gravity(DEGREES).y)).sqrt();
    println!("Bagnold's profile for {} discs on a slope of {DEGREES}°", COLUMNS * ROWS);
    println!("depth {depth:.1}, packing {packing:.3}, inertial number {inertial_number:.3}");
    println!("height   speed  Bagnold");
    let points: Vec<_> =
        heights().zip(speeds).map(|(x, &measured)| Point { x, measured, expected: scale * shape(x) }).collect();
    points.iter().for_each(|at| println!("{:6.0}  {:6.2}  {:7.2}", at.x, at.measured, at.expected));
    Ok(Finding {
        within_tolerance: Some(points[LAYERS_AT_FLOOR..].iter().all(|point| point.deviation().abs() <= TOLERANCE)),
        plot: Some(Plot {
            title: "Flow down an incline",
            x_label: "height, in diameters",
            y_label: "speed",
            law: format!("Bagnold, I = {inertial_number:.3}"),
            curve: (0..=100).map(|k| depth * f64::from(k) / 100.0).map(|y| (y, scale * shape(y))).collect(),
            series: vec![Series { label: "Shingle".to_owned(), points }],
            tolerance: Some(TOLERANCE),
        }),
    })
}
